#include "backend/gpu/ops/windows.h"

#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/kernels.h"

enum { BATCH, CHANNELS, ROWS, COLUMNS };
enum {
  PATCH_BATCH,
  PATCH_ROWS,
  PATCH_COLUMNS,
  PATCH_GROUPS,
  TAP_ROWS,
  TAP_COLUMNS,
  PATCH_CHANNELS
};

Layout layout_as_pixels(const Tensor *images) {
  Layout layout;
  tensor_layout(images, &layout);
  layout_make_dense_like(&layout, (int64_t[]){4, 1, 3, 2});
  return layout;
}

const Tensor *as_pixels(Context *ctx, const Tensor *images) {
  Layout layout = layout_as_pixels(images);
  bool lies_so = true;
  for (int d = 0; d < 4; d++) {
    lies_so &= images->shape[d] == 1 || images->strides[d] == layout.strides[d];
  }
  if (lies_so) return images;
  const Tensor *copy = tensor_new(ctx, images->storage->backend, &layout);
  return gpu_copy(ctx, copy, images) ? copy : NULL;
}

Shape shape_of_patches(const Tensor *images, const WindowAttrs *w) {
  return (Shape){7,
                 {images->shape[BATCH], w->rows.count, w->columns.count, w->groups, w->rows.taps,
                  w->columns.taps, images->shape[CHANNELS] / w->groups}};
}

// A launch whose result is made an element at a time, in the order of its memory.
typedef struct {
  Launch launch;
  Walk walk;
  SlidingAxis rows, columns;
} Sliding;

static SlidingAxis sliding_axis(const WindowAxis *a) {
  return (SlidingAxis){.extent = a->extent,
                       .count = a->count,
                       .taps = a->taps,
                       .stride = a->stride,
                       .padding = a->padding,
                       .dilation = a->dilation};
}

static bool is_long(const WindowAxis *a) {
  double reach = (double)a->count * (double)a->stride + (double)a->taps * (double)a->dilation;
  return reach + (double)(a->extent + a->padding) > MOST_NARROW;
}

static void start(Sliding *s, OpId id, const Tensor *result, const Tensor *input,
                  const WindowAttrs *w) {
  launch_start(&s->launch, result->storage->backend, BODY_WINDOWS, id, result->dtype);
  launch_writes(&s->launch, result);
  launch_reads(&s->launch, input);
  s->launch.recipe.is_wide |= is_long(&w->rows) || is_long(&w->columns);
  s->rows = sliding_axis(&w->rows);
  s->columns = sliding_axis(&w->columns);
  walk_start(&s->walk, 3);
}

// The next dimension of the result, and how it moves in the input and along the two axes.
static void add_dim(Sliding *s, int64_t extent, int64_t base, int64_t row, int64_t column) {
  walk_add(&s->walk, extent, (int64_t[]){base, row, column});
}

static bool finish(Context *ctx, Sliding *s) {
  launch_give_walk(&s->launch, &s->walk);
  launch_give(&s->launch, &s->rows, sizeof s->rows);
  launch_give(&s->launch, &s->columns, sizeof s->columns);
  return launch_threads(ctx, &s->launch, s->walk.count);
}

// The outer dimensions of a result that has something for each window.
static bool finish_windows(Context *ctx, Sliding *s, const Tensor *images) {
  s->rows.pixel_step = images->strides[ROWS];
  s->columns.pixel_step = images->strides[COLUMNS];
  add_dim(s, s->columns.count, 0, 0, s->columns.stride);
  add_dim(s, s->rows.count, 0, s->rows.stride, 0);
  add_dim(s, images->shape[BATCH], images->strides[BATCH], 0, 0);
  return finish(ctx, s);
}

// And those of one that has something for each pixel.
static bool finish_pixels(Context *ctx, Sliding *s, const Tensor *input) {
  add_dim(s, s->columns.extent, 0, 0, 1);
  add_dim(s, s->rows.extent, 0, 1, 0);
  add_dim(s, input->shape[BATCH], input->strides[BATCH], 0, 0);
  return finish(ctx, s);
}

bool gather_patches(Context *ctx, const Tensor *patches, const Tensor *images,
                    const WindowAttrs *w) {
  int64_t channels = patches->shape[PATCH_CHANNELS], step = images->strides[CHANNELS];
  Sliding s;
  start(&s, OP_CONV, patches, images, w);
  add_dim(&s, channels, step, 0, 0);
  add_dim(&s, w->columns.taps, 0, 0, w->columns.dilation);
  add_dim(&s, w->rows.taps, 0, w->rows.dilation, 0);
  add_dim(&s, w->groups, channels * step, 0, 0);
  return finish_windows(ctx, &s, images);
}

bool collect_patches(Context *ctx, const Tensor *images, const Tensor *patches,
                     const WindowAttrs *w) {
  const int64_t *strides = patches->strides;
  Sliding s;
  start(&s, OP_CONV_TRANSPOSE, images, patches, w);
  s.rows.window_step = strides[PATCH_ROWS];
  s.rows.tap_step = strides[TAP_ROWS];
  s.columns.window_step = strides[PATCH_COLUMNS];
  s.columns.tap_step = strides[TAP_COLUMNS];
  add_dim(&s, patches->shape[PATCH_CHANNELS], 1, 0, 0);
  add_dim(&s, w->groups, strides[PATCH_GROUPS], 0, 0);
  return finish_pixels(ctx, &s, patches);
}

bool gpu_max_pool(Context *ctx, const Call *call) {
  const Tensor *images = call->inputs[0];
  Sliding s;
  start(&s, OP_MAX_POOL, call->outputs[0], images, call->attrs);
  launch_writes(&s.launch, call->outputs[1]);
  add_dim(&s, images->shape[CHANNELS], images->strides[CHANNELS], 0, 0);
  return finish_windows(ctx, &s, images);
}

bool gpu_max_pool_backward(Context *ctx, const Call *call) {
  const Tensor *values = as_pixels(ctx, call->inputs[0]);
  const Tensor *positions = as_pixels(ctx, call->inputs[1]);
  if (!values || !positions) return false;
  Sliding s;
  start(&s, OP_MAX_POOL_BACKWARD, call->outputs[0], values, call->attrs);
  launch_reads(&s.launch, positions);
  s.rows.window_step = values->strides[ROWS];
  s.columns.window_step = values->strides[COLUMNS];
  add_dim(&s, values->shape[CHANNELS], 1, 0, 0);
  return finish_pixels(ctx, &s, values);
}
