#ifndef WICK_OPS_SOFTMAX_H
#define WICK_OPS_SOFTMAX_H

#include "core/apply.h"

Tensor *op_softmax(Context *ctx, Tensor *x, int dim);
Tensor *op_log_softmax(Context *ctx, Tensor *x, int dim);

#endif
