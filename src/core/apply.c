#include "core/apply.h"

#include "core/event.h"
#include "core/interrupt.h"
#include "core/lift.h"
#include "core/node.h"
#include "core/tracer.h"

bool needs_gradient(const Context *ctx, int n_inputs, Tensor *const *inputs) {
  for (int i = 0; i < n_inputs && ctx->is_recording; i++) {
    if (inputs[i]->requires_grad) return true;
  }
  return false;
}

bool needs_derivative(const Context *ctx, int n_inputs, Tensor *const *inputs) {
  for (int i = 0; i < n_inputs && ctx->n_levels > 0; i++) {
    if (tensor_has_tangent(ctx, inputs[i])) return true;
  }
  return needs_gradient(ctx, n_inputs, inputs);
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

static bool check_inputs(Context *ctx, Call *call, bool *is_lifted) {
  *is_lifted = false;
  for (int i = 0; i < call->n_inputs; i++) {
    const Tensor *input = call->inputs[i];
    if (!input) return false;
    if (!input->storage) return fail(ctx, "an operand of %s has no values", call->op->name);
    if (input->storage->lift) *is_lifted = true;
    if (!call->op->crosses_backends && !join_backend(ctx, call, input)) return false;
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

static bool run_kernel(Context *ctx, Kernel kernel, const Call *call, bool is_in_place) {
  if (!has_elements_to_write(call)) return true;
  if (ctx->tracer) {
    return !take_interrupt(ctx) && ctx->tracer->record(ctx, call, kernel, is_in_place);
  }
  Scope scope = scope_open(ctx);
  if (ctx->observer) count_flops(ctx, call);
  // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): only a trace may be without a kernel
  bool ok = kernel(ctx, call);
  scope_close(ctx, scope);
  return !take_interrupt(ctx) && ok;
}

// From one device to another, by way of the host, a piece at a time.
static bool transfer_in_pieces(Context *ctx, const Tensor *from, const Tensor *to) {
  const int64_t piece_size = 1 << 20;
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

static bool transfer_kernel(Context *ctx, const Call *call) {
  const Tensor *from = call->inputs[0], *to = call->outputs[0];
  int64_t item_size = dtype_size(from->dtype);
  size_t size = (size_t)(from->numel * item_size);
  if (!from->backend->device) {
    return to->backend->upload(ctx, to->storage, 0, tensor_data(from), size);
  }
  if (to->backend->device) return transfer_in_pieces(ctx, from, to);
  return from->backend->download(ctx, tensor_data(to), from->storage,
                                 (size_t)(from->offset * item_size), size);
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

static Kernel find_kernel(const Call *call) {
  return call->op->kind == KIND_TRANSFER ? transfer_kernel : call->backend->find_kernel(call);
}

static bool compute(Context *ctx, const Call *call) {
  if (call->op->kind == KIND_VIEW) return make_outputs(ctx, call);
  Kernel kernel = find_kernel(call);
  if (!kernel && !(ctx->tracer && call->op->branches)) return run_decomposition(ctx, call);
  return make_outputs(ctx, call) && run_kernel(ctx, kernel, call, false);
}

static bool compute_observed(Context *ctx, const Call *call) {
  Event event;
  event_start(ctx, &event, call->op->name, false);
  event.is_decomposed = call->op->kind != KIND_VIEW && !find_kernel(call);
  return event_finish(ctx, &event, compute(ctx, call));
}

static bool record(Context *ctx, const Call *call) {
  return !has_float_output(call) || node_record(ctx, call);
}

static bool is_differentiated_by_parts(const Primitive *op) {
  return !op->vjp && !op->joint_vjp && op->decompose;
}

// Runs the call on its inputs as they are now that a level has closed.
static bool apply_settled(Context *ctx, Call call) {
  Tensor **given = call.inputs;
  call.inputs = scope_allocate(ctx, call.n_inputs, sizeof(Tensor *));
  if (!call.inputs) return false;
  for (int i = 0; i < call.n_inputs; i++) call.inputs[i] = tensor_settle(ctx, given[i]);
  return apply_call(ctx, &call);
}

// The op is recorded at this level, for the passes that run inside the transform, and the ops that
// the level runs are recorded in turn, for those that run outside it.
static bool apply_lifted(Context *ctx, const Call *call) {
  const Level *level = highest_level(call->n_inputs, call->inputs);
  if (!level_find(ctx, level->id)) return apply_settled(ctx, *call);
  if (!check_outputs(ctx, call)) return false;
  if (!call->op->batch && call->op->decompose) return call->op->decompose(ctx, call);
  if (is_differentiated_by_parts(call->op) && needs_derivative(ctx, call->n_inputs, call->inputs)) {
    return call->op->decompose(ctx, call);
  }
  return level->run(ctx, call, level) &&
         (!needs_gradient(ctx, call->n_inputs, call->inputs) || record(ctx, call));
}

bool apply_call(Context *ctx, Call *call) {
  bool is_lifted;
  if (!check_inputs(ctx, call, &is_lifted)) return false;
  if (is_lifted) return apply_lifted(ctx, call);
  bool is_recorded = needs_gradient(ctx, call->n_inputs, call->inputs);
  if (is_recorded && is_differentiated_by_parts(call->op)) {
    return check_outputs(ctx, call) && call->op->decompose(ctx, call);
  }
  bool ok = ctx->observer ? compute_observed(ctx, call) : compute(ctx, call);
  return ok && (!is_recorded || record(ctx, call));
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

bool apply_backward_op(Context *ctx, const Primitive *op, const Backward *b, size_t attrs_size,
                       int n_grads, Tensor **grads) {
  Tensor **inputs = scope_allocate(ctx, 1 + b->n_inputs, sizeof(Tensor *));
  if (!inputs) return false;
  inputs[0] = b->grad;
  for (int i = 0; i < b->n_inputs; i++) inputs[1 + i] = b->inputs[i];
  return apply_call(
      ctx, &(Call){op, inputs, grads, 1 + b->n_inputs, n_grads, b->attrs, attrs_size, NULL});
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
  bool is_lifted;
  if (!check_inputs(ctx, call, &is_lifted)) return false;
  for (int i = 0; i < call->n_outputs; i++) {
    if (!check_fit(ctx, call, i)) return false;
  }
  Kernel kernel = call->backend->find_kernel(call);
  if (!kernel || is_lifted || highest_level(call->n_outputs, call->outputs)) return false;
  Event event;
  event_start(ctx, &event, call->op->name, false);
  hold_interrupts();
  bool ok = run_kernel(ctx, kernel, call, true);
  release_interrupts();
  for (int i = 0; ok && i < call->n_outputs; i++) call->outputs[i]->storage->version++;
  return event_finish(ctx, &event, ok);
}
