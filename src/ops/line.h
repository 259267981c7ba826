// What the ops along one dimension share.
#ifndef WICK_OPS_LINE_H
#define WICK_OPS_LINE_H

#include "core/apply.h"

bool infer_line(Context *ctx, const Call *call, int output, Layout *layout);
bool batch_line(Context *ctx, MappedCall *b);

// The attributes of an op that keeps the extent.
static inline LineAttrs whole_line(const Tensor *x, int dim, bool reverse, DType dtype) {
  return (LineAttrs){dim, x->ndim > 0 ? x->shape[dim] : 1, reverse, dtype};
}

// Applies an op of one input. A tensor of rank 0 counts as a line of one element.
Tensor *apply_line(Context *ctx, const Primitive *op, Tensor *x, LineAttrs attrs);

#endif
