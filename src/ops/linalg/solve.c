// Linear systems as users pose them, and the inverse.
#include <inttypes.h>

#include "ops/index.h"
#include "ops/linalg/matrix.h"

// A right-hand side as columns, whichever way it was given.
typedef struct {
  Tensor *columns; // NULL after a failure
  bool was_vectors, was_rows;
  Shape folded; // the batch and the columns, if they have been made one dimension
} RightSide;

// As in PyTorch, only solve and lstsq read such a B as vectors. The others take it for matrices.
static bool is_vector_for_each(const Tensor *a, const Tensor *b) {
  return b && tensor_has_shape(b, a->ndim - 1, a->shape);
}

// For a lone matrix, a batch is only more columns. That saves a gradient of it for each.
static void fold_batch(Context *ctx, RightSide *side) {
  Tensor *b = side->columns;
  if (b->numel == 0 || b->numel > INT32_MAX) return;
  int rows = b->ndim - 2;
  side->folded = tensor_shape(b);
  shape_remove(&side->folded, rows);
  side->columns = op_flatten(ctx, op_movedim(ctx, b, 1, &rows, (int[]){0}), 1, b->ndim - 1);
}

static RightSide pose(Context *ctx, const Tensor *a, Tensor *b, bool left, bool has_vectors) {
  RightSide side = {0};
  if (!check_has_dims(ctx, b)) return side;
  side.was_vectors = b->ndim == 1 || has_vectors;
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
    if (a->ndim == 2 && columns->ndim > 2) fold_batch(ctx, &side);
  }
  return side;
}

static RightSide pose_square(Context *ctx, const Tensor *a, Tensor *b, bool left) {
  return check_square_matrices(ctx, a) ? pose(ctx, a, b, left, false) : (RightSide){0};
}

static Tensor *as_posed(Context *ctx, Tensor *x, RightSide side) {
  if (side.folded.ndim > 0) {
    x = op_movedim(ctx, op_unflatten(ctx, x, 1, &side.folded), 1, (int[]){0},
                   (int[]){side.folded.ndim - 1});
  }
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

static Tensor *solve_tangent(Context *ctx, const Forward *f) {
  Lu lu = {f->inputs[2], f->inputs[3], *(const bool *)f->call->attrs};
  Tensor *change = tangent_of(ctx, f, 0);
  if (f->tangents[1]) change = op_sub(ctx, change, op_matmul(ctx, f->tangents[1], f->outputs[0]));
  return solve_with(ctx, f->inputs[1], lu, change);
}

static const Primitive solve_op = {
    .id = OP_SOLVE,
    .name = "solve",
    .infer = infer_solve,
    .vjp = solve_rule,
    .jvp = solve_tangent,
    .batch = batch_matrices,
    .reads = {READS_SECOND | READS_REST, READS_SECOND | READS_REST | READS_OUTPUT},
    .decompose = decompose_solve};

Tensor *op_solve(Context *ctx, Tensor *a, Tensor *b, bool left) {
  if (!check_square_matrices(ctx, a)) return NULL;
  RightSide side = pose(ctx, a, b, left, is_vector_for_each(a, b));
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

Tensor *op_lstsq(Context *ctx, Tensor *a, Tensor *b, double rcond) {
  if (!check_matrices(ctx, a)) return NULL;
  if (!(rcond >= 0 && rcond < 1)) return fail(ctx, "rcond must lie in [0, 1), and is %g", rcond);
  RightSide side = pose(ctx, a, b, true, is_vector_for_each(a, b));
  return as_posed(ctx, least_squares(ctx, a, side.columns, rcond), side);
}
