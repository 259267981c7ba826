// Appends "source:line" to LINES_FILE when a process first runs a line of wick's Lua. The linker
// wraps three calls in order to set the hook: the executable's first, the module's first, and the
// one by which the prompt clears hooks.
//
// A hook in C costs a small part of one in Lua, and coroutines inherit it.
#include <fcntl.h>
#include <lauxlib.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef LINES_FILE
#define LINES_FILE "lines.txt"
#endif

// A C program may link with libwick and without Lua.
#define WEAK __attribute__((weak))
#pragma weak lua_getinfo

// Two lines that share a hash can only lower the count, and a few in ten thousand do.
enum { HASH_BITS = 25 };
static atomic_uchar seen[1 << HASH_BITS >> 3];

static void note_line(lua_State *L, lua_Debug *where) {
  lua_getinfo(L, "S", where);
  const char *name = where->source[0] == '@' ? strstr(where->source, "wick") : NULL;
  if (!name) return;
  uint64_t hash = (uint64_t)where->currentline << 32;
  for (; *name; name++) hash = hash * 33 + (uint8_t)*name;
  hash = hash * 0x9e3779b97f4a7c15 >> (64 - HASH_BITS);
  int bit = 1 << (hash & 7);
  if (atomic_load(&seen[hash >> 3]) & bit) return;
  atomic_fetch_or(&seen[hash >> 3], bit);
  int file = open(LINES_FILE, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  dprintf(file, "%s:%d\n", where->source, where->currentline);
  close(file);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker gives these names
WEAK void __real_lua_sethook(lua_State *L, lua_Hook hook, int mask, int count);
WEAK void __real_luaL_openlibs(lua_State *L);
WEAK void __real_luaL_checkversion_(lua_State *L, lua_Number version, size_t sizes);

void __wrap_lua_sethook(lua_State *L, lua_Hook hook, int mask, int count) {
  __real_lua_sethook(L, hook ? hook : note_line, hook ? mask : LUA_MASKLINE, count);
}

void __wrap_luaL_openlibs(lua_State *L) {
  __wrap_lua_sethook(L, NULL, 0, 0);
  __real_luaL_openlibs(L);
}

void __wrap_luaL_checkversion_(lua_State *L, lua_Number version, size_t sizes) {
  __wrap_lua_sethook(L, NULL, 0, 0);
  __real_luaL_checkversion_(L, version, sizes);
}
// NOLINTEND(bugprone-reserved-identifier)
