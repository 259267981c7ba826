// The pointwise primitives of one operand, under their chain rules.
#include <math.h>

#include "ops/pointwise_rules.h"

static Tensor *x_of(const Backward *b) { return b->inputs[0]; }
static Tensor *y_of(const Backward *b) { return b->outputs[0]; }

static Tensor *times(Context *ctx, const Backward *b, Tensor *derivative) {
  return op_mul(ctx, b->grad, derivative);
}

static Tensor *over(Context *ctx, const Backward *b, Tensor *divisor) {
  return op_div(ctx, b->grad, divisor);
}

// As a product, which stays accurate near 1 and -1.
static Tensor *one_minus_square(Context *ctx, Tensor *x) {
  return op_mul(ctx, op_sub(ctx, real(ctx, 1), x), op_shift(ctx, x, 1));
}

static Tensor *one_plus_square(Context *ctx, Tensor *x) {
  return op_shift(ctx, op_unary(ctx, OP_SQUARE, x), 1);
}

static Tensor *abs_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_unary(ctx, OP_SIGN, x_of(b)));
}

static Tensor *neg_rule(Context *ctx, const Backward *b) { return op_neg(ctx, b->grad); }
static Tensor *exp_rule(Context *ctx, const Backward *b) { return times(ctx, b, y_of(b)); }

static Tensor *exp2_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_scale(ctx, y_of(b), M_LN2));
}

static Tensor *expm1_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_unary(ctx, OP_EXP, x_of(b)));
}

static Tensor *log_rule(Context *ctx, const Backward *b) { return over(ctx, b, x_of(b)); }

static Tensor *log2_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, op_scale(ctx, x_of(b), M_LN2));
}

static Tensor *log10_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, op_scale(ctx, x_of(b), M_LN10));
}

static Tensor *log1p_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, op_shift(ctx, x_of(b), 1));
}

static Tensor *sqrt_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, op_scale(ctx, y_of(b), 2));
}

static Tensor *rsqrt_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_scale(ctx, op_pow(ctx, y_of(b), real(ctx, 3)), -0.5));
}

static Tensor *square_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_scale(ctx, x_of(b), 2));
}

static Tensor *reciprocal_rule(Context *ctx, const Backward *b) {
  return op_neg(ctx, times(ctx, b, op_unary(ctx, OP_SQUARE, y_of(b))));
}

static Tensor *sin_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_unary(ctx, OP_COS, x_of(b)));
}

static Tensor *cos_rule(Context *ctx, const Backward *b) {
  return op_neg(ctx, times(ctx, b, op_unary(ctx, OP_SIN, x_of(b))));
}

static Tensor *tan_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, one_plus_square(ctx, y_of(b)));
}

static Tensor *asin_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, op_unary(ctx, OP_SQRT, one_minus_square(ctx, x_of(b))));
}

static Tensor *acos_rule(Context *ctx, const Backward *b) { return op_neg(ctx, asin_rule(ctx, b)); }

static Tensor *atan_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, one_plus_square(ctx, x_of(b)));
}

static Tensor *sinh_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_unary(ctx, OP_COSH, x_of(b)));
}

static Tensor *cosh_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_unary(ctx, OP_SINH, x_of(b)));
}

static Tensor *tanh_rule(Context *ctx, const Backward *b) {
  return op_binary(ctx, OP_TANH_BACKWARD, b->grad, y_of(b));
}

static Tensor *asinh_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, op_binary(ctx, OP_HYPOT, x_of(b), real(ctx, 1)));
}

static Tensor *acosh_rule(Context *ctx, const Backward *b) {
  Tensor *square_less_one = op_mul(ctx, op_shift(ctx, x_of(b), -1), op_shift(ctx, x_of(b), 1));
  return over(ctx, b, op_unary(ctx, OP_SQRT, square_less_one));
}

static Tensor *atanh_rule(Context *ctx, const Backward *b) {
  return over(ctx, b, one_minus_square(ctx, x_of(b)));
}

static Tensor *sigmoid_rule(Context *ctx, const Backward *b) {
  return op_binary(ctx, OP_SIGMOID_BACKWARD, b->grad, y_of(b));
}

static Tensor *relu_rule(Context *ctx, const Backward *b) {
  return op_binary(ctx, OP_RELU_BACKWARD, b->grad, y_of(b));
}

static Tensor *gelu_rule(Context *ctx, const Backward *b) {
  return op_binary(ctx, OP_GELU_BACKWARD, b->grad, x_of(b));
}

static Tensor *gelu_tanh_rule(Context *ctx, const Backward *b) {
  return op_binary(ctx, OP_GELU_TANH_BACKWARD, b->grad, x_of(b));
}

static Tensor *silu_rule(Context *ctx, const Backward *b) {
  return op_binary(ctx, OP_SILU_BACKWARD, b->grad, x_of(b));
}

static Tensor *erf_rule(Context *ctx, const Backward *b) {
  Tensor *bell = op_unary(ctx, OP_EXP, op_neg(ctx, op_unary(ctx, OP_SQUARE, x_of(b))));
  return times(ctx, b, op_scale(ctx, bell, M_2_SQRTPI));
}

static Tensor *erfc_rule(Context *ctx, const Backward *b) { return op_neg(ctx, erf_rule(ctx, b)); }

static Tensor *lgamma_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_unary(ctx, OP_DIGAMMA, x_of(b)));
}

static Tensor *digamma_rule(Context *ctx, const Backward *b) {
  return times(ctx, b, op_binary(ctx, OP_POLYGAMMA, x_of(b), integer(ctx, 1)));
}

enum { X = READS_FIRST, Y = READS_OUTPUT };

const PointwiseOp unary_ops[FIRST_BINARY_OP] = {
    POINTWISE(OP_ABS, "abs", TYPING_NUMERIC,
              "The absolute value of each element.\n"
              "> wick.tensor { -2, 0, 3 }:abs()",
              abs_rule, X),
    POINTWISE(OP_NEG, "neg", TYPING_NUMERIC, "`-input`: each element with the other sign.",
              neg_rule, 0),
    POINTWISE(OP_SIGN, "sign", TYPING_SAME,
              "-1 for each negative element, 1 for each positive one, and 0 for 0.\n"
              "> wick.tensor { -2, 0, 3 }:sign()",
              flat_rule, 0),
    POINTWISE(OP_CEIL, "ceil", TYPING_NUMERIC,
              "Rounds each element up.\n"
              "> wick.tensor { -1.7, 1.7 }:ceil()",
              flat_rule, 0),
    POINTWISE(OP_FLOOR, "floor", TYPING_NUMERIC,
              "Rounds each element down.\n"
              "> wick.tensor { -1.7, 1.7 }:floor()",
              flat_rule, 0),
    POINTWISE(OP_ROUND, "round", TYPING_NUMERIC,
              "Rounds each element to the nearest integer, and a half to the even one.\n"
              "> wick.tensor { 0.5, 1.5, 2.7 }:round()",
              flat_rule, 0),
    POINTWISE(OP_TRUNC, "trunc", TYPING_NUMERIC,
              "Rounds each element toward zero.\n"
              "> wick.tensor { -1.7, 1.7 }:trunc()",
              flat_rule, 0),
    POINTWISE(OP_EXP, "exp", TYPING_FLOAT, "e to the power of each element.", exp_rule, Y),
    POINTWISE(OP_EXP2, "exp2", TYPING_FLOAT, "2 to the power of each element.", exp2_rule, Y),
    POINTWISE(OP_EXPM1, "expm1", TYPING_FLOAT, "`exp(input) - 1`, accurate near 0.", expm1_rule, X),
    POINTWISE(OP_LOG, "log", TYPING_FLOAT, "The natural logarithm of each element.", log_rule, X),
    POINTWISE(OP_LOG2, "log2", TYPING_FLOAT, "The logarithm of each element to base 2.", log2_rule,
              X),
    POINTWISE(OP_LOG10, "log10", TYPING_FLOAT, "The logarithm of each element to base 10.",
              log10_rule, X),
    POINTWISE(OP_LOG1P, "log1p", TYPING_FLOAT, "`log(1 + input)`, accurate near 0.", log1p_rule, X),
    POINTWISE(OP_SQRT, "sqrt", TYPING_FLOAT, "The square root of each element.", sqrt_rule, Y),
    POINTWISE(OP_RSQRT, "rsqrt", TYPING_FLOAT, "`1 / sqrt(input)`.", rsqrt_rule, Y),
    POINTWISE(OP_SQUARE, "square", TYPING_SAME, "`input * input`.", square_rule, X),
    POINTWISE(OP_RECIPROCAL, "reciprocal", TYPING_FLOAT, "`1 / input`.", reciprocal_rule, Y),
    POINTWISE(OP_SIN, "sin", TYPING_FLOAT, "The sine of each angle in radians.", sin_rule, X),
    POINTWISE(OP_COS, "cos", TYPING_FLOAT, "The cosine of each angle in radians.", cos_rule, X),
    POINTWISE(OP_TAN, "tan", TYPING_FLOAT, "The tangent of each angle in radians.", tan_rule, Y),
    POINTWISE(OP_ASIN, "asin", TYPING_FLOAT, "The inverse of `sin`, in radians.", asin_rule, X),
    POINTWISE(OP_ACOS, "acos", TYPING_FLOAT, "The inverse of `cos`, in radians.", acos_rule, X),
    POINTWISE(OP_ATAN, "atan", TYPING_FLOAT, "The inverse of `tan`, in radians.", atan_rule, X),
    POINTWISE(OP_SINH, "sinh", TYPING_FLOAT, "The hyperbolic sine of each element.", sinh_rule, X),
    POINTWISE(OP_COSH, "cosh", TYPING_FLOAT, "The hyperbolic cosine of each element.", cosh_rule,
              X),
    POINTWISE(OP_TANH, "tanh", TYPING_FLOAT,
              "The hyperbolic tangent of each element, from -1 to 1.", tanh_rule, Y),
    POINTWISE(OP_ASINH, "asinh", TYPING_FLOAT, "The inverse of `sinh`.", asinh_rule, X),
    POINTWISE(OP_ACOSH, "acosh", TYPING_FLOAT,
              "The inverse of `cosh`, for elements from 1 up.\n"
              "> wick.tensor { 1, 2, 3 }:acosh()",
              acosh_rule, X),
    POINTWISE(OP_ATANH, "atanh", TYPING_FLOAT, "The inverse of `tanh`.", atanh_rule, X),
    POINTWISE(OP_SIGMOID, "sigmoid", TYPING_FLOAT, "`1 / (1 + exp(-input))`, from 0 to 1.",
              sigmoid_rule, Y),
    POINTWISE(OP_RELU, "relu", TYPING_NUMERIC,
              "Each element where it is positive, and 0 elsewhere.\n"
              "> wick.tensor { -2, 0, 3 }:relu()",
              relu_rule, Y),
    POINTWISE(OP_GELU, "gelu", TYPING_FLOAT, NULL, gelu_rule, X),
    POINTWISE(OP_GELU_TANH, "gelu_tanh", TYPING_FLOAT, NULL, gelu_tanh_rule, X),
    POINTWISE(OP_SILU, "silu", TYPING_FLOAT, NULL, silu_rule, X),
    POINTWISE(OP_ERF, "erf", TYPING_FLOAT, "The error function of each element.", erf_rule, X),
    POINTWISE(OP_ERFC, "erfc", TYPING_FLOAT, "`1 - erf(input)`, accurate for large elements.",
              erfc_rule, X),
    POINTWISE(OP_LGAMMA, "lgamma", TYPING_FLOAT,
              "The logarithm of the absolute value of the gamma function.", lgamma_rule, X),
    POINTWISE(OP_DIGAMMA, "digamma", TYPING_FLOAT,
              "The derivative of `lgamma`.\n"
              "> wick.tensor { 1, 2, 3 }:digamma()",
              digamma_rule, X),
    POINTWISE(OP_ISNAN, "isnan", TYPING_TEST,
              "True where an element is NaN.\n"
              "> wick.tensor { 1, 0 / 0, math.huge }:isnan()",
              NULL, 0),
    POINTWISE(OP_ISINF, "isinf", TYPING_TEST,
              "True where an element is infinite.\n"
              "> wick.tensor { 1, 0 / 0, math.huge }:isinf()",
              NULL, 0),
    POINTWISE(OP_ISFINITE, "isfinite", TYPING_TEST,
              "True where an element is neither NaN nor infinite.\n"
              "> wick.tensor { 1, 0 / 0, math.huge }:isfinite()",
              NULL, 0),
    POINTWISE(OP_LOGICAL_NOT, "logical_not", TYPING_LOGICAL,
              "True where an element is false or zero.\n"
              "> wick.tensor { 0, 2 }:logical_not()",
              NULL, 0),
    POINTWISE(OP_BITWISE_NOT, "bitwise_not", TYPING_BITWISE,
              "`~input`: inverts each bit of integers, or each bool.\n"
              "> wick.tensor { true, false }:bitwise_not()",
              NULL, 0),
};
