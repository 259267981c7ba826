// QR factorization.
#include "ops/linalg/matrix.h"

enum { R, Q };

static bool infer_qr(Context *ctx, const Call *call, int output, Layout *layout) {
  const Tensor *a = call->inputs[0];
  int64_t inner = ((const FactorAttrs *)call->attrs)->is_full ? rows_of(a) : shorter_side(a);
  describe_matrices(a, output == R ? inner : rows_of(a), output == R ? columns_of(a) : inner,
                    layout);
  return check_lapack_size(ctx, a, (double)rows_of(a) * (double)inner);
}

// (gQ + Q M) R^-T for a square R, where M mirrors the lower triangle of R gR^T - gQ^T Q.
static Tensor *pull_through_square(Context *ctx, Tensor *q, Tensor *r, Tensor *of_q, Tensor *of_r) {
  Tensor *m = op_sub(ctx, times_transposed(ctx, r, of_r), transposed_times(ctx, of_q, q));
  Tensor *sum = op_add(ctx, of_q, op_matmul(ctx, q, op_mirror_lower(ctx, m)));
  return divide_right_transposed(ctx, sum, r, upper_triangle);
}

static Tensor *qr_rule(Context *ctx, const Backward *b) {
  int64_t n = columns_of(b->inputs[0]);
  int64_t k = shorter_side(b->inputs[0]);
  if (b->grads[Q] && columns_of(b->grads[Q]) > k && k > 0) {
    return fail(ctx, "the complete Q of a tall matrix is not unique, and so has no gradient; use "
                     "the mode 'reduced'");
  }
  Tensor *q = some_columns(ctx, b->outputs[Q], 0, k);
  Tensor *r = some_rows(ctx, b->outputs[R], 0, k);
  Tensor *of_q = b->grads[Q] ? some_columns(ctx, b->grads[Q], 0, k) : op_zeros_like(ctx, q);
  Tensor *of_r = b->grads[R] ? some_rows(ctx, b->grads[R], 0, k) : op_zeros_like(ctx, r);
  if (k == n) return pull_through_square(ctx, q, r, of_q, of_r);
  // The rest of a wide R is Q^T times the rest of A.
  Tensor *of_rest = some_columns(ctx, of_r, k, n);
  Tensor *through_rest =
      op_matmul(ctx, q, times_transposed(ctx, some_columns(ctx, r, k, n), of_rest));
  Tensor *of_square =
      pull_through_square(ctx, q, some_columns(ctx, r, 0, k), op_add(ctx, of_q, through_rest),
                          some_columns(ctx, of_r, 0, k));
  return op_cat_pair(ctx, of_square, op_matmul(ctx, q, of_rest), b->inputs[0]->ndim - 1);
}

static const Primitive qr_op = {.id = OP_QR,
                                .name = "qr",
                                .infer = infer_qr,
                                .vjp = qr_rule,
                                .batch = batch_leading,
                                .reads = {READS_OUTPUT}};

Factors op_qr(Context *ctx, Tensor *a, Vectors vectors) {
  if (!check_matrices(ctx, a)) return (Factors){0};
  int count = vectors != VECTORS_NONE || needs_derivative(ctx, 1, &a) ? 2 : 1;
  FactorAttrs attrs = {.is_full = vectors == VECTORS_FULL};
  Factors factors = apply_factoring(ctx, &qr_op, a, count, &attrs, sizeof attrs);
  return (Factors){{factors.items[Q], factors.items[R]}};
}
