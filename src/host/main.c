// The wick executable: a Lua state with wick built in. The command line and the prompt are Lua,
// in wick.internal.host.
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#include "binding/embedded.h"
#include "host/heap.h"
#include "host/services.h"

// Takes argv, and gives whether all went well.
static int run(lua_State *L) {
  char **argv = lua_touserdata(L, 1);
  luaL_openlibs(L);
  lua_gc(L, LUA_GCGEN, 0, 0); // as the stock interpreter does; most tensors die young
  preload_wick(L);
  luaL_requiref(L, "wick.internal.services", open_services, 0);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "wick.internal.host");
  lua_call(L, 1, 1);
  lua_newtable(L);
  for (int i = 0; argv[i]; i++) {
    lua_pushstring(L, argv[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 1, 1);
  return 1;
}

int main(int argc, char **argv) {
  (void)argc;
  lua_State *L = luaL_newstate();
  if (!L) {
    fputs("wick: not enough memory to start\n", stderr);
    return EXIT_FAILURE;
  }
  Heap heap = {0};
  lua_setallocf(L, heap_resize, &heap);
  lua_pushcfunction(L, run);
  lua_pushlightuserdata(L, argv);
  int status = lua_pcall(L, 1, 1, 0);
  if (status != LUA_OK) {
    fprintf(stderr, "wick: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "unknown error");
  }
  int exit_code = status == LUA_OK && lua_toboolean(L, -1) ? EXIT_SUCCESS : EXIT_FAILURE;
  lua_close(L);
  heap_close(&heap);
  return exit_code;
}
