// Determinants. The gradient of one is the matrix of cofactors, which exists at singular matrices
// too, and so is a primitive of its own rather than a multiple of the inverse.
#include <float.h>
#include <math.h>

#include "ops/linalg/matrix.h"
#include "ops/scan.h"

static Tensor *along_last(Context *ctx, OpId id, Tensor *x) {
  return x ? op_reduce(ctx, id, x, dim_bit(x->ndim - 1), false) : NULL;
}

// Adding 0 turns the -0 of a singular matrix into 0.
static Tensor *determinant(Context *ctx, Lu lu) {
  Tensor *product = along_last(ctx, OP_PROD, diagonal_of(ctx, lu.matrix));
  return op_add(ctx, op_mul(ctx, permutation_sign(ctx, lu), product), real(ctx, 0));
}

// For each element of the last dimension, the product of the others, without division.
static Tensor *product_of_others(Context *ctx, Tensor *x) {
  if (!x) return NULL;
  return op_mul(ctx, op_product_before(ctx, x, x->ndim - 1, false),
                op_product_before(ctx, x, x->ndim - 1, true));
}

// det(U) det(Vh), which is 1 or -1.
static Tensor *orientation(Context *ctx, Factors svd) {
  Tensor *of_u = determinant(ctx, factor_square(ctx, svd.items[0], false));
  Tensor *of_v = determinant(ctx, factor_square(ctx, svd.items[2], false));
  return as_factor(ctx, op_unary(ctx, OP_SIGN, op_mul(ctx, of_u, of_v)));
}

// NaN for a matrix that is not finite.
static Tensor *cofactors_by_svd(Context *ctx, Tensor *a) {
  if (!a) return NULL;
  Tensor *is_finite =
      op_reduce_truth(ctx, OP_AMIN, op_unary(ctx, OP_ISFINITE, a), matrix_dims(a), true);
  Factors svd = op_svd(ctx, op_where(ctx, is_finite, a, real(ctx, 0)), VECTORS_REDUCED);
  Tensor *scaled = op_mul(ctx, svd.items[0], as_row(ctx, product_of_others(ctx, svd.items[1])));
  Tensor *cofactors = op_mul(ctx, orientation(ctx, svd), op_matmul(ctx, scaled, svd.items[2]));
  return op_where(ctx, is_finite, cofactors, real(ctx, NAN));
}

static Tensor *is_normal(Context *ctx, Tensor *x) {
  Tensor *least = real(ctx, x && x->dtype == DTYPE_FLOAT32 ? FLT_MIN : DBL_MIN);
  return op_and(ctx, op_binary(ctx, OP_GE, op_unary(ctx, OP_ABS, x), least),
                op_unary(ctx, OP_ISFINITE, x));
}

// det(A) A^-T is accurate however small a pivot is, since both come from one factorization. But the
// determinant may be 0, or leave the dtype's range, where the cofactors do not.
static bool decompose_cofactors(Context *ctx, const Call *call) {
  Tensor *a = call->inputs[0];
  Tensor *eye = identity(ctx, a, a->dtype, rows_of(a));
  Lu lu = factor_square(ctx, a, false);
  Tensor *det = as_factor(ctx, determinant(ctx, lu));
  Tensor *is_usable = is_normal(ctx, det);
  bool are_all_usable;
  if (!read_all(ctx, is_usable, &are_all_usable)) return false;
  if (!are_all_usable) lu.matrix = op_where(ctx, is_usable, lu.matrix, eye);
  lu.is_of_transpose = !lu.is_of_transpose;
  Tensor *cofactors = op_mul(ctx, substitute(ctx, lu, eye), det);
  if (!are_all_usable) {
    Tensor *of_singular = cofactors_by_svd(ctx, op_where(ctx, is_usable, eye, a));
    cofactors = op_where(ctx, is_usable, cofactors, of_singular);
  }
  call->outputs[0] = cofactors;
  return cofactors != NULL;
}

// The Hessian of the determinant, in the basis of the singular vectors. There it pairs elements
// (i, i) with (j, j), and (i, j) with (j, i), by the product of the singular values but i and j.
static Tensor *cofactors_rule(Context *ctx, const Backward *b) {
  Tensor *a = b->inputs[0];
  Factors svd = op_svd(ctx, a, VECTORS_REDUCED);
  Tensor *u = svd.items[0], *vh = svd.items[2];
  Tensor *is_diagonal = identity(ctx, a, DTYPE_BOOL, rows_of(a));
  Tensor *weights =
      product_of_others(ctx, op_where(ctx, is_diagonal, real(ctx, 1), as_row(ctx, svd.items[1])));
  weights = op_where(ctx, is_diagonal, real(ctx, 0), weights);
  Tensor *change = times_transposed(ctx, transposed_times(ctx, u, b->grad), vh);
  Tensor *along =
      along_last(ctx, OP_SUM, op_mul(ctx, weights, as_row(ctx, diagonal_of(ctx, change))));
  Tensor *core =
      op_sub(ctx, diagonal_matrix(ctx, along), op_mul(ctx, weights, transposed(ctx, change)));
  return op_mul(ctx, orientation(ctx, svd), triple_product(ctx, u, core, vh));
}

static const Primitive cofactors_op = {.id = OP_COFACTORS,
                                       .name = "det_backward",
                                       .infer = infer_square,
                                       .vjp = cofactors_rule,
                                       .jvp = symmetric_tangent,
                                       .batch = batch_leading,
                                       .reads = {READS_FIRST},
                                       .decompose = decompose_cofactors,
                                       .branches = true};

static bool infer_det(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  describe_values(call->inputs[0], layout);
  return true;
}

static bool decompose_det(Context *ctx, const Call *call) {
  call->outputs[0] = determinant(ctx, factor_square(ctx, call->inputs[0], false));
  return call->outputs[0] != NULL;
}

static Tensor *det_rule(Context *ctx, const Backward *b) {
  Tensor *cofactors = apply(ctx, &cofactors_op, 1, (Tensor *[]){b->inputs[0]}, NULL, 0);
  return op_mul(ctx, cofactors, as_factor(ctx, b->grad));
}

static Tensor *det_tangent(Context *ctx, const Forward *f) {
  return folded_tangent(ctx, f, matrix_dims(f->tangent));
}

static const Primitive det_op = {.id = OP_DET,
                                 .name = "det",
                                 .infer = infer_det,
                                 .vjp = det_rule,
                                 .jvp = det_tangent,
                                 .batch = batch_leading,
                                 .reads = {READS_FIRST},
                                 .decompose = decompose_det};

Tensor *op_det(Context *ctx, Tensor *a) {
  return check_square_matrices(ctx, a) ? apply(ctx, &det_op, 1, &a, NULL, 0) : NULL;
}

static bool decompose_slogdet(Context *ctx, const Call *call) {
  Lu lu = factor_square(ctx, call->inputs[0], false);
  Tensor *pivots = diagonal_of(ctx, lu.matrix);
  Tensor *signs = along_last(ctx, OP_PROD, op_unary(ctx, OP_SIGN, pivots));
  call->outputs[0] = op_add(ctx, op_mul(ctx, permutation_sign(ctx, lu), signs), real(ctx, 0));
  call->outputs[1] = along_last(ctx, OP_SUM, op_unary(ctx, OP_LOG, op_unary(ctx, OP_ABS, pivots)));
  return call->outputs[0] && call->outputs[1];
}

static Tensor *slogdet_rule(Context *ctx, const Backward *b) {
  if (!b->grads[1]) return op_zeros_like(ctx, b->inputs[0]);
  return op_mul(ctx, op_inv(ctx, transposed(ctx, b->inputs[0])), as_factor(ctx, b->grads[1]));
}

static Tensor *slogdet_tangent(Context *ctx, const Forward *f) {
  if (f->output == 0) return op_zeros_like(ctx, f->outputs[0]);
  Tensor *slopes = op_inv(ctx, transposed(ctx, f->inputs[0]));
  return op_reduce(ctx, OP_SUM, op_mul(ctx, slopes, f->tangent), matrix_dims(f->tangent), false);
}

static const Primitive slogdet_op = {.id = OP_SLOGDET,
                                     .name = "slogdet",
                                     .infer = infer_det,
                                     .vjp = slogdet_rule,
                                     .jvp = slogdet_tangent,
                                     .batch = batch_leading,
                                     .reads = {READS_FIRST},
                                     .decompose = decompose_slogdet};

Factors op_slogdet(Context *ctx, Tensor *a) {
  if (!check_square_matrices(ctx, a)) return (Factors){0};
  return apply_factoring(ctx, &slogdet_op, a, 2, NULL, 0);
}
