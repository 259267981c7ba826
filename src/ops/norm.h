// The p-norms of vectors, and the distances that they measure. Where one is 0, so is its gradient.
#ifndef WICK_OPS_NORM_H
#define WICK_OPS_NORM_H

#include "core/apply.h"

// The elements along `dims` count as one vector. A `p` of 0 counts the nonzero ones.
Tensor *op_norm(Context *ctx, Tensor *x, double p, DimSet dims, bool keepdim);

// The derivative of `norm`, which has kept its dimensions, by each element of x.
Tensor *norm_slope(Context *ctx, Tensor *x, Tensor *norm, double p, DimSet dims);

// Whether Euclidean distances come from a matrix product, which is faster. Points that are too
// close for that to be accurate are measured directly in any case.
typedef enum { PRODUCT_IF_LARGE, PRODUCT_ALWAYS, PRODUCT_NEVER } DistanceMethod;

// From each row of `a` to each row of `b`. Leading dimensions broadcast.
Tensor *op_cdist(Context *ctx, Tensor *a, Tensor *b, double p, DistanceMethod method);

#endif
