#include "ops/sort.h"

#include <inttypes.h>
#include <math.h>

#include "ops/convert.h"
#include "ops/index.h"
#include "ops/line.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"

static const Primitive argmax_op = {.id = OP_ARGMAX, .name = "argmax", .infer = infer_line};
static const Primitive argmin_op = {.id = OP_ARGMIN, .name = "argmin", .infer = infer_line};
static const Primitive argsort_op = {.id = OP_ARGSORT, .name = "argsort", .infer = infer_line};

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
