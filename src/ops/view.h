// Views: the same storage under another shape and other strides.
// A `dim` is valid for the tensor, or is 0 at rank 0; offsets along it count from 0.
#ifndef WICK_OPS_VIEW_H
#define WICK_OPS_VIEW_H

#include "core/apply.h"

// The same view, as a step of its own in a graph.
Tensor *op_identity(Context *ctx, Tensor *x);

// A view where strides can express it, and otherwise a copy. One extent may be -1.
Tensor *op_reshape(Context *ctx, Tensor *x, const Shape *shape);
Tensor *op_reshape_like(Context *ctx, Tensor *x, const Tensor *model);
Tensor *op_flatten(Context *ctx, Tensor *x, int first_dim, int last_dim);
Tensor *op_flatten_all(Context *ctx, Tensor *x);
Tensor *op_unflatten(Context *ctx, Tensor *x, int dim, const Shape *sizes);

// Removes those of `dims` whose extent is 1.
Tensor *op_squeeze(Context *ctx, Tensor *x, DimSet dims);
Tensor *op_unsqueeze(Context *ctx, Tensor *x, int dim);

// Dimension d of the result is dimension order[d] of x.
Tensor *op_permute(Context *ctx, Tensor *x, const int *order);
Tensor *op_transpose(Context *ctx, Tensor *x, int dim, int other);
Tensor *op_matrix_transpose(Context *ctx, Tensor *x);
Tensor *op_movedim(Context *ctx, Tensor *x, int count, const int *from, const int *to);

// An extent of -1 stays as it is.
Tensor *op_expand(Context *ctx, Tensor *x, const Shape *shape);
Tensor *op_expand_like(Context *ctx, Tensor *x, const Tensor *model);

// Broadcasts a value that is to be assigned, which may also have leading extents of 1 to spare.
Tensor *op_fit(Context *ctx, Tensor *x, const Shape *shape);

typedef struct {
  int dim;
  int64_t start, length, step; // all within the extent
  bool drops_dim;              // of length 1
} Slice;

Tensor *op_slice(Context *ctx, Tensor *x, Slice slice);

static inline Tensor *op_narrow(Context *ctx, Tensor *x, int dim, int64_t start, int64_t length) {
  return op_slice(ctx, x, (Slice){dim, start, length, 1, false});
}

static inline Tensor *op_select(Context *ctx, Tensor *x, int dim, int64_t at) {
  return op_slice(ctx, x, (Slice){dim, at, 1, 1, true});
}

Tensor *op_diagonal(Context *ctx, Tensor *x, int64_t offset, int dim1, int dim2);

// Zeros, with the last dimension of x on a diagonal. The dims are those of the result.
Tensor *op_diag_embed(Context *ctx, Tensor *x, int64_t offset, int dim1, int dim2);

// Windows of `size` elements that start `step` apart along `dim`, as a new last dimension.
Tensor *op_unfold(Context *ctx, Tensor *x, int dim, int64_t size, int64_t step);

// A copy.
Tensor *op_flip(Context *ctx, Tensor *x, DimSet dims);

// Fails at rank 0, for an op that needs a real dimension.
bool check_has_dims(Context *ctx, const Tensor *x);

#endif
