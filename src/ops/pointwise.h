// Elementwise ops. Operands broadcast and promote as in PyTorch, and any may be a number.
#ifndef WICK_OPS_POINTWISE_H
#define WICK_OPS_POINTWISE_H

#include "core/apply.h"

// How an op's dtype follows from its operands' promoted one.
typedef enum {
  TYPING_SAME,
  TYPING_NUMERIC, // the same, but bool is refused
  TYPING_CHOICE,  // the same, and the result is one of the operands, so a number must fit
  TYPING_FLOAT,   // integers become the default float
  TYPING_TEST,    // gives bool
  TYPING_LOGICAL, // takes every operand as a truth value
  TYPING_BITWISE, // the same, but floats are refused
} Typing;

typedef struct {
  Primitive primitive;
  Typing typing;
  // An op that has it is a public function of `input`, and perhaps `other`. It is a summary, and
  // then a line of "> example" unless the reference's own, on a few positive floats, will do.
  const char *help;
} PointwiseOp;

const PointwiseOp *pointwise_op(OpId id);

// `inputs` holds as many operands as the op takes, and may be overwritten.
Tensor *op_pointwise(Context *ctx, OpId id, Tensor **inputs);

// Writes the result into the first operand.
bool op_pointwise_into(Context *ctx, OpId id, Tensor **inputs);

DType promoted_dtype(const Context *ctx, int count, Tensor *const *operands);

// The dtype itself if it is a float, and otherwise the default one.
static inline DType float_dtype(const Context *ctx, DType dtype) {
  return dtype_is_float(dtype) ? dtype : ctx->default_dtype;
}

static inline Tensor *real(Context *ctx, double value) {
  return tensor_number(ctx, scalar_real(value));
}

static inline Tensor *integer(Context *ctx, int64_t value) {
  return tensor_number(ctx, scalar_integer(value));
}

static inline Tensor *op_unary(Context *ctx, OpId id, Tensor *x) {
  return op_pointwise(ctx, id, &x);
}

static inline Tensor *op_binary(Context *ctx, OpId id, Tensor *a, Tensor *b) {
  return op_pointwise(ctx, id, (Tensor *[]){a, b});
}

static inline Tensor *op_neg(Context *ctx, Tensor *x) { return op_unary(ctx, OP_NEG, x); }
static inline Tensor *op_add(Context *ctx, Tensor *a, Tensor *b) {
  return op_binary(ctx, OP_ADD, a, b);
}
static inline Tensor *op_sub(Context *ctx, Tensor *a, Tensor *b) {
  return op_binary(ctx, OP_SUB, a, b);
}
static inline Tensor *op_mul(Context *ctx, Tensor *a, Tensor *b) {
  return op_binary(ctx, OP_MUL, a, b);
}
static inline Tensor *op_div(Context *ctx, Tensor *a, Tensor *b) {
  return op_binary(ctx, OP_DIV, a, b);
}

static inline Tensor *op_and(Context *ctx, Tensor *a, Tensor *b) {
  return op_binary(ctx, OP_LOGICAL_AND, a, b);
}

static inline Tensor *op_or(Context *ctx, Tensor *a, Tensor *b) {
  return op_binary(ctx, OP_LOGICAL_OR, a, b);
}

static inline Tensor *op_scale(Context *ctx, Tensor *x, double factor) {
  return op_mul(ctx, x, real(ctx, factor));
}

static inline Tensor *op_shift(Context *ctx, Tensor *x, double amount) {
  return op_add(ctx, x, real(ctx, amount));
}

static inline Tensor *op_clamp(Context *ctx, Tensor *x, Tensor *low, Tensor *high) {
  return op_pointwise(ctx, OP_CLAMP, (Tensor *[]){x, low, high});
}

static inline Tensor *op_is_zero(Context *ctx, Tensor *x) {
  return op_unary(ctx, OP_LOGICAL_NOT, x);
}

static inline Tensor *op_where(Context *ctx, Tensor *condition, Tensor *a, Tensor *b) {
  return op_pointwise(ctx, OP_WHERE, (Tensor *[]){condition, a, b});
}

// The rest are composed from those.

// Takes the faster op that a simple exponent stands for.
Tensor *op_pow(Context *ctx, Tensor *base, Tensor *exponent);

// alpha times the second of two operands, in the dtype that the two promote to.
Tensor *op_scaled_operand(Context *ctx, Tensor *const operands[2], Tensor *alpha);

// The number at which a missing bound of a clamp changes nothing.
Tensor *clamp_limit(Context *ctx, DType dtype, bool is_upper);

// Keeps the dtype of `x`. The value is a number or has rank 0.
Tensor *op_masked_fill(Context *ctx, Tensor *x, Tensor *mask, Tensor *value);

Tensor *op_nan_to_num(Context *ctx, Tensor *x, double nan, double posinf, double neginf);
Tensor *op_isclose(Context *ctx, Tensor *a, Tensor *b, double rtol, double atol, bool equal_nan);

// Equality in which NaN equals NaN.
Tensor *op_same(Context *ctx, Tensor *a, Tensor *b);

#endif
