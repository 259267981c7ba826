// Tensors: strided views of counted storage.
//
// A new tensor belongs to the innermost open scope and is released when that closes, so formulas
// need no cleanup. Whoever keeps a tensor for longer retains it. An op may return one of its
// inputs, which then lives as long as that input does.
#ifndef WICK_CORE_TENSOR_H
#define WICK_CORE_TENSOR_H

#include "core/backend.h"
#include "core/shape.h"

struct Tensor {
  int64_t refs;
  Storage *storage; // NULL for a tensor that has a shape but no values
  const Backend *backend;
  Node *node;   // the op that made it, or its leaf node; NULL if nothing was recorded
  Tensor *grad; // what `backward` has accumulated
  int64_t offset, numel;
  int64_t *strides;
  int output; // which output of `node` it is
  int ndim;
  DType dtype;
  bool requires_grad;
  bool is_contiguous;    // row-major without gaps, extents of 1 aside
  bool is_number;        // a Lua number: it yields in promotion and goes with any backend
  bool is_parameter : 1; // an nn.Parameter
  bool stands_in : 1;    // for a tensor from outside the open trace
  int64_t shape[];       // followed by the strides
};

// The mark to which closing a scope releases.
typedef size_t Scope;

static inline Scope scope_open(const Context *ctx) { return ctx->n_temporaries; }
void scope_close(Context *ctx, Scope scope);

// Closes a scope and hands `result`, which may be NULL, to the scope around it.
Tensor *scope_return(Context *ctx, Scope scope, Tensor *result);

// Hands one of the caller's references to the innermost scope.
Tensor *scope_adopt(Context *ctx, Tensor *tensor);

// Host memory for `count` items that lasts until the scope closes.
void *scope_allocate(Context *ctx, int64_t count, size_t item_size);
void *scope_zeroed(Context *ctx, int64_t count, size_t item_size);

// Both accept NULL.
static inline Tensor *tensor_retain(Tensor *tensor) {
  if (tensor) tensor->refs++;
  return tensor;
}
void tensor_release(Context *ctx, Tensor *tensor);

// Keeps a tensor alive until the innermost scope closes.
static inline Tensor *scope_borrow(Context *ctx, Tensor *tensor) {
  return scope_adopt(ctx, tensor_retain(tensor));
}

// Retains `tensor` in `*slot`, and releases what was there.
void tensor_replace(Context *ctx, Tensor **slot, Tensor *tensor);

// A tensor on fresh, uninitialized storage. The layout has no gaps.
Tensor *tensor_new(Context *ctx, const Backend *backend, const Layout *layout);

// The same, row-major.
Tensor *tensor_empty(Context *ctx, const Backend *backend, DType dtype, const Shape *shape);

// A tensor on `storage`, which it retains, or without values if that is NULL.
Tensor *tensor_on(Context *ctx, const Backend *backend, const Layout *layout, Storage *storage);

// Storage that the caller owns. During a trace it is symbolic, unless it is the host's.
Storage *storage_new(Context *ctx, const Backend *backend, size_t size);

// Both accept NULL.
static inline Storage *storage_retain(Storage *storage) {
  if (storage) storage->refs++;
  return storage;
}
void storage_release(Context *ctx, Storage *storage);

// The size of the one block that holds both small storage and its data, or else 0.
size_t storage_joint_size(const Storage *storage);

// A tensor that has a copy of `lift` in place of data.
Tensor *tensor_new_lifted(Context *ctx, const Layout *layout, const Lift *lift);

// Another view of the storage of `base`, outside any graph.
Tensor *tensor_view(Context *ctx, const Tensor *base, const Layout *layout);

// The same view under a new identity, outside any graph and without tangents.
Tensor *tensor_detach(Context *ctx, const Tensor *tensor);

static inline size_t header_size(int ndim) {
  return sizeof(Tensor) + 2 * (size_t)ndim * sizeof(int64_t);
}

// Makes a bytewise copy of a header one of its own, outside any graph.
static inline void tensor_reset_header(Tensor *copy) {
  copy->refs = 1;
  copy->strides = copy->shape + copy->ndim;
  copy->node = NULL;
  copy->grad = NULL;
  copy->output = 0;
  copy->requires_grad = copy->is_parameter = copy->stands_in = false;
}

// The header alone is new and outside any graph. The caller owns it, instead of the scope.
Tensor *tensor_copy_header(Context *ctx, const Tensor *tensor);

// Leaves the tensor its shape and its place in a graph.
void tensor_drop_values(Context *ctx, Tensor *tensor);

// Gives a tensor with data a copy of its whole storage.
bool tensor_copy_storage(Context *ctx, Tensor *tensor);

// Points `tensor` at the values of `source`, which has the same shape.
void tensor_adopt_values(Context *ctx, Tensor *tensor, const Tensor *source);

// A Lua number or boolean as an operand.
Tensor *tensor_number(Context *ctx, Scalar value);
Scalar number_value(const Tensor *number);

static inline Shape tensor_shape(const Tensor *tensor) {
  return shape_of(tensor->ndim, tensor->shape);
}

void tensor_layout(const Tensor *tensor, Layout *layout);
ShapeText tensor_shape_text(const Tensor *tensor);
bool tensor_has_shape(const Tensor *tensor, int ndim, const int64_t *dims);

static inline bool tensors_same_shape(const Tensor *a, const Tensor *b) {
  return tensor_has_shape(a, b->ndim, b->shape);
}

// Whether two tensors have one shape and step alike through their storage.
bool tensors_same_strides(const Tensor *a, const Tensor *b);

// Whether, besides, they start at one place of one storage.
static inline bool tensors_same_view(const Tensor *a, const Tensor *b) {
  return a->storage == b->storage && a->offset == b->offset && tensors_same_strides(a, b);
}

// The first and the last element of storage that a tensor reaches, if it is not empty.
typedef struct {
  int64_t first, last;
} Reach;

Reach tensor_reach(const Tensor *tensor);

// Whether the elements fill a stretch of storage exactly once, in some order of dimensions.
bool tensor_is_dense(const Tensor *tensor);

// Whether it is dense, and leaves none of its storage out.
bool tensor_fills_storage(const Tensor *tensor);

// Whether two positions may share an element, as they do in a broadcast or in overlapping windows.
bool tensor_overlaps_itself(const Tensor *tensor);

// The stride along dimension `dim` of a result of rank `ndim` that the tensor is broadcast to.
static inline int64_t broadcast_stride(const Tensor *tensor, int ndim, int dim) {
  int own = dim - (ndim - tensor->ndim);
  return own < 0 || tensor->shape[own] == 1 ? 0 : tensor->strides[own];
}

// The first element of a tensor in host memory.
static inline void *tensor_data(const Tensor *tensor) {
  return (char *)tensor->storage->data + tensor->offset * dtype_size(tensor->dtype);
}

#endif
