// A hook belongs to one coroutine, so Ctrl-C has to know which is running.
#ifndef WICK_HOST_COROUTINES_H
#define WICK_HOST_COROUTINES_H

#include <lua.h>

// Replaces coroutine.resume, wrap and close by functions that do the same, and keep track.
void track_coroutines(lua_State *L);

#endif
