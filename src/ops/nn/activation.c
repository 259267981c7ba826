#include "ops/nn/activation.h"

#include "ops/convert.h"
#include "ops/join.h"
#include "ops/pointwise.h"
#include "ops/view.h"

static Tensor *wide_float(Context *ctx, Tensor *x) {
  return check_float(ctx, x) ? op_widen(ctx, x) : NULL;
}

static Tensor *by_sign(Context *ctx, Tensor *x, Tensor *if_positive, Tensor *otherwise) {
  return op_pointwise(ctx, OP_BY_SIGN, (Tensor *[]){x, if_positive, otherwise});
}

static Tensor *log_one_plus_exp(Context *ctx, Tensor *x) {
  return op_binary(ctx, OP_LOGADDEXP, x, real(ctx, 0));
}

Tensor *op_relu6(Context *ctx, Tensor *x) {
  Tensor *top = integer(ctx, 6);
  if (x && !dtype_is_float(x->dtype)) return op_clamp(ctx, x, integer(ctx, 0), top);
  return by_sign(ctx, op_sub(ctx, top, x), op_unary(ctx, OP_RELU, x), top);
}

Tensor *op_leaky_relu(Context *ctx, Tensor *x, double negative_slope) {
  if (!check_float(ctx, x)) return NULL;
  return by_sign(ctx, x, x, op_scale(ctx, x, negative_slope));
}

// The branch that is not chosen must not overflow, or its gradient would be 0 times infinity.
Tensor *op_elu(Context *ctx, Tensor *x, double alpha) {
  Tensor *wide = wide_float(ctx, x);
  Tensor *curve = op_unary(ctx, OP_EXPM1, by_sign(ctx, wide, real(ctx, 0), wide));
  return op_like(ctx, by_sign(ctx, wide, wide, op_scale(ctx, curve, alpha)), x);
}

Tensor *op_selu(Context *ctx, Tensor *x) {
  const double alpha = 1.6732632423543772, scale = 1.0507009873554805;
  return op_like(ctx, op_scale(ctx, op_elu(ctx, op_widen(ctx, x), alpha), scale), x);
}

Tensor *op_softplus(Context *ctx, Tensor *x, double beta, double threshold) {
  Tensor *wide = wide_float(ctx, x);
  Tensor *scaled = beta == 1 ? wide : op_scale(ctx, wide, beta);
  Tensor *curve = log_one_plus_exp(ctx, scaled);
  if (beta != 1) curve = op_div(ctx, curve, real(ctx, beta));
  return op_like(ctx, by_sign(ctx, op_shift(ctx, scaled, -threshold), wide, curve), x);
}

Tensor *op_mish(Context *ctx, Tensor *x) {
  Tensor *wide = wide_float(ctx, x);
  return op_like(ctx, op_mul(ctx, wide, op_unary(ctx, OP_TANH, log_one_plus_exp(ctx, wide))), x);
}

Tensor *op_softsign(Context *ctx, Tensor *x) {
  Tensor *wide = wide_float(ctx, x);
  return op_like(ctx, op_div(ctx, wide, op_shift(ctx, op_unary(ctx, OP_ABS, wide), 1)), x);
}

Tensor *op_logsigmoid(Context *ctx, Tensor *x) {
  return check_float(ctx, x) ? op_neg(ctx, log_one_plus_exp(ctx, op_neg(ctx, x))) : NULL;
}

Tensor *op_hardswish(Context *ctx, Tensor *x) {
  Tensor *wide = wide_float(ctx, x);
  Tensor *gate = op_relu6(ctx, op_shift(ctx, wide, 3));
  return op_like(ctx, op_div(ctx, op_mul(ctx, wide, gate), real(ctx, 6)), x);
}

Tensor *op_glu(Context *ctx, Tensor *x, int dim) {
  if (!check_float(ctx, x) || !check_has_dims(ctx, x)) return NULL;
  if (x->shape[dim] % 2 != 0) {
    return fail(ctx, "dimension %d of shape %s cannot be halved", dim + 1,
                tensor_shape_text(x).text);
  }
  int64_t sizes[] = {x->shape[dim] / 2, x->shape[dim] / 2};
  Tensor **halves = op_split_sizes(ctx, op_widen(ctx, x), dim, sizes, 2).items;
  if (!halves) return NULL;
  return op_like(ctx, op_mul(ctx, halves[0], op_unary(ctx, OP_SIGMOID, halves[1])), x);
}
