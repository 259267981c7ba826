// What convolution and pooling share. A signal counts as an image with one row.
#ifndef WICK_OPS_NN_WINDOW_H
#define WICK_OPS_NN_WINDOW_H

#include "core/apply.h"

// How windows slide, as the user says it: for the rows and the columns, or for the columns alone.
typedef struct {
  int rank; // 1 for signals, 2 for images
  Shape size, stride, padding, dilation;
  bool pads_to_same; // in place of `padding`, so that there is a window for each pixel
  bool rounds_up;    // a last window may hang over the end
} Sliding;

// A batch of images in float32 or float64, from one input or a batch of them.
Tensor *as_images(Context *ctx, Tensor *x, int rank);

// Gives a result the dtype and the rank of that input.
Tensor *like_input(Context *ctx, Tensor *images, const Tensor *x, int rank);

// A setting along the rows (axis 0) or the columns. It has one value, or one for each axis.
bool read_setting(Context *ctx, const char *name, const Shape *setting, int rank, int axis,
                  int64_t lowest, int64_t *value);

// All of an axis but its extent and its count.
bool describe_axis(Context *ctx, const Sliding *sliding, int axis, WindowAxis *result);

// The pixels from a window's first tap to its last.
static inline int64_t window_span(const WindowAxis *axis) {
  return (axis->taps - 1) * axis->dilation + 1;
}

// Lays windows over a batch of images.
bool place_windows(Context *ctx, const Sliding *sliding, const Tensor *images, WindowAttrs *attrs);

// Images with their channels innermost.
void layout_of_images(Layout *layout, DType dtype, const int64_t shape[4]);

#endif
