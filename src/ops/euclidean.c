// A product's terms cancel for two points that are close, compared with how far they lie from the
// center. Those pairs are listed, and worked out from their differences instead.
#include "ops/euclidean.h"

#include <math.h>

#include "ops/convert.h"
#include "ops/index.h"
#include "ops/matmul.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/subscript.h"
#include "ops/view.h"

// The precision that a squared distance may lose before its pair counts as close.
enum { CANCELLED_BITS = 6 };

// Distances are the same about any center, and one near the points leaves less to cancel.
static Tensor *center_of(Context *ctx, Tensor *points) {
  Tensor *mean =
      op_reduce(ctx, OP_MEAN, op_widen(ctx, tensor_detach(ctx, points)), dim_bit(ROWS), true);
  return op_nan_to_num(ctx, mean, 0, 0, 0);
}

static Tensor *squared_lengths(Context *ctx, Tensor *x) {
  return op_reduce(ctx, OP_SUM, op_unary(ctx, OP_SQUARE, x), dim_bit(FEATURES), true);
}

// Rows of {batch, row of a, row of b}, or NULL if they are too many.
static Tensor *list_close_pairs(Context *ctx, Tensor *is_close) {
  Scalar count;
  if (!read_item(ctx, op_count_nonzero(ctx, is_close, all_dims(3)), &count)) return NULL;
  return count.integer > is_close->numel / 4 ? NULL : op_nonzero(ctx, is_close);
}

// Where some pairs lie in a, in b, and among the distances.
typedef struct {
  Subscripts in_a, in_b, in_distances;
} Places;

static int64_t pairs_per_block(const Tensor *a) {
  return divide_up(BLOCK_ELEMENTS, max_int64(a->shape[FEATURES], 1));
}

static bool locate_block(Context *ctx, Tensor *pairs, int64_t first, int64_t most, Places *places) {
  Tensor *some = op_narrow(ctx, pairs, 0, first, min_int64(most, pairs->shape[0] - first));
  Subscript columns[3];
  for (int d = 0; d < 3; d++) {
    columns[d] = (Subscript){.kind = SUBSCRIPT_TENSOR, .tensor = op_select(ctx, some, 1, d)};
    if (!columns[d].tensor) return false;
  }
  *places = (Places){{2, {columns[0], columns[1]}},
                     {2, {columns[0], columns[2]}},
                     {3, {columns[0], columns[1], columns[2]}}};
  return true;
}

static Tensor *gaps_at(Context *ctx, Tensor *a, Tensor *b, const Places *places) {
  return op_sub(ctx, op_widen(ctx, op_subscript(ctx, a, &places->in_a)),
                op_subscript(ctx, b, &places->in_b));
}

// |a|^2 + |b|^2 - 2 a.b
static Tensor *squares_by_product(Context *ctx, Tensor *a, Tensor *b, Tensor **is_close) {
  Tensor *center = center_of(ctx, b);
  a = op_sub(ctx, a, center);
  b = op_sub(ctx, b, center);
  Tensor *squares = op_matmul(ctx, op_scale(ctx, a, -2), op_matrix_transpose(ctx, b));
  Tensor *of_a = squared_lengths(ctx, a);
  Tensor *of_b = op_matrix_transpose(ctx, squared_lengths(ctx, b));
  bool ok = op_pointwise_into(ctx, OP_ADD, (Tensor *[]){squares, of_a}) &&
            op_pointwise_into(ctx, OP_ADD, (Tensor *[]){squares, of_b});
  Tensor *lowest = op_scale(ctx, of_a, ldexp(1, -CANCELLED_BITS));
  *is_close = op_unary(ctx, OP_LOGICAL_NOT, op_binary(ctx, OP_GT, squares, lowest));
  return ok ? squares : NULL;
}

Tensor *distances_by_product(Context *ctx, Tensor *a, Tensor *b) {
  Tensor *is_close;
  Tensor *squares = squares_by_product(ctx, a, b, &is_close);
  Tensor *pairs = squares ? list_close_pairs(ctx, is_close) : NULL;
  if (!pairs) return NULL;
  for (int64_t first = 0; first < pairs->shape[0]; first += pairs_per_block(a)) {
    Scope scope = scope_open(ctx);
    Places places;
    if (!locate_block(ctx, pairs, first, pairs_per_block(a), &places)) return NULL;
    Tensor *exact = op_reduce(ctx, OP_SUM, op_unary(ctx, OP_SQUARE, gaps_at(ctx, a, b, &places)),
                              dim_bit(1), false);
    if (!exact || !op_assign_subscript(ctx, squares, &places.in_distances, exact)) return NULL;
    scope_close(ctx, scope);
  }
  return op_pointwise_into(ctx, OP_SQRT, &squares) ? squares : NULL;
}

// The gradient has a row for each point of the whole batch.
static Tensor *add_pulls(Context *ctx, Tensor *gradient, const Side *side, const Places *places) {
  Tensor *distances = op_widen(ctx, op_subscript(ctx, side->distances, &places->in_distances));
  Tensor *directions =
      op_div(ctx, gaps_at(ctx, side->own, side->other, places), op_unsqueeze(ctx, distances, 1));
  Tensor *pulls = op_mul(
      ctx, directions, op_unsqueeze(ctx, op_subscript(ctx, side->grad, &places->in_distances), 1));
  Tensor *earlier = op_sub(ctx, places->in_a.entries[BATCH].tensor, integer(ctx, 1));
  Tensor *rows = op_add(ctx, op_mul(ctx, earlier, integer(ctx, side->own->shape[ROWS])),
                        places->in_a.entries[ROWS].tensor);
  if (!rows) return NULL;
  return op_scatter(ctx, gradient,
                    &(Scatter){0, op_index_per_slice(ctx, gradient, 0, rows, pulls), pulls, true});
}

// Points that coincide do not pull at all.
Tensor *pull_by_product(Context *ctx, const Side *side) {
  Tensor *center = center_of(ctx, side->other);
  Tensor *own = op_sub(ctx, side->own, center);
  Tensor *distances = op_widen(ctx, side->distances);
  Tensor *squared_reach =
      op_scale(ctx, squared_lengths(ctx, tensor_detach(ctx, own)), ldexp(1, -CANCELLED_BITS));
  Tensor *is_close = op_binary(ctx, OP_LE, distances, op_unary(ctx, OP_SQRT, squared_reach));
  Tensor *pairs = list_close_pairs(ctx, op_and(ctx, is_close, distances));
  if (!pairs) return NULL;
  Scope scope = scope_open(ctx);
  Tensor *weights =
      op_div(ctx, side->grad, op_where(ctx, is_close, real(ctx, INFINITY), distances));
  Tensor *totals = op_reduce(ctx, OP_SUM, weights, dim_bit(2), true);
  Tensor *gradient = op_sub(ctx, op_mul(ctx, own, totals),
                            op_matmul(ctx, weights, op_sub(ctx, side->other, center)));
  gradient = op_flatten(ctx, gradient, BATCH, ROWS);
  int64_t block = max_int64(pairs_per_block(own), own->shape[BATCH] * own->shape[ROWS]);
  for (int64_t first = 0; gradient && first < pairs->shape[0]; first += block) {
    Places places;
    if (!locate_block(ctx, pairs, first, block, &places)) return NULL;
    gradient = scope_return(ctx, scope, add_pulls(ctx, gradient, side, &places));
  }
  return op_reshape_like(ctx, gradient, own);
}
