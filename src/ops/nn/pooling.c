#include "ops/nn/pooling.h"

#include <inttypes.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/index.h"
#include "ops/nn/conv.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"

static bool infer_max_pool(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx;
  const WindowAttrs *w = call->attrs;
  const Tensor *x = call->inputs[0];
  layout_of_images(layout, output == 0 ? x->dtype : DTYPE_INT32,
                   (int64_t[]){x->shape[0], x->shape[1], w->rows.count, w->columns.count});
  return true;
}

static bool infer_max_pool_backward(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const WindowAttrs *w = call->attrs;
  const Tensor *x = call->inputs[0];
  layout_of_images(layout, x->dtype,
                   (int64_t[]){x->shape[0], x->shape[1], w->rows.extent, w->columns.extent});
  return true;
}

static Tensor *as_lines(Context *ctx, Tensor *images) { return op_flatten(ctx, images, 2, 3); }

static bool decompose_max_pool_backward(Context *ctx, const Call *call) {
  Layout layout;
  infer_max_pool_backward(ctx, call, 0, &layout);
  Tensor *zeros = op_full(ctx, &(Spec){call->backend, layout.dtype, layout.shape}, scalar_real(0));
  Scatter scatter = {2, as_lines(ctx, call->inputs[1]), as_lines(ctx, call->inputs[0]), true};
  call->outputs[0] = op_reshape_like(ctx, op_scatter(ctx, as_lines(ctx, zeros), &scatter), zeros);
  return call->outputs[0] != NULL;
}

static const Primitive max_pool_backward_op = {.id = OP_MAX_POOL_BACKWARD,
                                               .name = "max_pool_backward",
                                               .infer = infer_max_pool_backward,
                                               .decompose = decompose_max_pool_backward};

static Tensor *max_pool_rule(Context *ctx, const Backward *b) {
  return apply(ctx, &max_pool_backward_op, 2, (Tensor *[]){b->grad, b->outputs[1]}, b->attrs,
               sizeof(WindowAttrs));
}

static Tensor *max_pool_tangent(Context *ctx, const Forward *f) {
  Tensor *chosen = op_gather(ctx, as_lines(ctx, f->tangent), 2, as_lines(ctx, f->outputs[1]));
  return op_reshape_like(ctx, chosen, f->outputs[0]);
}

static const Primitive max_pool_op = {.id = OP_MAX_POOL,
                                      .name = "max_pool",
                                      .infer = infer_max_pool,
                                      .vjp = max_pool_rule,
                                      .jvp = max_pool_tangent,
                                      .batch = batch_merged,
                                      .reads = {READS_OUTPUT}};

// Each window must have a pixel. Only taps that stand further apart than the image is long can
// all miss it.
static bool check_padding(Context *ctx, const WindowAxis *axis) {
  if (axis->padding > axis->taps / 2) {
    return fail(ctx, "a padding of %" PRId64 " is more than half the kernel's size of %" PRId64,
                axis->padding, axis->taps);
  }
  for (int64_t w = 0; axis->dilation > axis->extent && tap_position(axis, w, 0) < 0; w++) {
    int64_t tap = divide_up(-tap_position(axis, w, 0), axis->dilation);
    if (w >= axis->count || is_in_image(axis, tap_position(axis, w, tap))) continue;
    return fail(ctx, "with a dilation of %" PRId64 ", a window has only padding", axis->dilation);
  }
  return true;
}

static bool place_pools(Context *ctx, const Sliding *sliding, const Tensor *images,
                        WindowAttrs *attrs) {
  return place_windows(ctx, sliding, images, attrs) && check_padding(ctx, &attrs->rows) &&
         check_padding(ctx, &attrs->columns);
}

Tensor *op_max_pool(Context *ctx, Tensor *x, const Sliding *sliding) {
  Tensor *images = as_images(ctx, x, sliding->rank), *outputs[2];
  WindowAttrs attrs;
  Call call = {&max_pool_op, &images, outputs, 1, 2, &attrs, sizeof attrs, NULL};
  if (!place_pools(ctx, sliding, images, &attrs) || !apply_call(ctx, &call)) return NULL;
  return like_input(ctx, outputs[0], x, sliding->rank);
}

// 0, 1, ... as a column.
static Tensor *window_numbers(Context *ctx, const Backend *backend, int64_t count) {
  return op_unsqueeze(ctx, op_sub(ctx, op_positions(ctx, backend, count), integer(ctx, 1)), 1);
}

// How many of each window's taps count, as a column. Those past the padding never do.
static Tensor *counted_taps(Context *ctx, const Backend *backend, const WindowAxis *axis,
                            bool counts_padding) {
  int64_t margin = counts_padding ? axis->padding : 0;
  Tensor *low = integer(ctx, -margin), *high = integer(ctx, axis->extent + margin);
  Tensor *starts =
      op_mul(ctx, window_numbers(ctx, backend, axis->count), integer(ctx, axis->stride));
  starts = op_sub(ctx, starts, integer(ctx, axis->padding));
  Tensor *ends = op_add(ctx, starts, integer(ctx, axis->taps));
  return op_sub(ctx, op_clamp(ctx, ends, low, high), op_clamp(ctx, starts, low, high));
}

static Tensor *over_areas(Context *ctx, Tensor *sums, Tensor *heights, Tensor *widths) {
  return op_div(ctx, sums,
                op_like(ctx, op_mul(ctx, heights, op_matrix_transpose(ctx, widths)), sums));
}

Tensor *op_avg_pool(Context *ctx, Tensor *x, const Sliding *sliding, bool counts_padding) {
  Tensor *images = as_images(ctx, x, sliding->rank);
  WindowAttrs attrs;
  if (!place_pools(ctx, sliding, images, &attrs)) return NULL;
  Tensor *heights = counted_taps(ctx, x->backend, &attrs.rows, counts_padding);
  Tensor *widths = counted_taps(ctx, x->backend, &attrs.columns, counts_padding);
  Tensor *means = over_areas(ctx, op_window_sums(ctx, images, attrs), heights, widths);
  return like_input(ctx, means, x, sliding->rank);
}

// Splits a dimension into `count` windows and their taps, of which shorter windows end in zeros.
// Window w runs from w * extent / count, rounded down, to the same for w + 1, rounded up.
static Tensor *split_adaptively(Context *ctx, Tensor *x, int dim, int64_t count, Tensor **lengths) {
  if (!x) return NULL;
  Tensor *extent = integer(ctx, x->shape[dim]), *divisor = integer(ctx, count);
  Tensor *scaled = op_mul(ctx, window_numbers(ctx, x->backend, count), extent);
  Tensor *starts = op_binary(ctx, OP_FLOOR_DIVIDE, scaled, divisor);
  Tensor *ends = op_add(ctx, scaled, integer(ctx, x->shape[dim] + count - 1));
  ends = op_binary(ctx, OP_FLOOR_DIVIDE, ends, divisor);
  *lengths = op_sub(ctx, ends, starts);
  Shape split = {2, {count, x->shape[dim] / count}};
  if (x->shape[dim] % count == 0) return op_unflatten(ctx, x, dim, &split);

  split.dims[1] += 2;
  Tensor *taps = op_add(ctx, starts, op_positions(ctx, x->backend, split.dims[1]));
  Tensor *index = op_flatten_all(ctx, op_binary(ctx, OP_MINIMUM, taps, ends));
  Tensor *is_own = op_binary(ctx, OP_LE, taps, ends);
  for (int d = dim + 1; d < x->ndim; d++) is_own = op_unsqueeze(ctx, is_own, 2);
  Tensor *windows = op_unflatten(ctx, op_index_select(ctx, x, dim, index), dim, &split);
  return op_where(ctx, is_own, windows, real(ctx, 0));
}

Tensor *op_adaptive_avg_pool(Context *ctx, Tensor *x, int rank, const Shape *counts) {
  Tensor *windows = as_images(ctx, x, rank), *lengths[2] = {0};
  for (int axis = 1; axis >= 0; axis--) {
    int64_t count;
    if (!read_setting(ctx, "output_size", counts, rank, axis, 1, &count)) return NULL;
    windows = split_adaptively(ctx, windows, 2 + axis, count, &lengths[axis]);
  }
  Tensor *sums = op_reduce(ctx, OP_SUM, windows, dim_bit(3) | dim_bit(5), false);
  return like_input(ctx, over_areas(ctx, sums, lengths[0], lengths[1]), x, rank);
}
