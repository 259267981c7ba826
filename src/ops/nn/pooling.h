#ifndef WICK_OPS_NN_POOLING_H
#define WICK_OPS_NN_POOLING_H

#include "ops/nn/window.h"

// Padding never wins, and NaN always does. The first of equal pixels takes the gradient.
Tensor *op_max_pool(Context *ctx, Tensor *x, const Sliding *sliding);

Tensor *op_avg_pool(Context *ctx, Tensor *x, const Sliding *sliding, bool counts_padding);

// The means of windows that cover the input evenly, so many along each side.
Tensor *op_adaptive_avg_pool(Context *ctx, Tensor *x, int rank, const Shape *counts);

#endif
