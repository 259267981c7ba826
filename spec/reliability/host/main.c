#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

static int open_host(lua_State *L) {
  lua_newtable(L);
  luaL_setfuncs(L, state_functions, 0);
  luaL_setfuncs(L, process_functions, 0);
  luaL_setfuncs(L, scarcity_functions, 0);
  return 1;
}

lua_State *open_state(void) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(L, open_host);
  lua_setfield(L, -2, "host");
  lua_pop(L, 1);
  return L;
}

static int run_code(lua_State *L, const char *code) {
  return luaL_loadbuffer(L, code, strlen(code), "=(command line)") || lua_pcall(L, 0, 0, 0);
}

static int run_script(lua_State *L, int argc, char **argv) {
  lua_newtable(L);
  for (int i = 0; i < argc; i++) {
    lua_pushstring(L, argv[i]);
    lua_rawseti(L, -2, i - 1);
  }
  lua_setglobal(L, "arg");
  return luaL_dofile(L, argv[1]);
}

int main(int argc, char **argv) {
  if (argc < 2) return EXIT_FAILURE;
  lua_State *L = open_state();
  lua_gc(L, LUA_GCGEN, 0, 0);
  bool is_code = argc == 3 && strcmp(argv[1], "-e") == 0;
  int failed = is_code ? run_code(L, argv[2]) : run_script(L, argc, argv);
  if (failed) fprintf(stderr, "lua: %s\n", luaL_tolstring(L, -1, NULL));
  lua_close(L);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
