// The same values in another dtype, layout or backend, or in host memory.
#ifndef WICK_OPS_CONVERT_H
#define WICK_OPS_CONVERT_H

#include "core/apply.h"

extern const Primitive copy_op;

typedef struct {
  DType dtype;
  int64_t order[MAX_RANK]; // strides to follow in the order of dimensions; all 0 for row-major
} CopyAttrs;

// These give `x` itself if it is already as asked.
Tensor *op_cast(Context *ctx, Tensor *x, DType dtype);
Tensor *op_contiguous(Context *ctx, Tensor *x);
Tensor *op_transfer(Context *ctx, Tensor *x, const Backend *backend);

// In float32 if `x` is a 16-bit float, for a formula that would round too often in those.
Tensor *op_widen(Context *ctx, Tensor *x);

// A tensor in the dtype of `model`. A number becomes a tensor of rank 0 on its backend.
Tensor *op_like(Context *ctx, Tensor *x, const Tensor *model);

// A copy, ordered in memory as `model` is, or row-major if that is NULL.
Tensor *op_clone_like(Context *ctx, Tensor *x, const Tensor *model);
static inline Tensor *op_clone(Context *ctx, Tensor *x) { return op_clone_like(ctx, x, x); }

// Whether a tensor is the only view of its storage and the caller holds the only reference.
bool tensor_is_unshared(const Tensor *tensor);

// A tensor with the values of x, unless that is mapped and has none of its own.
Tensor *readable(Context *ctx, Tensor *x);

// The elements in row-major order, in host memory that lasts until the scope closes.
const void *read_elements(Context *ctx, Tensor *x);

// The value of a tensor with one element.
bool read_item(Context *ctx, Tensor *x, Scalar *value);

// A tensor whose row-major elements are copied from host memory.
Tensor *tensor_from_elements(Context *ctx, const Backend *backend, DType dtype, const Shape *shape,
                             const void *elements);

// Checks that the user's number can be stored, that a mask is bool, and that a tensor is a float.
bool check_fits(Context *ctx, Scalar value, DType dtype);
bool check_mask(Context *ctx, const Tensor *mask);
bool check_float(Context *ctx, const Tensor *x);

// Checks the user's argument of this name.
bool check_at_least(Context *ctx, const char *name, int64_t value, int64_t lowest);

#endif
