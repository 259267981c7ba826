// Convolution and its gradients, as matrix products with the patches under a block of windows.
//
// A patch is a row of taps by channels, and a block of them is small enough to stay in L2 from its
// copying to its use. The filters lie as [groups, patch, out channels of a group]. Where each
// channel has one filter of its own, a kernel takes the windows directly instead.
#include <string.h>

#include "backend/cpu/nn/images.h"
#include "backend/cpu/pool.h"

enum { BLOCK_BYTES = 1 << 17, FEWEST_WINDOWS = 96, MOST_WINDOWS = 240, PATCH_SLACK = 16 };

typedef struct {
  OpId id;
  const Lane *lane;
  Windows all; // over the first group's channels
  Tensor *x, *y, *filters, *bias;
  bool is_depthwise; // which counts as one group
  int64_t groups, patch_size, group_outputs;
  int64_t block;  // of windows
  int64_t pieces; // into which the threads cut each group of windows, or each image
  Tensor *patches;
} Conv;

// The product that one block of windows adds to the op's result.
static Product block_product(const Conv *c, const Windows *w, int64_t group, void *patches,
                             void *filters) {
  int64_t k = c->patch_size, n = c->group_outputs, y_stride = c->y->shape[3];
  void *y = address_in(c->y, w->first * y_stride + group * n);
  if (c->id == OP_CONV_TRANSPOSE) {
    return (Product){w->count,     k, n, {y, y_stride, 1}, {filters, k, 1}, .c = patches,
                     .c_stride = k};
  }
  if (c->id == OP_CONV_WEIGHT) {
    return (Product){
        k,           n, w->count, {patches, 1, k}, {y, y_stride, 1}, .c = filters, .c_stride = n,
        .adds = true};
  }
  const void *bias = c->bias ? address_in(c->bias, group * n) : NULL;
  return (Product){w->count, n, k, {patches, k, 1}, {filters, n, 1}, bias, y, y_stride, false};
}

static void convolve_depthwise(const Conv *c, const Windows *w, void *filters) {
  for (int64_t i = 0; c->id == OP_CONV && i < w->count; i++) {
    int64_t at = (w->first + i) * w->channels;
    if (c->bias) {
      memcpy(address_in(c->y, at), tensor_data(c->bias),
             (size_t)(w->channels * dtype_size(c->y->dtype)));
    } else {
      clear_elements(c->y, at, w->channels);
    }
  }
  c->lane->depthwise(c->id, w, filters, address_in(c->y, w->first * w->channels));
}

// `copy` picks the filters, of which the weight's gradient has one set for each piece.
static void convolve_windows(const Conv *c, Windows w, int64_t group, int64_t copy, int part) {
  void *patches = address_in(c->patches, part * c->patches->shape[1]);
  void *filters =
      address_in(c->filters, (copy * c->groups + group) * c->patch_size * c->group_outputs);
  w.images = address_in(c->x, group * w.channels);
  for (int64_t end = w.first + w.count; w.first < end; w.first += c->block) {
    w.count = min_int64(c->block, end - w.first);
    if (c->is_depthwise) {
      convolve_depthwise(c, &w, filters);
      continue;
    }
    Product product = block_product(c, &w, group, patches, filters);
    if (c->id != OP_CONV_TRANSPOSE) c->lane->gather_patches(&w, patches);
    c->lane->multiply(&product);
    if (c->id == OP_CONV_TRANSPOSE) c->lane->scatter_patches(&w, patches);
  }
}

// The items are pieces of the windows, for each group.
static void gather_share(const void *job, Share share) {
  const Conv *c = job;
  for (int64_t item = share.begin; item < share.end; item++) {
    int64_t piece = item / c->groups;
    Windows w = c->all;
    w.first = c->all.count * piece / c->pieces;
    w.count = c->all.count * (piece + 1) / c->pieces - w.first;
    convolve_windows(c, w, item % c->groups, c->id == OP_CONV_WEIGHT ? piece : 0, share.part);
  }
}

// The items are bands of each image's rows, which windows overlap. So a band takes all the windows
// that reach it, and keeps their sums to itself.
static void scatter_share(const void *job, Share share) {
  const Conv *c = job;
  const WindowAxis *rows = &c->all.attrs->rows;
  int64_t row_size = c->x->shape[2] * c->x->shape[3], columns = c->all.attrs->columns.count;
  for (int64_t item = share.begin; item < share.end; item++) {
    int64_t image = item / c->pieces, band = item % c->pieces;
    Windows w = c->all;
    w.top = rows->extent * band / c->pieces;
    w.bottom = rows->extent * (band + 1) / c->pieces;
    clear_elements(c->x, (image * rows->extent + w.top) * row_size, (w.bottom - w.top) * row_size);
    int64_t first =
        divide_up(max_int64(w.top - tap_position(rows, 0, rows->taps - 1), 0), rows->stride);
    int64_t end = min_int64(divide_up(w.bottom + rows->padding, rows->stride), rows->count);
    w.first = (image * rows->count + first) * columns;
    w.count = (end - first) * columns;
    for (int64_t group = 0; group < c->groups; group++)
      convolve_windows(c, w, group, 0, share.part);
  }
}

// A view of the weight in the order of the filters. For OP_CONV_TRANSPOSE they are transposed.
static Tensor *as_filters(Context *ctx, const Conv *c, const Tensor *weight) {
  const int64_t *shape = weight->shape, *strides = weight->strides;
  int64_t outputs = shape[0] / c->groups;
  Layout layout = {weight->dtype,
                   {5, {c->groups, shape[2], shape[3], shape[1], outputs}},
                   {outputs * strides[0], strides[2], strides[3], strides[1], strides[0]},
                   weight->offset};
  if (c->id == OP_CONV_TRANSPOSE && !c->is_depthwise) {
    layout = (Layout){weight->dtype,
                      {5, {c->groups, outputs, shape[2], shape[3], shape[1]}},
                      {outputs * strides[0], strides[0], strides[2], strides[3], strides[1]},
                      weight->offset};
  }
  return tensor_view(ctx, weight, &layout);
}

// Cuts the work for the threads, and gives the count of items.
static int64_t plan_work(Context *ctx, Conv *c, const Tensor *weight) {
  const WindowAttrs *attrs = c->all.attrs;
  c->is_depthwise = attrs->groups > 1 && weight->shape[0] == attrs->groups && weight->shape[1] == 1;
  c->groups = c->is_depthwise ? 1 : attrs->groups;
  c->all.channels /= c->groups;
  c->patch_size = weight->numel / weight->shape[0];
  c->group_outputs = weight->shape[0] / c->groups;
  c->block = BLOCK_BYTES / dtype_size(weight->dtype) / c->patch_size / 48 * 48;
  c->block = min_int64(min_int64(max_int64(c->block, FEWEST_WINDOWS), MOST_WINDOWS), c->all.count);
  int64_t grain = (c->is_depthwise ? GRAIN_LIGHT : GRAIN_PRODUCT) / weight->numel + 1;
  int64_t parts = count_parts(ctx, c->all.count, grain);
  int64_t wholes = c->id == OP_CONV_TRANSPOSE ? c->x->shape[0] : c->groups;
  c->pieces = wholes % parts == 0 || wholes >= 8 * parts ? 1 : parts;
  Shape scratch = {2, {parts, c->is_depthwise ? 0 : c->block * c->patch_size + PATCH_SLACK}};
  c->patches = tensor_empty(ctx, &host_backend, weight->dtype, &scratch);
  return wholes * c->pieces;
}

static void run_items(Context *ctx, const Conv *c, int64_t count, Task task) {
  parallel_for(ctx, count, max_int64(count / c->patches->shape[0], 1), task, c);
}

static bool find_weight_gradient(Context *ctx, Conv *c, int64_t n_items, const Tensor *filters) {
  c->filters =
      tensor_empty(ctx, &host_backend, filters->dtype, &(Shape){2, {c->pieces, filters->numel}});
  if (!c->filters) return false;
  clear_elements(c->filters, 0, c->filters->numel);
  run_items(ctx, c, n_items, gather_share);
  void *total = tensor_data(c->filters);
  for (int64_t piece = 1; piece < c->pieces; piece++) {
    void *own = address_in(c->filters, piece * filters->numel);
    c->lane->map(OP_ADD, &(Tile){total, {total, own}, filters->numel});
  }
  Layout layout = {.dtype = filters->dtype, .shape = tensor_shape(filters)};
  layout_make_row_major(&layout);
  const Tensor *sum = tensor_view(ctx, c->filters, &layout);
  if (sum) copy_values(ctx, filters, sum);
  return sum != NULL;
}

// With no terms to sum, there is only the bias.
static bool convolve_nothing(Context *ctx, const Call *call) {
  const Tensor *start = call->n_inputs > 2 ? call->inputs[2] : tensor_number(ctx, scalar_real(0));
  if (start) copy_values(ctx, call->outputs[0], start);
  return start != NULL;
}

bool cpu_conv(Context *ctx, const Call *call) {
  Tensor *out = call->outputs[0], *first = call->inputs[0], *second = call->inputs[1];
  if (first->numel == 0) return convolve_nothing(ctx, call);
  Conv c = {.id = call->op->id, .lane = lane_for(out->dtype)};
  c.y = stage_images(ctx, c.id == OP_CONV ? out : first);
  c.x = stage_images(ctx, c.id == OP_CONV ? first : (c.id == OP_CONV_WEIGHT ? second : out));
  if (call->n_inputs > 2) c.bias = stage_input(ctx, call->inputs[2], out->dtype);
  if (ctx->has_failed) return false;
  c.all = all_windows(call->attrs, c.x);
  const Tensor *weight = c.id == OP_CONV_WEIGHT ? out : second;
  int64_t n_items = plan_work(ctx, &c, weight);
  Tensor *filters = as_filters(ctx, &c, weight);
  if (!c.patches || !filters) return false;
  if (c.id == OP_CONV_WEIGHT) return find_weight_gradient(ctx, &c, n_items, filters);
  c.filters = stage_input(ctx, filters, out->dtype);
  if (c.filters) run_items(ctx, &c, n_items, c.id == OP_CONV ? gather_share : scatter_share);
  return c.filters != NULL;
}
