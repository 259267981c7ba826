// The fused op under every normalization of a layer. See `NormalizeAttrs`.
#ifndef WICK_OPS_NN_STANDARDIZE_H
#define WICK_OPS_NN_STANDARDIZE_H

#include "core/apply.h"

enum { NORM_INPUT, NORM_WEIGHT, NORM_BIAS, NORM_MEAN, NORM_VARIANCE, MAX_NORM_INPUTS };

Tensor *op_standardize(Context *ctx, Tensor **inputs, NormalizeAttrs attrs);

// The mean square distance of each column of a matrix from its given mean.
Tensor *op_column_variance(Context *ctx, Tensor *x, Tensor *mean);

#endif
