// The pointwise primitives of two operands, under their chain rules.
#include <math.h>

#include "ops/convert.h"
#include "ops/pointwise_rules.h"

static Tensor *own(Context *ctx, const Backward *b) { return operand(ctx, b, b->input); }
static Tensor *other(Context *ctx, const Backward *b) { return operand(ctx, b, !b->input); }

static Tensor *add_rule(Context *ctx, const Backward *b) {
  (void)ctx;
  return b->grad;
}

static Tensor *sub_rule(Context *ctx, const Backward *b) {
  return b->input == 0 ? b->grad : op_neg(ctx, b->grad);
}

static Tensor *mul_rule(Context *ctx, const Backward *b) {
  return op_mul(ctx, b->grad, b->inputs[!b->input]);
}

static Tensor *div_rule(Context *ctx, const Backward *b) {
  Tensor *divisor = b->inputs[1];
  if (b->input == 0) return op_div(ctx, b->grad, divisor);
  Tensor *quotient = op_div(ctx, b->inputs[0], divisor);
  return op_neg(ctx, op_mul(ctx, b->grad, op_div(ctx, quotient, divisor)));
}

static Tensor *remainder_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return b->grad;
  Tensor *quotient = op_binary(ctx, OP_FLOOR_DIVIDE, other(ctx, b), own(ctx, b));
  return op_neg(ctx, op_mul(ctx, b->grad, quotient));
}

// x^0 is flat in x, even where the formula, 0 * x^-1, is not a number.
static Tensor *pow_base_rule(Context *ctx, const Backward *b) {
  Tensor *base = own(ctx, b);
  if (b->inputs[1]->is_number) {
    double exponent = scalar_to_real(number_value(b->inputs[1]));
    if (exponent == 0) return flat_rule(ctx, b);
    return op_mul(ctx, b->grad,
                  op_scale(ctx, op_pow(ctx, base, real(ctx, exponent - 1)), exponent));
  }
  Tensor *exponent = other(ctx, b);
  Tensor *has_inverse =
      op_unary(ctx, OP_ISFINITE, op_unary(ctx, OP_RECIPROCAL, tensor_detach(ctx, base)));
  Tensor *is_flat = op_and(ctx, op_is_zero(ctx, has_inverse), op_is_zero(ctx, exponent));
  Tensor *lowered = op_where(ctx, is_flat, real(ctx, 0), op_sub(ctx, exponent, real(ctx, 1)));
  return op_mul(ctx, b->grad, op_mul(ctx, exponent, op_pow(ctx, base, lowered)));
}

// Likewise 0^y is flat in y >= 0, where the formula has 0 * log 0.
static Tensor *pow_exponent_rule(Context *ctx, const Backward *b) {
  Tensor *base = other(ctx, b);
  Tensor *is_flat =
      op_and(ctx, op_is_zero(ctx, base), op_binary(ctx, OP_GE, own(ctx, b), real(ctx, 0)));
  Tensor *logarithm = op_unary(ctx, OP_LOG, op_where(ctx, is_flat, real(ctx, 1), base));
  return op_mul(ctx, b->grad, op_mul(ctx, b->outputs[0], logarithm));
}

static Tensor *pow_rule(Context *ctx, const Backward *b) {
  return b->input == 0 ? pow_base_rule(ctx, b) : pow_exponent_rule(ctx, b);
}

// Dividing by this gives the gradient 0 at the origin, as for any norm.
static Tensor *nonzero_radius(Context *ctx, Tensor *radius) {
  return op_where(ctx, op_is_zero(ctx, radius), real(ctx, 1), radius);
}

static Tensor *hypot_rule(Context *ctx, const Backward *b) {
  return op_mul(ctx, b->grad, op_div(ctx, own(ctx, b), nonzero_radius(ctx, b->outputs[0])));
}

static Tensor *atan2_rule(Context *ctx, const Backward *b) {
  Tensor *radius = nonzero_radius(ctx, op_binary(ctx, OP_HYPOT, own(ctx, b), other(ctx, b)));
  Tensor *grad = op_mul(ctx, b->grad, op_div(ctx, op_div(ctx, other(ctx, b), radius), radius));
  return b->input == 0 ? grad : op_neg(ctx, grad);
}

// The winner takes the gradient, and a tie shares it.
static Tensor *contest_rule(Context *ctx, const Backward *b, OpId loses) {
  Tensor *mine = op_like(ctx, b->inputs[b->input], b->grad);
  Tensor *rival = op_like(ctx, b->inputs[!b->input], b->grad);
  Tensor *ties = op_binary(ctx, OP_EQ, mine, rival);
  Tensor *share = op_where(ctx, ties, op_scale(ctx, b->grad, 0.5), b->grad);
  return op_where(ctx, op_binary(ctx, loses, mine, rival), real(ctx, 0), share);
}

static Tensor *maximum_rule(Context *ctx, const Backward *b) { return contest_rule(ctx, b, OP_LT); }
static Tensor *minimum_rule(Context *ctx, const Backward *b) { return contest_rule(ctx, b, OP_GT); }

// A term of -inf has no share, even of a sum that is -inf too, as in logsumexp.
static Tensor *logaddexp_rule(Context *ctx, const Backward *b) {
  Tensor *nothing = real(ctx, -INFINITY);
  Tensor *lead = op_sub(ctx, own(ctx, b), other(ctx, b));
  lead = op_where(ctx, op_binary(ctx, OP_EQ, own(ctx, b), nothing), nothing, lead);
  return op_mul(ctx, b->grad, op_unary(ctx, OP_SIGMOID, lead));
}

// Where x is 0 and y has no logarithm, the result is 0 by definition and flat.
static Tensor *xlogy_rule(Context *ctx, const Backward *b) {
  Tensor *x = operand(ctx, b, 0);
  Tensor *y = operand(ctx, b, 1);
  Tensor *is_flat = op_and(ctx, op_is_zero(ctx, x), op_binary(ctx, OP_LE, y, real(ctx, 0)));
  y = op_where(ctx, is_flat, real(ctx, 1), y);
  if (b->input == 0) return op_binary(ctx, OP_XLOGY, b->grad, y);
  return op_mul(ctx, b->grad, op_div(ctx, x, y));
}

// The order is always a number.
static Tensor *polygamma_rule(Context *ctx, const Backward *b) {
  Tensor *next_order = integer(ctx, number_value(b->inputs[1]).integer + 1);
  return op_mul(ctx, b->grad, op_binary(ctx, OP_POLYGAMMA, b->inputs[0], next_order));
}

// As in PyTorch, a probability of 0 or 1 on the wrong side gets a large but finite gradient.
static Tensor *binary_cross_entropy_rule(Context *ctx, const Backward *b) {
  Tensor *p = operand(ctx, b, 0);
  Tensor *q = op_sub(ctx, real(ctx, 1), p);
  if (b->input == 1) {
    Tensor *least = real(ctx, exp(LEAST_LOGARITHM));
    Tensor *log_p = op_unary(ctx, OP_LOG, op_binary(ctx, OP_MAXIMUM, p, least));
    Tensor *log_q = op_unary(ctx, OP_LOG, op_binary(ctx, OP_MAXIMUM, q, least));
    return op_mul(ctx, b->grad, op_sub(ctx, log_q, log_p));
  }
  Tensor *variance = op_binary(ctx, OP_MAXIMUM, op_mul(ctx, p, q), real(ctx, 1e-12));
  return op_mul(ctx, b->grad, op_div(ctx, op_sub(ctx, p, operand(ctx, b, 1)), variance));
}

// The remaining ops are g * f(y), so each is its own rule for g.

static Tensor *times_both(Context *ctx, const Backward *b, Tensor *derivative) {
  return op_mul(ctx, op_mul(ctx, b->grad, b->inputs[0]), derivative);
}

static Tensor *gelu_backward_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return op_binary(ctx, OP_GELU_BACKWARD, b->grad, b->inputs[1]);
  Tensor *square = op_unary(ctx, OP_SQUARE, operand(ctx, b, 1));
  Tensor *bell = op_scale(ctx, op_unary(ctx, OP_EXP, op_scale(ctx, square, -0.5)), BELL_HEIGHT);
  return times_both(ctx, b, op_mul(ctx, bell, op_sub(ctx, real(ctx, 2), square)));
}

// The second derivative of x sigmoid(u), where u = x (linear + cubic x^2).
static Tensor *gate_curvature(Context *ctx, Tensor *x, double linear, double cubic) {
  Tensor *bend = op_scale(ctx, op_unary(ctx, OP_SQUARE, x), cubic);
  Tensor *gate = op_unary(ctx, OP_SIGMOID, op_mul(ctx, x, op_add(ctx, bend, real(ctx, linear))));
  Tensor *slope = op_add(ctx, op_scale(ctx, bend, 3), real(ctx, linear));
  Tensor *lean = op_sub(ctx, real(ctx, 1), op_scale(ctx, gate, 2));
  Tensor *sum = op_add(ctx, op_scale(ctx, slope, 2), op_scale(ctx, bend, 6));
  sum = op_add(ctx, sum, op_mul(ctx, op_mul(ctx, x, lean), op_unary(ctx, OP_SQUARE, slope)));
  return op_binary(ctx, OP_SIGMOID_BACKWARD, sum, gate);
}

static Tensor *gelu_tanh_backward_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return op_binary(ctx, OP_GELU_TANH_BACKWARD, b->grad, b->inputs[1]);
  return times_both(ctx, b, gate_curvature(ctx, operand(ctx, b, 1), GELU_LINEAR, GELU_CUBIC));
}

static Tensor *silu_backward_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return op_binary(ctx, OP_SILU_BACKWARD, b->grad, b->inputs[1]);
  return times_both(ctx, b, gate_curvature(ctx, operand(ctx, b, 1), 1, 0));
}

static Tensor *relu_backward_rule(Context *ctx, const Backward *b) {
  if (b->input == 1) return flat_rule(ctx, b);
  return op_binary(ctx, OP_RELU_BACKWARD, b->grad, b->inputs[1]);
}

static Tensor *tanh_backward_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return op_binary(ctx, OP_TANH_BACKWARD, b->grad, b->inputs[1]);
  return times_both(ctx, b, op_scale(ctx, b->inputs[1], -2));
}

static Tensor *sigmoid_backward_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return op_binary(ctx, OP_SIGMOID_BACKWARD, b->grad, b->inputs[1]);
  return times_both(ctx, b, op_sub(ctx, real(ctx, 1), op_scale(ctx, b->inputs[1], 2)));
}

enum { A = READS_FIRST, B = READS_SECOND, Y = READS_OUTPUT };

const PointwiseOp binary_ops[FIRST_TERNARY_OP] = {
    POINTWISE(OP_ADD, "add", TYPING_SAME, NULL, add_rule, 0, 0),
    POINTWISE(OP_SUB, "sub", TYPING_NUMERIC, NULL, sub_rule, 0, 0),
    POINTWISE(OP_MUL, "mul", TYPING_SAME, "`input * other`, element by element.", mul_rule, B, A),
    POINTWISE(OP_DIV, "div", TYPING_FLOAT, "`input / other`, always in floats.", div_rule, B,
              A | B),
    POINTWISE(OP_FLOOR_DIVIDE, "floor_divide", TYPING_NUMERIC,
              "`input // other`: the quotient, rounded down.", flat_rule, 0, 0),
    POINTWISE(OP_REMAINDER, "remainder", TYPING_NUMERIC,
              "`input % other`, which has the sign of `other`.", remainder_rule, 0, A | B),
    POINTWISE(OP_POW, "pow", TYPING_NUMERIC, NULL, pow_rule, A | B, A | B | Y),
    POINTWISE(OP_ATAN2, "atan2", TYPING_FLOAT,
              "The angle in radians of the point whose y is `input` and x is `other`.", atan2_rule,
              A | B, A | B),
    POINTWISE(OP_HYPOT, "hypot", TYPING_FLOAT,
              "`sqrt(input ^ 2 + other ^ 2)`, without overflow.\n"
              "> wick.tensor { 1, 2, 4 }:hypot(2)",
              hypot_rule, A | Y, B | Y),
    POINTWISE(OP_MAXIMUM, "maximum", TYPING_CHOICE,
              "The larger of `input` and `other`, element by element.", maximum_rule, A | B, A | B),
    POINTWISE(OP_MINIMUM, "minimum", TYPING_CHOICE,
              "The smaller of `input` and `other`, element by element.", minimum_rule, A | B,
              A | B),
    POINTWISE(OP_LOGADDEXP, "logaddexp", TYPING_FLOAT,
              "`log(exp(input) + exp(other))`, without overflow.", logaddexp_rule, A | B, A | B),
    POINTWISE(OP_XLOGY, "xlogy", TYPING_FLOAT, "`input * log(other)`, but 0 where `input` is 0.",
              xlogy_rule, A | B, A | B),
    POINTWISE(OP_BINARY_CROSS_ENTROPY, "binary_cross_entropy", TYPING_FLOAT, NULL,
              binary_cross_entropy_rule, A | B, A),
    POINTWISE(OP_GELU_BACKWARD, "gelu_backward", TYPING_FLOAT, NULL, gelu_backward_rule, B, A | B),
    POINTWISE(OP_GELU_TANH_BACKWARD, "gelu_tanh_backward", TYPING_FLOAT, NULL,
              gelu_tanh_backward_rule, B, A | B),
    POINTWISE(OP_SILU_BACKWARD, "silu_backward", TYPING_FLOAT, NULL, silu_backward_rule, B, A | B),
    POINTWISE(OP_POLYGAMMA, "polygamma", TYPING_FLOAT, NULL, polygamma_rule, A | B),
    POINTWISE(OP_RELU_BACKWARD, "relu_backward", TYPING_FLOAT, NULL, relu_backward_rule, B, 0),
    POINTWISE(OP_TANH_BACKWARD, "tanh_backward", TYPING_FLOAT, NULL, tanh_backward_rule, B, A | B),
    POINTWISE(OP_SIGMOID_BACKWARD, "sigmoid_backward", TYPING_FLOAT, NULL, sigmoid_backward_rule, B,
              A | B),
    POINTWISE(OP_EQ, "eq", TYPING_TEST, "True where `input` equals `other`.", NULL, 0),
    POINTWISE(OP_NE, "ne", TYPING_TEST, "True where `input` differs from `other`.", NULL, 0),
    POINTWISE(OP_LT, "lt", TYPING_TEST, "True where `input < other`.", NULL, 0),
    POINTWISE(OP_LE, "le", TYPING_TEST, "True where `input <= other`.", NULL, 0),
    POINTWISE(OP_GT, "gt", TYPING_TEST, "True where `input > other`.", NULL, 0),
    POINTWISE(OP_GE, "ge", TYPING_TEST, "True where `input >= other`.", NULL, 0),
    POINTWISE(OP_LOGICAL_AND, "logical_and", TYPING_LOGICAL,
              "True where both `input` and `other` are true or nonzero.\n"
              "> wick.tensor { 0, 1, 1 }:logical_and(wick.tensor { 0, 0, 1 })",
              NULL, 0),
    POINTWISE(OP_LOGICAL_OR, "logical_or", TYPING_LOGICAL,
              "True where `input` or `other` is true or nonzero.\n"
              "> wick.tensor { 0, 1, 1 }:logical_or(wick.tensor { 0, 0, 1 })",
              NULL, 0),
    POINTWISE(OP_LOGICAL_XOR, "logical_xor", TYPING_LOGICAL,
              "True where just one of `input` and `other` is true or nonzero.\n"
              "> wick.tensor { 0, 1, 1 }:logical_xor(wick.tensor { 0, 0, 1 })",
              NULL, 0),
    POINTWISE(OP_BITWISE_AND, "bitwise_and", TYPING_BITWISE,
              "`input & other`, for integers or bools.\n"
              "> wick.range(1, 3):long():bitwise_and(2)",
              NULL, 0),
    POINTWISE(OP_BITWISE_OR, "bitwise_or", TYPING_BITWISE,
              "`input | other`, for integers or bools.\n"
              "> wick.range(1, 3):long():bitwise_or(2)",
              NULL, 0),
    POINTWISE(OP_BITWISE_XOR, "bitwise_xor", TYPING_BITWISE,
              "`input ~ other`: the exclusive or of integers or bools.\n"
              "> wick.range(1, 3):long():bitwise_xor(2)",
              NULL, 0),
    POINTWISE(OP_SHIFT_LEFT, "bitwise_left_shift", TYPING_BITWISE,
              "`input << other`, for integers.\n"
              "> wick.range(1, 3):long():bitwise_left_shift(2)",
              NULL, 0),
    POINTWISE(OP_SHIFT_RIGHT, "bitwise_right_shift", TYPING_BITWISE,
              "`input >> other`, for integers. Unlike Lua's, it keeps the sign.\n"
              "> wick.tensor { -8, 8 }:long():bitwise_right_shift(2)",
              NULL, 0),
};
