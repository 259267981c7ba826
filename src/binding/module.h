#ifndef WICK_BINDING_MODULE_H
#define WICK_BINDING_MODULE_H

#include "binding/binding.h"

// The module "wick.core", which is private to the Lua code in lua/wick.
int open_core(lua_State *L);

// The same for `require`, which leaves it to a copy of the library that the process loaded earlier.
__attribute__((visibility("default"))) int luaopen_wick_core(lua_State *L);

// NULL until that module has been opened in the state.
Binding *find_binding(lua_State *L);

#endif
