// Lua's headers, with every function weak: libwick then links and loads in a program without Lua.
#ifndef WICK_BINDING_LUA_API_H
#define WICK_BINDING_LUA_API_H

#include <luaconf.h>

#undef LUA_API
#define LUA_API extern __attribute__((weak))

#include <lauxlib.h>
#include <lua.h>

#endif
