// Padding joins a tensor with margins, which are views of itself or of a constant.
#include "ops/nn/pad.h"

#include <inttypes.h>

#include "ops/convert.h"
#include "ops/create.h"
#include "ops/join.h"
#include "ops/view.h"

static Tensor *margin(Context *ctx, Tensor *x, int dim, int64_t width, bool is_after,
                      const Padding *padding) {
  int64_t extent = x->shape[dim];
  Shape shape = tensor_shape(x);
  shape.dims[dim] = width;
  if (width == 0) return op_narrow(ctx, x, dim, 0, 0);
  if (padding->mode == PAD_CONSTANT) {
    return op_expand(ctx, op_full(ctx, &(Spec){x->backend, x->dtype, {0}}, padding->value), &shape);
  }
  if (padding->mode == PAD_REPLICATE && extent > 0) {
    return op_expand(ctx, op_narrow(ctx, x, dim, is_after ? extent - 1 : 0, 1), &shape);
  }
  if (padding->mode == PAD_REFLECT && width < extent) {
    return op_slice(ctx, x, (Slice){dim, is_after ? extent - 2 : width, width, -1, false});
  }
  if (padding->mode == PAD_CIRCULAR && width <= extent) {
    return op_narrow(ctx, x, dim, is_after ? 0 : extent - width, width);
  }
  return fail(ctx, "dimension %d has %" PRId64 " elements, too few to make a margin of %" PRId64,
              dim + 1, extent, width);
}

// As in PyTorch, the margins mirror the whole tensor, but wrap only what is left after cropping.
static Tensor *pad_along(Context *ctx, Tensor *x, int dim, const int64_t amounts[2],
                         const Padding *padding) {
  int64_t extent = x->shape[dim];
  int64_t before = min_int64(amounts[0], 0), after = min_int64(amounts[1], 0);
  if (before < -extent || after < -extent - before) {
    return fail(ctx, "cannot crop more than the %" PRId64 " elements of dimension %d", extent,
                dim + 1);
  }
  Tensor *kept = before + after < 0 ? op_narrow(ctx, x, dim, -before, extent + before + after) : x;
  if (!kept || (amounts[0] <= 0 && amounts[1] <= 0)) return kept;
  Tensor *source = padding->mode == PAD_CIRCULAR ? kept : x;
  Tensor *parts[] = {margin(ctx, source, dim, amounts[0] - before, false, padding), kept,
                     margin(ctx, source, dim, amounts[1] - after, true, padding)};
  return op_cat(ctx, (TensorList){parts, 3}, dim);
}

Tensor *op_pad(Context *ctx, Tensor *x, const Padding *padding) {
  if (padding->count % 2 != 0 || padding->count / 2 > x->ndim) {
    return fail(ctx,
                "pad must hold pairs of amounts, for the last dimension first, but has %" PRId64
                " for shape %s",
                padding->count, tensor_shape_text(x).text);
  }
  if (padding->mode != PAD_CONSTANT && scalar_to_real(padding->value) != 0) {
    return fail(ctx, "only the mode 'constant' takes a value");
  }
  Tensor *padded = x;
  for (int64_t pair = 0; padded && pair < padding->count / 2; pair++) {
    padded = pad_along(ctx, padded, x->ndim - 1 - (int)pair, padding->amounts + 2 * pair, padding);
  }
  return padded && padded->storage == x->storage ? op_clone(ctx, padded) : padded;
}
