// From the positions that users write, which count from 1 or back from -1, to offsets from 0.
#ifndef WICK_CORE_POSITION_H
#define WICK_CORE_POSITION_H

#include "core/shape.h"

typedef enum {
  POSITION_INDEX,
  POSITION_LABEL, // does not count from the end
  POSITION_ID,    // nor does this, a row of an embedding
} PositionKind;

// Negative where the position is 0 or out of range.
static inline int64_t position_to_offset(int64_t position, int64_t extent, PositionKind kind) {
  if (position > 0) return position <= extent ? position - 1 : -1;
  return position < 0 && kind == POSITION_INDEX ? extent + position : -1;
}

// The offset of `position` along dimension `dim`, or an error that says why it has none.
bool resolve_position(Context *ctx, int64_t position, int64_t extent, int dim, PositionKind kind,
                      int64_t *offset);

// The same for a dimension of a tensor of rank `ndim`. As in PyTorch, rank 0 accepts 1 and -1.
bool resolve_dim(Context *ctx, int64_t position, int ndim, int *dim);

// Records that the matrix at a row-major offset in a batch has a fault, such as "is singular".
bool refuse_matrix(Context *ctx, const Shape *batch, int64_t offset, const char *fault);

#endif
