// Tensors to and from DLPack's form, which PyTorch, NumPy and JAX also have.
#include <dlpack/dlpack.h>
#include <stdlib.h>

#include "api/arrays.h"
#include "core/loan.h"

// DLPack names it kDLBool from version 0.8 on.
enum { CODE_OF_BOOL = 6 };

static DLDataType data_type_of(DType dtype) {
  static const uint8_t codes[DTYPE_COUNT] = {
      [DTYPE_BOOL] = CODE_OF_BOOL, [DTYPE_UINT8] = kDLUInt,      [DTYPE_INT8] = kDLInt,
      [DTYPE_INT16] = kDLInt,      [DTYPE_INT32] = kDLInt,       [DTYPE_INT64] = kDLInt,
      [DTYPE_FLOAT16] = kDLFloat,  [DTYPE_BFLOAT16] = kDLBfloat, [DTYPE_FLOAT32] = kDLFloat,
      [DTYPE_FLOAT64] = kDLFloat};
  return (DLDataType){codes[dtype], (uint8_t)(8 * dtype_size(dtype)), 1};
}

static bool find_dtype(Context *ctx, DLDataType type, wick_dtype *found) {
  for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++) {
    DLDataType own = data_type_of(dtype);
    *found = (wick_dtype)dtype;
    if (own.code == type.code && own.bits == type.bits && own.lanes == type.lanes) return true;
  }
  return fail(ctx, "wick has no dtype with DLPack's code %d, %d bits and %d lanes", type.code,
              type.bits, type.lanes);
}

static bool read_managed(Context *ctx, const DLManagedTensor *managed, wick_array *array) {
  if (!managed) return false;
  const DLTensor *tensor = &managed->dl_tensor;
  if (tensor->device.device_type != kDLCPU && tensor->device.device_type != kDLCUDAHost) {
    return fail(ctx, "the tensor is on a device of DLPack's type %d; move it to the CPU",
                (int)tensor->device.device_type);
  }
  *array = (wick_array){.data = tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL,
                        .ndim = tensor->ndim,
                        .shape = tensor->shape,
                        .strides = tensor->strides};
  return find_dtype(ctx, tensor->dtype, &array->dtype);
}

static void call_deleter(void *owner) {
  DLManagedTensor *managed = owner;
  if (managed->deleter) managed->deleter(managed);
}

wick_tensor *wick_from_dlpack(wick_engine *engine, DLManagedTensor *managed) {
  Visit visit = visit_open(engine, "wick_from_dlpack");
  wick_array array;
  bool is_readable = read_managed(visit.ctx, managed, &array);
  wick_tensor *given = is_readable ? wrap_array(&visit, &array, call_deleter, managed) : NULL;
  visit_close(&visit, true);
  return given;
}

// It refers to nothing of the engine's.
typedef struct {
  DLManagedTensor managed;
  int64_t shape[MAX_RANK], strides[MAX_RANK];
} Exported;

static void delete_exported(DLManagedTensor *managed) {
  loan_release(managed->manager_ctx);
  free(managed);
}

static DLManagedTensor *export_lent(Context *ctx, const Tensor *tensor) {
  if (!tensor) return NULL;
  Exported *exported = malloc(sizeof *exported);
  if (!exported) return fail(ctx, "out of memory");
  for (int d = 0; d < tensor->ndim; d++) {
    exported->shape[d] = tensor->shape[d];
    exported->strides[d] = tensor->strides[d];
  }
  exported->managed = (DLManagedTensor){.dl_tensor = {.data = tensor_data(tensor),
                                                      .device = {kDLCPU, 0},
                                                      .ndim = tensor->ndim,
                                                      .dtype = data_type_of(tensor->dtype),
                                                      .shape = exported->shape,
                                                      .strides = exported->strides},
                                        .manager_ctx = loan_retain(tensor->storage->loan),
                                        .deleter = delete_exported};
  return &exported->managed;
}

DLManagedTensor *wick_to_dlpack(wick_engine *engine, wick_tensor *tensor) {
  Visit visit = visit_open(engine, "wick_to_dlpack");
  const Tensor *lent = lend_tensor(visit.ctx, take_tensor(&visit, tensor));
  DLManagedTensor *managed = export_lent(visit.ctx, lent);
  visit_close(&visit, true);
  return managed;
}
