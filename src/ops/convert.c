#include "ops/convert.h"

#include <inttypes.h>
#include <string.h>

#include "core/lift.h"
#include "ops/batching.h"
#include "ops/create.h"
#include "ops/tangents.h"

static bool infer_copy(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const CopyAttrs *attrs = call->attrs;
  layout->dtype = attrs->dtype;
  layout->shape = tensor_shape(call->inputs[0]);
  layout_make_dense_like(layout, attrs->order);
  return true;
}

static Tensor *copy_rule(Context *ctx, const Backward *b) {
  (void)ctx;
  return b->grad;
}

// The batch goes outermost, so that each example lies as the copy was asked to.
static bool batch_copy(Context *ctx, MappedCall *b) {
  const CopyAttrs *own = b->call.attrs;
  CopyAttrs attrs = {.dtype = own->dtype, .order = {INT64_MAX}};
  memcpy(attrs.order + 1, own->order, (MAX_RANK - 1) * sizeof(int64_t));
  return batch_with(ctx, b, &attrs);
}

const Primitive copy_op = {.id = OP_COPY,
                           .name = "copy",
                           .kind = KIND_POINTWISE,
                           .infer = infer_copy,
                           .vjp = copy_rule,
                           .jvp = symmetric_tangent,
                           .batch = batch_copy};

static Tensor *copy(Context *ctx, Tensor *x, DType dtype, const Tensor *model) {
  CopyAttrs attrs = {.dtype = dtype};
  if (model && !model->is_contiguous && !tensor_overlaps_itself(model)) {
    memcpy(attrs.order, model->strides, (size_t)model->ndim * sizeof(int64_t));
  }
  return apply(ctx, &copy_op, 1, &x, &attrs, sizeof attrs);
}

Tensor *op_cast(Context *ctx, Tensor *x, DType dtype) {
  return !x || x->dtype == dtype ? x : copy(ctx, x, dtype, x);
}

Tensor *op_contiguous(Context *ctx, Tensor *x) {
  return !x || x->is_contiguous ? x : copy(ctx, x, x->dtype, NULL);
}

Tensor *op_clone_like(Context *ctx, Tensor *x, const Tensor *model) {
  return x ? copy(ctx, x, x->dtype, model) : NULL;
}

Tensor *op_widen(Context *ctx, Tensor *x) {
  return x && dtype_is_half(x->dtype) ? op_cast(ctx, x, DTYPE_FLOAT32) : x;
}

Tensor *op_like(Context *ctx, Tensor *x, const Tensor *model) {
  if (!x || !model) return NULL;
  if (!x->is_number) return op_cast(ctx, x, model->dtype);
  return op_full(ctx, &(Spec){model->backend, model->dtype, {0}}, number_value(x));
}

static bool infer_transfer(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  tensor_layout(call->inputs[0], layout);
  layout_make_row_major(layout);
  return true;
}

static Tensor *transfer_rule(Context *ctx, const Backward *b) {
  return op_transfer(ctx, b->grad, b->inputs[0]->backend);
}

static Tensor *transfer_tangent(Context *ctx, const Forward *f) {
  return op_transfer(ctx, f->tangent, f->call->backend);
}

static bool batch_transfer(Context *ctx, MappedCall *b) {
  return batch_gives(b, op_transfer(ctx, b->call.inputs[0], b->call.backend));
}

static const Primitive transfer_op = {.id = OP_TRANSFER,
                                      .name = "to",
                                      .kind = KIND_TRANSFER,
                                      .crosses_backends = true,
                                      .infer = infer_transfer,
                                      .vjp = transfer_rule,
                                      .jvp = transfer_tangent,
                                      .batch = batch_transfer};

Tensor *op_transfer(Context *ctx, Tensor *x, const Backend *backend) {
  if (!x || x->backend == backend) return x;
  x = op_contiguous(ctx, x);
  return apply_single(ctx,
                      (Call){.op = &transfer_op, .inputs = &x, .n_inputs = 1, .backend = backend});
}

bool tensor_is_unshared(const Tensor *tensor) {
  return tensor->refs == 1 && tensor->storage->refs == 1 && !tensor->storage->loan &&
         !lift_of(tensor) && tensor_fills_storage(tensor);
}

static bool download(Context *ctx, void *to, const Tensor *contiguous) {
  int64_t size = dtype_size(contiguous->dtype);
  return contiguous->backend->download(ctx, to, contiguous->storage,
                                       (size_t)(contiguous->offset * size),
                                       (size_t)(contiguous->numel * size));
}

Tensor *readable(Context *ctx, Tensor *x) {
  x = tensor_settle(ctx, x);
  if (x && data_storage(x)->trace) {
    return fail(ctx, "needs a tensor's values, and there are none while wick.compile traces or a "
                     "graph is built; return or eval the tensor and read it then, see it with "
                     "hook(), or choose with where() and keep shapes fixed");
  }
  if (!x || !lift_of(x)) return x;
  if (!tensor_is_mapped(x)) return tensor_detach(ctx, x);
  return fail(ctx, "cannot read the values of a tensor under vmap, since they differ between the "
                   "examples; choose with where(), keep shapes fixed, or use a loop");
}

const void *read_elements(Context *ctx, Tensor *x) {
  x = op_contiguous(ctx, tensor_detach(ctx, readable(ctx, x)));
  if (!x) return NULL;
  void *elements = scope_allocate(ctx, x->numel, (size_t)dtype_size(x->dtype));
  return elements && download(ctx, elements, x) ? elements : NULL;
}

bool read_item(Context *ctx, Tensor *x, Scalar *value) {
  x = readable(ctx, x);
  if (!x) return false;
  if (x->numel != 1) {
    return fail(ctx,
                "a tensor of shape %s is not a single value; index or reduce it, or use totable()",
                tensor_shape_text(x).text);
  }
  Element element;
  if (!download(ctx, &element, x)) return false;
  *value = scalar_load(&element, x->dtype);
  return true;
}

Tensor *tensor_from_elements(Context *ctx, const Backend *backend, DType dtype, const Shape *shape,
                             const void *elements) {
  // To a trace, what lies on the host is a constant.
  const Backend *first = ctx->tracer ? &host_backend : backend;
  Tensor *tensor = tensor_empty(ctx, first, dtype, shape);
  if (!tensor || !first->upload(ctx, tensor->storage, 0, elements, tensor->storage->size)) {
    return NULL;
  }
  return op_transfer(ctx, tensor, backend);
}

bool check_fits(Context *ctx, Scalar value, DType dtype) {
  if (scalar_fits(value, dtype)) return true;
  if (value.category == CATEGORY_FLOAT) {
    return fail(ctx, "%g does not fit in %s", value.real, dtype_name(dtype));
  }
  return fail(ctx, "%" PRId64 " does not fit in %s", value.integer, dtype_name(dtype));
}

bool check_mask(Context *ctx, const Tensor *mask) {
  if (!mask || mask->dtype == DTYPE_BOOL) return mask != NULL;
  return fail(ctx, "a mask must be bool, not %s; make one with a comparison such as :ne(0)",
              dtype_name(mask->dtype));
}

bool check_float(Context *ctx, const Tensor *x) {
  if (!x || dtype_is_float(x->dtype)) return x != NULL;
  return fail(ctx, "needs a float tensor, not %s; convert with to(\"float32\")",
              dtype_name(x->dtype));
}

bool check_at_least(Context *ctx, const char *name, int64_t value, int64_t lowest) {
  return value >= lowest ||
         fail(ctx, "%s must be at least %" PRId64 ", not %" PRId64, name, lowest, value);
}
