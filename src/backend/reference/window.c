// Convolution and pooling, a tap of a window at a time.
#include <math.h>

#include "backend/reference/kernels.h"

static double pixel(const Tensor *images, int64_t image, int64_t channel, int64_t row,
                    int64_t column) {
  return element_get(images, &(Place){4, {image, channel, row, column}}).real;
}

// The three tensors that a convolution ties, as row-major doubles. The sought one starts as zeros.
typedef struct {
  const Tensor *x, *weight, *y;
  double *xs, *weights, *ys;
  OpId id;
  const WindowAttrs *attrs;
} Convolution;

// Takes every term that has one element of y in it.
static void visit_window(const Convolution *c, int64_t at_y) {
  const WindowAxis *rows = &c->attrs->rows, *columns = &c->attrs->columns;
  Place y = place_of(at_y, 4, c->y->shape);
  int64_t group_channels = c->weight->shape[1];
  int64_t first_channel = y.at[1] / (c->y->shape[1] / c->attrs->groups) * group_channels;
  double *weight = c->weights + y.at[1] * group_channels * rows->taps * columns->taps;
  for (int64_t channel = first_channel; channel < first_channel + group_channels; channel++) {
    double *plane = c->xs + (y.at[0] * c->x->shape[1] + channel) * rows->extent * columns->extent;
    for (int64_t tap = 0; tap < rows->taps * columns->taps; tap++, weight++) {
      int64_t row = tap_position(rows, y.at[2], tap / columns->taps);
      int64_t column = tap_position(columns, y.at[3], tap % columns->taps);
      double padding = 0;
      bool is_inside = is_in_image(rows, row) && is_in_image(columns, column);
      double *x = is_inside ? &plane[row * columns->extent + column] : &padding;
      if (c->id == OP_CONV) c->ys[at_y] += *x * *weight;
      if (c->id == OP_CONV_TRANSPOSE) *x += c->ys[at_y] * *weight;
      if (c->id == OP_CONV_WEIGHT) *weight += c->ys[at_y] * *x;
    }
  }
}

// `source` broadcasts to the tensor, or is NULL for zeros.
static double *doubles_like(Context *ctx, const Tensor *tensor, const Tensor *source) {
  double *values = scope_zeroed(ctx, tensor->numel, sizeof(double));
  for (int64_t i = 0; values && source && i < tensor->numel && !is_interrupted(); i++) {
    Place place = place_of(i, 4, tensor->shape);
    values[i] = element_get(source, &place).real;
  }
  return values;
}

bool reference_conv(Context *ctx, const Call *call) {
  const Tensor *out = call->outputs[0], *a = call->inputs[0], *b = call->inputs[1];
  double *outs = doubles_like(ctx, out, call->n_inputs > 2 ? call->inputs[2] : NULL);
  double *as = doubles_like(ctx, a, a), *bs = doubles_like(ctx, b, b);
  if (!outs || !as || !bs) return false;
  OpId id = call->op->id;
  Convolution c = {a, b, out, as, bs, outs, id, call->attrs};
  if (id == OP_CONV_TRANSPOSE) c = (Convolution){out, b, a, outs, bs, as, id, call->attrs};
  if (id == OP_CONV_WEIGHT) c = (Convolution){b, out, a, bs, outs, as, id, call->attrs};
  for (int64_t i = 0; i < c.y->numel && !is_interrupted(); i++) visit_window(&c, i);
  for (int64_t i = 0; i < out->numel && !is_interrupted(); i++) {
    Place place = place_of(i, 4, out->shape);
    element_set(out, &place, scalar_real(outs[i]));
  }
  return true;
}

bool reference_max_pool(Context *ctx, const Call *call) {
  (void)ctx;
  const WindowAttrs *attrs = call->attrs;
  const WindowAxis *rows = &attrs->rows, *columns = &attrs->columns;
  for (int64_t i = 0; i < call->outputs[0]->numel && !is_interrupted(); i++) {
    Place y = place_of(i, 4, call->outputs[0]->shape);
    double best = 0;
    int64_t position = 0;
    for (int64_t tap = 0; tap < rows->taps * columns->taps; tap++) {
      int64_t row = tap_position(rows, y.at[2], tap / columns->taps);
      int64_t column = tap_position(columns, y.at[3], tap % columns->taps);
      if (!is_in_image(rows, row) || !is_in_image(columns, column)) continue;
      double value = pixel(call->inputs[0], y.at[0], y.at[1], row, column);
      if (position > 0 && value <= best) continue;
      if (position > 0 && isnan(best)) break;
      best = value;
      position = row * columns->extent + column + 1;
    }
    element_set(call->outputs[0], &y, scalar_real(best));
    element_set(call->outputs[1], &y, scalar_integer(position));
  }
  return true;
}
