// Results other than one tensor. A function notes one by `return give_...(in, ...)`, and it is
// pushed once the function has ended.
#ifndef WICK_BINDING_RESULTS_H
#define WICK_BINDING_RESULTS_H

#include "binding/function.h"
#include "ops/sort.h"

Tensor *give_scalar(Invocation *in, Scalar value);
Tensor *give_nil(Invocation *in);
Tensor *give_bytes(Invocation *in, const void *bytes, size_t length);
Tensor *give_string(Invocation *in, const char *text);
Tensor *give_integers(Invocation *in, int count, const int64_t *integers);
Tensor *give_list(Invocation *in, TensorList list);

// A Lua value for each of a few tensors. After an error they may be NULL.
Tensor *give_several(Invocation *in, int count, Tensor *const *tensors);
Tensor *give_picked(Invocation *in, Picked picked);

// The values as nested lists.
Tensor *give_table(Invocation *in, Tensor *tensor);

// Whatever `push` pushes. It runs protected, and gives its count of values.
Tensor *give_pushed(Invocation *in, int (*push)(lua_State *L, const Invocation *in));

// For such a `push`. A finalizer may run meanwhile, so the caller keeps the tensor alive.
void push_tensor(lua_State *L, Binding *binding, Tensor *tensor);
void push_integer_list(lua_State *L, int count, const int64_t *integers);

// These set a field of the table on top of the stack.
void set_integer_field(lua_State *L, const char *key, int64_t value);
void set_string_field(lua_State *L, const char *key, const char *value);

// Pushes the noted results, closes the scope, and gives their count. It raises if Lua does, or
// gives -1 with an error of the engine's.
int push_results(const Invocation *in, Scope scope);

#endif
