#include "api/arrays.h"

#include <inttypes.h>

#include "backend/cpu/cpu.h"
#include "core/loan.h"
#include "ops/convert.h"
#include "ops/create.h"

_Static_assert((int)WICK_FLOAT64 == DTYPE_FLOAT64 && (int)WICK_FLOAT16 == DTYPE_FLOAT16 &&
                   (int)WICK_BOOL == DTYPE_BOOL,
               "wick_dtype is DType");

wick_array array_of(const Tensor *tensor, void *data) {
  return (wick_array){data, (wick_dtype)tensor->dtype, tensor->ndim, tensor->shape,
                      tensor->strides};
}

static bool read_layout(Context *ctx, const wick_array *array, Layout *layout, int64_t *count) {
  if ((unsigned)array->dtype >= DTYPE_COUNT) return fail(ctx, "%d is no dtype", (int)array->dtype);
  if (array->ndim < 0) return fail(ctx, "the rank is negative: %d", array->ndim);
  if (array->ndim > 0 && !array->shape) return fail(ctx, "the shape is NULL");
  if (!check_rank(ctx, array->ndim)) return false;
  layout->dtype = (DType)array->dtype;
  layout->shape = shape_of(array->ndim, array->shape);
  if (!shape_count(ctx, &layout->shape, count)) return false;
  layout_make_row_major(layout);
  for (int d = 0; array->strides && *count > 0 && d < array->ndim; d++) {
    if (array->shape[d] == 1) continue;
    if (array->strides[d] < 0) {
      return fail(ctx, "a stride is negative: %" PRId64, array->strides[d]);
    }
    layout->strides[d] = array->strides[d];
  }
  return true;
}

// From the first element to the end of the last, for a layout that is not empty.
static bool count_bytes(Context *ctx, const Layout *layout, int64_t *bytes) {
  int64_t span = 1, reach;
  bool overflows = false;
  for (int d = 0; d < layout->shape.ndim; d++) {
    overflows |= __builtin_mul_overflow(layout->shape.dims[d] - 1, layout->strides[d], &reach);
    overflows |= __builtin_add_overflow(span, reach, &span);
  }
  overflows |= __builtin_mul_overflow(span, dtype_size(layout->dtype), bytes);
  return !overflows || fail(ctx, "the strides reach past any memory");
}

static bool check_data(Context *ctx, const wick_array *array) {
  DType dtype = (DType)array->dtype;
  if (!array->data) return fail(ctx, "the data is NULL");
  return (uintptr_t)array->data % (uintptr_t)dtype_size(dtype) == 0 ||
         fail(ctx, "the data is not aligned for %s", dtype_name(dtype));
}

// Of the backends, those whose storage is plain memory can work on the program's.
static bool is_on_host(const Backend *backend) { return !backend->device; }

// Its storage is yet to be set, so that nothing can fail after that.
static Tensor *header_for(Context *ctx, const wick_array *array, int64_t *bytes) {
  Layout layout;
  int64_t count;
  *bytes = 0;
  if (!read_layout(ctx, array, &layout, &count)) return NULL;
  if (count > 0 && !(check_data(ctx, array) && count_bytes(ctx, &layout, bytes))) return NULL;
  const Backend *backend = is_on_host(ctx->default_backend) ? ctx->default_backend : &cpu_backend;
  return tensor_on(ctx, backend, &layout, NULL);
}

wick_tensor *wrap_array(const Visit *visit, const wick_array *array, void (*release)(void *owner),
                        void *owner) {
  static max_align_t nothing;
  int64_t bytes;
  Tensor *tensor = header_for(visit->ctx, array, &bytes);
  wick_tensor *given = hand_out(visit, tensor);
  if (!given) return NULL;
  void *data = bytes > 0 ? array->data : &nothing;
  tensor->storage =
      storage_borrow(visit->ctx, tensor->backend, data, (size_t)bytes, release, owner);
  if (tensor->storage) return given;
  wick_release(given);
  return NULL;
}

wick_tensor *wick_wrap(wick_engine *engine, const wick_array *array, void (*release)(void *owner),
                       void *owner) {
  Visit visit = visit_open(engine, "wick_wrap");
  wick_tensor *given = wrap_array(&visit, array, release, owner);
  visit_close(&visit, true);
  return given;
}

static Tensor *zeros_for(Context *ctx, const wick_array *array) {
  Layout layout;
  int64_t count;
  if (!read_layout(ctx, array, &layout, &count)) return NULL;
  return op_full(ctx, &(Spec){ctx->default_backend, layout.dtype, layout.shape}, scalar_integer(0));
}

static Tensor *copy_of(const Visit *visit, const wick_array *array) {
  Context *ctx = visit->ctx;
  wick_tensor *wrapped = wrap_array(visit, array, NULL, NULL);
  Tensor *copy = wrapped ? op_clone_like(ctx, wrapped->tensor, NULL) : NULL;
  wick_release(wrapped);
  return op_transfer(ctx, copy, ctx->default_backend);
}

wick_tensor *wick_new(wick_engine *engine, const wick_array *array) {
  Visit visit = visit_open(engine, "wick_new");
  if (!check_can_compute(visit.ctx)) return visit_return(&visit, NULL);
  return visit_return(&visit, array->data ? copy_of(&visit, array) : zeros_for(visit.ctx, array));
}

wick_tensor *wick_number(wick_engine *engine, double value) {
  Visit visit = visit_open(engine, "wick_number");
  return visit_return(&visit, tensor_number(visit.ctx, scalar_real(value)));
}

Tensor *lend_tensor(Context *ctx, Tensor *tensor) {
  if (!tensor) return NULL;
  if (ctx->tracer) {
    return fail(ctx, "C code cannot see values while wick.compile traces; make it an op with "
                     "wick_lua_push_op");
  }
  if (!is_on_host(tensor->backend)) {
    return fail(ctx, "the tensor is on '%s'; move it to the cpu", tensor->backend->name);
  }
  return storage_lend(ctx, tensor->storage) ? tensor_detach(ctx, tensor) : NULL;
}

bool wick_view(wick_engine *engine, wick_tensor *tensor, wick_array *array) {
  Visit visit = visit_open(engine, "wick_view");
  Tensor *taken = take_tensor(&visit, tensor);
  Tensor *lent = lend_tensor(visit.ctx, taken && tensor->viewed ? tensor->viewed : taken);
  if (lent && !tensor->viewed) tensor->viewed = tensor_retain(lent);
  bool ok = lent != NULL;
  if (ok) *array = array_of(tensor->viewed, tensor_data(tensor->viewed));
  return visit_close(&visit, ok);
}
