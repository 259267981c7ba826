// Order statistics. The primitives find positions; the values are then gathered, and that gives
// them their gradients. Ties go to the first position, and NaN is the largest value.
#ifndef WICK_OPS_SORT_H
#define WICK_OPS_SORT_H

#include "core/apply.h"

// `values` is NULL after a failure.
typedef struct {
  Tensor *values, *indices;
} Picked;

// OP_ARGMAX or OP_ARGMIN, in both of which NaN wins.
Tensor *op_arg_extreme(Context *ctx, OpId id, Tensor *x, int dim, bool keepdim);
Picked op_extreme(Context *ctx, OpId id, Tensor *x, int dim, bool keepdim);

Tensor *op_argsort(Context *ctx, Tensor *x, int dim, bool descending);
Picked op_sort(Context *ctx, Tensor *x, int dim, bool descending);
Picked op_topk(Context *ctx, Tensor *x, int dim, int64_t k, bool largest);

// The lower of the two middle values; NaN if there is one.
Picked op_median(Context *ctx, Tensor *x, int dim, bool keepdim);
Tensor *op_median_all(Context *ctx, Tensor *x);

// Between the nearest values, or one of them.
typedef enum {
  INTERPOLATION_LINEAR,
  INTERPOLATION_LOWER,
  INTERPOLATION_HIGHER,
  INTERPOLATION_NEAREST,
  INTERPOLATION_MIDPOINT,
} Interpolation;

// The quantiles at a vector of shares, which take the place of `dim`; NaN if the line has one.
Tensor *op_quantile(Context *ctx, Tensor *x, Tensor *shares, int dim, Interpolation interpolation);

// The position that each value would take in the sorted last dimension. A sorted vector serves
// any values; otherwise the leading dimensions agree.
Tensor *op_searchsorted(Context *ctx, Tensor *sorted, Tensor *values, bool goes_right);

#endif
