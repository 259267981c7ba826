// The checks and the notation that the ops of linear algebra share.
#ifndef WICK_OPS_LINALG_MATRIX_H
#define WICK_OPS_LINALG_MATRIX_H

#include "ops/arrange.h"
#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/linalg/linalg.h"
#include "ops/matmul.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/tangents.h"
#include "ops/view.h"

static inline int64_t rows_of(const Tensor *a) { return a->shape[a->ndim - 2]; }
static inline int64_t columns_of(const Tensor *a) { return a->shape[a->ndim - 1]; }
static inline int64_t shorter_side(const Tensor *a) { return min_int64(rows_of(a), columns_of(a)); }
static inline Shape batch_of(const Tensor *a) { return shape_of(a->ndim - 2, a->shape); }
static inline DimSet matrix_dims(const Tensor *a) { return all_dims(2) << (a->ndim - 2); }

// Whether the columns, rather than the rows, lie together in memory.
static inline bool lies_by_columns(const Tensor *a) {
  return a->strides[a->ndim - 2] == 1 && a->strides[a->ndim - 1] > 1;
}

// These check the shape alone.
bool check_has_matrices(Context *ctx, const Tensor *a);
bool check_is_square(Context *ctx, const Tensor *a);

// These also check that LAPACK can take the dtype and the size.
bool check_matrices(Context *ctx, const Tensor *a);
bool check_square_matrices(Context *ctx, const Tensor *a);

// Fails if an array that LAPACK needs for `a` has more elements than its integers can count.
bool check_lapack_size(Context *ctx, const Tensor *a, double elements);

// Outputs with the batch and the dtype of `a`: a column-major matrix, a vector or a value each.
void describe_matrices(const Tensor *a, int64_t rows, int64_t columns, Layout *layout);
void describe_vectors(const Tensor *a, int64_t length, Layout *layout);
void describe_values(const Tensor *a, Layout *layout);

// The shape rule of an op that takes one square matrix to another.
bool infer_square(Context *ctx, const Call *call, int output, Layout *layout);

// Applies an op of one input and `count` outputs.
Factors apply_factoring(Context *ctx, const Primitive *op, Tensor *a, int count, const void *attrs,
                        size_t attrs_size);

static inline Tensor *transposed(Context *ctx, Tensor *a) { return op_matrix_transpose(ctx, a); }

// a^T b, a b^T and a b c.
Tensor *transposed_times(Context *ctx, Tensor *a, Tensor *b);
Tensor *times_transposed(Context *ctx, Tensor *a, Tensor *b);
Tensor *triple_product(Context *ctx, Tensor *a, Tensor *b, Tensor *c);

// a - a^T and a + a^T
Tensor *skew_part(Context *ctx, Tensor *a);
Tensor *plus_transpose(Context *ctx, Tensor *a);

Tensor *diagonal_of(Context *ctx, Tensor *a);
Tensor *diagonal_matrix(Context *ctx, Tensor *values);

// Vectors as matrices of one row or one column, and values as matrices of one element.
Tensor *as_row(Context *ctx, Tensor *vectors);
Tensor *as_column(Context *ctx, Tensor *vectors);
Tensor *as_factor(Context *ctx, Tensor *values);

// The rows or the columns [first, end).
Tensor *some_rows(Context *ctx, Tensor *a, int64_t first, int64_t end);
Tensor *some_columns(Context *ctx, Tensor *a, int64_t first, int64_t end);

// One identity matrix, without a batch, on the backend of `model`.
Tensor *identity(Context *ctx, const Tensor *model, DType dtype, int64_t side);

// The matrix of values[j] - values[i], with infinity on the diagonal so as to divide that to 0.
Tensor *gaps_between(Context *ctx, Tensor *values);

// The rest is unchecked, and takes matrices only.

static const Triangle upper_triangle = {.is_upper = true}, lower_triangle = {.is_upper = false};
static const Triangle unit_lower_triangle = {.has_unit_diagonal = true};

// t^-1 b, t^-T b, b t^-1 and b t^-T.
Tensor *divide_left(Context *ctx, Tensor *t, Triangle triangle, Tensor *b);
Tensor *divide_left_transposed(Context *ctx, Tensor *t, Triangle triangle, Tensor *b);
Tensor *divide_right(Context *ctx, Tensor *b, Tensor *t, Triangle triangle);
Tensor *divide_right_transposed(Context *ctx, Tensor *b, Tensor *t, Triangle triangle);

// The shape rule of an op that takes (B, factor) to a B for each matrix of the two batches.
bool describe_solution(Context *ctx, const Tensor *b, Shape batch, Layout *layout);

// An LU factorization of A or of its transpose.
typedef struct {
  Tensor *matrix, *pivots;
  bool is_of_transpose;
} Lu;

// Outside any graph, and of whichever of the two LAPACK can take as it lies in memory.
Lu factor_square(Context *ctx, Tensor *a, bool refuses_singular);

// A^-1 b
Tensor *substitute(Context *ctx, Lu lu, Tensor *b);

// The determinant of P, for each matrix.
Tensor *permutation_sign(Context *ctx, Lu lu);

// Whether no pivot is 0.
Tensor *is_regular(Context *ctx, Lu lu);

// Matrices that are not wide, their singular values and vectors outside any graph, and which to
// keep.
typedef struct {
  Tensor *a, *s, *vh, *is_kept;
} Truncated;

// Corrects a gradient of A that took the values which were cut off for 0.
Tensor *add_truncation(Context *ctx, const Truncated *t, Tensor *inverse, Tensor *grad);

// pinv(A) B
Tensor *least_squares(Context *ctx, Tensor *a, Tensor *b, double rcond);

#endif
