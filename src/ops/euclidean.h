// Euclidean distances between all pairs of rows, and their gradient, by matrix products.
#ifndef WICK_OPS_EUCLIDEAN_H
#define WICK_OPS_EUCLIDEAN_H

#include "core/apply.h"

// The dimensions of a set of points.
enum { BATCH, ROWS, FEATURES };

// The most differences of coordinates that are held at once.
enum { BLOCK_ELEMENTS = 1 << 17 };

// The rule for one operand, with the distances and their gradient turned so that it has the rows.
typedef struct {
  Tensor *own, *other, *distances, *grad;
} Side;

// Each gives NULL without an error if so many pairs are close that a product is of no use.
Tensor *distances_by_product(Context *ctx, Tensor *a, Tensor *b);
Tensor *pull_by_product(Context *ctx, const Side *side);

#endif
