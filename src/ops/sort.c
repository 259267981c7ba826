#include "ops/sort.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/index.h"
#include "ops/line.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"

static const Primitive argmax_op = {
    .id = OP_ARGMAX, .name = "argmax", .infer = infer_line, .batch = batch_line};
static const Primitive argmin_op = {
    .id = OP_ARGMIN, .name = "argmin", .infer = infer_line, .batch = batch_line};
static const Primitive argsort_op = {
    .id = OP_ARGSORT, .name = "argsort", .infer = infer_line, .batch = batch_line};

static int64_t extent_of(const Tensor *x, int dim) { return x->ndim > 0 ? x->shape[dim] : 1; }

static bool check_not_empty(Context *ctx, const Tensor *x, int dim) {
  if (!x || extent_of(x, dim) > 0) return x != NULL;
  return fail(ctx, "there is no element to choose along an empty dimension of shape %s",
              tensor_shape_text(x).text);
}

static Picked pick(Context *ctx, Tensor *x, int dim, Tensor *indices) {
  return (Picked){op_gather(ctx, x, dim, indices), indices};
}

static Picked pick_one(Context *ctx, Tensor *x, int dim, Tensor *indices, bool keepdim) {
  Picked picked = pick(ctx, x, dim, indices);
  if (keepdim) return picked;
  indices = op_squeeze(ctx, indices, dim_bit(dim));
  return (Picked){op_reshape_like(ctx, picked.values, indices), indices};
}

Tensor *op_arg_extreme(Context *ctx, OpId id, Tensor *x, int dim, bool keepdim) {
  if (!check_not_empty(ctx, x, dim)) return NULL;
  Tensor *indices = apply_line(ctx, id == OP_ARGMAX ? &argmax_op : &argmin_op, x,
                               (LineAttrs){.dim = dim, .length = 1, .dtype = DTYPE_INT64});
  return keepdim ? indices : op_squeeze(ctx, indices, dim_bit(dim));
}

Picked op_extreme(Context *ctx, OpId id, Tensor *x, int dim, bool keepdim) {
  return pick_one(ctx, x, dim, op_arg_extreme(ctx, id, x, dim, true), keepdim);
}

static Tensor *first_in_order(Context *ctx, Tensor *x, int dim, int64_t count, bool descending) {
  if (!x) return NULL;
  if (count < 0 || count > extent_of(x, dim)) {
    return fail(ctx, "cannot take %" PRId64 " elements from dimension %d of shape %s", count,
                dim + 1, tensor_shape_text(x).text);
  }
  return apply_line(ctx, &argsort_op, x, (LineAttrs){dim, count, descending, DTYPE_INT64});
}

Tensor *op_argsort(Context *ctx, Tensor *x, int dim, bool descending) {
  return x ? first_in_order(ctx, x, dim, extent_of(x, dim), descending) : NULL;
}

Picked op_sort(Context *ctx, Tensor *x, int dim, bool descending) {
  return pick(ctx, x, dim, op_argsort(ctx, x, dim, descending));
}

Picked op_topk(Context *ctx, Tensor *x, int dim, int64_t k, bool largest) {
  return pick(ctx, x, dim, first_in_order(ctx, x, dim, k, largest));
}

// True at the elements that equal their line's median.
static Tensor *is_median(Context *ctx, Tensor *x, int dim) {
  if (!check_not_empty(ctx, x, dim)) return NULL;
  Tensor *values = x->ndim > 0 ? tensor_detach(ctx, x) : op_flatten_all(ctx, tensor_detach(ctx, x));
  int64_t middle = (extent_of(x, dim) - 1) / 2;
  Tensor *position = op_narrow(ctx, op_argsort(ctx, values, dim, false), dim, middle, 1);
  Tensor *is_middle = op_binary(ctx, OP_EQ, values, op_gather(ctx, values, dim, position));
  Tensor *is_nan = op_unary(ctx, OP_ISNAN, values);
  Tensor *has_nan = op_reduce_truth(ctx, OP_AMAX, is_nan, dim_bit(dim), true);
  return op_reshape_like(ctx, op_where(ctx, has_nan, is_nan, is_middle), x);
}

Picked op_median(Context *ctx, Tensor *x, int dim, bool keepdim) {
  return pick_one(ctx, x, dim, op_arg_extreme(ctx, OP_ARGMAX, is_median(ctx, x, dim), dim, true),
                  keepdim);
}

// An extreme over the medians alone, so that equal ones share the gradient. The other elements are
// replaced by the infinity that the median is not.
Tensor *op_median_all(Context *ctx, Tensor *x) {
  Tensor *line = op_flatten_all(ctx, x);
  if (!line || !dtype_is_float(line->dtype)) return op_median(ctx, line, 0, false).values;
  if (line->numel == 0) return op_reduce_all(ctx, OP_MEAN, line);
  Tensor *chosen = is_median(ctx, line, 0);
  Tensor *from_below =
      op_reduce_all(ctx, OP_AMAX, op_where(ctx, chosen, line, real(ctx, -INFINITY)));
  Tensor *from_above =
      op_reduce_all(ctx, OP_AMIN, op_where(ctx, chosen, line, real(ctx, INFINITY)));
  return op_where(ctx, op_binary(ctx, OP_LT, from_below, real(ctx, 0)), from_above, from_below);
}

// Where each share falls in a sorted line, as an offset that need not be whole. It is rounded
// to the values' precision, in which 0.29 of 100 is 29, if that can tell all the offsets apart.
static Tensor *quantile_ranks(Context *ctx, Tensor *sorted, Tensor *shares) {
  int last = sorted->ndim - 1;
  int64_t length = sorted->shape[last];
  bool is_narrow = sorted->dtype != DTYPE_FLOAT64 && length <= 1 << FLT_MANT_DIG;
  Tensor *ranks = op_mul(ctx, op_cast(ctx, shares, is_narrow ? DTYPE_FLOAT32 : DTYPE_FLOAT64),
                         integer(ctx, length - 1));
  Tensor *has_nan = op_unary(ctx, OP_ISNAN, op_narrow(ctx, sorted, last, length - 1, 1));
  return op_where(ctx, has_nan, integer(ctx, length - 1), ranks);
}

static Tensor *at_rank(Context *ctx, Tensor *sorted, Tensor *ranks, OpId rounding) {
  Tensor *offsets = op_cast(ctx, op_unary(ctx, rounding, tensor_detach(ctx, ranks)), DTYPE_INT64);
  return op_gather(ctx, sorted, sorted->ndim - 1, op_add(ctx, offsets, integer(ctx, 1)));
}

static Tensor *interpolate(Context *ctx, Tensor *sorted, Tensor *ranks, Interpolation how) {
  if (how == INTERPOLATION_LOWER) return at_rank(ctx, sorted, ranks, OP_FLOOR);
  if (how == INTERPOLATION_HIGHER) return at_rank(ctx, sorted, ranks, OP_CEIL);
  if (how == INTERPOLATION_NEAREST) return at_rank(ctx, sorted, ranks, OP_ROUND);
  Tensor *below = at_rank(ctx, sorted, ranks, OP_FLOOR);
  Tensor *above = at_rank(ctx, sorted, ranks, OP_CEIL);
  Tensor *weight = real(ctx, 0.5);
  if (how == INTERPOLATION_LINEAR) {
    weight = op_like(ctx, op_sub(ctx, ranks, op_unary(ctx, OP_FLOOR, ranks)), sorted);
  }
  return op_pointwise(ctx, OP_LERP, (Tensor *[]){below, above, weight});
}

Tensor *op_quantile(Context *ctx, Tensor *x, Tensor *shares, int dim, Interpolation interpolation) {
  if (!check_float(ctx, x) || !check_not_empty(ctx, x, dim)) return NULL;
  Tensor *is_share = op_and(ctx, op_binary(ctx, OP_GE, shares, real(ctx, 0)),
                            op_binary(ctx, OP_LE, shares, real(ctx, 1)));
  if (!require_all(ctx, is_share, "q must lie between 0 and 1")) return NULL;
  int last = x->ndim - 1;
  Tensor *sorted = op_sort(ctx, op_movedim(ctx, x, 1, &dim, &last), last, false).values;
  if (!sorted) return NULL;
  Tensor *quantiles = interpolate(ctx, sorted, quantile_ranks(ctx, sorted, shares), interpolation);
  return op_movedim(ctx, quantiles, 1, &last, &dim);
}

static bool infer_search(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  layout->dtype = DTYPE_INT64;
  layout->shape = tensor_shape(call->inputs[1]);
  layout_make_row_major(layout);
  return true;
}

static const Primitive search_op = {
    .id = OP_SEARCH, .name = "searchsorted", .infer = infer_search, .batch = batch_merged};

Tensor *op_searchsorted(Context *ctx, Tensor *sorted, Tensor *values, bool goes_right) {
  if (!check_has_dims(ctx, sorted) || !values) return NULL;
  int last = sorted->ndim - 1;
  bool is_aligned = last == 0 || values->ndim == sorted->ndim;
  for (int d = 0; is_aligned && d < last; d++) is_aligned = values->shape[d] == sorted->shape[d];
  if (!is_aligned) {
    return fail(ctx,
                "a sequence of shape %s and values of shape %s may differ only in the last size",
                tensor_shape_text(sorted).text, tensor_shape_text(values).text);
  }
  // A number is compared by its true value, even where the sequence's dtype cannot hold that.
  DType dtype = promoted_dtype(ctx, 2, (Tensor *[]){sorted, values});
  if (values->ndim == 0 && !dtype_is_float(sorted->dtype)) {
    dtype = dtype_is_float(values->dtype) ? DTYPE_FLOAT64 : DTYPE_INT64;
  }
  int64_t rows = count_reduced(sorted, all_dims(last));
  Tensor *lines = op_reshape(ctx, op_cast(ctx, tensor_detach(ctx, sorted), dtype),
                             &(Shape){2, {rows, sorted->shape[last]}});
  Tensor *sought = op_reshape(ctx, op_like(ctx, tensor_detach(ctx, values), lines),
                              &(Shape){2, {rows, last ? values->shape[last] : values->numel}});
  SearchAttrs attrs = {goes_right};
  Tensor *positions = apply(ctx, &search_op, 2, (Tensor *[]){lines, sought}, &attrs, sizeof attrs);
  return op_reshape_like(ctx, positions, values);
}
