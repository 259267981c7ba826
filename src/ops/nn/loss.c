// The losses that compare each element with its own target.
#include "ops/nn/loss.h"

#include "ops/convert.h"
#include "ops/nn/activation.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"

Tensor *reduce_losses(Context *ctx, Tensor *losses, LossReduction reduction) {
  if (!losses || reduction == REDUCTION_NONE) return losses;
  Tensor *total = op_reduce_all(ctx, reduction == REDUCTION_MEAN ? OP_MEAN : OP_SUM, losses);
  if (reduction != REDUCTION_BATCH_MEAN || losses->ndim == 0) return total;
  return op_div(ctx, total, integer(ctx, losses->shape[0]));
}

static bool check_pair(Context *ctx, const Comparison *c) {
  if (!check_float(ctx, c->input)) return false;
  return tensors_same_shape(c->input, c->target) ||
         fail(ctx, "the input has shape %s and the target %s; reshape one so that they are equal",
              tensor_shape_text(c->input).text, tensor_shape_text(c->target).text);
}

static Tensor *finish(Context *ctx, const Comparison *c, Tensor *losses) {
  if (c->weight) losses = op_mul(ctx, losses, op_expand_like(ctx, c->weight, c->input));
  DType dtype = promoted_dtype(ctx, 2, (Tensor *[]){c->input, c->target});
  return op_cast(ctx, reduce_losses(ctx, losses, c->reduction), dtype);
}

static Tensor *errors(Context *ctx, const Comparison *c) {
  return check_pair(ctx, c) ? op_sub(ctx, op_widen(ctx, c->input), c->target) : NULL;
}

Tensor *op_mse_loss(Context *ctx, const Comparison *c) {
  return finish(ctx, c, op_unary(ctx, OP_SQUARE, errors(ctx, c)));
}

Tensor *op_l1_loss(Context *ctx, const Comparison *c) {
  return finish(ctx, c, op_unary(ctx, OP_ABS, errors(ctx, c)));
}

static Tensor *huber_losses(Context *ctx, const Comparison *c, double delta) {
  Tensor *error = errors(ctx, c);
  Tensor *slope = op_clamp(ctx, error, real(ctx, -delta), real(ctx, delta));
  return op_mul(ctx, slope, op_sub(ctx, error, op_scale(ctx, slope, 0.5)));
}

Tensor *op_huber_loss(Context *ctx, const Comparison *c, double delta) {
  if (!(delta > 0)) return fail(ctx, "delta must be positive, not %g", delta);
  return finish(ctx, c, huber_losses(ctx, c, delta));
}

Tensor *op_smooth_l1_loss(Context *ctx, const Comparison *c, double beta) {
  if (!(beta >= 0)) return fail(ctx, "beta cannot be negative, but is %g", beta);
  if (beta == 0) return op_l1_loss(ctx, c);
  return finish(ctx, c, op_div(ctx, huber_losses(ctx, c, beta), real(ctx, beta)));
}

Tensor *op_kl_div(Context *ctx, const Comparison *c, bool target_is_logarithm) {
  if (!check_float(ctx, c->input) || !check_float(ctx, c->target)) return NULL;
  Tensor *x = op_widen(ctx, c->input), *target = op_widen(ctx, c->target);
  if (target_is_logarithm) {
    return finish(ctx, c, op_mul(ctx, op_unary(ctx, OP_EXP, target), op_sub(ctx, target, x)));
  }
  Tensor *own = op_binary(ctx, OP_XLOGY, target, target);
  return finish(ctx, c, op_sub(ctx, own, op_mul(ctx, target, x)));
}

Tensor *op_binary_cross_entropy(Context *ctx, const Comparison *c) {
  if (!check_pair(ctx, c)) return NULL;
  Tensor *p = op_widen(ctx, c->input);
  Tensor *is_outside =
      op_or(ctx, op_binary(ctx, OP_LT, p, real(ctx, 0)), op_binary(ctx, OP_GT, p, real(ctx, 1)));
  if (!require_all(ctx, op_is_zero(ctx, is_outside),
                   "the input must hold probabilities from 0 to 1; for raw scores, use "
                   "binary_cross_entropy_with_logits")) {
    return NULL;
  }
  return finish(ctx, c, op_binary(ctx, OP_BINARY_CROSS_ENTROPY, p, c->target));
}

Tensor *op_binary_cross_entropy_with_logits(Context *ctx, const Comparison *c, Tensor *pos_weight) {
  if (!check_pair(ctx, c)) return NULL;
  Tensor *x = op_widen(ctx, c->input), *target = op_widen(ctx, c->target);
  if (target && !dtype_is_float(target->dtype)) target = op_like(ctx, target, x);
  Tensor *if_true = op_mul(ctx, target, op_logsigmoid(ctx, x));
  if (pos_weight) if_true = op_mul(ctx, if_true, op_expand_like(ctx, pos_weight, c->input));
  Tensor *if_false = op_logsigmoid(ctx, op_neg(ctx, x));
  return finish(ctx, c, op_sub(ctx, op_mul(ctx, op_shift(ctx, target, -1), if_false), if_true));
}
