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

// The first and largest singular value, or none if there are none.
static Tensor *leading(Context *ctx, Tensor *s) {
  return s ? op_narrow(ctx, s, s->ndim - 1, 0, min_int64(s->shape[s->ndim - 1], 1)) : NULL;
}

static Tensor *is_significant(Context *ctx, Tensor *s, Tolerance tolerance) {
  Tensor *cutoff = op_binary(ctx, OP_MAXIMUM, as_column(ctx, tolerance.atol),
                             op_mul(ctx, as_column(ctx, tolerance.rtol), leading(ctx, s)));
  return op_binary(ctx, OP_GT, s, cutoff);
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
  Tensor *is_kept = is_significant(ctx, op_svdvals(ctx, tensor_detach(ctx, a)), tolerance);
  return op_count_nonzero(ctx, is_kept, dim_bit(a->ndim - 2));
}

// The primitive takes (A, S, Vh, is_kept, U). It computes with the factors alone, and sends the
// gradient to A alone.
enum { A, S, VH, IS_KEPT, U };

static bool infer_pinv(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Tensor *a = call->inputs[0];
  describe_matrices(a, columns_of(a), rows_of(a), layout);
  return true;
}

static bool decompose_pinv(Context *ctx, const Call *call) {
  Tensor *const *in = call->inputs;
  Tensor *divisors = as_column(ctx, op_where(ctx, in[IS_KEPT], in[S], real(ctx, INFINITY)));
  call->outputs[0] = transposed(ctx, op_matmul(ctx, in[U], op_div(ctx, in[VH], divisors)));
  return call->outputs[0] != NULL;
}

// Golub and Pereyra's derivative, which unlike that of the decomposition holds where values repeat.
// No product is square in the longer side.
static Tensor *pinv_rule(Context *ctx, const Backward *b) {
  Truncated t = {b->inputs[A], b->inputs[S], b->inputs[VH], b->inputs[IS_KEPT]};
  Tensor *inverse = b->outputs[0];
  Tensor *inner = times_transposed(ctx, b->grad, inverse);
  Tensor *off_range = op_sub(ctx, transposed(ctx, b->grad), times_transposed(ctx, t.a, inner));
  Tensor *of_range = op_matmul(ctx, off_range, times_transposed(ctx, inverse, inverse));
  Tensor *of_kernel = op_sub(ctx, transposed(ctx, inner),
                             transposed_times(ctx, inner, op_matmul(ctx, inverse, t.a)));
  Tensor *of_a =
      op_add(ctx, of_range, transposed_times(ctx, inverse, op_sub(ctx, of_kernel, inner)));
  return add_truncation(ctx, &t, inverse, of_a);
}

static const Primitive pinv_op = {.id = OP_PINV,
                                  .name = "pinv",
                                  .infer = infer_pinv,
                                  .vjp = pinv_rule,
                                  .batch = batch_leading,
                                  .reads = {READS_ALL | READS_OUTPUT},
                                  .decompose = decompose_pinv};

// The pseudo-inverse of A over its largest singular value, or of that's transpose if A is wide.
// At that scale the powers in the rules neither overflow nor vanish.
typedef struct {
  Truncated truncated;
  Tensor *inverse, *scale;
  bool is_wide;
} Inversion;

static Tensor *turned(Context *ctx, const Inversion *inversion, Tensor *x) {
  return inversion->is_wide ? transposed(ctx, x) : x;
}

static Inversion invert(Context *ctx, Tensor *a, Tolerance tolerance) {
  Inversion inversion = {.is_wide = rows_of(a) < columns_of(a)};
  Tensor *tall = turned(ctx, &inversion, a);
  Factors svd = op_svd(ctx, tensor_detach(ctx, tall), VECTORS_REDUCED);
  Tensor *s = svd.items[1];
  if (!s) return inversion;
  Tensor *largest = op_reduce(ctx, OP_SUM, leading(ctx, s), dim_bit(s->ndim - 1), true);
  Tensor *scale = op_where(ctx, op_is_zero(ctx, largest), real(ctx, 1), largest);
  inversion.scale = as_column(ctx, scale);
  Truncated t = {op_div(ctx, tall, inversion.scale), op_div(ctx, s, scale), svd.items[2],
                 is_significant(ctx, s, tolerance)};
  inversion.truncated = t;
  inversion.inverse =
      apply(ctx, &pinv_op, 5, (Tensor *[]){t.a, t.s, t.vh, t.is_kept, svd.items[0]}, NULL, 0);
  return inversion;
}

Tensor *op_pinv(Context *ctx, Tensor *a, Tolerance tolerance) {
  if (!settle_tolerance(ctx, a, &tolerance)) return NULL;
  Inversion inversion = invert(ctx, a, tolerance);
  return turned(ctx, &inversion, op_div(ctx, inversion.inverse, inversion.scale));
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
  Tolerance given = {.rtol = real(ctx, ((const LstsqAttrs *)b->attrs)->rcond)};
  Inversion inversion = invert(ctx, b->inputs[0], with_defaults(ctx, b->inputs[0], given));
  Tensor *a = turned(ctx, &inversion, inversion.truncated.a);
  Tensor *inverse = turned(ctx, &inversion, inversion.inverse);
  Tensor *grad = op_div(ctx, b->grad, inversion.scale);
  Tensor *of_b = transposed_times(ctx, inverse, grad);
  if (b->input == 1) return of_b;
  Tensor *x = op_mul(ctx, b->outputs[0], inversion.scale);
  Tensor *residual = op_sub(ctx, b->inputs[1], op_matmul(ctx, a, x));
  Tensor *unseen = op_sub(ctx, grad, transposed_times(ctx, a, of_b));
  Tensor *of_range = times_transposed(ctx, residual, op_matmul(ctx, inverse, of_b));
  Tensor *of_kernel = times_transposed(ctx, transposed_times(ctx, inverse, x), unseen);
  Tensor *of_a = op_sub(ctx, op_add(ctx, of_range, of_kernel), times_transposed(ctx, of_b, x));
  of_a =
      add_truncation(ctx, &inversion.truncated, inversion.inverse, turned(ctx, &inversion, of_a));
  return op_div(ctx, turned(ctx, &inversion, of_a), inversion.scale);
}

static const Primitive lstsq_op = {.id = OP_LSTSQ,
                                   .name = "lstsq",
                                   .infer = infer_lstsq,
                                   .vjp = lstsq_rule,
                                   .batch = batch_leading,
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
