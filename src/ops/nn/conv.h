#ifndef WICK_OPS_NN_CONV_H
#define WICK_OPS_NN_CONV_H

#include "ops/nn/window.h"

typedef struct {
  Tensor *weight, *bias; // the bias may be NULL
  Sliding sliding;       // but for its size, which is the weight's
  int64_t groups;
} Convolution;

Tensor *op_conv(Context *ctx, Tensor *x, Convolution conv);

// The gradient of that, for the smallest input which fits, plus `output_padding` at its end.
Tensor *op_conv_transpose(Context *ctx, Tensor *x, Convolution conv, const Shape *output_padding);

// The sums of each channel's windows, in a batch of images.
Tensor *op_window_sums(Context *ctx, Tensor *images, WindowAttrs attrs);

#endif
