// Distances between all pairs of rows. The differences of all pairs would not fit in memory, so
// they are made for a few rows at a time, with the features outermost, where they reduce fastest.
#include <math.h>

#include "core/lift.h"
#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/euclidean.h"
#include "ops/join.h"
#include "ops/norm.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"
#include "ops/write.h"

// The sizes from which a matrix product measured faster.
enum { PRODUCT_ROWS = 26, PRODUCT_FEATURES = 4 };

typedef struct {
  double p;
  bool uses_product;
} DistanceAttrs;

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

static bool decompose_distances(Context *ctx, const Call *call) {
  const DistanceAttrs *attrs = call->attrs;
  Tensor *a = call->inputs[0];
  Tensor *b = call->inputs[1];
  Scope scope = scope_open(ctx);
  Tensor *distances =
      scope_return(ctx, scope, attrs->uses_product ? distances_by_product(ctx, a, b) : NULL);
  if (!distances && !ctx->has_failed) distances = by_differences(ctx, a, b, attrs->p);
  call->outputs[0] = op_like(ctx, distances, a);
  return call->outputs[0] != NULL;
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

static bool infer_pull(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  tensor_layout(call->inputs[0], layout);
  layout_make_row_major(layout);
  return true;
}

static bool decompose_pull(Context *ctx, const Call *call) {
  const DistanceAttrs *attrs = call->attrs;
  Side side = {call->inputs[0], call->inputs[1], call->inputs[2], call->inputs[3]};
  bool can_read = !tensor_is_mapped(side.distances) && !ctx->tracer;
  Tensor *gradient = attrs->uses_product && can_read ? pull_by_product(ctx, &side) : NULL;
  if (!gradient && !ctx->has_failed) gradient = pull_by_differences(ctx, &side, attrs->p);
  call->outputs[0] = op_like(ctx, gradient, side.own);
  return call->outputs[0] != NULL;
}

// A primitive, since its steps depend on values, and a rule's may not.
static const Primitive pull_op = {.id = OP_DISTANCES_BACKWARD,
                                  .name = "cdist_backward",
                                  .infer = infer_pull,
                                  .batch = batch_merged,
                                  .decompose = decompose_pull,
                                  .branches = true};

static Tensor *distances_rule(Context *ctx, const Backward *b) {
  Side side = {b->inputs[b->input], b->inputs[!b->input], b->outputs[0], b->grad};
  if (b->grad->numel == 0) return op_zeros_like(ctx, side.own);
  if (b->input == 1) {
    side.distances = op_matrix_transpose(ctx, side.distances);
    side.grad = op_matrix_transpose(ctx, side.grad);
  }
  Tensor *inputs[] = {side.own, side.other, side.distances, side.grad};
  return apply(ctx, &pull_op, 4, inputs, b->attrs, sizeof(DistanceAttrs));
}

static const Primitive distances_op = {
    .id = OP_DISTANCES,
    .name = "cdist",
    .infer = infer_distances,
    .vjp = distances_rule,
    .batch = batch_merged,
    .reads = {READS_BOTH | READS_OUTPUT, READS_BOTH | READS_OUTPUT},
    .decompose = decompose_distances,
    .branches = true};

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
  bool wants_product = method == PRODUCT_IF_LARGE ? is_large : method == PRODUCT_ALWAYS;
  DistanceAttrs attrs = {p, p == 2 && wants_product && a->numel > 0 && b->numel > 0};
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
