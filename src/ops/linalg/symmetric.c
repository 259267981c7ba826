// The decompositions of a symmetric matrix. They read one triangle, and their gradients are
// symmetric, which is right for any change that keeps the matrix so. To agree with that, forward
// mode takes the symmetric part of a tangent.
#include "ops/linalg/matrix.h"

static Tensor *symmetric_part(Context *ctx, Tensor *a) {
  return op_scale(ctx, plus_transpose(ctx, a), 0.5);
}

// L^-T P L^-1 / 2, where P mirrors the lower triangle of L^T G.
static Tensor *cholesky_rule(Context *ctx, const Backward *b) {
  Tensor *l = b->outputs[0];
  Tensor *middle = op_scale(ctx, op_mirror_lower(ctx, transposed_times(ctx, l, b->grad)), 0.5);
  return divide_right(ctx, divide_left_transposed(ctx, l, lower_triangle, middle), l,
                      lower_triangle);
}

// L times the lower triangle of L^-1 dA L^-T, with the diagonal halved.
static Tensor *cholesky_tangent(Context *ctx, const Forward *f) {
  Tensor *l = f->outputs[0];
  Tensor *half = divide_left(ctx, l, lower_triangle, symmetric_part(ctx, f->tangent));
  Tensor *whole = divide_right_transposed(ctx, half, l, lower_triangle);
  Tensor *twice = op_add(ctx, op_tril(ctx, whole, 0), op_tril(ctx, whole, -1));
  return op_scale(ctx, op_matmul(ctx, l, twice), 0.5);
}

static const Primitive cholesky_op = {.id = OP_CHOLESKY,
                                      .name = "cholesky",
                                      .infer = infer_square,
                                      .vjp = cholesky_rule,
                                      .jvp = cholesky_tangent,
                                      .batch = batch_leading,
                                      .reads = {READS_OUTPUT}};

Tensor *op_cholesky(Context *ctx, Tensor *a, bool is_upper) {
  if (!check_square_matrices(ctx, a)) return NULL;
  if (is_upper) return transposed(ctx, op_cholesky(ctx, transposed(ctx, a), false));
  return apply(ctx, &cholesky_op, 1, &a, NULL, 0);
}

enum { VALUES, VECTORS };

static bool infer_eigh(Context *ctx, const Call *call, int output, Layout *layout) {
  const Tensor *a = call->inputs[0];
  double n = (double)rows_of(a);
  if (output == VECTORS) return infer_square(ctx, call, output, layout);
  describe_vectors(a, rows_of(a), layout);
  return call->n_outputs == 1 || check_lapack_size(ctx, a, 2 * n * n + 6 * n + 1);
}

static Tensor *eigh_rule(Context *ctx, const Backward *b) {
  Tensor *v = b->outputs[VECTORS];
  if (!b->grads[VECTORS]) return times_transposed(ctx, op_mul(ctx, v, as_row(ctx, b->grad)), v);
  Tensor *turn = op_scale(ctx, skew_part(ctx, transposed_times(ctx, v, b->grads[VECTORS])), 0.5);
  Tensor *core = op_div(ctx, turn, gaps_between(ctx, b->outputs[VALUES]));
  if (b->grads[VALUES]) core = op_add(ctx, core, diagonal_matrix(ctx, b->grads[VALUES]));
  return triple_product(ctx, v, core, transposed(ctx, v));
}

static Tensor *eigh_tangent(Context *ctx, const Forward *f) {
  Tensor *v = f->outputs[VECTORS];
  Tensor *moved = op_matmul(ctx, symmetric_part(ctx, f->tangent), v);
  if (f->output == VALUES) {
    return op_reduce(ctx, OP_SUM, op_mul(ctx, v, moved), dim_bit(v->ndim - 2), false);
  }
  Tensor *turn =
      op_div(ctx, transposed_times(ctx, v, moved), gaps_between(ctx, f->outputs[VALUES]));
  return op_matmul(ctx, v, turn);
}

static const Primitive eigh_op = {.id = OP_EIGH,
                                  .name = "eigh",
                                  .infer = infer_eigh,
                                  .vjp = eigh_rule,
                                  .jvp = eigh_tangent,
                                  .batch = batch_leading,
                                  .reads = {READS_OUTPUT}};

Factors op_eigh(Context *ctx, Tensor *a, bool reads_upper, Vectors vectors) {
  if (!check_square_matrices(ctx, a)) return (Factors){0};
  int count = vectors != VECTORS_NONE || needs_derivative(ctx, 1, &a) ? 2 : 1;
  FactorAttrs attrs = {.reads_upper = reads_upper};
  return apply_factoring(ctx, &eigh_op, a, count, &attrs, sizeof attrs);
}
