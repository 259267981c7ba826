// The pointwise primitives of three operands, under their chain rules.
#include "ops/convert.h"
#include "ops/pointwise_rules.h"

static Tensor *only_where(Context *ctx, const Backward *b, Tensor *condition) {
  return op_where(ctx, condition, b->grad, real(ctx, 0));
}

static Tensor *where_rule(Context *ctx, const Backward *b) {
  if (b->input == 1) return only_where(ctx, b, b->inputs[0]);
  return op_where(ctx, b->inputs[0], real(ctx, 0), b->grad);
}

// The operand that was chosen takes the gradient; at a bound, that is x.
static Tensor *clamp_rule(Context *ctx, const Backward *b) {
  Tensor *x = op_like(ctx, b->inputs[0], b->grad);
  Tensor *low = op_like(ctx, b->inputs[1], b->grad);
  Tensor *high = op_like(ctx, b->inputs[2], b->grad);
  Tensor *chosen;
  if (b->input == 0) {
    chosen = op_and(ctx, op_binary(ctx, OP_GE, x, low), op_binary(ctx, OP_LE, x, high));
  } else if (b->input == 1) {
    chosen = op_and(ctx, op_binary(ctx, OP_LT, x, low), op_binary(ctx, OP_LE, low, high));
  } else {
    chosen = op_or(ctx, op_binary(ctx, OP_GT, x, high), op_binary(ctx, OP_GT, low, high));
  }
  return only_where(ctx, b, chosen);
}

static Tensor *lerp_rule(Context *ctx, const Backward *b) {
  if (b->input == 2) {
    return op_mul(ctx, b->grad, op_sub(ctx, operand(ctx, b, 1), operand(ctx, b, 0)));
  }
  Tensor *weight = operand(ctx, b, 2);
  return op_mul(ctx, b->grad, b->input == 1 ? weight : op_sub(ctx, real(ctx, 1), weight));
}

static Tensor *by_sign_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return flat_rule(ctx, b);
  Tensor *operands[] = {b->inputs[0], real(ctx, 0), real(ctx, 0)};
  operands[b->input] = b->grad;
  return op_pointwise(ctx, OP_BY_SIGN, operands);
}

const PointwiseOp ternary_ops[POINTWISE_OP_COUNT] = {
    POINTWISE(OP_WHERE, "where", TYPING_CHOICE, NULL, where_rule, 0, READS_FIRST, READS_FIRST),
    POINTWISE(OP_CLAMP, "clamp", TYPING_CHOICE, NULL, clamp_rule, READS_ALL, READS_ALL, READS_ALL),
    POINTWISE(OP_LERP, "lerp", TYPING_FLOAT, NULL, lerp_rule, READS_REST, READS_REST, READS_BOTH),
    POINTWISE(OP_BY_SIGN, "by_sign", TYPING_FLOAT, NULL, by_sign_rule, 0, READS_FIRST, READS_FIRST),
};
