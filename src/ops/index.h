// Indexing by tensors of positions, which count from 1 and may be of any integer dtype.
#ifndef WICK_OPS_INDEX_H
#define WICK_OPS_INDEX_H

#include "core/apply.h"

// Elements of a tensor, as `IndexAttrs` describes them.
typedef struct {
  IndexAttrs attrs;
  int n_indices;
  Tensor *indices[MAX_RANK];
} Selection;

// Adds an index for `dim`. Its own dimensions lie in the selection from `first_dim` on.
bool selection_add_index(Context *ctx, Selection *selection, int dim, Tensor *index, int first_dim);

Tensor *op_take(Context *ctx, Tensor *x, const Selection *selection);

// The values are a tensor that broadcasts to the selection, or a number.
Tensor *op_put(Context *ctx, Tensor *x, const Selection *selection, Tensor *values);
bool op_put_into(Context *ctx, Tensor *x, const Selection *selection, Tensor *values);

Tensor *op_index_select(Context *ctx, Tensor *x, int dim, Tensor *index);
Tensor *op_gather(Context *ctx, Tensor *x, int dim, Tensor *index);

// The slice along the first dimension for each element of an index of any shape.
Tensor *op_take_rows(Context *ctx, Tensor *x, Tensor *index, PositionKind positions);

typedef struct {
  int dim;
  Tensor *index, *source;
  bool accumulates;
} Scatter;

Tensor *op_scatter(Context *ctx, Tensor *x, const Scatter *scatter);
bool op_scatter_into(Context *ctx, Tensor *x, const Scatter *scatter);

// The index as a scatter of `source` into x needs it, from a position for each slice along `dim`.
Tensor *op_index_per_slice(Context *ctx, const Tensor *x, int dim, Tensor *index,
                           const Tensor *source);

// As `op_gather`, for class labels, which do not count from the end.
Tensor *op_gather_labels(Context *ctx, Tensor *x, int dim, Tensor *labels);

// These read values, on which their shape depends.
Tensor *op_nonzero(Context *ctx, Tensor *x);
Tensor *op_masked_select(Context *ctx, Tensor *x, Tensor *mask);

// Fails for a float or a bool tensor.
bool check_index_dtype(Context *ctx, const Tensor *index);

#endif
