// An einops plan as the method calls that it comes to, for an object that is not a tensor.
#ifndef WICK_BINDING_STEPS_H
#define WICK_BINDING_STEPS_H

#include "binding/lua_api.h"
#include "einops/einops.h"

// Pushes a list of { method = name, arguments... }.
void push_steps(lua_State *L, const Plan *plan);

#endif
