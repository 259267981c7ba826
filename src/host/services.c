#include "host/services.h"

#include <glob.h>
#include <lauxlib.h>
#include <limits.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "host/coroutines.h"
#include "host/editor.h"
#include "host/protect.h"

// columns(descriptor) gives nil for what is not a terminal.
static int columns(lua_State *L) {
  struct winsize size;
  if (ioctl((int)luaL_checkinteger(L, 1), TIOCGWINSZ, &size) != 0) return 0;
  lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
  return 1;
}

// Output to a terminal is flushed by lines, so what is left is a line that has not been ended.
static int is_within_line(lua_State *L) {
  lua_pushboolean(L, __fpending(stdout) > 0 && isatty(STDOUT_FILENO));
  return 1;
}

// A line of standard input without its end, whatever has become of io.stdin.
static int read_line(lua_State *L) {
  luaL_Buffer line;
  luaL_buffinit(L, &line);
  int byte;
  while ((byte = getchar()) != EOF && byte != '\n') luaL_addchar(&line, (char)byte);
  luaL_pushresult(&line);
  return byte != EOF || lua_rawlen(L, -1) > 0;
}

// The paths that match a shell's pattern. A folder's ends in a slash.
static int find_paths(lua_State *L) {
  glob_t found = {0};
  glob(luaL_checkstring(L, 1), GLOB_MARK, NULL, &found);
  lua_createtable(L, (int)found.gl_pathc, 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    lua_pushstring(L, found.gl_pathv[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  globfree(&found);
  return 1;
}

// The file that is running, without links, or nil.
static int find_executable(lua_State *L) {
  char path[PATH_MAX];
  lua_pushstring(L, realpath("/proc/self/exe", path));
  return 1;
}

int open_services(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"columns", columns}, {"is_within_line", is_within_line}, {"read_line", read_line},
      {"glob", find_paths}, {"executable", find_executable},    {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_pushliteral(L, LUA_PATH_DEFAULT);
  lua_setfield(L, -2, "default_path");
  lua_pushliteral(L, LUA_CPATH_DEFAULT);
  lua_setfield(L, -2, "default_cpath");
  add_editor_functions(L);
  open_protect(L);
  track_coroutines(L);
  return 1;
}
