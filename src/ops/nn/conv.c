// Convolution and its two gradients are the derivatives of one form, which is linear in the images,
// the weight and the result. So each of the three ops has the other two for its rules.
#include "ops/nn/conv.h"

#include <inttypes.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise.h"
#include "ops/tangents.h"
#include "ops/view.h"

static const Primitive conv_op, conv_transpose_op, conv_weight_op;

static Tensor *apply_pair(Context *ctx, const Primitive *op, Tensor *a, Tensor *b,
                          const WindowAttrs *attrs) {
  return apply(ctx, op, 2, (Tensor *[]){a, b}, attrs, sizeof *attrs);
}

static bool infer_conv(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const WindowAttrs *w = call->attrs;
  const Tensor *a = call->inputs[0], *b = call->inputs[1];
  if (call->op->id == OP_CONV) {
    int64_t shape[] = {a->shape[0], b->shape[0], w->rows.count, w->columns.count};
    layout_of_images(layout, a->dtype, shape);
  } else if (call->op->id == OP_CONV_TRANSPOSE) {
    int64_t shape[] = {a->shape[0], b->shape[1] * w->groups, w->rows.extent, w->columns.extent};
    layout_of_images(layout, a->dtype, shape);
  } else {
    layout->dtype = a->dtype;
    layout->shape =
        (Shape){4, {a->shape[1], b->shape[1] / w->groups, w->rows.taps, w->columns.taps}};
    layout_make_row_major(layout);
  }
  return true;
}

static Tensor *conv_rule(Context *ctx, const Backward *b) {
  if (b->input == 2) return b->grad;
  if (b->input == 0) return apply_pair(ctx, &conv_transpose_op, b->grad, b->inputs[1], b->attrs);
  return apply_pair(ctx, &conv_weight_op, b->grad, b->inputs[0], b->attrs);
}

static Tensor *conv_transpose_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return apply_pair(ctx, &conv_op, b->grad, b->inputs[1], b->attrs);
  return apply_pair(ctx, &conv_weight_op, b->inputs[0], b->grad, b->attrs);
}

static Tensor *conv_weight_rule(Context *ctx, const Backward *b) {
  if (b->input == 0) return apply_pair(ctx, &conv_op, b->inputs[1], b->grad, b->attrs);
  return apply_pair(ctx, &conv_transpose_op, b->inputs[0], b->grad, b->attrs);
}

static Tensor *conv_term(Context *ctx, const Forward *f, int input) {
  if (input == 2) return f->tangents[2];
  Tensor *pair[] = {f->inputs[0], f->inputs[1]};
  pair[input] = f->tangents[input];
  return apply_pair(ctx, f->call->op, pair[0], pair[1], f->call->attrs);
}

static Tensor *conv_tangent(Context *ctx, const Forward *f) {
  return sum_of_terms(ctx, f, conv_term);
}

// Under one weight, the examples' images are one batch.
static Tensor *convolve_together(Context *ctx, const MappedCall *b) {
  Tensor *images = b->call.inputs[0];
  Tensor *result =
      apply_pair(ctx, b->call.op, op_flatten(ctx, images, 0, 1), b->call.inputs[1], b->call.attrs);
  return op_unflatten(ctx, result, 0, &(Shape){2, {b->size, images->shape[1]}});
}

static Tensor *batch_as_channels(Context *ctx, Tensor *images) {
  return op_flatten(ctx, op_transpose(ctx, images, 0, 1), 1, 2);
}

// Otherwise each example has groups of its own.
static Tensor *convolve_apart(Context *ctx, const MappedCall *b) {
  WindowAttrs attrs = *(const WindowAttrs *)b->call.attrs;
  Tensor *first = batch_input(ctx, b, 0), *second = batch_input(ctx, b, 1);
  if (!first || !second) return NULL;
  OpId id = b->call.op->id;
  int64_t channels = id == OP_CONV_TRANSPOSE ? second->shape[2] * attrs.groups
                                             : (id == OP_CONV ? second->shape[1] : first->shape[2]);
  if (!multiply_extents(ctx, attrs.groups, max_int64(b->size, 1), &attrs.groups)) return NULL;
  second = id == OP_CONV_WEIGHT ? batch_as_channels(ctx, second) : op_flatten(ctx, second, 0, 1);
  Tensor *result = apply_pair(ctx, b->call.op, batch_as_channels(ctx, first), second, &attrs);
  Shape split = {2, {b->size, channels}};
  if (id == OP_CONV_WEIGHT) return op_unflatten(ctx, result, 0, &split);
  return op_transpose(ctx, op_unflatten(ctx, result, 1, &split), 0, 1);
}

static bool batch_conv(Context *ctx, MappedCall *b) {
  bool shares_weight = b->call.op->id != OP_CONV_WEIGHT && b->is_mapped[0] && !b->is_mapped[1];
  Tensor *result = shares_weight ? convolve_together(ctx, b) : convolve_apart(ctx, b);
  if (b->call.n_inputs > 2) {
    result = op_add(ctx, result, op_unsqueeze(ctx, batch_input(ctx, b, 2), 1));
  }
  return batch_gives(b, result);
}

static const Primitive conv_op = {.id = OP_CONV,
                                  .name = "conv",
                                  .infer = infer_conv,
                                  .vjp = conv_rule,
                                  .jvp = conv_tangent,
                                  .batch = batch_conv,
                                  .reads = {READS_SECOND, READS_FIRST}};

static const Primitive conv_transpose_op = {.id = OP_CONV_TRANSPOSE,
                                            .name = "conv_transpose",
                                            .infer = infer_conv,
                                            .vjp = conv_transpose_rule,
                                            .jvp = conv_tangent,
                                            .batch = batch_conv,
                                            .reads = {READS_SECOND, READS_FIRST}};

static const Primitive conv_weight_op = {.id = OP_CONV_WEIGHT,
                                         .name = "conv_weight_backward",
                                         .infer = infer_conv,
                                         .vjp = conv_weight_rule,
                                         .jvp = conv_tangent,
                                         .batch = batch_conv,
                                         .reads = {READS_SECOND, READS_FIRST}};

static bool check_weight(Context *ctx, const Tensor *x, const Convolution *conv) {
  const Tensor *weight = conv->weight;
  if (weight->ndim != conv->sliding.rank + 2) {
    return fail(ctx, "the weight must have %d dimensions, not shape %s", conv->sliding.rank + 2,
                tensor_shape_text(weight).text);
  }
  if (weight->dtype != x->dtype) {
    return fail(ctx, "the input is %s and the weight %s; convert one with to()",
                dtype_name(x->dtype), dtype_name(weight->dtype));
  }
  if (!check_at_least(ctx, "groups", conv->groups, 1)) return false;
  return weight->shape[0] % conv->groups == 0 ||
         fail(ctx, "a weight of shape %s cannot be split into %" PRId64 " groups",
              tensor_shape_text(weight).text, conv->groups);
}

// Checks the weight and the bias, and gives them the form that the primitives take.
static bool prepare(Context *ctx, const Tensor *x, Convolution *conv, bool is_transposed) {
  if (!check_weight(ctx, x, conv)) return false;
  const Tensor *weight = conv->weight;
  int rank = conv->sliding.rank;
  int64_t channels[] = {weight->shape[0], 0};
  if (!multiply_extents(ctx, weight->shape[1], conv->groups, &channels[1])) return false;
  int64_t in = channels[!is_transposed], out = channels[is_transposed];
  if (x->shape[x->ndim - rank - 1] != in) {
    return fail(ctx,
                "a weight of shape %s takes %" PRId64
                " channels, but the input of shape %s has %" PRId64,
                tensor_shape_text(weight).text, in, tensor_shape_text(x).text,
                x->shape[x->ndim - rank - 1]);
  }
  if (conv->bias && !tensor_has_shape(conv->bias, 1, &out)) {
    return fail(ctx, "the bias must have shape [%" PRId64 "], not %s", out,
                tensor_shape_text(conv->bias).text);
  }
  conv->sliding.size = shape_of(rank, weight->shape + 2);
  conv->weight = op_widen(ctx, rank == 1 ? op_unsqueeze(ctx, conv->weight, 2) : conv->weight);
  if (conv->bias) {
    conv->bias = op_reshape(ctx, op_like(ctx, conv->bias, conv->weight), &(Shape){3, {out, 1, 1}});
  }
  return !ctx->has_failed;
}

Tensor *op_conv(Context *ctx, Tensor *x, Convolution conv) {
  Tensor *images = as_images(ctx, x, conv.sliding.rank);
  WindowAttrs attrs;
  if (!images || !prepare(ctx, x, &conv, false) ||
      !place_windows(ctx, &conv.sliding, images, &attrs)) {
    return NULL;
  }
  attrs.groups = conv.groups;
  Tensor *inputs[] = {images, conv.weight, conv.bias};
  Tensor *y = apply(ctx, &conv_op, conv.bias ? 3 : 2, inputs, &attrs, sizeof attrs);
  return like_input(ctx, y, x, conv.sliding.rank);
}

// Finds the extent that has `axis->count` windows.
static bool spread_axis(Context *ctx, const Sliding *sliding, const Shape *output_padding,
                        int which, WindowAxis *axis) {
  int64_t extra;
  if (!describe_axis(ctx, sliding, which, axis) ||
      !read_setting(ctx, "output_padding", output_padding, sliding->rank, which, 0, &extra)) {
    return false;
  }
  if (extra >= max_int64(axis->stride, axis->dilation)) {
    return fail(ctx, "output_padding must be less than the stride or the dilation");
  }
  axis->extent = (axis->count - 1) * axis->stride + window_span(axis) + extra - 2 * axis->padding;
  return axis->extent > 0 || fail(ctx, "a padding of %" PRId64 " leaves no output", axis->padding);
}

Tensor *op_conv_transpose(Context *ctx, Tensor *x, Convolution conv, const Shape *output_padding) {
  Tensor *images = as_images(ctx, x, conv.sliding.rank);
  if (!images || !prepare(ctx, x, &conv, true)) return NULL;
  WindowAttrs attrs = {
      .rows.count = images->shape[2], .columns.count = images->shape[3], .groups = conv.groups};
  if (!spread_axis(ctx, &conv.sliding, output_padding, 0, &attrs.rows) ||
      !spread_axis(ctx, &conv.sliding, output_padding, 1, &attrs.columns)) {
    return NULL;
  }
  Tensor *y = apply_pair(ctx, &conv_transpose_op, images, conv.weight, &attrs);
  return like_input(ctx, conv.bias ? op_add(ctx, y, conv.bias) : y, x, conv.sliding.rank);
}

Tensor *op_window_sums(Context *ctx, Tensor *images, WindowAttrs attrs) {
  Spec ones = spec_of(images);
  ones.shape = (Shape){4, {images->shape[1], 1, attrs.rows.taps, attrs.columns.taps}};
  attrs.groups = max_int64(images->shape[1], 1);
  return apply_pair(ctx, &conv_op, images, op_full(ctx, &ones, scalar_real(1)), &attrs);
}
