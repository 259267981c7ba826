// Convolution and its gradients: stages the operands, and picks the way.
#include "backend/cpu/nn/conv.h"

#include "backend/cpu/matrices.h"
#include "backend/cpu/pool.h"

// With fewer channels to find, a product would use too few places of each vector.
enum { FEWEST_GATHERED_CHANNELS = 12 };

static void describe(const Context *ctx, Conv *c, const WindowAttrs *attrs, const Tensor *weight) {
  c->all = all_windows(attrs, c->x);
  c->is_depthwise = attrs->groups > 1 && weight->shape[0] == attrs->groups && weight->shape[1] == 1;
  c->groups = c->is_depthwise ? 1 : attrs->groups;
  c->all.channels /= c->groups;
  c->group_outputs = c->y->shape[3] / c->groups;
  c->patch_size = weight->numel / c->y->shape[3];
  int64_t grain = (c->is_depthwise ? GRAIN_LIGHT : GRAIN_PRODUCT) / weight->numel + 1;
  c->threads = count_parts(ctx, c->all.count, grain);
}

// The weight's dimensions, of which the first is split in two.
enum { GROUPS, OUTPUTS, CHANNELS, ROW_TAPS, COLUMN_TAPS, FILTER_RANK };

static Layout filters_layout(const Conv *c, const Tensor *weight, const int order[FILTER_RANK]) {
  int64_t outputs = weight->shape[0] / c->groups;
  Layout layout = {.dtype = weight->dtype, .shape.ndim = FILTER_RANK, .offset = weight->offset};
  for (int d = 0; d < FILTER_RANK; d++) {
    int own = order[d] == GROUPS ? 0 : order[d] - OUTPUTS;
    layout.shape.dims[d] = own > 0 ? weight->shape[own] : order[d] == GROUPS ? c->groups : outputs;
    layout.strides[d] = weight->strides[own] * (order[d] == GROUPS ? outputs : 1);
  }
  return layout;
}

static Layout usual_layout(const Conv *c, const Tensor *weight) {
  return filters_layout(c, weight, (int[]){GROUPS, ROW_TAPS, COLUMN_TAPS, CHANNELS, OUTPUTS});
}

static bool stage_filters(Context *ctx, Conv *c, const Tensor *weight, Layout layout) {
  c->filters = stage_input(ctx, tensor_view(ctx, weight, &layout), weight->dtype);
  return c->filters != NULL;
}

static bool convolve(Context *ctx, Conv *c, const Tensor *weight) {
  if (!stage_filters(ctx, c, weight, usual_layout(c, weight))) return false;
  if (!c->is_depthwise) return convolve_by_products(ctx, c);
  convolve_depthwise(c);
  return true;
}

static WindowAxis reversed(WindowAxis axis) {
  int64_t padding = (axis.taps - 1) * axis.dilation - axis.padding;
  return (WindowAxis){axis.count, axis.extent, axis.taps, 1, padding, axis.dilation};
}

// At a stride of 1 it is a convolution of y, with the taps reversed, which writes each pixel once.
// That pads y with zeros, which only finite filters turn into zeros. For others it gives false.
static bool convolve_reversed(Context *ctx, const Conv *c, const Tensor *weight) {
  const WindowAttrs *given = c->all.attrs;
  WindowAttrs attrs = {reversed(given->rows), reversed(given->columns), given->groups};
  Conv twin = {.id = OP_CONV, .lane = c->lane, .x = c->y, .y = c->x};
  describe(ctx, &twin, &attrs, weight);
  Layout layout =
      filters_layout(c, weight, (int[]){GROUPS, ROW_TAPS, COLUMN_TAPS, OUTPUTS, CHANNELS});
  for (int d = 1; d <= 2; d++) {
    layout.offset += (layout.shape.dims[d] - 1) * layout.strides[d];
    layout.strides[d] = -layout.strides[d];
  }
  return stage_filters(ctx, &twin, weight, layout) &&
         are_finite(tensor_data(twin.filters), weight->dtype, weight->numel) &&
         convolve_by_products(ctx, &twin);
}

static bool convolve_transposed(Context *ctx, Conv *c, const Tensor *weight) {
  const WindowAxis *rows = &c->all.attrs->rows, *columns = &c->all.attrs->columns;
  bool wastes_little = rows->extent * columns->extent * 4 <= rows->count * columns->count * 5;
  if (rows->stride == 1 && columns->stride == 1 && wastes_little && !c->is_depthwise &&
      c->all.channels >= FEWEST_GATHERED_CHANNELS) {
    if (convolve_reversed(ctx, c, weight)) return true;
    if (ctx->has_failed) return false;
  }
  Layout turned =
      filters_layout(c, weight, (int[]){GROUPS, OUTPUTS, ROW_TAPS, COLUMN_TAPS, CHANNELS});
  return stage_filters(ctx, c, weight, c->is_depthwise ? usual_layout(c, weight) : turned) &&
         convolve_by_scattering(ctx, c);
}

// Threads that sum different windows need copies of their own, which together may be as large as y.
static bool find_weight_gradient(Context *ctx, Conv *c, const Tensor *weight) {
  int64_t size = weight->numel, copies = max_int64(min_int64(c->threads, c->y->numel / size), 1);
  c->filters = tensor_empty(ctx, &host_backend, weight->dtype, &(Shape){2, {copies, size}});
  if (!c->filters) return false;
  clear_elements(c->filters, 0, c->filters->numel);
  if (c->is_depthwise) correlate_depthwise(c, copies);
  if (!c->is_depthwise && !correlate_by_products(ctx, c, copies)) return false;
  void *total = tensor_data(c->filters);
  for (int64_t copy = 1; copy < copies; copy++) {
    c->lane->map(OP_ADD, &(Tile){total, {total, filters_of(c, copy, 0)}, .n = size});
  }
  Layout layout = usual_layout(c, weight);
  const Tensor *to = tensor_view(ctx, weight, &layout);
  layout.offset = 0;
  layout_make_row_major(&layout);
  const Tensor *sum = tensor_view(ctx, c->filters, &layout);
  if (to && sum) copy_values(ctx, to, sum);
  return to && sum;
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
  describe(ctx, &c, call->attrs, c.id == OP_CONV_WEIGHT ? out : second);
  if (c.id == OP_CONV_WEIGHT) return find_weight_gradient(ctx, &c, out);
  return c.id == OP_CONV ? convolve(ctx, &c, second) : convolve_transposed(ctx, &c, second);
}
