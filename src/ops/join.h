// Joining tensors along a dimension, and cutting one apart.
#ifndef WICK_OPS_JOIN_H
#define WICK_OPS_JOIN_H

#include "core/apply.h"

// Its array belongs to the scope. A failure gives NULL items.
typedef struct {
  Tensor **items;
  int count;
} TensorList;

enum { MAX_LIST_LENGTH = 1 << 26 };

TensorList tensor_list_new(Context *ctx, int64_t count);

// Floats and integers do not mix in these; otherwise the dtypes promote.
Tensor *op_cat(Context *ctx, TensorList parts, int dim);
Tensor *op_stack(Context *ctx, TensorList parts, int dim);

static inline Tensor *op_cat_pair(Context *ctx, Tensor *first, Tensor *second, int dim) {
  return op_cat(ctx, (TensorList){(Tensor *[]){first, second}, 2}, dim);
}

// These give views, whose gradients are joined once rather than each being padded with zeros.
TensorList op_split_sizes(Context *ctx, Tensor *x, int dim, const int64_t *sizes, int64_t count);
TensorList op_split(Context *ctx, Tensor *x, int dim, int64_t size);
TensorList op_chunk(Context *ctx, Tensor *x, int dim, int64_t chunks);
TensorList op_unbind(Context *ctx, Tensor *x, int dim);

#endif
