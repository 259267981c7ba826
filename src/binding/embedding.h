// The part of wick.h that takes a Lua state.
#ifndef WICK_BINDING_EMBEDDING_H
#define WICK_BINDING_EMBEDDING_H

#include "binding/binding.h"

// Sets up the engine that C programs see in a new binding. It may raise.
void open_embedding(lua_State *L, Binding *binding);

#endif
