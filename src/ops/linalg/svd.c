// The singular value decomposition.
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

static const Primitive svd_op = {.id = OP_SVD,
                                 .name = "svd",
                                 .infer = infer_svd,
                                 .vjp = svd_rule,
                                 .batch = batch_leading,
                                 .reads = {READS_OUTPUT}};

Factors op_svd(Context *ctx, Tensor *a, Vectors vectors) {
  if (!check_matrices(ctx, a)) return (Factors){0};
  int count = vectors != VECTORS_NONE || needs_derivative(ctx, 1, &a) ? 3 : 1;
  FactorAttrs attrs = {.is_full = vectors == VECTORS_FULL};
  Factors factors = apply_factoring(ctx, &svd_op, a, count, &attrs, sizeof attrs);
  return (Factors){{factors.items[U], factors.items[S], factors.items[VH]}};
}
