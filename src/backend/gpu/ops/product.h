// Matrix products of any strides, by the driver's BLAS.
#ifndef WICK_BACKEND_GPU_OPS_PRODUCT_H
#define WICK_BACKEND_GPU_OPS_PRODUCT_H

#include "core/op_id.h"
#include "core/tensor.h"

// c = scale a b, or c plus that. The batches of a and b broadcast to that of c, and all three are
// float32 or all float64. It fails if one is NULL.
typedef struct {
  const Tensor *c, *a, *b;
  double scale;
  bool accumulates;
} Multiplication;

bool gpu_multiply(Context *ctx, Multiplication m);

// out = activation(sums + bias), in one kernel. The bias broadcasts and may be NULL, and the
// activation may be OP_COPY.
bool finish_product(Context *ctx, const Tensor *out, const Tensor *sums, const Tensor *bias,
                    OpId activation);

// Itself if BLAS can take it and its transpose as they lie, and otherwise a copy.
const Tensor *as_matrices(Context *ctx, const Tensor *x);

#endif
