#ifndef WICK_BINDING_METATABLE_H
#define WICK_BINDING_METATABLE_H

#include "binding/function.h"

// Pushes the metatable of tensors. The table at `members` holds their methods, by name; the fields
// and `free` are added to it. A string there is a hint that is raised when that name is asked for.
void push_tensor_metatable(lua_State *L, Binding *binding, int members);

#endif
