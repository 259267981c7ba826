// Running a function on stand-ins, which is how a gradient check sees it in float64 or on another
// backend, captured tensors included, without changing a tensor of the user's.
//
// While the context has an epoch, each tensor from before it is exchanged as a function reads its
// arguments, and the dtypes and backends that are asked for by name are overruled.
#ifndef WICK_BINDING_SUBSTITUTION_H
#define WICK_BINDING_SUBSTITUTION_H

#include "binding/function.h"

// The tensor that a function is to use for a live handle: in a trace, its stand-in. It lasts as
// long as the call, whatever Lua code may run meanwhile.
Tensor *borrow(Invocation *in, Handle *handle);

static inline DType dtype_in_effect(const Binding *binding, DType dtype) {
  bool widens = binding->ctx.epoch && binding->substitution.widens;
  return widens && dtype_is_float(dtype) ? DTYPE_FLOAT64 : dtype;
}

static inline const Backend *backend_in_effect(const Binding *binding, const Backend *backend) {
  const Backend *forced = binding->ctx.epoch ? binding->substitution.backend : NULL;
  return backend && forced ? forced : backend;
}

#endif
