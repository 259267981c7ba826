// Running sums and products along a dimension.
#ifndef WICK_OPS_SCAN_H
#define WICK_OPS_SCAN_H

#include "core/apply.h"

Tensor *op_cumsum(Context *ctx, Tensor *x, int dim);
Tensor *op_cumprod(Context *ctx, Tensor *x, int dim);

// The product of the elements before each one, or with `reverse` of those after it.
Tensor *op_product_before(Context *ctx, Tensor *x, int dim, bool reverse);

#endif
