#include "core/tensor.h"

#include <stdlib.h>
#include <string.h>

#include "core/device.h"
#include "core/lift.h"
#include "core/loan.h"
#include "core/node.h"
#include "core/tracer.h"

// Small data in host memory shares one block with its storage.
typedef struct {
  Storage storage;
  max_align_t data[];
} SmallStorage;

static bool is_small(const Backend *backend, size_t size) {
  enum { MOST_SMALL_BYTES = 512 };
  return size <= MOST_SMALL_BYTES && !backend->device;
}

size_t storage_joint_size(const Storage *storage) {
  return is_small(storage->backend, storage->size) ? sizeof(SmallStorage) + storage->size : 0;
}

static Storage *symbolic_storage(Context *ctx, const Backend *backend, size_t size) {
  Storage *storage = allocate(ctx, sizeof *storage);
  if (!storage) return NULL;
  *storage = (Storage){.refs = 1, .backend = backend, .size = size, .trace = ctx->tracer->id};
  return storage;
}

static void *allocate_data(Context *ctx, Device *device, size_t size) {
  return device ? device->allocate(ctx, device, size) : allocate(ctx, size);
}

static void deallocate_data(Context *ctx, const Storage *storage) {
  Device *device = storage->backend->device;
  if (device) {
    device->deallocate(ctx, device, storage->data, storage->size);
  } else {
    deallocate(ctx, storage->data, storage->size);
  }
}

Storage *storage_new(Context *ctx, const Backend *backend, size_t size) {
  if (ctx->tracer && backend != &host_backend) return symbolic_storage(ctx, backend, size);
  bool shares_block = is_small(backend, size);
  Storage *storage = allocate(ctx, shares_block ? sizeof(SmallStorage) + size : sizeof(Storage));
  if (!storage) return NULL;
  void *data =
      shares_block ? ((SmallStorage *)storage)->data : allocate_data(ctx, backend->device, size);
  if (!data) {
    deallocate(ctx, storage, sizeof *storage);
    return NULL;
  }
  *storage =
      (Storage){.refs = 1, .epoch = ctx->epoch, .backend = backend, .size = size, .data = data};
  ctx->storage_made += size;
  return storage;
}

typedef struct {
  Storage storage;
  Lift lift;
} LiftedStorage;

void storage_release(Context *ctx, Storage *storage) {
  if (!storage || --storage->refs > 0) return;
  if (storage->lift) {
    tensor_release(ctx, storage->lift->value);
    tensor_release(ctx, storage->lift->tangent);
    deallocate(ctx, storage, sizeof(LiftedStorage));
  } else if (storage->trace) {
    deallocate(ctx, storage, sizeof *storage);
  } else if (storage->loan) {
    storage_end_loan(ctx, storage);
  } else if (is_small(storage->backend, storage->size)) {
    deallocate(ctx, storage, sizeof(SmallStorage) + storage->size);
  } else {
    deallocate_data(ctx, storage);
    deallocate(ctx, storage, sizeof *storage);
  }
}

void tensor_release(Context *ctx, Tensor *tensor) {
  while (tensor && --tensor->refs == 0) {
    Tensor *grad = tensor->grad;
    storage_release(ctx, tensor->storage);
    if (tensor->node) tensor_leave_graph(ctx, tensor);
    deallocate(ctx, tensor, header_size(tensor->ndim));
    tensor = grad;
  }
}

void tensor_replace(Context *ctx, Tensor **slot, Tensor *tensor) {
  Tensor *old = *slot;
  *slot = tensor_retain(tensor);
  tensor_release(ctx, old);
}

// Gives the scope a reference that the caller owned.
Tensor *scope_adopt(Context *ctx, Tensor *tensor) {
  if (!tensor) return NULL;
  if (ctx->n_temporaries == ctx->temporaries_capacity) {
    Tensor **larger =
        grow_array(ctx, ctx->temporaries, &ctx->temporaries_capacity, sizeof(Tensor *));
    if (!larger) {
      tensor_release(ctx, tensor);
      return NULL;
    }
    ctx->temporaries = larger;
  }
  ctx->temporaries[ctx->n_temporaries++] = tensor;
  return tensor;
}

void scope_close(Context *ctx, Scope scope) {
  while (ctx->n_temporaries > scope) tensor_release(ctx, ctx->temporaries[--ctx->n_temporaries]);
}

Tensor *scope_return(Context *ctx, Scope scope, Tensor *result) {
  tensor_retain(result);
  scope_close(ctx, scope);
  return scope_adopt(ctx, result);
}

void *scope_allocate(Context *ctx, int64_t count, size_t item_size) {
  Shape shape = {2, {count, (int64_t)item_size}};
  Tensor *bytes = tensor_empty(ctx, &host_backend, DTYPE_UINT8, &shape);
  return bytes ? bytes->storage->data : NULL;
}

void *scope_zeroed(Context *ctx, int64_t count, size_t item_size) {
  void *items = scope_allocate(ctx, count, item_size);
  return items ? memset(items, 0, (size_t)count * item_size) : NULL;
}

static bool is_row_major(const Tensor *tensor) {
  int64_t expected = 1;
  for (int d = tensor->ndim - 1; d >= 0 && tensor->numel > 0; d--) {
    if (tensor->shape[d] != 1 && tensor->strides[d] != expected) return false;
    expected *= tensor->shape[d];
  }
  return true;
}

// A tensor without values, owned by the scope.
static Tensor *header_new(Context *ctx, const Backend *backend, const Layout *layout) {
  int ndim = layout->shape.ndim;
  int64_t numel;
  if (!shape_count(ctx, &layout->shape, &numel)) return NULL;
  Tensor *tensor = allocate(ctx, header_size(ndim));
  if (!tensor) return NULL;
  *tensor = (Tensor){.refs = 1,
                     .backend = backend,
                     .offset = numel ? layout->offset : 0,
                     .numel = numel,
                     .strides = tensor->shape + ndim,
                     .ndim = ndim,
                     .dtype = layout->dtype};
  for (int d = 0; d < ndim; d++) {
    tensor->shape[d] = layout->shape.dims[d];
    tensor->strides[d] = layout->strides[d];
  }
  tensor->is_contiguous = is_row_major(tensor);
  return scope_adopt(ctx, tensor);
}

Tensor *tensor_new(Context *ctx, const Backend *backend, const Layout *layout) {
  if (backend->device && layout->dtype == DTYPE_FLOAT64 && !backend->device->has_float64) {
    return fail(ctx, "the device of '%s' has no float64; convert with to(\"float32\") first",
                backend->name);
  }
  Tensor *tensor = header_new(ctx, backend, layout);
  if (!tensor) return NULL;
  tensor->storage = storage_new(ctx, backend, (size_t)(tensor->numel * dtype_size(tensor->dtype)));
  return tensor->storage ? tensor : NULL;
}

Tensor *tensor_new_lifted(Context *ctx, const Layout *layout, const Lift *lift) {
  Tensor *tensor = header_new(ctx, lift->value->backend, layout);
  LiftedStorage *block = tensor ? allocate(ctx, sizeof *block) : NULL;
  if (!block) return NULL;
  *block = (LiftedStorage){{.refs = 1, .epoch = ctx->epoch, .lift = &block->lift}, *lift};
  tensor_retain(lift->value);
  tensor_retain(lift->tangent);
  tensor->storage = &block->storage;
  return tensor;
}

Tensor *tensor_empty(Context *ctx, const Backend *backend, DType dtype, const Shape *shape) {
  Layout layout;
  layout.dtype = dtype;
  layout.shape = *shape;
  layout_make_row_major(&layout);
  return tensor_new(ctx, backend, &layout);
}

Tensor *tensor_on(Context *ctx, const Backend *backend, const Layout *layout, Storage *storage) {
  Tensor *tensor = header_new(ctx, backend, layout);
  if (tensor) tensor->storage = storage_retain(storage);
  return tensor;
}

Tensor *tensor_view(Context *ctx, const Tensor *base, const Layout *layout) {
  return tensor_on(ctx, base->backend, layout, base->storage);
}

Tensor *tensor_copy_header(Context *ctx, const Tensor *tensor) {
  Tensor *copy = allocate(ctx, header_size(tensor->ndim));
  if (!copy) return NULL;
  memcpy(copy, tensor, header_size(tensor->ndim));
  tensor_reset_header(copy);
  storage_retain(copy->storage);
  return copy;
}

Tensor *tensor_detach(Context *ctx, const Tensor *tensor) {
  if (!tensor) return NULL;
  const Lift *lift = lift_of(tensor);
  if (!lift) return scope_adopt(ctx, tensor_copy_header(ctx, tensor));
  Tensor *value = tensor_detach(ctx, lift->value);
  return lift->level.is_map ? tensor_lift(ctx, &lift->level, value, NULL) : value;
}

void tensor_drop_values(Context *ctx, Tensor *tensor) {
  storage_release(ctx, tensor->storage);
  tensor->storage = NULL;
}

bool tensor_copy_storage(Context *ctx, Tensor *tensor) {
  if (ctx->tracer) return ctx->tracer->copy_values(ctx, tensor);
  Storage *old = tensor->storage;
  const Backend *backend = old->backend;
  Scope scope = scope_open(ctx);
  void *bytes = scope_allocate(ctx, (int64_t)old->size, 1);
  Storage *copy = bytes ? storage_new(ctx, backend, old->size) : NULL;
  bool ok = copy && backend->download(ctx, bytes, old, 0, old->size) &&
            backend->upload(ctx, copy, 0, bytes, old->size);
  if (ok) tensor->storage = copy;
  storage_release(ctx, ok ? old : copy);
  scope_close(ctx, scope);
  return ok;
}

void tensor_adopt_values(Context *ctx, Tensor *tensor, const Tensor *source) {
  Storage *old = tensor->storage;
  tensor->storage = storage_retain(source->storage);
  storage_release(ctx, old);
  tensor->backend = source->backend;
  tensor->dtype = source->dtype;
  tensor->offset = source->offset;
  tensor->is_contiguous = source->is_contiguous;
  for (int d = 0; d < tensor->ndim; d++) tensor->strides[d] = source->strides[d];
}

Tensor *tensor_number(Context *ctx, Scalar value) {
  static const Shape rank_zero = {0};
  Tensor *number = tensor_empty(ctx, &host_backend, scalar_dtype(value), &rank_zero);
  if (!number) return NULL;
  number->is_number = true;
  scalar_store(tensor_data(number), number->dtype, value);
  return number;
}

Scalar number_value(const Tensor *number) {
  return scalar_load(tensor_data(number), number->dtype);
}

void tensor_layout(const Tensor *tensor, Layout *layout) {
  layout->dtype = tensor->dtype;
  layout->offset = tensor->offset;
  layout->shape.ndim = tensor->ndim;
  for (int d = 0; d < tensor->ndim; d++) {
    layout->shape.dims[d] = tensor->shape[d];
    layout->strides[d] = tensor->strides[d];
  }
}

ShapeText tensor_shape_text(const Tensor *tensor) {
  Shape shape = tensor_shape(tensor);
  return shape_text(&shape);
}

bool tensor_has_shape(const Tensor *tensor, int ndim, const int64_t *dims) {
  if (tensor->ndim != ndim) return false;
  for (int d = 0; d < ndim; d++) {
    if (tensor->shape[d] != dims[d]) return false;
  }
  return true;
}

bool tensors_same_strides(const Tensor *a, const Tensor *b) {
  if (!tensors_same_shape(a, b)) return false;
  for (int d = 0; d < a->ndim; d++) {
    if (a->shape[d] > 1 && a->strides[d] != b->strides[d]) return false;
  }
  return true;
}

Reach tensor_reach(const Tensor *tensor) {
  Reach reach = {tensor->offset, tensor->offset};
  for (int d = 0; d < tensor->ndim; d++) {
    *(tensor->strides[d] < 0 ? &reach.first : &reach.last) +=
        (tensor->shape[d] - 1) * tensor->strides[d];
  }
  return reach;
}

bool tensor_is_dense(const Tensor *tensor) {
  if (tensor->is_contiguous) return true;
  Layout dense;
  tensor_layout(tensor, &dense);
  layout_make_dense_like(&dense, tensor->strides);
  for (int d = 0; d < tensor->ndim; d++) {
    if (tensor->shape[d] > 1 && tensor->strides[d] != dense.strides[d]) return false;
  }
  return true;
}

bool tensor_fills_storage(const Tensor *tensor) {
  return tensor_is_dense(tensor) &&
         tensor->storage->size == (size_t)(tensor->numel * dtype_size(tensor->dtype));
}

// Nothing overlaps where each stride steps past all that the shorter strides reach.
bool tensor_overlaps_itself(const Tensor *tensor) {
  for (int d = 0; d < tensor->ndim && !tensor->is_contiguous; d++) {
    int64_t stride = llabs(tensor->strides[d]);
    int64_t reach = 0;
    for (int other = 0; other < tensor->ndim; other++) {
      int64_t shorter = llabs(tensor->strides[other]);
      if (other != d && shorter <= stride) reach += (tensor->shape[other] - 1) * shorter;
    }
    if (tensor->shape[d] > 1 && stride <= reach) return true;
  }
  return false;
}
