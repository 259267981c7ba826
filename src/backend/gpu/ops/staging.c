#include "backend/gpu/ops/staging.h"

#include <string.h>

#include "backend/gpu/ops/formula.h"

const Tensor *temporary_beside(Context *ctx, const Tensor *other, DType dtype, const Shape *shape) {
  return other ? tensor_empty(ctx, other->storage->backend, dtype, shape) : NULL;
}

const Tensor *copied_as(Context *ctx, const Tensor *x, DType dtype) {
  if (!x) return NULL;
  Shape shape = tensor_shape(x);
  const Tensor *copy = temporary_beside(ctx, x, dtype, &shape);
  return gpu_copy(ctx, copy, x) ? copy : NULL;
}

const Tensor *converted(Context *ctx, const Tensor *x, DType dtype) {
  return x && x->dtype == dtype ? x : copied_as(ctx, x, dtype);
}

const Tensor *restrided(Context *ctx, const Tensor *x, Shape shape, const int64_t *strides) {
  if (!x) return NULL;
  Layout layout = {.dtype = x->dtype, .shape = shape, .offset = x->offset};
  memcpy(layout.strides, strides, (size_t)shape.ndim * sizeof *strides);
  return tensor_view(ctx, x, &layout);
}

const Tensor *transposed(Context *ctx, const Tensor *x) {
  if (!x) return NULL;
  Layout layout;
  tensor_layout(x, &layout);
  for (int d = x->ndim - 2, other = d + 1; d < x->ndim; d++, other--) {
    layout.shape.dims[d] = x->shape[other];
    layout.strides[d] = x->strides[other];
  }
  return tensor_view(ctx, x, &layout);
}
