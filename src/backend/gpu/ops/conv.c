// A convolution and its gradients, as BLAS's products with a matrix of patches for each group.
#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/kernels.h"
#include "backend/gpu/ops/product.h"
#include "backend/gpu/ops/staging.h"
#include "backend/gpu/ops/windows.h"

// A batch whose patches would be more is taken in parts.
enum { MOST_PATCH_BYTES = 256 << 20 };

// The three tensors that attrs.h ties together. The weight has its channels innermost, as y does.
typedef struct {
  OpId id;
  const WindowAttrs *windows;
  const Tensor *x, *weight, *y;
} Convolution;

// As [groups, pixels, the rest of a pixel's elements].
static const Tensor *by_groups(Context *ctx, const Tensor *x, int64_t n_pixels, int64_t groups) {
  int64_t width = x->numel / n_pixels / groups;
  return restrided(ctx, x, (Shape){3, {groups, n_pixels, width}},
                   (int64_t[]){width, groups * width, 1});
}

static const Tensor *weight_by_groups(Context *ctx, const Tensor *weight, int64_t groups) {
  int64_t rows = weight->shape[0] / groups, width = weight->numel / weight->shape[0];
  return restrided(ctx, weight, (Shape){3, {groups, rows, width}},
                   (int64_t[]){rows * width, width, 1});
}

static bool convolve_part(Context *ctx, Convolution c, bool is_first) {
  const WindowAttrs *w = c.windows;
  Shape shape = shape_of_patches(c.x, w);
  const Tensor *patches = temporary_beside(ctx, c.x, c.x->dtype, &shape);
  if (!patches) return false;
  int64_t n_pixels = c.y->numel / c.y->shape[1];
  const Tensor *p = by_groups(ctx, patches, n_pixels, w->groups);
  const Tensor *y = by_groups(ctx, c.y, n_pixels, w->groups);
  const Tensor *weight = weight_by_groups(ctx, c.weight, w->groups);
  if (c.id == OP_CONV_TRANSPOSE) {
    return gpu_multiply(ctx, (Multiplication){p, y, weight, 1, false}) &&
           collect_patches(ctx, c.x, patches, w);
  }
  return gather_patches(ctx, patches, c.x, w) &&
         gpu_multiply(ctx, c.id == OP_CONV
                               ? (Multiplication){y, p, transposed(ctx, weight), 1, false}
                               : (Multiplication){weight, transposed(ctx, y), p, 1, !is_first});
}

static const Tensor *some_images(Context *ctx, const Tensor *images, int64_t first, int64_t most) {
  Layout layout;
  tensor_layout(images, &layout);
  layout.shape.dims[0] = min_int64(most, images->shape[0] - first);
  layout.offset += first * images->strides[0];
  return tensor_view(ctx, images, &layout);
}

static bool convolve(Context *ctx, Convolution whole) {
  Shape patches = shape_of_patches(whole.x, whole.windows);
  double bytes_each = (double)dtype_size(whole.x->dtype);
  for (int d = 1; d < patches.ndim; d++) bytes_each *= (double)patches.dims[d];
  int64_t most = max_int64((int64_t)(MOST_PATCH_BYTES / bytes_each), 1);
  bool ok = true;
  for (int64_t first = 0; ok && first < whole.x->shape[0]; first += most) {
    Scope scope = scope_open(ctx);
    Convolution part = whole;
    part.x = some_images(ctx, whole.x, first, most);
    part.y = some_images(ctx, whole.y, first, most);
    ok = part.x && part.y && convolve_part(ctx, part, first == 0);
    scope_close(ctx, scope);
  }
  return ok;
}

static bool find_weight(Context *ctx, const Call *call) {
  const Tensor *out = call->outputs[0];
  Layout layout = layout_as_pixels(out);
  Convolution c = {OP_CONV_WEIGHT, call->attrs, call->inputs[1],
                   tensor_new(ctx, call->backend, &layout), as_pixels(ctx, call->inputs[0])};
  return c.weight && c.y && convolve(ctx, c) && gpu_copy(ctx, out, c.weight);
}

static bool find_images(Context *ctx, const Call *call) {
  bool is_forward = call->op->id == OP_CONV;
  Convolution c = {call->op->id, call->attrs, is_forward ? call->inputs[0] : call->outputs[0],
                   as_pixels(ctx, call->inputs[1]),
                   is_forward ? call->outputs[0] : as_pixels(ctx, call->inputs[0])};
  return c.weight && c.y && convolve(ctx, c);
}

bool gpu_conv(Context *ctx, const Call *call) {
  const Tensor *out = call->outputs[0];
  bool ok;
  if (call->inputs[0]->numel == 0 || call->inputs[1]->numel == 0) {
    ok = gpu_copy(ctx, out, tensor_number(ctx, scalar_integer(0)));
  } else {
    ok = call->op->id == OP_CONV_WEIGHT ? find_weight(ctx, call) : find_images(ctx, call);
  }
  return ok && (call->n_inputs == 2 || finish_product(ctx, out, out, call->inputs[2], OP_COPY));
}
