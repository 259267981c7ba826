#include "ops/nn/window.h"

#include <inttypes.h>

#include "ops/convert.h"
#include "ops/view.h"

// Below this, no arithmetic on positions overflows.
enum { MAX_SETTING = 1 << 30 };

Tensor *as_images(Context *ctx, Tensor *x, int rank) {
  if (!check_float(ctx, x)) return NULL;
  if (x->ndim != rank + 1 && x->ndim != rank + 2) {
    const char *sides = rank == 1 ? "length" : "height, width";
    return fail(ctx, "needs shape [batch, channels, %s] or [channels, %s], not %s", sides, sides,
                tensor_shape_text(x).text);
  }
  int64_t rows = rank == 1 ? 1 : x->shape[x->ndim - 2], columns = x->shape[x->ndim - 1];
  if (rows == 0 || columns == 0 || rows > INT32_MAX / columns) {
    return fail(ctx, "each channel must have from 1 to %d elements, but the shape is %s", INT32_MAX,
                tensor_shape_text(x).text);
  }
  Tensor *images = x->ndim == rank + 1 ? op_unsqueeze(ctx, x, 0) : x;
  return op_widen(ctx, rank == 1 ? op_unsqueeze(ctx, images, 2) : images);
}

Tensor *like_input(Context *ctx, Tensor *images, const Tensor *x, int rank) {
  DimSet added = (x->ndim == rank + 1 ? dim_bit(0) : 0) | (rank == 1 ? dim_bit(2) : 0);
  return op_like(ctx, added ? op_squeeze(ctx, images, added) : images, x);
}

bool read_setting(Context *ctx, const char *name, const Shape *setting, int rank, int axis,
                  int64_t lowest, int64_t *value) {
  if (setting->ndim != 1 && setting->ndim != rank) {
    return fail(ctx, "%s must be %s, not %s", name,
                rank == 1 ? "one integer" : "one integer or a list of two",
                shape_text(setting).text);
  }
  *value = rank == 1 && axis == 0 ? lowest : setting->dims[setting->ndim == 1 ? 0 : axis];
  return check_at_least(ctx, name, *value, lowest) &&
         (*value <= MAX_SETTING ||
          fail(ctx, "%s can be %d at most, not %" PRId64, name, MAX_SETTING, *value));
}

bool describe_axis(Context *ctx, const Sliding *s, int axis, WindowAxis *result) {
  return read_setting(ctx, "kernel_size", &s->size, s->rank, axis, 1, &result->taps) &&
         read_setting(ctx, "stride", &s->stride, s->rank, axis, 1, &result->stride) &&
         read_setting(ctx, "padding", &s->padding, s->rank, axis, 0, &result->padding) &&
         read_setting(ctx, "dilation", &s->dilation, s->rank, axis, 1, &result->dilation);
}

// No window starts past the image, even when rounding up.
static bool count_windows(Context *ctx, const Sliding *sliding, WindowAxis *axis) {
  if (sliding->pads_to_same) {
    axis->padding = (window_span(axis) - 1) / 2;
    axis->count = axis->extent;
    return axis->stride == 1 || fail(ctx, "the padding 'same' needs a stride of 1");
  }
  int64_t room = axis->extent + 2 * axis->padding - window_span(axis);
  if (sliding->rounds_up) room += axis->stride - 1;
  if (room < 0) {
    return fail(ctx,
                "a kernel that spans %" PRId64 " does not fit a side of %" PRId64
                " with a padding of %" PRId64,
                window_span(axis), axis->extent, axis->padding);
  }
  axis->count = room / axis->stride + 1;
  if (sliding->rounds_up && tap_position(axis, axis->count - 1, 0) >= axis->extent) axis->count--;
  return true;
}

bool place_windows(Context *ctx, const Sliding *sliding, const Tensor *images, WindowAttrs *attrs) {
  if (!images) return false;
  *attrs = (WindowAttrs){
      .rows.extent = images->shape[2], .columns.extent = images->shape[3], .groups = 1};
  return describe_axis(ctx, sliding, 0, &attrs->rows) &&
         describe_axis(ctx, sliding, 1, &attrs->columns) &&
         count_windows(ctx, sliding, &attrs->rows) && count_windows(ctx, sliding, &attrs->columns);
}

void layout_of_images(Layout *layout, DType dtype, const int64_t shape[4]) {
  layout->dtype = dtype;
  layout->shape = shape_of(4, shape);
  layout_make_dense_like(layout, (int64_t[]){4, 1, 3, 2});
}
