#include "ops/arrange.h"

#include <inttypes.h>

#include "core/lift.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/index.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/view.h"

// Repeats each block that spans the dimensions from `first_inner` on, which makes `dim` longer.
static Tensor *repeat_blocks(Context *ctx, Tensor *x, int dim, int first_inner, int64_t count) {
  Shape result = tensor_shape(x);
  if (!multiply_extents(ctx, x->shape[dim], count, &result.dims[dim])) return NULL;
  DimSet outer = all_dims(first_inner);
  Shape blocks = {3, {count_reduced(x, outer), 1, count_reduced(x, ~outer)}};
  Tensor *once = op_reshape(ctx, x, &blocks);
  blocks.dims[1] = count;
  return op_reshape(ctx, op_clone_like(ctx, op_expand(ctx, once, &blocks), NULL), &result);
}

static bool tiled_shape(Context *ctx, const Tensor *x, const Shape *counts, Shape *shape) {
  *shape = tensor_shape(x);
  for (int i = 0; i < counts->ndim; i++) {
    int64_t *extent = &shape->dims[x->ndim - counts->ndim + i];
    if (!check_at_least(ctx, "each count", counts->dims[i], 0) ||
        !multiply_extents(ctx, *extent, counts->dims[i], extent)) {
      return false;
    }
  }
  return true;
}

Tensor *op_tile(Context *ctx, Tensor *x, const Shape *counts) {
  Tensor *tiled = x;
  while (tiled && tiled->ndim < counts->ndim) tiled = op_unsqueeze(ctx, tiled, 0);
  Shape shape;
  int64_t size;
  if (!tiled || !tiled_shape(ctx, tiled, counts, &shape) || !shape_count(ctx, &shape, &size)) {
    return NULL;
  }
  if (size == 0) tiled = op_reshape(ctx, op_narrow(ctx, op_flatten_all(ctx, x), 0, 0, 0), &shape);
  for (int dim = shape.ndim - 1; tiled && size > 0 && dim >= 0; dim--) {
    int64_t count = shape.dims[dim] / tiled->shape[dim];
    if (count > 1) tiled = repeat_blocks(ctx, tiled, dim, dim, count);
  }
  return tiled && data_storage(tiled) == data_storage(x) ? op_clone(ctx, tiled) : tiled;
}

Tensor *op_repeat_each(Context *ctx, Tensor *x, int dim, int64_t count) {
  if (!check_has_dims(ctx, x) || !check_at_least(ctx, "repeats", count, 0)) return NULL;
  return repeat_blocks(ctx, x, dim, dim + 1, count);
}

// Position i, counts[i] times. The running sum of a mark where each run ends numbers the runs.
static Tensor *repeated_positions(Context *ctx, Tensor *counts) {
  Scalar total;
  if (!require_all(ctx, op_binary(ctx, OP_GE, counts, integer(ctx, 0)),
                   "repeats cannot be negative") ||
      !read_item(ctx, op_reduce_all(ctx, OP_SUM, op_cast(ctx, counts, DTYPE_FLOAT64)), &total)) {
    return NULL;
  }
  if (total.real >= 0x1p53) return fail(ctx, "the result is too large: its size overflows");
  int64_t length = scalar_to_integer(total);
  Tensor *one = integer(ctx, 1);
  Tensor *marks =
      op_full(ctx, &(Spec){counts->backend, DTYPE_INT64, {1, {length + 1}}}, scalar_integer(0));
  Scatter ends = {0, op_add(ctx, op_cumsum(ctx, counts, 0), one), one, true};
  if (!op_scatter_into(ctx, marks, &ends)) return NULL;
  return op_add(ctx, op_cumsum(ctx, op_narrow(ctx, marks, 0, 0, length), 0), one);
}

Tensor *op_repeat_counted(Context *ctx, Tensor *x, int dim, Tensor *counts) {
  if (!check_has_dims(ctx, x) || !counts) return NULL;
  if (dtype_category(counts->dtype) != CATEGORY_INTEGER) {
    return fail(ctx, "repeats must be integers, not %s", dtype_name(counts->dtype));
  }
  if (counts->ndim > 1 || (counts->numel != 1 && counts->numel != x->shape[dim])) {
    return fail(ctx, "needs one count, or one for each of %" PRId64 " slices, not shape %s",
                x->shape[dim], tensor_shape_text(counts).text);
  }
  if (counts->numel != 1) return op_index_select(ctx, x, dim, repeated_positions(ctx, counts));
  Scalar count;
  return read_item(ctx, counts, &count) ? op_repeat_each(ctx, x, dim, count.integer) : NULL;
}

Tensor *op_roll(Context *ctx, Tensor *x, int dim, int64_t shift) {
  if (!x || x->numel <= 1) return op_clone(ctx, x);
  int64_t extent = x->shape[dim];
  int64_t wrapped = (shift % extent + extent) % extent;
  return op_cat_pair(ctx, op_narrow(ctx, x, dim, extent - wrapped, wrapped),
                     op_narrow(ctx, x, dim, 0, extent - wrapped), dim);
}

// Keeps the elements whose column less their row compares so with `diagonal`. The mask is constant
// along diagonals, so it is a view of one line, in which each row starts a step earlier.
static Tensor *triangle(Context *ctx, Tensor *x, OpId comparison, int64_t diagonal) {
  if (x && x->ndim < 2) {
    return fail(ctx, "needs at least two dimensions, not shape %s", tensor_shape_text(x).text);
  }
  if (!x || x->numel == 0) return op_clone(ctx, x);
  int64_t rows = x->shape[x->ndim - 2];
  int64_t columns = x->shape[x->ndim - 1];
  Tensor *offsets = op_range(ctx, &(Spec){x->backend, DTYPE_INT64, {0}}, scalar_integer(1 - rows),
                             scalar_integer(columns - 1), scalar_integer(1));
  Tensor *line = op_binary(ctx, comparison, offsets, integer(ctx, diagonal));
  Tensor *is_kept =
      op_slice(ctx, op_unfold(ctx, line, 0, columns, 1), (Slice){0, rows - 1, rows, -1, false});
  return op_where(ctx, is_kept, x, tensor_number(ctx, scalar_bool(false)));
}

Tensor *op_tril(Context *ctx, Tensor *x, int64_t diagonal) {
  return triangle(ctx, x, OP_LE, diagonal);
}

Tensor *op_triu(Context *ctx, Tensor *x, int64_t diagonal) {
  return triangle(ctx, x, OP_GE, diagonal);
}

Tensor *op_diff(Context *ctx, Tensor *x, int dim, int64_t order) {
  if (!check_has_dims(ctx, x) || !check_at_least(ctx, "n", order, 0)) return NULL;
  if (order == 0 || order >= x->shape[dim] || x->numel == 0) {
    return op_clone(ctx, op_narrow(ctx, x, dim, 0, max_int64(x->shape[dim] - order, 0)));
  }
  Scope scope = scope_open(ctx);
  for (; x && order > 0; order--) {
    int64_t length = x->shape[dim] - 1;
    x = op_binary(ctx, x->dtype == DTYPE_BOOL ? OP_LOGICAL_XOR : OP_SUB,
                  op_narrow(ctx, x, dim, 1, length), op_narrow(ctx, x, dim, 0, length));
    x = scope_return(ctx, scope, x);
  }
  return x;
}

static bool check_grid(Context *ctx, TensorList vectors) {
  if (vectors.count == 0) return fail(ctx, "needs at least one tensor");
  for (int i = 0; i < vectors.count; i++) {
    if (vectors.items[i]->ndim > 1) {
      return fail(ctx, "needs vectors, but tensor %d has shape %s", i + 1,
                  tensor_shape_text(vectors.items[i]).text);
    }
  }
  return check_rank(ctx, vectors.count);
}

TensorList op_meshgrid(Context *ctx, TensorList vectors, bool is_cartesian) {
  if (!check_grid(ctx, vectors)) return (TensorList){0};
  Shape grid = {.ndim = vectors.count};
  int dims[MAX_RANK] = {0};
  for (int i = 0; i < vectors.count; i++) {
    dims[i] = is_cartesian && vectors.count > 1 && i < 2 ? 1 - i : i;
    grid.dims[dims[i]] = vectors.items[i]->numel;
  }
  TensorList results = tensor_list_new(ctx, vectors.count);
  for (int i = 0; i < results.count; i++) {
    Shape line = grid;
    for (int d = 0; d < line.ndim; d++) line.dims[d] = d == dims[i] ? grid.dims[d] : 1;
    results.items[i] = op_expand(ctx, op_reshape(ctx, vectors.items[i], &line), &grid);
    if (!results.items[i]) return (TensorList){0};
  }
  return results;
}
