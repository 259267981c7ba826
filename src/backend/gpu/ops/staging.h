// Views and temporaries for the kernels that need their operands to lie a certain way. Like ops,
// these give NULL if they are given it.
#ifndef WICK_BACKEND_GPU_OPS_STAGING_H
#define WICK_BACKEND_GPU_OPS_STAGING_H

#include "core/tensor.h"

// Row-major and uninitialized, beside another tensor.
const Tensor *temporary_beside(Context *ctx, const Tensor *other, DType dtype, const Shape *shape);

// A row-major copy.
const Tensor *copied_as(Context *ctx, const Tensor *x, DType dtype);

// Itself if it has that dtype, and otherwise such a copy.
const Tensor *converted(Context *ctx, const Tensor *x, DType dtype);

// Another view from the tensor's first element.
const Tensor *restrided(Context *ctx, const Tensor *x, Shape shape, const int64_t *strides);

// With its last two dimensions exchanged.
const Tensor *transposed(Context *ctx, const Tensor *x);

#endif
