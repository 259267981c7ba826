// Copies that repeat, shift or blank the elements of a tensor, and their like.
#ifndef WICK_OPS_ARRANGE_H
#define WICK_OPS_ARRANGE_H

#include "ops/join.h"

// The counts belong to the last dimensions, and add leading ones if there are more of them.
Tensor *op_tile(Context *ctx, Tensor *x, const Shape *counts);

// Each slice along `dim` so many times in a row.
Tensor *op_repeat_each(Context *ctx, Tensor *x, int dim, int64_t count);

// The same with a count for each slice, or one for all. It reads them.
Tensor *op_repeat_counted(Context *ctx, Tensor *x, int dim, Tensor *counts);

Tensor *op_roll(Context *ctx, Tensor *x, int dim, int64_t shift);

// Zeros above, and zeros below, a diagonal of each matrix.
Tensor *op_tril(Context *ctx, Tensor *x, int64_t diagonal);
Tensor *op_triu(Context *ctx, Tensor *x, int64_t diagonal);

// Differences of neighbours, taken `order` times.
Tensor *op_diff(Context *ctx, Tensor *x, int dim, int64_t order);

// Views in which vector i runs along dimension i, or, if `is_cartesian`, the first two change
// places.
TensorList op_meshgrid(Context *ctx, TensorList vectors, bool is_cartesian);

#endif
