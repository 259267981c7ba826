// What follows from telling a matrix's significant singular values from the rest: its rank, its
// pseudo-inverse, and least squares.
#include <math.h>

#include "ops/linalg/matrix.h"

double rank_precision(const Tensor *a) {
  int64_t longer = a->ndim >= 2 ? max_int64(rows_of(a), columns_of(a)) : 1;
  return fmin(ldexp((double)longer, 1 - dtype_precision(a->dtype)), 0.5);
}

static bool check_tolerance(Context *ctx, Tensor *tolerance) {
  return !tolerance || require_all(ctx, op_binary(ctx, OP_GE, tolerance, real(ctx, 0)),
                                   "a tolerance cannot be negative or NaN");
}

// A tolerance as a value for each matrix of `a`.
static Tensor *per_matrix(Context *ctx, Tensor *tolerance, const Tensor *a) {
  tolerance = op_like(ctx, tensor_detach(ctx, tolerance), a);
  Shape batch = batch_of(a);
  return op_expand(ctx, tolerance, &batch);
}

static Tolerance with_defaults(Context *ctx, const Tensor *a, Tolerance given) {
  Tensor *atol = per_matrix(ctx, given.atol ? given.atol : real(ctx, 0), a);
  if (given.rtol) return (Tolerance){atol, per_matrix(ctx, given.rtol, a)};
  Tensor *is_unset = op_like(ctx, op_is_zero(ctx, atol), a);
  return (Tolerance){atol, op_scale(ctx, is_unset, rank_precision(a))};
}

static Tensor *is_significant(Context *ctx, Tensor *s, Tolerance tolerance) {
  if (!s) return NULL;
  Tensor *largest = op_narrow(ctx, s, s->ndim - 1, 0, min_int64(s->shape[s->ndim - 1], 1));
  Tensor *cutoff = op_binary(ctx, OP_MAXIMUM, as_column(ctx, tolerance.atol),
                             op_mul(ctx, as_column(ctx, tolerance.rtol), largest));
  return op_binary(ctx, OP_GT, s, cutoff);
}

static Tensor *count_significant(Context *ctx, Tensor *s, Tolerance tolerance) {
  return s ? op_count_nonzero(ctx, is_significant(ctx, s, tolerance), dim_bit(s->ndim - 1)) : NULL;
}

static bool settle_tolerance(Context *ctx, const Tensor *a, Tolerance *tolerance) {
  if (!check_matrices(ctx, a)) return false;
  Tolerance given = *tolerance;
  *tolerance = with_defaults(ctx, a, given);
  return tolerance->atol && tolerance->rtol &&
         check_tolerance(ctx, given.atol ? tolerance->atol : NULL) &&
         check_tolerance(ctx, given.rtol ? tolerance->rtol : NULL);
}

Tensor *op_matrix_rank(Context *ctx, Tensor *a, Tolerance tolerance) {
  if (!settle_tolerance(ctx, a, &tolerance)) return NULL;
  return count_significant(ctx, op_svdvals(ctx, tensor_detach(ctx, a)), tolerance);
}

// Of the values that are kept, and otherwise 0.
static Tensor *reciprocals(Context *ctx, Tensor *s, Tensor *is_kept) {
  return op_unary(ctx, OP_RECIPROCAL, op_where(ctx, is_kept, s, real(ctx, INFINITY)));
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
  Tensor *scaled = op_mul(ctx, as_column(ctx, reciprocals(ctx, s, is_kept)), svd.items[2]);
  call->outputs[0] = transposed(ctx, op_matmul(ctx, svd.items[0], scaled));
  return call->outputs[0] != NULL;
}

// Golub and Pereyra's derivative, which holds where the values that were cut off are 0, and unlike
// that of the decomposition also where values repeat. No product is square in the longer side.
static Tensor *pull_through_pinv(Context *ctx, Tensor *a, Tensor *inverse, Tensor *grad) {
  if (!a) return NULL;
  if (rows_of(a) < columns_of(a)) {
    return transposed(ctx, pull_through_pinv(ctx, transposed(ctx, a), transposed(ctx, inverse),
                                             transposed(ctx, grad)));
  }
  Tensor *inner = times_transposed(ctx, grad, inverse);
  Tensor *off_range = op_sub(ctx, transposed(ctx, grad), times_transposed(ctx, a, inner));
  Tensor *of_range = op_matmul(ctx, off_range, times_transposed(ctx, inverse, inverse));
  Tensor *of_kernel =
      op_sub(ctx, transposed(ctx, inner), transposed_times(ctx, inner, op_matmul(ctx, inverse, a)));
  return op_add(ctx, of_range, transposed_times(ctx, inverse, op_sub(ctx, of_kernel, inner)));
}

// The matrices from which the tolerance cuts more than rounding errors. The others are constants,
// so that their repeated values put no NaN into the next derivative.
static Tensor *where_truncated(Context *ctx, Tensor *a, Tolerance tolerance) {
  Tensor *constant = tensor_detach(ctx, a);
  Tensor *s = op_svdvals(ctx, constant);
  Tensor *rank = count_significant(ctx, s, with_defaults(ctx, a, (Tolerance){0}));
  Tensor *is_truncated = op_binary(ctx, OP_LT, count_significant(ctx, s, tolerance), rank);
  return op_where(ctx, as_factor(ctx, is_truncated), a, constant);
}

static Tensor *plus_transpose(Context *ctx, Tensor *a) {
  return op_add(ctx, a, transposed(ctx, a));
}

// What the gradient gains where the values that were cut off are not 0. In the singular vectors'
// basis it couples each kept value s with each cut one, r s, by the weight r / (s^2 (1 - r^2)).
static Tensor *pull_through_cut(Context *ctx, Tensor *a, Tolerance tolerance, Tensor *grad) {
  Factors svd = op_svd(ctx, where_truncated(ctx, a, tolerance), VECTORS_REDUCED);
  Tensor *u = svd.items[0], *s = svd.items[1], *vh = svd.items[2];
  Tensor *is_kept = is_significant(ctx, s, tolerance);
  Tensor *inverses = as_column(ctx, reciprocals(ctx, s, is_kept));
  Tensor *ratios = op_mul(ctx, inverses, as_row(ctx, op_where(ctx, is_kept, real(ctx, 0), s)));
  Tensor *weights = op_div(ctx, ratios, op_sub(ctx, real(ctx, 1), op_mul(ctx, ratios, ratios)));
  weights = op_mul(ctx, op_mul(ctx, weights, inverses), inverses);
  Tensor *turned = triple_product(ctx, vh, grad, u);
  Tensor *across =
      op_mul(ctx, plus_transpose(ctx, op_mul(ctx, weights, ratios)), transposed(ctx, turned));
  return triple_product(ctx, u,
                        op_add(ctx, op_mul(ctx, plus_transpose(ctx, weights), turned), across), vh);
}

static Tensor *pinv_rule(Context *ctx, const Backward *b) {
  Tensor *a = b->inputs[0];
  Tensor *of_a = pull_through_pinv(ctx, a, b->outputs[0], b->grad);
  bool may_truncate = *(const bool *)b->attrs;
  if (!may_truncate) return of_a;
  return op_add(ctx, of_a,
                pull_through_cut(ctx, a, (Tolerance){b->inputs[1], b->inputs[2]}, b->grad));
}

static const Primitive pinv_op = {.id = OP_PINV,
                                  .name = "pinv",
                                  .infer = infer_pinv,
                                  .vjp = pinv_rule,
                                  .reads = {READS_FIRST | READS_REST | READS_SECOND | READS_OUTPUT},
                                  .decompose = decompose_pinv};

static Tensor *apply_pinv(Context *ctx, Tensor *a, Tolerance tolerance, bool may_truncate) {
  return apply(ctx, &pinv_op, 3, (Tensor *[]){a, tolerance.atol, tolerance.rtol}, &may_truncate,
               sizeof may_truncate);
}

Tensor *op_pinv(Context *ctx, Tensor *a, Tolerance tolerance) {
  bool may_truncate = tolerance.atol || tolerance.rtol;
  return settle_tolerance(ctx, a, &tolerance) ? apply_pinv(ctx, a, tolerance, may_truncate) : NULL;
}

static bool infer_lstsq(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Tensor *a = call->inputs[0];
  int64_t count = columns_of(call->inputs[1]);
  describe_matrices(a, columns_of(a), count, layout);
  double side = (double)shorter_side(a), longer = (double)max_int64(rows_of(a), columns_of(a));
  return check_lapack_size(ctx, a, longer * (double)count + side * (side + 512));
}

// The solution X is pinv(A) B. Golub and Pereyra's terms are written with X and its residual, which
// keeps their error from growing with the square of the condition number.
static Tensor *lstsq_rule(Context *ctx, const Backward *b) {
  Tensor *a = b->inputs[0];
  double rcond = ((const LstsqAttrs *)b->attrs)->rcond;
  bool may_truncate = rcond > rank_precision(a);
  Tolerance tolerance = with_defaults(ctx, a, (Tolerance){.rtol = real(ctx, rcond)});
  Tensor *inverse = apply_pinv(ctx, a, tolerance, may_truncate);
  Tensor *of_b = transposed_times(ctx, inverse, b->grad);
  if (b->input == 1) return of_b;
  Tensor *x = b->outputs[0];
  Tensor *residual = op_sub(ctx, b->inputs[1], op_matmul(ctx, a, x));
  Tensor *unseen = op_sub(ctx, b->grad, transposed_times(ctx, a, of_b));
  Tensor *of_range = times_transposed(ctx, residual, op_matmul(ctx, inverse, of_b));
  Tensor *of_kernel = times_transposed(ctx, transposed_times(ctx, inverse, x), unseen);
  Tensor *of_a = op_sub(ctx, op_add(ctx, of_range, of_kernel), times_transposed(ctx, of_b, x));
  if (!may_truncate) return of_a;
  Tensor *of_inverse = times_transposed(ctx, b->grad, b->inputs[1]);
  return op_add(ctx, of_a, pull_through_cut(ctx, a, tolerance, of_inverse));
}

static const Primitive lstsq_op = {.id = OP_LSTSQ,
                                   .name = "lstsq",
                                   .infer = infer_lstsq,
                                   .vjp = lstsq_rule,
                                   .reads = {READS_BOTH | READS_OUTPUT, READS_FIRST}};

static Tensor *with_batch_of(Context *ctx, Tensor *a, const Tensor *other) {
  Shape shape = batch_of(a);
  if (!shape_broadcast(ctx, &shape, other->ndim - 2, other->shape)) return NULL;
  shape.dims[shape.ndim++] = rows_of(a);
  shape.dims[shape.ndim++] = columns_of(a);
  return op_expand(ctx, a, &shape);
}

Tensor *least_squares(Context *ctx, Tensor *a, Tensor *b, double rcond) {
  if (!a || !b) return NULL;
  Tensor *inputs[] = {with_batch_of(ctx, a, b), with_batch_of(ctx, b, a)};
  return apply(ctx, &lstsq_op, 2, inputs, &(LstsqAttrs){rcond}, sizeof(LstsqAttrs));
}
