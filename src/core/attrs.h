// The attributes of the primitives that kernels implement: with op_id.h, the contract between ops
// and backends. Attributes are plain bytes without pointers, so that a node can keep a copy.
// Positions held in tensors count from 1, as users see them.
#ifndef WICK_CORE_ATTRS_H
#define WICK_CORE_ATTRS_H

#include "core/op_id.h"
#include "core/position.h"
#include "core/shape.h"

// Every pointwise op. Its operands broadcast and may differ in dtype: the kernel converts each
// (but a condition) to `compute`, which is bool, int64, float32 or float64.
typedef struct {
  DType compute, result;
} PointwiseAttrs;

// OP_GELU_TANH is x sigmoid(x (GELU_LINEAR + GELU_CUBIC x^2)). The slope of OP_GELU has the normal
// density, whose peak is BELL_HEIGHT. OP_BINARY_CROSS_ENTROPY limits its logarithms.
#define BELL_HEIGHT 0.39894228040143267794
#define GELU_LINEAR (4 * BELL_HEIGHT)
#define GELU_CUBIC (0.044715 * GELU_LINEAR)
enum { LEAST_LOGARITHM = -100 };

// OP_COPY of a tensor and OP_FILL from a number convert their input to their output's dtype.

// OP_RANGE: element i is start + i * step, in integers if both are.
typedef struct {
  Scalar start, step;
  int64_t count;
  DType dtype;
} RangeAttrs;

// OP_RANDOM takes the generator's state, the int64 pair {seed, draw} in host memory, and gives a
// contiguous tensor. Block b of a draw is Philox4x32-10 of the counter (b, draw) under the key
// seed, and the blocks in order are a stream of 32-bit words. Element i takes word i, or, if its
// dtype has 8 bytes, words 2i and 2i + 1 as the low and high halves. So no element depends on
// another.
typedef enum {
  RANDOM_UNIFORM, // the top `precision` bits as a fraction in [0, 1)
  RANDOM_NORMAL,  // uniforms u, v at 2j, 2j + 1 give sqrt(-2 log(1 - u)) * (cos, sin)(2 pi v)
  RANDOM_BITS,    // an int64
} Distribution;

typedef struct {
  Distribution distribution;
  int precision;
  DType dtype; // float32, float64 or int64
  Shape shape;
} RandomAttrs;

// OP_TAKE (x, index...) and OP_PUT (x, values, index...) address a selection of x's elements.
// The int64 index tensors have the selection's rank and broadcast to its shape. To find an
// element of x, index k gives the position along dimension `indexed[k]`, and dimension d of the
// selection gives that along `walked[d]`, unless this is negative.
//
// OP_TAKE gives the selection. OP_PUT gives x with `values`, which have the selection's shape and
// x's dtype, stored there; where an element is selected twice, the last in row-major order wins.
typedef struct {
  Shape selection;
  int indexed[MAX_RANK];
  int walked[MAX_RANK];
  PositionKind positions;
  bool accumulates; // OP_PUT adds instead
} IndexAttrs;

// OP_NONZERO takes a bool tensor and gives the positions of its `count` true elements, a row each.
typedef struct {
  int64_t count;
} NonzeroAttrs;

// OP_SUM, OP_MEAN, OP_PROD, OP_AMAX, OP_AMIN. Sums of floats are accurate at any length.
typedef struct {
  DimSet dims;
  bool keepdim;
  DType dtype;
} ReduceAttrs;

// The ops along one dimension. Their output differs from their inputs at most in that extent.
typedef struct {
  int dim;
  int64_t length; // of the output: 1 for OP_ARGMAX; the first so many for OP_ARGSORT
  bool reverse;   // scan from the end; sort descending
  DType dtype;
} LineAttrs;

// OP_SEARCH takes two matrices of one dtype and as many rows: sorted lines, and values. It gives
// the position that each value would take in its line. NaN is the largest value.
typedef struct {
  bool goes_right; // of the elements that equal it
} SearchAttrs;

// OP_MATMUL and OP_LINEAR have these only in a plan, for a backend that has a Fuser.
typedef struct {
  OpId activation; // of one operand, in the product's own dtype
} ProductAttrs;

// The layers' ops are in float32 or float64, and never write in place. Images have the shape
// [batch, channels, rows, columns], and those that the ops give lie with their channels innermost.

// Along one side of an image of `extent` pixels lie `count` windows. Tap t of window w is at pixel
// w * stride - padding + t * dilation, which may be outside the image on either end.
typedef struct {
  int64_t extent, count, taps, stride, padding, dilation;
} WindowAxis;

static inline int64_t tap_position(const WindowAxis *axis, int64_t window, int64_t tap) {
  return window * axis->stride - axis->padding + tap * axis->dilation;
}

static inline bool is_in_image(const WindowAxis *axis, int64_t position) {
  return position >= 0 && position < axis->extent;
}

// A convolution ties images x, a weight [out channels, channels of a group, taps, taps] and images
// y that have a pixel for each window. Pixels outside x are zeros. Each op finds one of the three:
//   OP_CONV (x, weight, and perhaps a bias [out channels, 1, 1]) gives y;
//   OP_CONV_TRANSPOSE (y, weight) and OP_CONV_WEIGHT (y, x) give the gradients of x and the weight.
//
// OP_MAX_POOL gives each window's largest pixel, and as int32 its row-major position in the image.
// OP_MAX_POOL_BACKWARD (values, positions) adds each value at its position in images of zeros.
typedef struct {
  WindowAxis rows, columns;
  int64_t groups;
} WindowAttrs;

// OP_NORMALIZE takes a matrix, and a weight and a bias for each of its columns. The last two kinds
// also take a mean and a variance for each column. OP_NORMALIZE_BACKWARD takes a gradient before
// all those, and gives the gradients of the first three.
typedef enum {
  NORM_LAYER,   // by the mean and the variance of each row
  NORM_RMS,     // by the mean square of each row
  NORM_BATCH,   // by those of each column, which count as functions of the matrix
  NORM_RUNNING, // by given ones
} NormKind;

typedef struct {
  double eps;
  NormKind kind;
} NormalizeAttrs;

// OP_ATTENTION takes queries, keys and values with one batch shape, and perhaps a mask to add to
// the scores, which has a column for each key and otherwise broadcasts. OP_ATTENTION_BACKWARD takes
// a gradient before those, and gives the first three's. The rows of each output are contiguous.
typedef struct {
  double scale;
  int64_t horizon; // query i sees the keys before i + horizon, both counting from 0
} AttentionAttrs;

// Linear algebra is in float32 or float64. Its ops never write in place, so their outputs lie as
// their shape rules say: without gaps, in a row-major batch, and as LAPACK has them, column-major.
// An error names the first matrix of the batch that has it.

// OP_LU takes A and gives L and U in one matrix, and LAPACK's int32 pivots: A = P L U.
typedef struct {
  bool refuses_singular;
} LuAttrs;

// The next two take (B, factor), whose batches broadcast, and give a B that may be row-major.
// OP_SWAP_ROWS takes pivots and gives P^T B, or in reverse P B.
typedef struct {
  bool reverse;
} SwapAttrs;

// OP_TRIANGULAR_SOLVE takes T and gives T^-1 B. It reads only the triangle.
typedef struct {
  bool is_upper;
  bool has_unit_diagonal; // which it then does not read
} Triangle;

// OP_CHOLESKY reads the lower triangle and gives L.

// OP_QR gives (R, Q), OP_SVD gives (S, U, Vh), and OP_EIGH gives (values, vectors). A call with
// one output gets only the first.
typedef struct {
  bool is_full;     // the orthogonal factors are square
  bool reads_upper; // of a symmetric matrix
} FactorAttrs;

// OP_LSTSQ takes (A, B) with one batch shape, and gives the solution of least norm.
typedef struct {
  double rcond; // singular values up to this share of the largest count as 0
} LstsqAttrs;

// The optimizers' ops take the n tensors that they update and give their new values, then
// the gradient, the count of earlier steps and the learning rate. The n are the parameter and
//   for OP_SGD, the momentum buffer if there is momentum;
//   for OP_ADAM, the two averages, and for AMSGrad the running maximum of the second;
//   for OP_RMSPROP, the average square, the momentum buffer if there is momentum, and last, if it
//   is centered, the average.
enum { UPDATE_GRADIENT, UPDATE_STEPS, UPDATE_LR, UPDATE_EXTRA_INPUTS, MAX_UPDATED = 4 };

typedef struct {
  double weight_decay;
  bool maximize;
  double momentum;  // SGD and RMSprop
  double dampening; // SGD
  bool nesterov;
  double beta1; // Adam
  bool amsgrad;
  bool decouples_decay; // AdamW: the decay shrinks the parameter, and is no part of the gradient
  double beta2, eps;    // Adam and RMSprop, whose name for beta2 is alpha
  bool centered;        // RMSprop
} UpdateAttrs;

#endif
