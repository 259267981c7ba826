// LU factorization with partial pivoting, and what the factors give.
#include "ops/linalg/matrix.h"

static const Primitive swap_op;

// P^T b, or in reverse P b.
static Tensor *swap_rows(Context *ctx, Tensor *b, Tensor *pivots, bool reverse) {
  return apply(ctx, &swap_op, 2, (Tensor *[]){b, pivots}, &(SwapAttrs){reverse}, sizeof(SwapAttrs));
}

static bool infer_swap(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Tensor *pivots = call->inputs[1];
  return describe_solution(ctx, call->inputs[0], shape_of(pivots->ndim - 1, pivots->shape), layout);
}

static Tensor *swap_rule(Context *ctx, const Backward *b) {
  return swap_rows(ctx, b->grad, b->inputs[1], !((const SwapAttrs *)b->attrs)->reverse);
}

static const Primitive swap_op = {.id = OP_SWAP_ROWS,
                                  .name = "swap_rows",
                                  .infer = infer_swap,
                                  .vjp = swap_rule,
                                  .jvp = linear_tangent,
                                  .batch = batch_matrices,
                                  .reads = {READS_SECOND}};

static bool infer_lu(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx;
  const Tensor *a = call->inputs[0];
  if (output == 0) {
    describe_matrices(a, rows_of(a), columns_of(a), layout);
  } else {
    describe_vectors(a, shorter_side(a), layout);
    layout->dtype = DTYPE_INT32;
  }
  return true;
}

static Tensor *lower_factor(Context *ctx, Tensor *lu) {
  if (!lu) return NULL;
  Shape shape = {2, {rows_of(lu), shorter_side(lu)}};
  return op_add(ctx, op_tril(ctx, some_columns(ctx, lu, 0, shape.dims[1]), -1),
                op_eye(ctx, &(Spec){lu->backend, lu->dtype, shape}));
}

static Tensor *upper_factor(Context *ctx, Tensor *lu) {
  return lu ? op_triu(ctx, some_rows(ctx, lu, 0, shorter_side(lu)), 0) : NULL;
}

// L^-T (tril(L^T G, -1) + triu(G U^T)) U^-T
static Tensor *pull_through_square(Context *ctx, Tensor *lu, Tensor *grad) {
  Tensor *below = op_tril(ctx, transposed_times(ctx, lower_factor(ctx, lu), grad), -1);
  Tensor *above = op_triu(ctx, times_transposed(ctx, grad, upper_factor(ctx, lu)), 0);
  Tensor *half = divide_left_transposed(ctx, lu, unit_lower_triangle, op_add(ctx, below, above));
  return divide_right_transposed(ctx, half, lu, upper_triangle);
}

// Beyond the square, the factors are L^-1 times the rest of a wide matrix, or the rest of a tall
// one times U^-1.
static Tensor *pull_through_factors(Context *ctx, Tensor *lu, Tensor *grad) {
  int64_t m = rows_of(lu), n = columns_of(lu);
  if (m == n) return pull_through_square(ctx, lu, grad);
  if (m < n) {
    Tensor *square = some_columns(ctx, lu, 0, m);
    Tensor *rest =
        divide_left_transposed(ctx, square, unit_lower_triangle, some_columns(ctx, grad, m, n));
    Tensor *through_l = op_tril(ctx, times_transposed(ctx, rest, some_columns(ctx, lu, m, n)), -1);
    Tensor *own = op_sub(ctx, some_columns(ctx, grad, 0, m), through_l);
    return op_cat_pair(ctx, pull_through_square(ctx, square, own), rest, lu->ndim - 1);
  }
  Tensor *square = some_rows(ctx, lu, 0, n);
  Tensor *rest = divide_right_transposed(ctx, some_rows(ctx, grad, n, m), square, upper_triangle);
  Tensor *through_u = op_triu(ctx, transposed_times(ctx, some_rows(ctx, lu, n, m), rest), 0);
  Tensor *own = op_sub(ctx, some_rows(ctx, grad, 0, n), through_u);
  return op_cat_pair(ctx, pull_through_square(ctx, square, own), rest, lu->ndim - 2);
}

static Tensor *lu_rule(Context *ctx, const Backward *b) {
  return swap_rows(ctx, pull_through_factors(ctx, b->outputs[0], b->grad), b->outputs[1], true);
}

static const Primitive lu_op = {.id = OP_LU,
                                .name = "lu",
                                .infer = infer_lu,
                                .vjp = lu_rule,
                                .batch = batch_leading,
                                .reads = {READS_OUTPUT}};

Factors op_lu_factor(Context *ctx, Tensor *a, bool refuses_singular) {
  if (!check_matrices(ctx, a)) return (Factors){0};
  return apply_factoring(ctx, &lu_op, a, 2, &(LuAttrs){refuses_singular}, sizeof(LuAttrs));
}

Factors op_lu(Context *ctx, Tensor *a) {
  Factors packed = op_lu_factor(ctx, a, false);
  Tensor *lu = packed.items[0];
  if (!lu) return packed;
  return (Factors){{swap_rows(ctx, identity(ctx, a, a->dtype, rows_of(a)), packed.items[1], true),
                    lower_factor(ctx, lu), upper_factor(ctx, lu)}};
}

Lu factor_square(Context *ctx, Tensor *a, bool refuses_singular) {
  bool is_of_transpose = a && !lies_by_columns(a);
  a = tensor_detach(ctx, a);
  Factors factors = op_lu_factor(ctx, is_of_transpose ? transposed(ctx, a) : a, refuses_singular);
  return (Lu){factors.items[0], factors.items[1], is_of_transpose};
}

Tensor *substitute(Context *ctx, Lu lu, Tensor *b) {
  if (lu.is_of_transpose) {
    Tensor *half = divide_left_transposed(ctx, lu.matrix, upper_triangle, b);
    return swap_rows(ctx, divide_left_transposed(ctx, lu.matrix, unit_lower_triangle, half),
                     lu.pivots, true);
  }
  Tensor *half =
      divide_left(ctx, lu.matrix, unit_lower_triangle, swap_rows(ctx, b, lu.pivots, false));
  return divide_left(ctx, lu.matrix, upper_triangle, half);
}

Tensor *permutation_sign(Context *ctx, Lu lu) {
  if (!lu.matrix) return NULL;
  Tensor *rows = op_positions(ctx, lu.matrix->backend, rows_of(lu.matrix));
  Tensor *swaps =
      op_count_nonzero(ctx, op_binary(ctx, OP_NE, lu.pivots, rows), dim_bit(lu.pivots->ndim - 1));
  Tensor *is_odd = op_like(ctx, op_binary(ctx, OP_BITWISE_AND, swaps, integer(ctx, 1)), lu.matrix);
  return op_sub(ctx, real(ctx, 1), op_scale(ctx, is_odd, 2));
}

Tensor *is_regular(Context *ctx, Lu lu) {
  Tensor *pivots = diagonal_of(ctx, lu.matrix);
  return pivots ? op_reduce_truth(ctx, OP_AMIN, pivots, dim_bit(pivots->ndim - 1), false) : NULL;
}
