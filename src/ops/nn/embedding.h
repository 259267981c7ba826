// From ids and labels, which count from 1, to vectors.
#ifndef WICK_OPS_NN_EMBEDDING_H
#define WICK_OPS_NN_EMBEDDING_H

#include "core/apply.h"

// The row that `padding` points to, unless it is NULL, gets no gradient.
Tensor *op_embedding(Context *ctx, Tensor *ids, Tensor *weight, const int64_t *padding);

// For -1 classes it reads the largest label.
Tensor *op_one_hot(Context *ctx, Tensor *labels, int64_t n_classes);

#endif
