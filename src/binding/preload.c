// The ways into wick from a Lua state.
#include <dlfcn.h>
#include <string.h>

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
  lua_pushcfunction(L, open_core);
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
  static const char *const needed[] = {"require", "string", "table", "math", "coroutine", "debug"};
  for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
    if (lua_getglobal(L, needed[i]) == LUA_TNIL) {
      return luaL_error(L, "wick needs Lua's '%s': call luaL_openlibs first", needed[i]);
    }
  }
  preload_wick(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "wick");
  lua_call(L, 1, 1);
  return 1;
}

static bool is_in_this_copy(const void *address) {
  Dl_info other, own;
  return dladdr(address, &other) && dladdr(embedded_modules, &own) &&
         other.dli_fbase == own.dli_fbase;
}

// C code that is linked with libwick calls the first copy to have been loaded under that name, and
// can only take that copy's tensors.
static lua_CFunction find_first_copy(void) {
  void *first = dlopen("libwick.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (!first) return open_core;
  const char *(*version)(void) = (const char *(*)(void))dlsym(first, "wick_version");
  void *opener = dlsym(first, "luaopen_wick_core");
  dlclose(first);
  bool fits = version && opener && strcmp(version(), WICK_VERSION) == 0;
  return fits && !is_in_this_copy(opener) ? (lua_CFunction)opener : open_core;
}

int luaopen_wick_core(lua_State *L) { return find_first_copy()(L); }
