#include "binding/binding.h"

#include <string.h>

Handle *push_handle(lua_State *L, Binding *binding) {
  Handle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
  *handle = (Handle){.binding = binding};
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->tensor_metatable);
  lua_setmetatable(L, -2);
  return handle;
}

void handle_set(Binding *binding, Handle *handle, Tensor *tensor) {
  if (handle->tensor) binding->n_handles--;
  if (tensor) binding->n_handles++;
  tensor_replace(&binding->ctx, &handle->tensor, tensor);
}

int raise_at_user_line(lua_State *L, const Binding *binding) {
  size_t length = 0;
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->library_source);
  const char *library = lua_tolstring(L, -1, &length);
  lua_Debug frame;
  for (int level = 1; lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    if (frame.currentline <= 0 || (library && strncmp(frame.source, library, length) == 0)) {
      continue;
    }
    lua_pushfstring(L, "%s:%d: %s", frame.short_src, frame.currentline, lua_tostring(L, -2));
    return lua_error(L);
  }
  lua_pop(L, 1);
  return lua_error(L);
}

bool is_grad_enabled(lua_State *L, const Binding *binding) {
  if (binding->n_unrecorded == 0) return true;
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->unrecorded);
  lua_pushthread(L);
  bool is_enabled = lua_rawget(L, -2) == LUA_TNIL;
  lua_pop(L, 2);
  return is_enabled;
}

// A coroutine that is abandoned inside no_grad stays counted, which only costs the others a lookup.
void set_grad_enabled(lua_State *L, Binding *binding, bool is_enabled) {
  if (is_enabled == is_grad_enabled(L, binding)) return;
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->unrecorded);
  lua_pushthread(L);
  if (is_enabled) {
    lua_pushnil(L);
  } else {
    lua_pushboolean(L, true);
  }
  lua_rawset(L, -3);
  lua_pop(L, 1);
  binding->n_unrecorded += is_enabled ? (size_t)-1 : 1;
}
