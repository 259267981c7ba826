// Templates of a compiled function's arguments and results: values with holes for their tensors.
//
// A template is a list of triples: a key, a kind, and the value itself, a tensor's number from 1,
// or the template of a plain table. That of a call's values has their positions for keys.
#ifndef WICK_BINDING_TEMPLATE_H
#define WICK_BINDING_TEMPLATE_H

#include "binding/binding.h"
#include "graph/plan.h"
#include "ops/join.h"

// As rawequal, but NaN is itself, and 1 and 1.0, or 0.0 and -0.0, are two values.
bool are_same_value(lua_State *L, int a, int b);

// Whether the first `n_args` values on the stack fit the template on top of it. Their tensors
// become the plan's arguments. It neither raises nor runs finalizers.
bool match_arguments(lua_State *L, const Binding *binding, int n_args, const Plan *plan);

// Pushes the values of the template at an index, and gives their count. It may raise.
int push_from_template(lua_State *L, Binding *binding, int template, TensorList tensors);

#endif
