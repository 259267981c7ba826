// The steps that einops takes beyond reshaping and permuting.
#ifndef WICK_OPS_AXES_H
#define WICK_OPS_AXES_H

#include "core/apply.h"

// REDUCE_CUSTOM is a function of the user's, which the engine leaves to its caller.
typedef enum {
  REDUCE_NONE,
  REDUCE_SUM,
  REDUCE_MEAN,
  REDUCE_MIN,
  REDUCE_MAX,
  REDUCE_PROD,
  REDUCE_ANY,
  REDUCE_ALL,
  REDUCE_CUSTOM,
} Reduction;

const char *reduction_name(Reduction reduction);

// REDUCE_NONE if there is none of that name.
Reduction reduction_named(const char *name, size_t length);

// Takes a reduction for each dimension, and applies them from the last to the first. Neighbours
// of one kind are one reduction, so that tied extremes share a gradient evenly.
Tensor *op_reduce_axes(Context *ctx, Tensor *x, const Reduction *reductions);

// A view of that shape, which repeats x along the dimensions that are `added`.
Tensor *op_add_axes(Context *ctx, Tensor *x, const Shape *shape, DimSet added);

// Permutes, and merges neighbours to that shape, with one copy at most.
Tensor *op_permute_and_compose(Context *ctx, Tensor *x, const int *order, const Shape *shape);

#endif
