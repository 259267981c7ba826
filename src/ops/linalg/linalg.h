// Linear algebra on batches of matrices in float32 or float64. Batches broadcast.
#ifndef WICK_OPS_LINALG_LINALG_H
#define WICK_OPS_LINALG_LINALG_H

#include "core/apply.h"

// The results of a decomposition, in the order that users get them. They are NULL after a failure.
typedef struct {
  Tensor *items[3];
} Factors;

// (LU, pivots) and (P, L, U).
Factors op_lu_factor(Context *ctx, Tensor *a, bool refuses_singular);
Factors op_lu(Context *ctx, Tensor *a);

// These give X such that A X = B, or unless `left`, X A = B. B may also be vectors: one, or one
// for each matrix of A.
Tensor *op_solve(Context *ctx, Tensor *a, Tensor *b, bool left);
Tensor *op_solve_triangular(Context *ctx, Tensor *a, Tensor *b, Triangle triangle, bool left);
Tensor *op_lu_solve(Context *ctx, Factors lu, Tensor *b, bool left, bool is_transposed);
Tensor *op_cholesky_solve(Context *ctx, Tensor *factor, Tensor *b, bool is_upper);
Tensor *op_lstsq(Context *ctx, Tensor *a, Tensor *b, double rcond);

Tensor *op_inv(Context *ctx, Tensor *a);
Tensor *op_det(Context *ctx, Tensor *a);

// (sign, logarithm of the size) of the determinant.
Factors op_slogdet(Context *ctx, Tensor *a);

Tensor *op_cholesky(Context *ctx, Tensor *a, bool is_upper);

// Whether orthogonal factors have only the vectors that the product needs, are square, or are
// not wanted.
typedef enum { VECTORS_REDUCED, VECTORS_FULL, VECTORS_NONE } Vectors;

// (Q, R), (U, S, Vh) and (values, vectors).
Factors op_qr(Context *ctx, Tensor *a, Vectors vectors);
Factors op_svd(Context *ctx, Tensor *a, Vectors vectors);
Factors op_eigh(Context *ctx, Tensor *a, bool reads_upper, Vectors vectors);

static inline Tensor *op_svdvals(Context *ctx, Tensor *a) {
  return op_svd(ctx, a, VECTORS_NONE).items[1];
}

// The symmetric matrix that has the lower triangle of `a`.
Tensor *op_mirror_lower(Context *ctx, Tensor *a);

// Singular values up to atol, or up to rtol times the largest, count as 0. Each is a number, a
// tensor that broadcasts to the batch, or NULL for PyTorch's default.
typedef struct {
  Tensor *atol, *rtol;
} Tolerance;

// The default of rtol and of rcond.
double rank_precision(const Tensor *a);

Tensor *op_pinv(Context *ctx, Tensor *a, Tolerance tolerance);
Tensor *op_matrix_rank(Context *ctx, Tensor *a, Tolerance tolerance);

Tensor *op_matrix_exp(Context *ctx, Tensor *a);

// A power that is not negative may be of any dtype that matmul takes.
Tensor *op_matrix_power(Context *ctx, Tensor *a, int64_t power);

typedef struct {
  enum { ORDER_FROBENIUS, ORDER_NUCLEAR, ORDER_INDUCED } kind;
  double p; // 1, 2 or infinity; if negative, the least takes the place of the greatest
} MatrixOrder;

Tensor *op_matrix_norm(Context *ctx, Tensor *a, MatrixOrder order, const int dims[2], bool keepdim);

// Infinite for a singular matrix.
Tensor *op_cond(Context *ctx, Tensor *a, MatrixOrder order);

Tensor *op_cross(Context *ctx, Tensor *a, Tensor *b, int dim);

#endif
