// What makes a handle act as a tensor: members, brackets, operators and finalization.
#include "binding/metatable.h"

#include "binding/functions/functions.h"

enum { BINDING = 1, MEMBERS, SUBSCRIPT };

static Binding *binding_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(BINDING)); }

// Serves __gc, __close and free. A graph or a view may keep the storage for longer.
static int release(lua_State *L) {
  Binding *binding = binding_of(L);
  Handle *handle = to_handle(L, binding, 1);
  if (!handle) {
    lua_pushliteral(L, "free: needs a tensor; a method is called with a colon, as in x:free()");
    return raise_at_user_line(L, binding);
  }
  if (binding->is_open) handle_set(binding, handle, NULL);
  return 0;
}

static int get_member(lua_State *L) {
  if (lua_type(L, 2) != LUA_TSTRING) {
    return invoke(L, lua_touserdata(L, lua_upvalueindex(SUBSCRIPT)));
  }
  lua_settop(L, 2);
  int type = lua_rawget(L, lua_upvalueindex(MEMBERS));
  if (type == LUA_TSTRING) return raise_at_user_line(L, binding_of(L));
  if (type != LUA_TUSERDATA) return 1;
  const BoundFunction *getter = lua_touserdata(L, 2);
  lua_pop(L, 1);
  return invoke(L, getter);
}

static int set_member(lua_State *L) {
  if (lua_type(L, 2) != LUA_TSTRING) {
    return invoke(L, lua_touserdata(L, lua_upvalueindex(SUBSCRIPT)));
  }
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(MEMBERS)) != LUA_TUSERDATA) {
    lua_pushfstring(L, "cannot set '%s' on a tensor: only grad and requires_grad are writable",
                    lua_tostring(L, 2));
    return raise_at_user_line(L, binding_of(L));
  }
  const BoundFunction *setter = lua_touserdata(L, -1);
  lua_pop(L, 1);
  lua_remove(L, 2);
  return invoke(L, setter);
}

static int are_identical(lua_State *L) {
  const Handle *a = to_handle(L, binding_of(L), 1);
  const Handle *b = to_handle(L, binding_of(L), 2);
  lua_pushboolean(L, a && b && a->tensor && a->tensor == b->tensor);
  return 1;
}

static int to_text(lua_State *L) {
  const Handle *handle = to_handle(L, binding_of(L), 1);
  if (!handle || !handle->tensor) {
    lua_pushliteral(L, "tensor (freed)");
    return 1;
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding_of(L)->formatter);
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

static int concatenate(lua_State *L) {
  luaL_tolstring(L, 1, NULL);
  luaL_tolstring(L, 2, NULL);
  lua_concat(L, 2);
  return 1;
}

static void add_accessors(lua_State *L, Binding *binding, int table, const Function *accessors) {
  for (const Function *accessor = accessors; accessor->name; accessor++) {
    push_bound(L, binding, accessor, false);
    lua_setfield(L, table, accessor->name);
  }
}

static void push_indexer(lua_State *L, Binding *binding, lua_CFunction indexer, int members,
                         const Function *subscript) {
  lua_pushlightuserdata(L, binding);
  lua_pushvalue(L, members);
  push_bound(L, binding, subscript, false);
  lua_pushcclosure(L, indexer, 3);
}

static void add_operators(lua_State *L, Binding *binding, int members) {
  static const char *const methods[][2] = {
      {"__add", "add"},
      {"__sub", "sub"},
      {"__mul", "mul"},
      {"__div", "div"},
      {"__idiv", "floor_divide"},
      {"__mod", "remainder"},
      {"__pow", "pow"},
      {"__band", "bitwise_and"},
      {"__bor", "bitwise_or"},
      {"__bxor", "bitwise_xor"},
      {"__shl", "bitwise_left_shift"},
      {"__shr", "bitwise_right_shift"},
  };
  for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
    lua_getfield(L, members, methods[i][1]);
    lua_setfield(L, -2, methods[i][0]);
  }
  add_keyed_functions(L, binding, operators);
}

void push_tensor_metatable(lua_State *L, Binding *binding, int members) {
  static const luaL_Reg events[] = {{"__gc", release},         {"__close", release},
                                    {"__eq", are_identical},   {"__tostring", to_text},
                                    {"__concat", concatenate}, {NULL, NULL}};
  lua_newtable(L);
  int metatable = lua_gettop(L);
  lua_pushlightuserdata(L, binding);
  luaL_setfuncs(L, events, 1);
  add_operators(L, binding, members);
  lua_pushliteral(L, "wick.tensor");
  lua_setfield(L, metatable, "__name");
  lua_pushliteral(L, "wick.tensor");
  lua_setfield(L, metatable, "__metatable");

  lua_getfield(L, metatable, "__close");
  lua_setfield(L, members, "free");
  add_accessors(L, binding, members, tensor_getters);
  push_indexer(L, binding, get_member, members, &subscript_getter);
  lua_setfield(L, metatable, "__index");

  lua_newtable(L);
  add_accessors(L, binding, metatable + 1, tensor_setters);
  push_indexer(L, binding, set_member, metatable + 1, &subscript_setter);
  lua_setfield(L, metatable, "__newindex");
  lua_pop(L, 1);
}
