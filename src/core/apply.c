#include "core/apply.h"

#include "core/node.h"

bool needs_gradient(const Context *ctx, int n_inputs, Tensor *const *inputs) {
  for (int i = 0; i < n_inputs && ctx->is_recording; i++) {
    if (inputs[i]->requires_grad) return true;
  }
  return false;
}

static bool join_backend(Context *ctx, Call *call, const Tensor *tensor) {
  if (tensor->is_number || tensor->backend == call->backend) return true;
  if (call->backend) {
    return fail(ctx, "cannot mix tensors on '%s' and '%s'; move one with to()", call->backend->name,
                tensor->backend->name);
  }
  call->backend = tensor->backend;
  return true;
}

static bool check_inputs(Context *ctx, Call *call) {
  for (int i = 0; i < call->n_inputs; i++) {
    const Tensor *input = call->inputs[i];
    if (!input) return false;
    if (!input->storage) return fail(ctx, "an operand of %s has no values", call->op->name);
    if (call->op->kind != KIND_TRANSFER && !join_backend(ctx, call, input)) return false;
  }
  if (!call->backend) call->backend = ctx->default_backend;
  return true;
}

static bool make_outputs(Context *ctx, const Call *call) {
  for (int i = 0; i < call->n_outputs; i++) {
    Layout layout;
    if (!call->op->infer(ctx, call, i, &layout)) return false;
    call->outputs[i] = call->op->kind == KIND_VIEW ? tensor_view(ctx, call->inputs[0], &layout)
                                                   : tensor_new(ctx, call->backend, &layout);
    if (!call->outputs[i]) return false;
  }
  return true;
}

static bool check_outputs(Context *ctx, const Call *call) {
  Layout layout;
  for (int i = 0; i < call->n_outputs; i++) {
    if (!call->op->infer(ctx, call, i, &layout)) return false;
  }
  return true;
}

static bool has_elements_to_write(const Call *call) {
  for (int i = 0; i < call->n_outputs; i++) {
    if (call->outputs[i]->numel > 0) return true;
  }
  return false;
}

static bool run_kernel(Context *ctx, Kernel kernel, const Call *call) {
  if (!has_elements_to_write(call)) return true;
  Scope scope = scope_open(ctx);
  bool ok = kernel(ctx, call);
  scope_close(ctx, scope);
  return ok;
}

// Moves values between any two backends by way of the host, a piece at a time.
static bool transfer_kernel(Context *ctx, const Call *call) {
  const int64_t piece_size = 1 << 20;
  const Tensor *from = call->inputs[0];
  const Tensor *to = call->outputs[0];
  int64_t start = from->offset * dtype_size(from->dtype);
  int64_t total = from->numel * dtype_size(from->dtype);
  void *piece = scope_allocate(ctx, min_int64(total, piece_size), 1);
  bool ok = piece != NULL;
  for (int64_t done = 0; ok && done < total; done += piece_size) {
    size_t size = (size_t)min_int64(total - done, piece_size);
    ok = from->backend->download(ctx, piece, from->storage, (size_t)(start + done), size) &&
         to->backend->upload(ctx, to->storage, (size_t)done, piece, size);
  }
  return ok;
}

// Runs the decomposition as if it were a kernel: unrecorded, and with outputs that are new tensors.
static bool run_decomposition(Context *ctx, const Call *call) {
  if (!call->op->decompose) {
    return fail(ctx, "the '%s' backend has no kernel for %s", call->backend->name, call->op->name);
  }
  if (!check_outputs(ctx, call)) return false;
  bool was_recording = set_recording(ctx, false);
  bool ok = call->op->decompose(ctx, call);
  set_recording(ctx, was_recording);
  for (int i = 0; ok && i < call->n_outputs; i++) {
    call->outputs[i] = tensor_detach(ctx, call->outputs[i]);
    ok = call->outputs[i] != NULL;
  }
  return ok;
}

static bool compute(Context *ctx, const Call *call) {
  if (call->op->kind == KIND_VIEW) return make_outputs(ctx, call);
  Kernel kernel =
      call->op->kind == KIND_TRANSFER ? transfer_kernel : call->backend->find_kernel(call);
  if (!kernel) return run_decomposition(ctx, call);
  return make_outputs(ctx, call) && run_kernel(ctx, kernel, call);
}

static bool has_float_output(const Call *call) {
  for (int i = 0; i < call->n_outputs; i++) {
    if (dtype_is_float(call->outputs[i]->dtype)) return true;
  }
  return false;
}

bool apply_call(Context *ctx, Call *call) {
  if (!check_inputs(ctx, call)) return false;
  if (!needs_gradient(ctx, call->n_inputs, call->inputs)) return compute(ctx, call);
  if (!call->op->vjp && call->op->decompose) {
    return check_outputs(ctx, call) && call->op->decompose(ctx, call);
  }
  return compute(ctx, call) && (!has_float_output(call) || node_record(ctx, call));
}

Tensor *apply_single(Context *ctx, Call call) {
  Tensor *output = NULL;
  call.outputs = &output;
  call.n_outputs = 1;
  Scope scope = scope_open(ctx);
  if (!apply_call(ctx, &call)) output = NULL;
  // A decomposition leaves temporaries behind; they need not outlive it.
  return scope_open(ctx) == scope + 1 ? output : scope_return(ctx, scope, output);
}

static bool check_fit(Context *ctx, const Call *call, int output) {
  Layout layout;
  if (!call->op->infer(ctx, call, output, &layout)) return false;
  const Tensor *target = call->outputs[output];
  if (tensor_has_shape(target, layout.shape.ndim, layout.shape.dims)) return true;
  return fail(ctx, "cannot write a result of shape %s into a tensor of shape %s",
              shape_text(&layout.shape).text, tensor_shape_text(target).text);
}

bool apply_into(Context *ctx, Call *call) {
  call->backend = call->outputs[0]->backend;
  if (!check_inputs(ctx, call)) return false;
  for (int i = 0; i < call->n_outputs; i++) {
    if (!check_fit(ctx, call, i)) return false;
  }
  Kernel kernel = call->backend->find_kernel(call);
  if (!kernel || !run_kernel(ctx, kernel, call)) return false;
  for (int i = 0; i < call->n_outputs; i++) call->outputs[i]->storage->version++;
  return true;
}
