// What the drivers of convolution and pooling share.
#ifndef WICK_BACKEND_CPU_NN_IMAGES_H
#define WICK_BACKEND_CPU_NN_IMAGES_H

#include "backend/cpu/drivers.h"

// Images of shape [batch, rows, columns, channels], without gaps: a view if they lie so.
static inline Tensor *stage_images(Context *ctx, Tensor *images) {
  Tensor *pixels = with_dim_last(ctx, images, 1);
  return stage_input(ctx, pixels, images->dtype);
}

static inline int64_t windows_per_image(const WindowAttrs *attrs) {
  return attrs->rows.count * attrs->columns.count;
}

// Every window over all the channels of staged images.
static inline Windows all_windows(const WindowAttrs *attrs, const Tensor *images) {
  return (Windows){.attrs = attrs,
                   .images = tensor_data(images),
                   .channels = images->shape[3],
                   .pixel_stride = images->shape[3],
                   .count = images->shape[0] * windows_per_image(attrs),
                   .bottom = attrs->rows.extent};
}

#endif
