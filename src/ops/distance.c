// Distances between all pairs of rows. The differences of all pairs would not fit in memory, so
// they are made for a few rows at a time, with the features outermost, where they reduce fastest.
#include <math.h>

#include "ops/convert.h"
#include "ops/create.h"
#include "ops/index.h"
#include "ops/join.h"
#include "ops/matmul.h"
#include "ops/norm.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/subscript.h"
#include "ops/view.h"
#include "ops/write.h"

// The elements of one block of differences.
enum { BLOCK_ELEMENTS = 1 << 17 };

// The sizes from which a matrix product measured faster, and the precision that it may cost.
enum { PRODUCT_ROWS = 26, PRODUCT_FEATURES = 4, CANCELLED_BITS = 6 };

typedef struct {
  double p;
  bool uses_product;
} DistanceAttrs;

// The operands of the primitive are [batch, rows, features].
enum { BATCH, ROWS, FEATURES };

static bool infer_distances(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Tensor *a = call->inputs[0];
  layout->dtype = a->dtype;
  layout->shape = (Shape){3, {a->shape[BATCH], a->shape[ROWS], call->inputs[1]->shape[ROWS]}};
  layout_make_row_major(layout);
  return true;
}

// Operands that broadcast to differences of shape [features, batch, rows of a, rows of b].
typedef struct {
  Tensor *a, *b;
  int64_t rows, block_rows;
} Pairs;

enum { PAIR_FEATURES, PAIR_BATCH, PAIR_A, PAIR_B };

static Tensor *features_first(Context *ctx, Tensor *x) {
  return op_contiguous(ctx, op_permute(ctx, op_widen(ctx, x), (int[]){FEATURES, BATCH, ROWS}));
}

static Pairs pair_up(Context *ctx, Tensor *a, Tensor *b) {
  return (Pairs){.a = op_unsqueeze(ctx, features_first(ctx, a), PAIR_B),
                 .b = op_unsqueeze(ctx, features_first(ctx, b), PAIR_A),
                 .rows = a->shape[ROWS],
                 .block_rows = divide_up(BLOCK_ELEMENTS, max_int64(b->numel, 1))};
}

// The part of x for the block that starts at a row.
static Tensor *block_of(Context *ctx, const Pairs *pairs, Tensor *x, int dim, int64_t row) {
  return op_narrow(ctx, x, dim, row, min_int64(pairs->block_rows, pairs->rows - row));
}

static Tensor *differences(Context *ctx, const Pairs *pairs, int64_t row) {
  return op_sub(ctx, block_of(ctx, pairs, pairs->a, PAIR_A, row), pairs->b);
}

static Tensor *by_differences(Context *ctx, Tensor *a, Tensor *b, double p) {
  Pairs pairs = pair_up(ctx, a, b);
  Tensor *result = tensor_empty(ctx, a->backend, a->dtype,
                                &(Shape){3, {a->shape[BATCH], pairs.rows, b->shape[ROWS]}});
  for (int64_t row = 0; result && result->numel > 0 && row < pairs.rows; row += pairs.block_rows) {
    Scope scope = scope_open(ctx);
    Tensor *norms = op_norm(ctx, differences(ctx, &pairs, row), p, dim_bit(PAIR_FEATURES), false);
    if (!op_assign(ctx, block_of(ctx, &pairs, result, ROWS, row), norms)) return NULL;
    scope_close(ctx, scope);
  }
  return result;
}

// Distances are the same about any center, and one near the points leaves less to cancel.
static Tensor *center_of(Context *ctx, Tensor *points) {
  Tensor *mean =
      op_reduce(ctx, OP_MEAN, op_widen(ctx, tensor_detach(ctx, points)), dim_bit(ROWS), true);
  return op_nan_to_num(ctx, mean, 0, 0, 0);
}

static Tensor *squared_lengths(Context *ctx, Tensor *x) {
  return op_reduce(ctx, OP_SUM, op_unary(ctx, OP_SQUARE, x), dim_bit(FEATURES), true);
}

// Measures pairs again from their differences. They are rows of {batch, row of a, row of b}.
static bool measure_again(Context *ctx, Tensor *squares, Tensor *a, Tensor *b, Tensor *pairs) {
  Subscripts places[3] = {{.count = 2}, {.count = 2}, {.count = 3}};
  for (int d = 0; d < 3; d++) {
    places[2].entries[d] =
        (Subscript){.kind = SUBSCRIPT_TENSOR, .tensor = op_select(ctx, pairs, 1, d)};
    if (!places[2].entries[d].tensor) return false;
  }
  for (int side = 0; side < 2; side++) {
    places[side].entries[BATCH] = places[2].entries[BATCH];
    places[side].entries[ROWS] = places[2].entries[ROWS + side];
  }
  Tensor *gaps = op_sub(ctx, op_widen(ctx, op_subscript(ctx, a, &places[0])),
                        op_subscript(ctx, b, &places[1]));
  Tensor *exact = op_reduce(ctx, OP_SUM, op_unary(ctx, OP_SQUARE, gaps), dim_bit(1), false);
  return exact && op_assign_subscript(ctx, squares, &places[2], exact);
}

// |a|^2 + |b|^2 - 2 a.b. It marks the pairs that lose too many digits as those terms cancel.
static Tensor *squares_by_product(Context *ctx, Tensor *a, Tensor *b, Tensor **is_inexact) {
  Tensor *center = center_of(ctx, b);
  a = op_sub(ctx, a, center);
  b = op_sub(ctx, b, center);
  Tensor *squares = op_matmul(ctx, op_scale(ctx, a, -2), op_matrix_transpose(ctx, b));
  Tensor *of_a = squared_lengths(ctx, a);
  Tensor *of_b = op_matrix_transpose(ctx, squared_lengths(ctx, b));
  bool ok = op_pointwise_into(ctx, OP_ADD, (Tensor *[]){squares, of_a}) &&
            op_pointwise_into(ctx, OP_ADD, (Tensor *[]){squares, of_b});
  Tensor *lowest = op_scale(ctx, of_a, ldexp(1, -CANCELLED_BITS));
  *is_inexact = op_unary(ctx, OP_LOGICAL_NOT, op_binary(ctx, OP_GT, squares, lowest));
  return ok ? squares : NULL;
}

static Tensor *by_product(Context *ctx, Tensor *a, Tensor *b) {
  Tensor *is_inexact;
  Scalar count;
  Tensor *squares = squares_by_product(ctx, a, b, &is_inexact);
  if (!squares || !read_item(ctx, op_count_nonzero(ctx, is_inexact, all_dims(3)), &count)) {
    return NULL;
  }
  if (count.integer > squares->numel / 4) return by_differences(ctx, a, b, 2);
  Tensor *pairs = op_nonzero(ctx, is_inexact);
  int64_t block = divide_up(BLOCK_ELEMENTS, max_int64(a->shape[FEATURES], 1));
  for (int64_t first = 0; first < count.integer; first += block) {
    Scope scope = scope_open(ctx);
    Tensor *some = op_narrow(ctx, pairs, 0, first, min_int64(block, count.integer - first));
    if (!measure_again(ctx, squares, a, b, some)) return NULL;
    scope_close(ctx, scope);
  }
  return op_pointwise_into(ctx, OP_SQRT, &squares) ? squares : NULL;
}

static bool decompose_distances(Context *ctx, const Call *call) {
  const DistanceAttrs *attrs = call->attrs;
  Tensor *a = call->inputs[0];
  Tensor *b = call->inputs[1];
  Tensor *distances = attrs->uses_product && a->numel > 0 && b->numel > 0
                          ? by_product(ctx, a, b)
                          : by_differences(ctx, a, b, attrs->p);
  call->outputs[0] = op_like(ctx, distances, a);
  return call->outputs[0] != NULL;
}

// The rule for one operand, with the distances and their gradient turned so that it has the rows.
typedef struct {
  Tensor *own, *other, *distances, *grad;
} Side;

// In float64, since the two terms nearly cancel for points that nearly coincide.
static Tensor *pull_by_product(Context *ctx, const Side *side) {
  Tensor *other = op_cast(ctx, side->other, DTYPE_FLOAT64);
  Tensor *center = center_of(ctx, other);
  Tensor *distances = op_widen(ctx, side->distances);
  Tensor *divisors = op_where(ctx, op_is_zero(ctx, distances), real(ctx, INFINITY), distances);
  Tensor *weights = op_cast(ctx, op_div(ctx, side->grad, divisors), DTYPE_FLOAT64);
  Tensor *totals = op_reduce(ctx, OP_SUM, weights, dim_bit(2), true);
  return op_sub(ctx, op_mul(ctx, op_sub(ctx, side->own, center), totals),
                op_matmul(ctx, weights, op_sub(ctx, other, center)));
}

// As in PyTorch, features that tie for the largest gap each get the whole slope, and not a share.
static Tensor *distance_slopes(Context *ctx, Tensor *gaps, Tensor *distances, double p) {
  if (!isinf(p)) return norm_slope(ctx, gaps, distances, p, dim_bit(PAIR_FEATURES));
  Tensor *sizes = op_like(ctx, op_unary(ctx, OP_ABS, gaps), distances);
  return op_mul(ctx, op_unary(ctx, OP_SIGN, gaps), op_same(ctx, sizes, distances));
}

static Tensor *pull_by_differences(Context *ctx, const Side *side, double p) {
  Pairs pairs = pair_up(ctx, side->own, side->other);
  TensorList blocks = tensor_list_new(ctx, divide_up(pairs.rows, pairs.block_rows));
  for (int i = 0; i < blocks.count; i++) {
    Scope scope = scope_open(ctx);
    int64_t row = i * pairs.block_rows;
    Tensor *slopes = distance_slopes(ctx, differences(ctx, &pairs, row),
                                     block_of(ctx, &pairs, side->distances, ROWS, row), p);
    Tensor *terms = op_mul(ctx, slopes, block_of(ctx, &pairs, side->grad, ROWS, row));
    blocks.items[i] =
        scope_return(ctx, scope, op_reduce(ctx, OP_SUM, terms, dim_bit(PAIR_B), false));
  }
  return op_permute(ctx, op_cat(ctx, blocks, PAIR_A), (int[]){PAIR_BATCH, PAIR_A, PAIR_FEATURES});
}

static Tensor *distances_rule(Context *ctx, const Backward *b) {
  const DistanceAttrs *attrs = b->attrs;
  Side side = {b->inputs[b->input], b->inputs[!b->input], b->outputs[0], b->grad};
  if (b->grad->numel == 0) return op_zeros_like(ctx, side.own);
  if (b->input == 1) {
    side.distances = op_matrix_transpose(ctx, side.distances);
    side.grad = op_matrix_transpose(ctx, side.grad);
  }
  return attrs->uses_product ? pull_by_product(ctx, &side)
                             : pull_by_differences(ctx, &side, attrs->p);
}

static const Primitive distances_op = {
    .id = OP_DISTANCES,
    .name = "cdist",
    .infer = infer_distances,
    .vjp = distances_rule,
    .reads = {READS_BOTH | READS_OUTPUT, READS_BOTH | READS_OUTPUT},
    .decompose = decompose_distances};

static bool check_points(Context *ctx, const Tensor *a, const Tensor *b, double p) {
  if (!check_float(ctx, a) || !check_float(ctx, b)) return false;
  if (a->ndim < 2 || b->ndim < 2 || a->shape[a->ndim - 1] != b->shape[b->ndim - 1]) {
    return fail(ctx, "needs matrices with a point in each row and as many columns, not %s and %s",
                tensor_shape_text(a).text, tensor_shape_text(b).text);
  }
  return p >= 0 || fail(ctx, "p cannot be negative or NaN, and is %g", p);
}

static Tensor *with_flat_batch(Context *ctx, Tensor *x, Shape batch) {
  batch.dims[batch.ndim++] = x->shape[x->ndim - 2];
  batch.dims[batch.ndim++] = x->shape[x->ndim - 1];
  x = op_expand(ctx, x, &batch);
  return batch.ndim == 2 ? op_unsqueeze(ctx, x, 0) : op_flatten(ctx, x, 0, batch.ndim - 3);
}

// All the points of all the matrices, as a batch of one.
static Tensor *as_one_set(Context *ctx, Tensor *x) {
  return op_unsqueeze(ctx, op_flatten(ctx, x, 0, x->ndim - 2), 0);
}

static bool is_one_set(const Tensor *x) { return count_reduced(x, all_dims(x->ndim - 2)) == 1; }

// Points that the whole batch shares are met once, by all the others together.
static Tensor *distances_between(Context *ctx, Tensor *a, Tensor *b, Shape shape, double p,
                                 DistanceMethod method) {
  if (is_one_set(a) && !is_one_set(b)) {
    return op_contiguous(ctx,
                         op_matrix_transpose(ctx, distances_between(ctx, b, a, shape, p, method)));
  }
  Tensor *inputs[] = {is_one_set(b) ? as_one_set(ctx, a) : with_flat_batch(ctx, a, shape),
                      is_one_set(b) ? as_one_set(ctx, b) : with_flat_batch(ctx, b, shape)};
  int64_t a_rows = shape.dims[shape.ndim++] = a->shape[a->ndim - 2];
  int64_t b_rows = shape.dims[shape.ndim++] = b->shape[b->ndim - 2];
  bool is_large =
      max_int64(a_rows, b_rows) >= PRODUCT_ROWS && a->shape[a->ndim - 1] >= PRODUCT_FEATURES;
  DistanceAttrs attrs = {p, p == 2 &&
                                (method == PRODUCT_IF_LARGE ? is_large : method == PRODUCT_ALWAYS)};
  return op_reshape(ctx, apply(ctx, &distances_op, 2, inputs, &attrs, sizeof attrs), &shape);
}

Tensor *op_cdist(Context *ctx, Tensor *a, Tensor *b, double p, DistanceMethod method) {
  if (!check_points(ctx, a, b, p)) return NULL;
  Shape batch = shape_of(a->ndim - 2, a->shape);
  if (!shape_broadcast(ctx, &batch, b->ndim - 2, b->shape)) return NULL;
  DType dtype = dtype_promote(a->dtype, b->dtype);
  a = op_cast(ctx, a, dtype);
  b = op_cast(ctx, b, dtype);
  return a && b ? distances_between(ctx, a, b, batch, p, method) : NULL;
}
