// Matrix products and what is made of them. As in PyTorch, both operands have one dtype.
#ifndef WICK_OPS_MATMUL_H
#define WICK_OPS_MATMUL_H

#include "core/apply.h"

// At any ranks from 1: a vector counts as a row on the left and a column on the right, and
// leading dimensions broadcast.
Tensor *op_matmul(Context *ctx, Tensor *a, Tensor *b);

// x weight^T + bias, where `bias` points to the bias or is NULL.
Tensor *op_linear(Context *ctx, Tensor *x, Tensor *weight, Tensor *const *bias);

Tensor *op_outer(Context *ctx, Tensor *a, Tensor *b);
Tensor *op_kron(Context *ctx, Tensor *a, Tensor *b);
Tensor *op_trace(Context *ctx, Tensor *x);

// Sums over `count` pairs of dimensions, each of which is named once.
Tensor *op_tensordot(Context *ctx, Tensor *a, Tensor *b, int count, const int *a_dims,
                     const int *b_dims);

#endif
