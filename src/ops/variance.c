// Variance and standard deviation.
#include <math.h>

#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"

static Tensor *centered(Context *ctx, Tensor *x, DimSet dims) {
  return op_sub(ctx, x, op_reduce(ctx, OP_MEAN, x, dims, true));
}

// In float64, so that the squares of narrower floats neither overflow nor vanish. For float64
// itself, a second centering removes the rounding of the first mean, which would otherwise count
// as spread where the values lie far from 0 and close together.
static Tensor *wide_variance(Context *ctx, Tensor *x, DimSet dims, double correction,
                             bool keepdim) {
  if (!check_float(ctx, x)) return NULL;
  Scope scope = scope_open(ctx);
  Tensor *deviations = centered(ctx, op_cast(ctx, x, DTYPE_FLOAT64), dims);
  if (x->dtype == DTYPE_FLOAT64) deviations = centered(ctx, deviations, dims);
  deviations = scope_return(ctx, scope, deviations);
  Tensor *squares = op_reduce(ctx, OP_SUM, op_unary(ctx, OP_SQUARE, deviations), dims, keepdim);
  return op_div(ctx, squares, real(ctx, fmax((double)count_reduced(x, dims) - correction, 0)));
}

Tensor *op_var(Context *ctx, Tensor *x, DimSet dims, double correction, bool keepdim) {
  return op_like(ctx, wide_variance(ctx, x, dims, correction, keepdim), x);
}

// The root is never taken of 0, where its slope is infinite and the gradient is to be 0.
Tensor *op_std(Context *ctx, Tensor *x, DimSet dims, double correction, bool keepdim) {
  Tensor *variance = wide_variance(ctx, x, dims, correction, keepdim);
  Tensor *is_flat = op_is_zero(ctx, variance);
  Tensor *root = op_unary(ctx, OP_SQRT, op_where(ctx, is_flat, real(ctx, 1), variance));
  return op_like(ctx, op_where(ctx, is_flat, real(ctx, 0), root), x);
}
