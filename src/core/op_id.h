// The primitives, by which backends find their kernels. The GPU kernels have this text too.
#ifndef WICK_CORE_OP_ID_H
#define WICK_CORE_OP_ID_H

#include <stdbool.h>

typedef enum {
  // Pointwise, of one operand.
  OP_ABS,
  OP_NEG,
  OP_SIGN,
  OP_CEIL,
  OP_FLOOR,
  OP_ROUND,
  OP_TRUNC,
  OP_EXP,
  OP_EXP2,
  OP_EXPM1,
  OP_LOG,
  OP_LOG2,
  OP_LOG10,
  OP_LOG1P,
  OP_SQRT,
  OP_RSQRT,
  OP_SQUARE,
  OP_RECIPROCAL,
  OP_SIN,
  OP_COS,
  OP_TAN,
  OP_ASIN,
  OP_ACOS,
  OP_ATAN,
  OP_SINH,
  OP_COSH,
  OP_TANH,
  OP_ASINH,
  OP_ACOSH,
  OP_ATANH,
  OP_SIGMOID,
  OP_RELU,
  OP_GELU,
  OP_GELU_TANH,
  OP_SILU,
  OP_ERF,
  OP_ERFC,
  OP_LGAMMA,
  OP_DIGAMMA,
  OP_ISNAN,
  OP_ISINF,
  OP_ISFINITE,
  OP_LOGICAL_NOT,
  OP_BITWISE_NOT,

  // Pointwise, of two.
  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_DIV,
  OP_FLOOR_DIVIDE,
  OP_REMAINDER,
  OP_POW,
  OP_ATAN2,
  OP_HYPOT,
  OP_MAXIMUM,
  OP_MINIMUM,
  OP_LOGADDEXP,
  OP_XLOGY,
  OP_BINARY_CROSS_ENTROPY, // probability, target
  OP_GELU_BACKWARD,        // gradient, x
  OP_GELU_TANH_BACKWARD,   // gradient, x
  OP_SILU_BACKWARD,        // gradient, x
  OP_POLYGAMMA,            // x, order
  OP_RELU_BACKWARD,        // gradient, result
  OP_TANH_BACKWARD,        // gradient, result
  OP_SIGMOID_BACKWARD,     // gradient, result
  OP_EQ,
  OP_NE,
  OP_LT,
  OP_LE,
  OP_GT,
  OP_GE,
  OP_LOGICAL_AND,
  OP_LOGICAL_OR,
  OP_LOGICAL_XOR,
  OP_BITWISE_AND,
  OP_BITWISE_OR,
  OP_BITWISE_XOR,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,

  // Pointwise, of three.
  OP_WHERE,   // condition, a, b
  OP_CLAMP,   // x, low, high
  OP_LERP,    // start, end, weight
  OP_BY_SIGN, // x, a, b: b where x <= 0, and otherwise a

  // Making and moving values.
  OP_COPY,
  OP_FILL,
  OP_RANGE,
  OP_RANDOM,
  OP_TRANSFER,

  // Views, and the copies that are their transposes.
  OP_IDENTITY,
  OP_RESHAPE,
  OP_PERMUTE,
  OP_EXPAND,
  OP_SLICE,
  OP_UNSLICE,
  OP_DIAGONAL,
  OP_UNDIAGONAL,
  OP_UNFOLD,
  OP_FOLD,
  OP_SPLIT,
  OP_CAT,

  // Indexing by tensors.
  OP_TAKE,
  OP_PUT,
  OP_NONZERO,

  // Over a set of dimensions.
  OP_SUM,
  OP_MEAN,
  OP_PROD,
  OP_AMAX,
  OP_AMIN,
  OP_LOGSUMEXP,
  OP_NORM,

  // Along one dimension.
  OP_ARGMAX,
  OP_ARGMIN,
  OP_ARGSORT,
  OP_SEARCH,
  OP_CUMSUM,
  OP_CUMPROD,
  OP_RECURRENCE, // a, b: y[i] = a[i] * y[i - 1] + b[i], from y[0] = b[0]
  OP_SOFTMAX,
  OP_LOG_SOFTMAX,
  OP_SOFTMAX_BACKWARD,     // gradient, result
  OP_LOG_SOFTMAX_BACKWARD, // gradient, result

  OP_MATMUL, // a, b: of rank 2 or more, with batch dimensions that broadcast
  OP_LINEAR, // x [m, k], weight [n, k], and perhaps a bias [n]
  OP_DISTANCES,
  OP_DISTANCES_BACKWARD,

  // The layers of neural networks.
  OP_CONV,
  OP_CONV_TRANSPOSE,
  OP_CONV_WEIGHT,
  OP_MAX_POOL,
  OP_MAX_POOL_BACKWARD,
  OP_COLUMN_VARIANCE, // a matrix, and the means of its columns
  OP_NORMALIZE,
  OP_NORMALIZE_BACKWARD,
  OP_ATTENTION,
  OP_ATTENTION_BACKWARD,

  // Linear algebra, on the matrices in the last two dimensions.
  OP_LU,
  OP_SWAP_ROWS,
  OP_TRIANGULAR_SOLVE,
  OP_CHOLESKY,
  OP_QR,
  OP_SVD,
  OP_EIGH,
  OP_LSTSQ,
  OP_SOLVE,
  OP_DET,
  OP_COFACTORS,
  OP_SLOGDET,
  OP_PINV,
  OP_CUT_PROJECTOR,
  OP_DIVIDE_ACROSS,
  OP_MATRIX_EXP,

  OP_SGD,
  OP_ADAM,
  OP_RMSPROP,

  OP_FOREIGN, // a wick_op, or its gradient
  OP_REQUIRE, // a bool; it has no output, and fails if that is false

  // These only stand in graphs, and cannot be run.
  OP_CUSTOM,
  OP_LIFT,

  OP_COUNT,
  FIRST_BINARY_OP = OP_ADD,
  FIRST_TERNARY_OP = OP_WHERE,
  POINTWISE_OP_COUNT = OP_COPY,
} OpId;

static inline bool is_update(OpId id) { return id >= OP_SGD && id <= OP_RMSPROP; }

static inline int pointwise_arity(OpId id) {
  if (id < FIRST_BINARY_OP) return 1;
  return id < FIRST_TERNARY_OP ? 2 : 3;
}

#endif
