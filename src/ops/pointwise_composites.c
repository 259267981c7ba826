// Pointwise functions that are composed from the primitives.
#include <math.h>

#include "ops/convert.h"
#include "ops/pointwise.h"

// Powers that a cheaper op gives as accurately. NULL without an error for the others.
static Tensor *simple_power(Context *ctx, Tensor *base, double exponent) {
  if (exponent == 1) return op_clone(ctx, base);
  if (exponent == 2) return op_unary(ctx, OP_SQUARE, base);
  if (exponent == 3) return op_mul(ctx, op_unary(ctx, OP_SQUARE, base), base);
  if (exponent == 0.5) return op_unary(ctx, OP_SQRT, base);
  if (exponent == -0.5) return op_unary(ctx, OP_RSQRT, base);
  if (exponent == -1) return op_unary(ctx, OP_RECIPROCAL, base);
  return NULL;
}

Tensor *op_pow(Context *ctx, Tensor *base, Tensor *exponent) {
  if (!base || !exponent) return NULL;
  if (exponent->is_number && !base->is_number) {
    double value = scalar_to_real(number_value(exponent));
    if (dtype_is_float(base->dtype)) {
      Tensor *power = simple_power(ctx, base, value);
      if (power || ctx->has_failed) return power;
    } else if (value < 0 && !dtype_is_float(exponent->dtype)) {
      return fail(ctx, "an integer tensor has no negative integer power; write the exponent as a "
                       "float, or convert with to(\"float32\")");
    }
  }
  return op_binary(ctx, OP_POW, base, exponent);
}

Tensor *op_scaled_operand(Context *ctx, Tensor *const operands[2], Tensor *alpha) {
  DType dtype = promoted_dtype(ctx, 2, operands);
  Tensor *other = operands[1];
  if (dtype_is_float(alpha->dtype) && !dtype_is_float(dtype)) {
    return fail(ctx, "alpha must be an integer for operands of dtype %s", dtype_name(dtype));
  }
  if (!other->is_number) return op_cast(ctx, op_mul(ctx, op_cast(ctx, other, dtype), alpha), dtype);
  if (!alpha->is_number) return op_mul(ctx, other, op_cast(ctx, alpha, dtype));
  Scalar a = number_value(other);
  Scalar b = number_value(alpha);
  return dtype_is_float(dtype) ? real(ctx, scalar_to_real(a) * scalar_to_real(b))
                               : integer(ctx, a.integer * b.integer);
}

Tensor *clamp_limit(Context *ctx, DType dtype, bool is_upper) {
  if (dtype_is_float(dtype)) return real(ctx, is_upper ? INFINITY : -INFINITY);
  if (dtype == DTYPE_INT64) return integer(ctx, is_upper ? INT64_MAX : INT64_MIN);
  return integer(ctx, (int64_t)(is_upper ? dtype_highest(dtype) : dtype_lowest(dtype)));
}

Tensor *op_masked_fill(Context *ctx, Tensor *x, Tensor *mask, Tensor *value) {
  if (!x || !value) return NULL;
  if (value->ndim > 0) {
    return fail(ctx, "the value must be a number or have rank 0, not shape %s; see where()",
                tensor_shape_text(value).text);
  }
  return op_where(ctx, mask, op_like(ctx, value, x), x);
}

Tensor *op_nan_to_num(Context *ctx, Tensor *x, double nan, double posinf, double neginf) {
  if (!x || !dtype_is_float(x->dtype)) return op_clone(ctx, x);
  Tensor *result = op_where(ctx, op_unary(ctx, OP_ISNAN, x), real(ctx, nan), x);
  result = op_where(ctx, op_binary(ctx, OP_EQ, x, real(ctx, INFINITY)), real(ctx, posinf), result);
  return op_where(ctx, op_binary(ctx, OP_EQ, x, real(ctx, -INFINITY)), real(ctx, neginf), result);
}

Tensor *op_same(Context *ctx, Tensor *a, Tensor *b) {
  Tensor *are_nan = op_and(ctx, op_unary(ctx, OP_ISNAN, a), op_unary(ctx, OP_ISNAN, b));
  return op_or(ctx, op_binary(ctx, OP_EQ, a, b), are_nan);
}

Tensor *op_isclose(Context *ctx, Tensor *a, Tensor *b, double rtol, double atol, bool equal_nan) {
  if (!a || !b) return NULL;
  if (!(rtol >= 0 && atol >= 0)) return fail(ctx, "rtol and atol cannot be negative");
  DType dtype = promoted_dtype(ctx, 2, (Tensor *[]){a, b});
  a = op_cast(ctx, a, dtype_is_float(dtype) ? dtype : DTYPE_FLOAT64);
  b = op_like(ctx, b, a);
  Tensor *gap = op_unary(ctx, OP_ABS, op_sub(ctx, a, b));
  Tensor *allowed = op_add(ctx, op_scale(ctx, op_unary(ctx, OP_ABS, b), rtol), real(ctx, atol));
  Tensor *is_near =
      op_and(ctx, op_unary(ctx, OP_ISFINITE, gap), op_binary(ctx, OP_LE, gap, allowed));
  return op_or(ctx, is_near, equal_nan ? op_same(ctx, a, b) : op_binary(ctx, OP_EQ, a, b));
}
