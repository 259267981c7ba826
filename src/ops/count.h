// How often values occur. All of these read values.
#ifndef WICK_OPS_COUNT_H
#define WICK_OPS_COUNT_H

#include "core/apply.h"

// Element i is the count of the label i, or the sum of its weights if those are not NULL.
Tensor *op_bincount(Context *ctx, Tensor *labels, Tensor *weights, int64_t min_length);

// Counts in bins of equal width. Equal bounds stand for the least and the greatest value.
Tensor *op_histc(Context *ctx, Tensor *x, int64_t bins, double low, double high);

// The members are NULL after a failure.
typedef struct {
  Tensor *values;  // in order
  Tensor *inverse; // where each slice is among those
  Tensor *counts;
} Unique;

// The different slices along a dimension. Each NaN is different.
Unique op_unique(Context *ctx, Tensor *x, int dim, bool wants_inverse);

#endif
