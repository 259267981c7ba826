// What the rules of vmap share.
#ifndef WICK_OPS_BATCHING_H
#define WICK_OPS_BATCHING_H

#include "core/apply.h"

// A view that has x at each of `size` positions of a new first dimension.
Tensor *op_repeated_view(Context *ctx, Tensor *x, int64_t size);

// A target for writes: a copy of `x` for every example of each vmap that `model` is under.
Tensor *op_mapped_like(Context *ctx, Tensor *x, const Tensor *model);

// An input with the batch, though it was not mapped.
Tensor *batch_input(Context *ctx, const MappedCall *b, int input);

// Ends the rule of an op with one output.
static inline bool batch_gives(MappedCall *b, Tensor *output) {
  b->call.outputs[0] = output;
  return output != NULL;
}

// Runs the op with other attributes of the same size, on inputs that all have the batch.
bool batch_with(Context *ctx, MappedCall *b, const void *attrs);

// The rule of an op that takes any leading dimensions, if its inputs all have the same.
bool batch_leading(Context *ctx, MappedCall *b);

// The rule of an op whose inputs all start with one dimension of independent problems.
bool batch_merged(Context *ctx, MappedCall *b);

// The rules of ops whose inputs broadcast: in whole, and in front of their matrices. Beside
// matrices, a tensor of integers holds vectors.
bool batch_pointwise(Context *ctx, MappedCall *b);
bool batch_matrices(Context *ctx, MappedCall *b);

#endif
