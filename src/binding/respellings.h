#ifndef WICK_BINDING_RESPELLINGS_H
#define WICK_BINDING_RESPELLINGS_H

#include "binding/lua_api.h"

// Pushes a table from other libraries' names to messages that give wick's. Those that a user would
// look for on a tensor also go into the table at `members`, an absolute index.
void push_respellings(lua_State *L, int members);

#endif
