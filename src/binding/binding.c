#include "binding/binding.h"

#include <string.h>

void note_if_late(lua_State *L, const Binding *binding) {
  if (!is_in_finalizer(L)) return;
  luaL_checkstack(L, 3, NULL);
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->late_objects);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

void finalize_late_objects(lua_State *L, const Binding *binding) {
  if (!binding->late_objects) return;
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->late_objects);
  int list = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, list); lua_settop(L, list + 1)) luaL_callmeta(L, -2, "__gc");
  lua_pop(L, 1);
}

Handle *push_handle_with_values(lua_State *L, Binding *binding, int n_user_values) {
  Handle *handle = lua_newuserdatauv(L, sizeof *handle, n_user_values);
  *handle = (Handle){.binding = binding};
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->tensor_metatable);
  lua_setmetatable(L, -2);
  note_if_late(L, binding);
  return handle;
}

void handle_set(Binding *binding, Handle *handle, Tensor *tensor) {
  if (handle->tensor) binding->n_handles--;
  if (tensor) binding->n_handles++;
  tensor_replace(&binding->ctx, &handle->tensor, tensor);
}

bool find_user_frame(lua_State *L, const Binding *binding, lua_Debug *frame) {
  size_t length = 0;
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->library_source);
  const char *library = lua_tolstring(L, -1, &length);
  lua_pop(L, 1);
  for (int level = 1; lua_getstack(L, level, frame); level++) {
    lua_getinfo(L, "Sl", frame);
    if (frame->currentline > 0 && !(library && strncmp(frame->source, library, length) == 0)) {
      return true;
    }
  }
  return false;
}

bool push_user_line(lua_State *L, const Binding *binding) {
  lua_Debug frame;
  if (!find_user_frame(L, binding, &frame)) return false;
  lua_pushfstring(L, "%s:%d", frame.short_src, frame.currentline);
  return true;
}

int raise_at_user_line(lua_State *L, const Binding *binding) {
  if (push_user_line(L, binding)) {
    lua_pushfstring(L, "%s: %s", lua_tostring(L, -1), lua_tostring(L, -2));
  }
  return lua_error(L);
}

lua_Integer look_up_mode(lua_State *L, const Binding *binding) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->modes);
  lua_pushthread(L);
  lua_rawget(L, -2);
  lua_Integer mode = lua_tointeger(L, -1);
  lua_pop(L, 2);
  return mode;
}

// A coroutine that is abandoned inside no_grad stays counted, which only costs the others a lookup.
void set_mode(lua_State *L, Binding *binding, lua_Integer mode) {
  lua_Integer old = get_mode(L, binding);
  if (mode == old) return;
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->modes);
  lua_pushthread(L);
  if (mode) {
    lua_pushinteger(L, mode);
  } else {
    lua_pushnil(L);
  }
  lua_rawset(L, -3);
  lua_pop(L, 1);
  binding->n_modes += (size_t)((mode != 0) - (old != 0));
}

void push_weak_table(lua_State *L, const char *weakness) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushstring(L, weakness);
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
}

void push_scalar_value(lua_State *L, Scalar value) {
  switch (value.category) {
  case CATEGORY_BOOL: lua_pushboolean(L, value.integer != 0); break;
  case CATEGORY_INTEGER: lua_pushinteger(L, value.integer); break;
  default: lua_pushnumber(L, value.real); break;
  }
}
