// Runs the user's code in such a way that Ctrl-C becomes a Lua error in it.
#ifndef WICK_HOST_PROTECT_H
#define WICK_HOST_PROTECT_H

#include <lua.h>
#include <stdbool.h>

// Adds `protect` to the table on top of the stack, and has os.execute pass Ctrl-C on.
void open_protect(lua_State *L);

// Names the coroutine that runs from now on. It must stay alive until another is named.
void set_running(lua_State *L);

// Whether Ctrl-C has been pressed since the protected call began.
bool was_interrupted(void);

#endif
