// Variance, standard deviation and covariance.
#include <inttypes.h>
#include <math.h>

#include "ops/convert.h"
#include "ops/matmul.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"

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

static bool check_weights(Context *ctx, const char *name, Tensor *weights, int64_t count) {
  if (!tensor_has_shape(weights, 1, &count)) {
    return fail(ctx, "%s needs a weight for each of %" PRId64 " observations, not shape %s", name,
                count, tensor_shape_text(weights).text);
  }
  return require_all(ctx, op_binary(ctx, OP_GE, weights, integer(ctx, 0)),
                     "weights cannot be negative or NaN");
}

static Tensor *scatter_matrix(Context *ctx, Tensor *weighted, Tensor *deviations, Tensor *count) {
  Tensor *products = op_matmul(ctx, weighted, op_matrix_transpose(ctx, deviations));
  return op_div(ctx, products, count);
}

static Tensor *weighted_cov(Context *ctx, Tensor *x, double correction, Tensor *frequencies,
                            Tensor *trust) {
  if (frequencies && dtype_category(frequencies->dtype) != CATEGORY_INTEGER) {
    return fail(ctx, "fweights must be integers, not %s", dtype_name(frequencies->dtype));
  }
  if ((frequencies && !check_weights(ctx, "fweights", frequencies, x->shape[1])) ||
      (trust && !check_weights(ctx, "aweights", trust, x->shape[1]))) {
    return NULL;
  }
  Tensor *factor = trust ? op_like(ctx, trust, x) : integer(ctx, 1);
  Tensor *weights =
      op_mul(ctx, frequencies ? op_like(ctx, frequencies, x) : integer(ctx, 1), factor);
  Tensor *total = op_reduce_all(ctx, OP_SUM, weights);
  if (!require_all(ctx, total, "the weights add up to 0")) return NULL;
  Tensor *mean =
      op_div(ctx, op_reduce(ctx, OP_SUM, op_mul(ctx, x, weights), dim_bit(1), true), total);
  Tensor *typical = op_div(ctx, op_reduce_all(ctx, OP_SUM, op_mul(ctx, weights, factor)), total);
  Tensor *count = op_unary(ctx, OP_RELU, op_sub(ctx, total, op_scale(ctx, typical, correction)));
  Tensor *deviations = op_sub(ctx, x, mean);
  return scatter_matrix(ctx, op_mul(ctx, deviations, weights), deviations, count);
}

Tensor *op_cov(Context *ctx, Tensor *x, double correction, Tensor *frequencies, Tensor *trust) {
  if (!x) return NULL;
  if (x->ndim > 2) {
    return fail(ctx, "needs a vector, or a matrix with a row for each variable, not shape %s",
                tensor_shape_text(x).text);
  }
  DType dtype = float_dtype(ctx, x->dtype);
  Tensor *rows = x->ndim == 2 ? x : op_reshape(ctx, x, &(Shape){2, {1, x->numel}});
  rows = op_widen(ctx, op_cast(ctx, rows, dtype));
  if (!rows) return NULL;
  Tensor *matrix;
  if (frequencies || trust) {
    matrix = weighted_cov(ctx, rows, correction, frequencies, trust);
  } else {
    Tensor *deviations = centered(ctx, rows, dim_bit(1));
    matrix = scatter_matrix(ctx, deviations, deviations,
                            real(ctx, fmax((double)rows->shape[1] - correction, 0)));
  }
  return op_squeeze(ctx, op_cast(ctx, matrix, dtype), all_dims(2));
}
