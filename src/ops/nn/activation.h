// The activations that are composed from pointwise primitives. At a kink, each has PyTorch's slope.
#ifndef WICK_OPS_NN_ACTIVATION_H
#define WICK_OPS_NN_ACTIVATION_H

#include "core/apply.h"

Tensor *op_relu6(Context *ctx, Tensor *x);
Tensor *op_leaky_relu(Context *ctx, Tensor *x, double negative_slope);
Tensor *op_elu(Context *ctx, Tensor *x, double alpha);
Tensor *op_selu(Context *ctx, Tensor *x);
Tensor *op_softplus(Context *ctx, Tensor *x, double beta, double threshold);
Tensor *op_mish(Context *ctx, Tensor *x);
Tensor *op_softsign(Context *ctx, Tensor *x);
Tensor *op_logsigmoid(Context *ctx, Tensor *x);
Tensor *op_hardswish(Context *ctx, Tensor *x);

// The first half along `dim`, times the sigmoid of the second.
Tensor *op_glu(Context *ctx, Tensor *x, int dim);

#endif
