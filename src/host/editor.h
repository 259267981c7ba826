// Reading lines from the terminal, with libedit.
#ifndef WICK_HOST_EDITOR_H
#define WICK_HOST_EDITOR_H

#include <lua.h>

// Adds `open_editor`, `edit_line` and `remember` to the table on top of the stack.
void add_editor_functions(lua_State *L);

#endif
