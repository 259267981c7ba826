// Constructors that are not random.
#ifndef WICK_OPS_CREATE_H
#define WICK_OPS_CREATE_H

#include "core/apply.h"

// What a constructor is to make.
typedef struct {
  const Backend *backend;
  DType dtype;
  Shape shape;
} Spec;

static inline Spec spec_of(const Tensor *model) {
  return (Spec){model->backend, model->dtype, tensor_shape(model)};
}

// Its attributes are a Spec.
extern const Primitive fill_op;

Tensor *op_full(Context *ctx, const Spec *spec, Scalar value);
Tensor *op_full_like(Context *ctx, const Tensor *model, double value);
static inline Tensor *op_zeros_like(Context *ctx, const Tensor *model) {
  return op_full_like(ctx, model, 0);
}

// The spec's shape is that of a matrix.
Tensor *op_eye(Context *ctx, const Spec *spec);

// These ignore the spec's shape. A range includes `last` if the steps land on it.
Tensor *op_range(Context *ctx, const Spec *spec, Scalar first, Scalar last, Scalar step);
Tensor *op_linspace(Context *ctx, const Spec *spec, double first, double last, int64_t count);

// 1, 2, ..., count in int64.
Tensor *op_positions(Context *ctx, const Backend *backend, int64_t count);

#endif
