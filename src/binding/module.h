#ifndef WICK_BINDING_MODULE_H
#define WICK_BINDING_MODULE_H

#include "binding/binding.h"

// The module "wick.core", which is private to the Lua code in lua/wick.
__attribute__((visibility("default"))) int luaopen_wick_core(lua_State *L);

// NULL until that module has been opened in the state.
Binding *find_binding(lua_State *L);

#endif
