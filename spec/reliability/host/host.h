// A program that embeds Lua, for the specs. It runs `-e CODE` or a script as stock Lua does, and
// its module "host" does to a process what only C can.
#ifndef WICK_SPEC_HOST_H
#define WICK_SPEC_HOST_H

#include <lauxlib.h>
#include <lua.h>

extern const luaL_Reg state_functions[], process_functions[], scarcity_functions[];

// A state with the standard libraries, in which "host" can be required.
lua_State *open_state(void);

#endif
