#include "ops/count.h"

#include <inttypes.h>
#include <math.h>

#include "ops/arrange.h"
#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/index.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/view.h"

static bool read_bounds(Context *ctx, Tensor *x, Scalar *least, Scalar *greatest) {
  return read_item(ctx, op_reduce_all(ctx, OP_AMIN, x), least) &&
         read_item(ctx, op_reduce_all(ctx, OP_AMAX, x), greatest);
}

static Tensor *add_up(Context *ctx, Tensor *positions, Tensor *amounts, int64_t length) {
  if (!positions || !amounts) return NULL;
  Spec spec = {positions->backend, amounts->dtype, {1, {length}}};
  return op_scatter(ctx, op_full(ctx, &spec, scalar_integer(0)),
                    &(Scatter){0, positions, amounts, true});
}

Tensor *op_bincount(Context *ctx, Tensor *labels, Tensor *weights, int64_t min_length) {
  if (!check_index_dtype(ctx, labels) || !check_at_least(ctx, "minlength", min_length, 0)) {
    return NULL;
  }
  if (labels->ndim != 1) {
    return fail(ctx, "needs a vector, not shape %s", tensor_shape_text(labels).text);
  }
  if (weights && !tensors_same_shape(labels, weights)) {
    return fail(ctx, "the weights must have the input's shape %s, not %s",
                tensor_shape_text(labels).text, tensor_shape_text(weights).text);
  }
  Scalar least = scalar_integer(1), greatest = scalar_integer(0);
  if (labels->numel > 0 && !read_bounds(ctx, labels, &least, &greatest)) return NULL;
  if (least.integer < 1) {
    return fail(ctx, "cannot count the value %" PRId64 ": counting starts at 1, as for labels",
                least.integer);
  }
  int64_t length = max_int64(greatest.integer, min_length);
  if (!weights) return add_up(ctx, labels, integer(ctx, 1), length);
  Tensor *sums = add_up(ctx, labels, op_cast(ctx, weights, DTYPE_FLOAT64), length);
  return weights->dtype == DTYPE_FLOAT32 ? op_like(ctx, sums, weights) : sums;
}

// An empty range means that of the values. If these are all equal, they are moved to the middle of
// [-1, 1], since adding 1 to a large one might not change it.
static bool settle_range(Context *ctx, Tensor **x, double *low, double *high) {
  if (*low == *high && (*x)->numel > 0) {
    Scalar least, greatest;
    if (!read_bounds(ctx, *x, &least, &greatest)) return false;
    *low = scalar_to_real(least);
    *high = scalar_to_real(greatest);
  }
  if (!isfinite(*high - *low)) {
    return fail(ctx, "the range from %g to %g is not finite; give min and max", *low, *high);
  }
  if (*low > *high) return fail(ctx, "min, %g, is above max, %g", *low, *high);
  if (*low == *high) {
    *x = op_zeros_like(ctx, *x);
    *low = -1;
    *high = 1;
  }
  return *x != NULL;
}

typedef struct {
  int64_t count;
  Tensor *first, *last; // edges, in the dtype of the values
} Bins;

// A value on an edge is as PyTorch rounds it, since the steps and their dtype are the same. What
// lies outside the range goes to a spare bin at the end.
static Tensor *bin_of(Context *ctx, Tensor *values, const Bins *bins) {
  Tensor *is_inside = op_and(ctx, op_binary(ctx, OP_GE, values, bins->first),
                             op_binary(ctx, OP_LE, values, bins->last));
  Tensor *scaled = op_mul(ctx, op_sub(ctx, values, bins->first), integer(ctx, bins->count));
  Tensor *offsets =
      op_cast(ctx, op_div(ctx, scaled, op_sub(ctx, bins->last, bins->first)), DTYPE_INT64);
  Tensor *bin = op_pointwise(ctx, OP_CLAMP,
                             (Tensor *[]){op_add(ctx, offsets, integer(ctx, 1)), integer(ctx, 1),
                                          integer(ctx, bins->count)});
  return op_where(ctx, is_inside, bin, integer(ctx, bins->count + 1));
}

// A stretch at a time, which keeps the temporaries in the cache. A plan does that by fusing.
static Tensor *count_in_bins(Context *ctx, Tensor *values, const Bins *bins) {
  if (!values) return NULL;
  int64_t stretch = ctx->tracer ? values->numel : 1 << 13;
  Tensor *counts = op_full(ctx, &(Spec){values->backend, DTYPE_INT64, {1, {bins->count + 1}}},
                           scalar_integer(0));
  counts = op_mapped_like(ctx, counts, values);
  for (int64_t done = 0; done < values->numel; done += stretch) {
    Scope scope = scope_open(ctx);
    Tensor *some = op_narrow(ctx, values, 0, done, min_int64(stretch, values->numel - done));
    if (!op_scatter_into(ctx, counts,
                         &(Scatter){0, bin_of(ctx, some, bins), integer(ctx, 1), true})) {
      return NULL;
    }
    scope_close(ctx, scope);
  }
  return op_narrow(ctx, counts, 0, 0, bins->count);
}

Tensor *op_histc(Context *ctx, Tensor *x, int64_t n_bins, double low, double high) {
  int64_t length;
  if (!x || !check_at_least(ctx, "bins", n_bins, 1) ||
      !shape_count(ctx, &(Shape){1, {n_bins}}, &length)) {
    return NULL;
  }
  DType dtype = dtype_is_float(x->dtype) ? x->dtype : DTYPE_INT64;
  Tensor *values = op_widen(ctx, op_flatten_all(ctx, tensor_detach(ctx, x)));
  if (dtype == DTYPE_INT64) values = op_cast(ctx, values, DTYPE_FLOAT64);
  if (!values || !settle_range(ctx, &values, &low, &high)) return NULL;
  if ((high - low) * (double)n_bins > dtype_highest(values->dtype)) {
    values = op_cast(ctx, values, DTYPE_FLOAT64);
  }
  Bins bins = {n_bins, op_like(ctx, real(ctx, low), values), op_like(ctx, real(ctx, high), values)};
  return op_cast(ctx, count_in_bins(ctx, values, &bins), dtype);
}

// The positions that put a matrix's rows in the order of a dictionary: stable sorts by each
// column, from the last to the first.
static Tensor *row_order(Context *ctx, Tensor *rows) {
  int64_t width = rows->shape[1];
  if (width == 0 || rows->shape[0] <= 1) return op_positions(ctx, rows->backend, rows->shape[0]);
  Scope scope = scope_open(ctx);
  Tensor *order = op_argsort(ctx, op_select(ctx, rows, 1, width - 1), 0, false);
  for (int64_t column = width - 2; order && column >= 0; column--) {
    Tensor *keys = op_index_select(ctx, op_select(ctx, rows, 1, column), 0, order);
    order =
        scope_return(ctx, scope, op_index_select(ctx, order, 0, op_argsort(ctx, keys, 0, false)));
  }
  return order;
}

// True at each row that is not the same as the one before it.
static Tensor *starts_run(Context *ctx, Tensor *rows) {
  if (!rows) return NULL;
  int64_t pairs = max_int64(rows->shape[0] - 1, 0);
  Tensor *differs = op_binary(ctx, OP_NE, op_narrow(ctx, rows, 0, rows->shape[0] - pairs, pairs),
                              op_narrow(ctx, rows, 0, 0, pairs));
  Spec first = {rows->backend, DTYPE_BOOL, {1, {rows->shape[0] - pairs}}};
  return op_cat_pair(ctx, op_full(ctx, &first, scalar_bool(true)),
                     op_reduce_truth(ctx, OP_AMAX, differs, dim_bit(1), false), 0);
}

Unique op_unique(Context *ctx, Tensor *x, int dim, bool wants_inverse) {
  Unique unique = {0};
  if (!check_has_dims(ctx, x)) return unique;
  int64_t count = x->shape[dim];
  Tensor *rows = op_reshape(ctx, op_movedim(ctx, tensor_detach(ctx, x), 1, &dim, (int[]){0}),
                            &(Shape){2, {count, count_reduced(x, ~dim_bit(dim))}});
  Tensor *order = rows ? row_order(ctx, rows) : NULL;
  Tensor *is_start = starts_run(ctx, op_index_select(ctx, rows, 0, order));
  Tensor *starts = op_flatten_all(ctx, op_nonzero(ctx, is_start));
  Tensor *end = op_full(ctx, &(Spec){x->backend, DTYPE_INT64, {1, {1}}}, scalar_integer(count + 1));
  unique.counts = op_diff(ctx, op_cat_pair(ctx, starts, end, 0), 0, 1);
  unique.values = op_index_select(ctx, x, dim, op_index_select(ctx, order, 0, starts));
  if (wants_inverse) {
    unique.inverse =
        op_scatter(ctx, order, &(Scatter){0, order, op_cumsum(ctx, is_start, 0), false});
  }
  return unique;
}
