// What `t[...]` means, to read and to assign.
#ifndef WICK_OPS_SUBSCRIPT_H
#define WICK_OPS_SUBSCRIPT_H

#include "core/apply.h"

// One entry between the brackets, as the user wrote it.
typedef struct {
  enum { SUBSCRIPT_POSITION, SUBSCRIPT_RANGE, SUBSCRIPT_WHOLE, SUBSCRIPT_TENSOR } kind;
  int64_t first, last, step; // a position is `first`
  Tensor *tensor;            // positions, or a mask over as many dimensions as it has
} Subscript;

typedef struct {
  int count;
  Subscript entries[MAX_RANK];
} Subscripts;

// A view, unless an entry is a tensor.
Tensor *op_subscript(Context *ctx, Tensor *x, const Subscripts *subscripts);

// The value is a number, or a tensor that broadcasts to what `op_subscript` would give.
bool op_assign_subscript(Context *ctx, Tensor *x, const Subscripts *subscripts, Tensor *value);

#endif
