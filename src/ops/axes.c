#include "ops/axes.h"

#include <string.h>

#include "ops/convert.h"
#include "ops/reduce.h"
#include "ops/view.h"

static const struct {
  const char *name;
  OpId id;
  bool is_of_truths;
} known[REDUCE_CUSTOM] = {
    [REDUCE_SUM] = {"sum", OP_SUM, false},    [REDUCE_MEAN] = {"mean", OP_MEAN, false},
    [REDUCE_MIN] = {"min", OP_AMIN, false},   [REDUCE_MAX] = {"max", OP_AMAX, false},
    [REDUCE_PROD] = {"prod", OP_PROD, false}, [REDUCE_ANY] = {"any", OP_AMAX, true},
    [REDUCE_ALL] = {"all", OP_AMIN, true},
};

const char *reduction_name(Reduction reduction) {
  return reduction == REDUCE_CUSTOM ? "custom" : known[reduction].name;
}

Reduction reduction_named(const char *name, size_t length) {
  for (Reduction reduction = REDUCE_SUM; reduction < REDUCE_CUSTOM; reduction++) {
    const char *own = known[reduction].name;
    if (strlen(own) == length && memcmp(own, name, length) == 0) return reduction;
  }
  return REDUCE_NONE;
}

Tensor *op_reduce_axes(Context *ctx, Tensor *x, const Reduction *reductions) {
  for (int d = x ? x->ndim - 1 : -1; d >= 0;) {
    Reduction reduction = reductions[d];
    DimSet dims = 0;
    for (; d >= 0 && (reductions[d] == reduction || reductions[d] == REDUCE_NONE); d--) {
      if (reductions[d] != REDUCE_NONE) dims |= dim_bit(d);
    }
    if (!dims) continue;
    x = (known[reduction].is_of_truths ? op_reduce_truth : op_reduce)(ctx, known[reduction].id, x,
                                                                      dims, false);
  }
  return x;
}

Tensor *op_add_axes(Context *ctx, Tensor *x, const Shape *shape, DimSet added) {
  Shape once = *shape;
  for (int d = 0; d < once.ndim; d++) once.dims[d] = has_dim(added, d) ? 1 : once.dims[d];
  return op_expand(ctx, op_reshape(ctx, x, &once), shape);
}

// A matrix is made row-major even where it could be a view, since the passes that follow over a
// transposed one would cost a processor more than the copy does.
Tensor *op_permute_and_compose(Context *ctx, Tensor *x, const int *order, const Shape *shape) {
  Tensor *composed = op_reshape(ctx, op_permute(ctx, x, order), shape);
  return shape->ndim == 2 ? op_contiguous(ctx, composed) : composed;
}
