// The one path that every op takes: infer the outputs, run the kernel, record a node.
#ifndef WICK_CORE_APPLY_H
#define WICK_CORE_APPLY_H

#include "core/primitive.h"

// Sets the call's outputs to new tensors. Fails if an input is NULL.
bool apply_call(Context *ctx, Call *call);

// The same for a call with one output, which it gives.
Tensor *apply_single(Context *ctx, Call call);

// The usual case: `apply(ctx, &op, 2, (Tensor *[]){a, b}, &attrs, sizeof attrs)`.
static inline Tensor *apply(Context *ctx, const Primitive *op, int n_inputs, Tensor **inputs,
                            const void *attrs, size_t attrs_size) {
  return apply_single(ctx, (Call){.op = op,
                                  .inputs = inputs,
                                  .n_inputs = n_inputs,
                                  .attrs = attrs,
                                  .attrs_size = attrs_size});
}

// For a joint rule: applies an op that takes the gradient and then the inputs, has the same
// attributes, and gives the gradients of the first so many inputs.
bool apply_backward_op(Context *ctx, const Primitive *op, const Backward *b, size_t attrs_size,
                       int n_grads, Tensor **grads);

// Runs the call's kernel on the outputs that the call already has, and counts the write. Nothing
// is recorded. Gives false without an error where the backend has no kernel, or a tensor is
// lifted. An input overlaps an output only where the two are the same view, and either have the
// same place in the call or the op is pointwise; `write_results` sees to that.
bool apply_into(Context *ctx, Call *call);

// Whether an op on these inputs would be recorded.
bool needs_gradient(const Context *ctx, int n_inputs, Tensor *const *inputs);

// The same, or whether one of them has a tangent.
bool needs_derivative(const Context *ctx, int n_inputs, Tensor *const *inputs);

#endif
