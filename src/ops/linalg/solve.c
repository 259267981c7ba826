// Linear systems as users pose them, and the inverse.
#include <inttypes.h>

#include "ops/index.h"
#include "ops/linalg/matrix.h"

// A right-hand side as columns, whichever way it was given.
typedef struct {
  Tensor *columns; // NULL after a failure
  bool was_vectors, was_rows;
} RightSide;

static RightSide pose(Context *ctx, const Tensor *a, Tensor *b, bool left) {
  RightSide side = {0};
  if (!check_has_dims(ctx, b)) return side;
  side.was_vectors = b->ndim == 1 || tensor_has_shape(b, a->ndim - 1, a->shape);
  side.was_rows = !side.was_vectors && !left;
  Tensor *columns = side.was_vectors ? as_column(ctx, b) : left ? b : transposed(ctx, b);
  if (!columns) return side;
  Shape batch = batch_of(a);
  if (a->dtype != b->dtype) {
    record_error(ctx,
                 "cannot solve a system in %s for a right-hand side in %s; convert one with to()",
                 dtype_name(a->dtype), dtype_name(b->dtype));
  } else if (rows_of(columns) != rows_of(a)) {
    record_error(ctx, "cannot solve %s for a right-hand side of shape %s: %" PRId64 " ~= %" PRId64,
                 tensor_shape_text(a).text, tensor_shape_text(b).text, rows_of(a),
                 rows_of(columns));
  } else if (check_matrices(ctx, columns) &&
             shape_broadcast(ctx, &batch, columns->ndim - 2, columns->shape)) {
    side.columns = columns;
  }
  return side;
}

static RightSide pose_square(Context *ctx, const Tensor *a, Tensor *b, bool left) {
  return check_square_matrices(ctx, a) ? pose(ctx, a, b, left) : (RightSide){0};
}

static Tensor *as_posed(Context *ctx, Tensor *x, RightSide side) {
  if (x && side.was_vectors) return op_squeeze(ctx, x, dim_bit(x->ndim - 1));
  return side.was_rows ? transposed(ctx, x) : x;
}

// The primitive takes (B, A, LU, pivots). It computes with the factors alone and sends the gradient
// to A alone, so derivatives of every order share one factorization.
static const Primitive solve_op;

static Tensor *solve_with(Context *ctx, Tensor *a, Lu lu, Tensor *b) {
  return apply(ctx, &solve_op, 4, (Tensor *[]){b, a, lu.matrix, lu.pivots}, &lu.is_of_transpose,
               sizeof lu.is_of_transpose);
}

static bool infer_solve(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  return describe_solution(ctx, call->inputs[0], batch_of(call->inputs[1]), layout);
}

static bool decompose_solve(Context *ctx, const Call *call) {
  Lu lu = {call->inputs[2], call->inputs[3], *(const bool *)call->attrs};
  call->outputs[0] = substitute(ctx, lu, call->inputs[0]);
  return call->outputs[0] != NULL;
}

static Tensor *solve_rule(Context *ctx, const Backward *b) {
  Lu of_transpose = {b->inputs[2], b->inputs[3], !*(const bool *)b->attrs};
  Tensor *of_b = solve_with(ctx, transposed(ctx, b->inputs[1]), of_transpose, b->grad);
  return b->input == 0 ? of_b : times_transposed(ctx, op_neg(ctx, of_b), b->outputs[0]);
}

static const Primitive solve_op = {
    .id = OP_SOLVE,
    .name = "solve",
    .infer = infer_solve,
    .vjp = solve_rule,
    .reads = {READS_SECOND | READS_REST, READS_SECOND | READS_REST | READS_OUTPUT},
    .decompose = decompose_solve};

Tensor *op_solve(Context *ctx, Tensor *a, Tensor *b, bool left) {
  RightSide side = pose_square(ctx, a, b, left);
  if (!side.columns) return NULL;
  if (!left) a = transposed(ctx, a);
  return as_posed(ctx, solve_with(ctx, a, factor_square(ctx, a, true), side.columns), side);
}

Tensor *op_inv(Context *ctx, Tensor *a) {
  if (!check_square_matrices(ctx, a)) return NULL;
  return solve_with(ctx, a, factor_square(ctx, a, true), identity(ctx, a, a->dtype, rows_of(a)));
}

Tensor *op_solve_triangular(Context *ctx, Tensor *a, Tensor *b, Triangle triangle, bool left) {
  RightSide side = pose_square(ctx, a, b, left);
  return as_posed(
      ctx, (left ? divide_left : divide_left_transposed)(ctx, a, triangle, side.columns), side);
}

Tensor *op_lu_solve(Context *ctx, Factors lu, Tensor *b, bool left, bool is_transposed) {
  Tensor *matrix = lu.items[0];
  Tensor *pivots = lu.items[1];
  RightSide side = pose_square(ctx, matrix, b, left);
  if (!side.columns || !check_index_dtype(ctx, pivots)) return NULL;
  if (!tensor_has_shape(pivots, matrix->ndim - 1, matrix->shape)) {
    return fail(ctx, "pivots of shape %s do not go with factors of shape %s",
                tensor_shape_text(pivots).text, tensor_shape_text(matrix).text);
  }
  Lu factors = {matrix, pivots, left == is_transposed};
  return as_posed(ctx, substitute(ctx, factors, side.columns), side);
}

Tensor *op_cholesky_solve(Context *ctx, Tensor *factor, Tensor *b, bool is_upper) {
  RightSide side = pose_square(ctx, factor, b, true);
  Tensor *l = is_upper ? transposed(ctx, factor) : factor;
  Tensor *half = divide_left(ctx, l, lower_triangle, side.columns);
  return as_posed(ctx, divide_left_transposed(ctx, l, lower_triangle, half), side);
}

static bool infer_lstsq(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Tensor *a = call->inputs[0];
  int64_t count = columns_of(call->inputs[1]);
  describe_matrices(a, columns_of(a), count, layout);
  double side = (double)shorter_side(a), longer = (double)max_int64(rows_of(a), columns_of(a));
  return check_lapack_size(ctx, a, longer * (double)count + side * (side + 512));
}

// The solution is pinv(A) B.
static Tensor *lstsq_rule(Context *ctx, const Backward *b) {
  Tolerance tolerance = {.rtol = real(ctx, ((const LstsqAttrs *)b->attrs)->rcond)};
  Tensor *inverse = op_pinv(ctx, b->inputs[0], tolerance);
  if (b->input == 1) return transposed_times(ctx, inverse, b->grad);
  return pull_through_pinv(ctx, b->inputs[0], inverse,
                           times_transposed(ctx, b->grad, b->inputs[1]));
}

static const Primitive lstsq_op = {.id = OP_LSTSQ,
                                   .name = "lstsq",
                                   .infer = infer_lstsq,
                                   .vjp = lstsq_rule,
                                   .reads = {READS_BOTH, READS_FIRST}};

static Tensor *with_batch_of(Context *ctx, Tensor *a, const Tensor *other) {
  Shape shape = batch_of(a);
  if (!shape_broadcast(ctx, &shape, other->ndim - 2, other->shape)) return NULL;
  shape.dims[shape.ndim++] = rows_of(a);
  shape.dims[shape.ndim++] = columns_of(a);
  return op_expand(ctx, a, &shape);
}

Tensor *op_lstsq(Context *ctx, Tensor *a, Tensor *b, double rcond) {
  if (!check_matrices(ctx, a)) return NULL;
  if (!(rcond >= 0 && rcond < 1)) return fail(ctx, "rcond must lie in [0, 1), and is %g", rcond);
  RightSide side = pose(ctx, a, b, true);
  if (!side.columns) return NULL;
  Tensor *inputs[] = {with_batch_of(ctx, a, side.columns), with_batch_of(ctx, side.columns, a)};
  return as_posed(ctx, apply(ctx, &lstsq_op, 2, inputs, &(LstsqAttrs){rcond}, sizeof(LstsqAttrs)),
                  side);
}
