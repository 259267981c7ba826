// The singular value decomposition, and the rank and the pseudo-inverse that it gives.
#include <math.h>

#include "ops/linalg/matrix.h"

enum { S, U, VH };

static bool infer_svd(Context *ctx, const Call *call, int output, Layout *layout) {
  const Tensor *a = call->inputs[0];
  bool is_full = ((const FactorAttrs *)call->attrs)->is_full;
  int64_t m = rows_of(a), n = columns_of(a), k = shorter_side(a);
  if (output == S) describe_vectors(a, k, layout);
  if (output == U) describe_matrices(a, m, is_full ? m : k, layout);
  if (output == VH) describe_matrices(a, is_full ? n : k, n, layout);
  double side = (double)k, longer = (double)max_int64(m, n);
  return call->n_outputs == 1 || (check_lapack_size(ctx, a, 4 * side * side + 7 * side + longer) &&
                                  check_lapack_size(ctx, a, is_full ? longer * longer : 0));
}

// What the gradient of U, or of V, gives to A or to its transpose. The basis may have further
// vectors, which turn only as far as they must to stay orthogonal to the first.
static Tensor *pull_through_basis(Context *ctx, Tensor *basis, Tensor *grad, Tensor *s,
                                  Tensor *other) {
  if (!basis || !grad) return NULL;
  int64_t k = s->shape[s->ndim - 1];
  int64_t width = columns_of(basis);
  Tensor *u = some_columns(ctx, basis, 0, k);
  Tensor *of_u = some_columns(ctx, grad, 0, k);
  Tensor *inside = transposed_times(ctx, u, of_u);
  // s_j / (s_j^2 - s_i^2), in factors that neither overflow nor cancel.
  Tensor *sums = op_add(ctx, as_row(ctx, s), as_column(ctx, s));
  sums = op_where(ctx, identity(ctx, s, DTYPE_BOOL, k), real(ctx, 1), sums);
  Tensor *turn = op_div(ctx, skew_part(ctx, inside), gaps_between(ctx, s));
  Tensor *left = op_matmul(ctx, u, op_mul(ctx, turn, op_div(ctx, as_row(ctx, s), sums)));
  if (rows_of(basis) > k) {
    Tensor *outside = op_sub(ctx, of_u, op_matmul(ctx, u, inside));
    Tensor *pushed = op_matmul(ctx, some_columns(ctx, basis, k, width),
                               transposed_times(ctx, some_columns(ctx, grad, k, width), u));
    left = op_add(ctx, left, op_div(ctx, op_sub(ctx, outside, pushed), as_row(ctx, s)));
  }
  return times_transposed(ctx, left, some_columns(ctx, other, 0, k));
}

static Tensor *svd_rule(Context *ctx, const Backward *b) {
  int64_t k = shorter_side(b->inputs[0]);
  Tensor *s = b->outputs[S], *u = b->outputs[U], *v = transposed(ctx, b->outputs[VH]);
  Tensor *total = real(ctx, 0);
  if (b->grads[S]) {
    Tensor *scaled = op_mul(ctx, some_columns(ctx, u, 0, k), as_row(ctx, b->grads[S]));
    total = times_transposed(ctx, scaled, some_columns(ctx, v, 0, k));
  }
  if (b->grads[U]) total = op_add(ctx, total, pull_through_basis(ctx, u, b->grads[U], s, v));
  if (b->grads[VH]) {
    Tensor *of_transpose = pull_through_basis(ctx, v, transposed(ctx, b->grads[VH]), s, u);
    total = op_add(ctx, total, transposed(ctx, of_transpose));
  }
  return total;
}

static const Primitive svd_op = {
    .id = OP_SVD, .name = "svd", .infer = infer_svd, .vjp = svd_rule, .reads = {READS_OUTPUT}};

Factors op_svd(Context *ctx, Tensor *a, Vectors vectors) {
  if (!check_matrices(ctx, a)) return (Factors){0};
  int count = vectors != VECTORS_NONE || needs_gradient(ctx, 1, &a) ? 3 : 1;
  FactorAttrs attrs = {.is_full = vectors == VECTORS_FULL};
  Factors factors = apply_factoring(ctx, &svd_op, a, count, &attrs, sizeof attrs);
  return (Factors){{factors.items[U], factors.items[S], factors.items[VH]}};
}

double rank_precision(const Tensor *a) {
  int64_t longer = a->ndim >= 2 ? max_int64(rows_of(a), columns_of(a)) : 1;
  return fmin(ldexp((double)longer, 1 - dtype_precision(a->dtype)), 0.5);
}

// A tolerance as a value for each matrix of `a`.
static Tensor *per_matrix(Context *ctx, Tensor *tolerance, const Tensor *a) {
  Shape batch = batch_of(a);
  return op_expand(ctx, op_like(ctx, tensor_detach(ctx, tolerance), a), &batch);
}

static Tolerance with_defaults(Context *ctx, const Tensor *a, Tolerance given) {
  Tensor *atol = per_matrix(ctx, given.atol ? given.atol : real(ctx, 0), a);
  if (given.rtol) return (Tolerance){atol, per_matrix(ctx, given.rtol, a)};
  Tensor *is_unset = op_like(ctx, op_binary(ctx, OP_LE, atol, real(ctx, 0)), a);
  return (Tolerance){atol, op_scale(ctx, is_unset, rank_precision(a))};
}

static Tensor *is_significant(Context *ctx, Tensor *s, Tolerance tolerance) {
  if (!s) return NULL;
  Tensor *largest = op_narrow(ctx, s, s->ndim - 1, 0, min_int64(s->shape[s->ndim - 1], 1));
  Tensor *cutoff = op_binary(ctx, OP_MAXIMUM, as_column(ctx, tolerance.atol),
                             op_mul(ctx, as_column(ctx, tolerance.rtol), largest));
  return op_binary(ctx, OP_GT, s, cutoff);
}

Tensor *op_matrix_rank(Context *ctx, Tensor *a, Tolerance tolerance) {
  Tensor *s = op_svdvals(ctx, tensor_detach(ctx, a));
  if (!s) return NULL;
  return op_count_nonzero(ctx, is_significant(ctx, s, with_defaults(ctx, a, tolerance)),
                          dim_bit(s->ndim - 1));
}

static bool infer_pinv(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Tensor *a = call->inputs[0];
  describe_matrices(a, columns_of(a), rows_of(a), layout);
  return true;
}

static bool decompose_pinv(Context *ctx, const Call *call) {
  Factors svd = op_svd(ctx, call->inputs[0], VECTORS_REDUCED);
  Tensor *s = svd.items[1];
  Tensor *is_kept = is_significant(ctx, s, (Tolerance){call->inputs[1], call->inputs[2]});
  Tensor *inverses = op_where(ctx, is_kept, op_unary(ctx, OP_RECIPROCAL, s), real(ctx, 0));
  Tensor *scaled = op_mul(ctx, as_column(ctx, inverses), svd.items[2]);
  call->outputs[0] = transposed(ctx, op_matmul(ctx, svd.items[0], scaled));
  return call->outputs[0] != NULL;
}

// Golub and Pereyra's derivative, which holds while the rank stays the same, and unlike that of
// the decomposition also where singular values repeat. No product is square in the longer side.
Tensor *pull_through_pinv(Context *ctx, Tensor *a, Tensor *inverse, Tensor *grad) {
  if (!a) return NULL;
  if (rows_of(a) < columns_of(a)) {
    return transposed(ctx, pull_through_pinv(ctx, transposed(ctx, a), transposed(ctx, inverse),
                                             transposed(ctx, grad)));
  }
  Tensor *inner = times_transposed(ctx, grad, inverse);
  Tensor *of_range = transposed_times(ctx, grad, times_transposed(ctx, inverse, inverse));
  of_range = op_sub(ctx, of_range, op_matmul(ctx, a, op_matmul(ctx, inverse, of_range)));
  Tensor *of_kernel =
      op_sub(ctx, transposed(ctx, inner), transposed_times(ctx, inner, op_matmul(ctx, inverse, a)));
  return op_add(ctx, of_range, transposed_times(ctx, inverse, op_sub(ctx, of_kernel, inner)));
}

static Tensor *pinv_rule(Context *ctx, const Backward *b) {
  return pull_through_pinv(ctx, b->inputs[0], b->outputs[0], b->grad);
}

static const Primitive pinv_op = {.id = OP_PINV,
                                  .name = "pinv",
                                  .infer = infer_pinv,
                                  .vjp = pinv_rule,
                                  .reads = {READS_FIRST | READS_OUTPUT},
                                  .decompose = decompose_pinv};

Tensor *op_pinv(Context *ctx, Tensor *a, Tolerance tolerance) {
  if (!check_matrices(ctx, a)) return NULL;
  tolerance = with_defaults(ctx, a, tolerance);
  return apply(ctx, &pinv_op, 3, (Tensor *[]){a, tolerance.atol, tolerance.rtol}, NULL, 0);
}
