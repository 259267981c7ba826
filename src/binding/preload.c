#include "binding/embedded.h"
#include "binding/module.h"
#include "wick.h"

static int load_embedded(lua_State *L) {
  const EmbeddedModule *module = lua_touserdata(L, lua_upvalueindex(1));
  if (luaL_loadbufferx(L, (const char *)module->source, module->length, module->chunk_name, "t") !=
      LUA_OK) {
    return lua_error(L);
  }
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, 1);
  return 1;
}

void preload_wick(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(L, luaopen_wick_core);
  lua_setfield(L, -2, "wick.core");
  for (const EmbeddedModule *module = embedded_modules; module->module; module++) {
    lua_pushlightuserdata(L, (void *)module);
    lua_pushcclosure(L, load_embedded, 1);
    lua_setfield(L, -2, module->module);
  }
  lua_pop(L, 1);
}

int luaopen_wick(lua_State *L) {
  luaL_checkversion(L);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  if (lua_getfield(L, -1, "wick") == LUA_TTABLE) return 1;
  if (lua_getglobal(L, "require") != LUA_TFUNCTION) {
    return luaL_error(L, "wick needs Lua's standard libraries: call luaL_openlibs first");
  }
  preload_wick(L);
  lua_pushliteral(L, "wick");
  lua_call(L, 1, 1);
  return 1;
}
