// Sliding windows, and their transpose, which adds windows back into a line.
#include <inttypes.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise.h"
#include "ops/tangents.h"
#include "ops/view.h"

typedef struct {
  int dim;
  int64_t extent, size, step;
} Windows;

static const Primitive unfold_op, fold_op;

static Tensor *apply_windows(Context *ctx, const Primitive *op, Tensor *x, const Windows *windows) {
  return apply(ctx, op, 1, &x, windows, sizeof *windows);
}

static bool infer_unfold(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Windows *windows = call->attrs;
  const Tensor *x = call->inputs[0];
  tensor_layout(x, layout);
  if (!shape_insert(ctx, &layout->shape, x->ndim, windows->size)) return false;
  int64_t count = (windows->extent - windows->size) / windows->step + 1;
  layout->strides[x->ndim] = x->strides[windows->dim];
  layout->shape.dims[windows->dim] = count;
  if (count > 1) layout->strides[windows->dim] *= windows->step;
  return true;
}

static bool infer_fold(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Windows *windows = call->attrs;
  const Tensor *parts = call->inputs[0];
  layout->dtype = parts->dtype;
  layout->shape = shape_of(parts->ndim - 1, parts->shape);
  layout->shape.dims[windows->dim] = windows->extent;
  layout_make_row_major(layout);
  return true;
}

// Windows that lie `passes` apart do not overlap, so each pass is one addition.
static bool decompose_fold(Context *ctx, const Call *call) {
  const Windows *windows = call->attrs;
  Tensor *parts = op_widen(ctx, call->inputs[0]);
  Layout layout;
  if (!parts || !infer_fold(ctx, call, 0, &layout)) return false;
  Tensor *sum = op_full(ctx, &(Spec){parts->backend, parts->dtype, layout.shape}, scalar_real(0));
  Tensor *targets = apply_windows(ctx, &unfold_op, sum, windows);
  int64_t count = parts->shape[windows->dim];
  int64_t passes = parts->numel ? min_int64((windows->size - 1) / windows->step + 1, count) : 0;
  bool ok = targets != NULL;
  for (int64_t pass = 0; ok && pass < passes; pass++) {
    Scope scope = scope_open(ctx);
    Slice some = {windows->dim, pass, divide_up(count - pass, passes), passes, false};
    ok = op_pointwise_into(ctx, OP_ADD,
                           (Tensor *[]){op_slice(ctx, targets, some), op_slice(ctx, parts, some)});
    scope_close(ctx, scope);
  }
  call->outputs[0] = op_like(ctx, sum, call->inputs[0]);
  return ok && call->outputs[0];
}

static Tensor *unfold_rule(Context *ctx, const Backward *b) {
  return apply_windows(ctx, &fold_op, b->grad, b->attrs);
}

static Tensor *fold_rule(Context *ctx, const Backward *b) {
  return apply_windows(ctx, &unfold_op, b->grad, b->attrs);
}

static bool batch_windows(Context *ctx, MappedCall *b) {
  Windows windows = *(const Windows *)b->call.attrs;
  windows.dim++;
  return batch_with(ctx, b, &windows);
}

static const Primitive unfold_op = {.id = OP_UNFOLD,
                                    .name = "unfold",
                                    .kind = KIND_VIEW,
                                    .infer = infer_unfold,
                                    .vjp = unfold_rule,
                                    .jvp = linear_tangent,
                                    .batch = batch_windows};

static const Primitive fold_op = {.id = OP_FOLD,
                                  .name = "unfold_backward",
                                  .infer = infer_fold,
                                  .vjp = fold_rule,
                                  .jvp = linear_tangent,
                                  .batch = batch_windows,
                                  .decompose = decompose_fold};

Tensor *op_unfold(Context *ctx, Tensor *x, int dim, int64_t size, int64_t step) {
  if (!x || !check_at_least(ctx, "size", size, 0) || !check_at_least(ctx, "step", step, 1)) {
    return NULL;
  }
  int64_t extent = x->ndim > 0 ? x->shape[dim] : 1;
  if (size > extent) {
    return fail(ctx, "a window of size %" PRId64 " does not fit dimension %d of shape %s", size,
                dim + 1, tensor_shape_text(x).text);
  }
  if (x->ndim == 0) return op_narrow(ctx, op_flatten_all(ctx, x), 0, 0, size);
  return apply_windows(ctx, &unfold_op, x, &(Windows){dim, extent, size, step});
}
