// A wick_op as a primitive, so that it runs in plans, under vmap and in gradient checks.
#ifndef WICK_API_FOREIGN_H
#define WICK_API_FOREIGN_H

#include "core/tensor.h"
#include "wick.h"

enum { MAX_FOREIGN_INPUTS = 8 };

bool check_foreign(Context *ctx, const wick_op *op);

// For an op that has been checked. The inputs may be numbers.
Tensor *op_foreign(Context *ctx, const wick_op *op, Tensor *const *inputs);

#endif
