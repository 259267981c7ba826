#include "graph/trace.h"

#include <string.h>

#include "core/callbacks.h"
#include "core/lift.h"
#include "graph/guard.h"
#include "graph/history.h"
#include "graph/passes/passes.h"
#include "graph/saved.h"
#include "ops/convert.h"

static Buffer *constant_for(Context *ctx, Trace *trace, const Tensor *tensor) {
  Storage *real = tensor->storage;
  if (real->backend != &host_backend) return fail(ctx, "a tensor is from outside the trace");
  uint64_t key = 0;
  if (tensor->is_number) {
    uint64_t bits = (uint64_t)number_value(tensor).integer;
    key = mix_key(mix_key(tensor->dtype, bits >> 32), bits);
    const Tensor *known = table_get(&trace->numbers, key);
    if (known && known->dtype == tensor->dtype && (uint64_t)number_value(known).integer == bits) {
      return buffer_of(known);
    }
  }
  Buffer *buffer = buffer_new(ctx, trace->plan, BUFFER_CONSTANT, real->backend, real->size);
  if (!buffer) return NULL;
  buffer_bind(buffer, storage_retain(real));
  if (!key) return buffer;
  Tensor *number = operand_new(ctx, trace->plan, tensor, buffer);
  return number && table_set(ctx, &trace->numbers, key, number) ? buffer : NULL;
}

Tensor *operand_for(Context *ctx, Trace *trace, const Tensor *tensor) {
  Storage *storage = tensor->storage;
  if (storage->trace && !storage->data) {
    storage->data = buffer_new(ctx, trace->plan, BUFFER_TEMPORARY, storage->backend, storage->size);
  }
  Buffer *buffer = storage->trace ? storage->data : constant_for(ctx, trace, tensor);
  return buffer ? operand_new(ctx, trace->plan, tensor, buffer) : NULL;
}

// A write that replaces all of a temporary goes to a new buffer, which its views then see. So
// nearly every buffer holds one value, and the passes need not mind the write.
static bool renames(const Call *call, const Tensor *target) {
  const Buffer *buffer = target->storage->data;
  return (call->op->kind == KIND_POINTWISE || call->op->id == OP_FILL) &&
         (!buffer || (buffer->kind == BUFFER_TEMPORARY && !buffer->escapes)) &&
         tensor_fills_storage(target);
}

static bool take_operands(Context *ctx, Trace *trace, const Call *call, bool is_in_place,
                          Call *own) {
  for (int i = 0; i < call->n_inputs; i++) {
    if (!(own->inputs[i] = operand_for(ctx, trace, call->inputs[i]))) return false;
  }
  for (int i = 0; i < call->n_outputs; i++) {
    bool is_renamed = is_in_place && renames(call, call->outputs[i]);
    if (is_renamed) call->outputs[i]->storage->data = NULL;
    if (!(own->outputs[i] = operand_for(ctx, trace, call->outputs[i]))) return false;
    if (is_in_place && !is_renamed) buffer_of(own->outputs[i])->is_mutable = true;
  }
  return true;
}

static bool append(Context *ctx, Plan *plan, Instruction *instruction) {
  instruction->caller = ctx->caller;
  char site[256] = "";
  if (instruction->risk == RISK_VALUES) ctx->callbacks->locate(ctx, site, sizeof site);
  if (*site && !(instruction->site = slab_copy(ctx, &plan->slab, site, strlen(site) + 1))) {
    return false;
  }
  return list_add(ctx, &plan->instructions, instruction);
}

static bool record(Context *ctx, const Call *call, Kernel kernel, bool is_in_place) {
  Trace *trace = trace_of(ctx);
  Instruction *instruction = instruction_new(
      ctx, trace->plan, kernel ? RUNS_KERNEL : RUNS_DECOMPOSITION, call->n_inputs, call->n_outputs);
  if (!instruction || !take_operands(ctx, trace, call, is_in_place, &instruction->call)) {
    return false;
  }
  Call *own = &instruction->call;
  own->op = call->op;
  own->backend = call->backend;
  own->attrs_size = call->attrs_size;
  if (call->attrs) own->attrs = slab_copy(ctx, &trace->plan->slab, call->attrs, call->attrs_size);
  const Fuser *fuser = call->backend->fuser;
  instruction->kernel = kernel;
  instruction->risk = kernel && fuser ? fuser->risk_of(call) : RISK_VALUES;
  trace->plan->calls_back |= call->backend->calls_back;
  if (!trace->plan->device) trace->plan->device = call->backend->device;
  return (own->attrs || !call->attrs) && append(ctx, trace->plan, instruction);
}

// Only what the view reaches is copied: in another call, there may be nothing around it.
static bool copy_values(Context *ctx, Tensor *tensor) {
  if (tensor->numel == 0) return true;
  Reach reach = tensor_reach(tensor);
  Layout span = {tensor->dtype, {1, {reach.last - reach.first + 1}}, {1}, reach.first};
  Scope scope = scope_open(ctx);
  const Tensor *copy = op_clone(ctx, tensor_view(ctx, tensor, &span));
  if (copy) {
    storage_release(ctx, tensor->storage);
    tensor->storage = storage_retain(copy->storage);
    tensor->offset -= reach.first;
  }
  scope_close(ctx, scope);
  return copy != NULL;
}

// A hook may keep a tensor, for a loss that is put together after the call.
static bool link_inputs(Context *ctx, Trace *trace, TensorList inputs, Instruction *callback) {
  callback->linked = slab_take(ctx, &trace->plan->slab, (size_t)inputs.count * sizeof(Export *));
  for (int i = 0; callback->linked && i < inputs.count; i++) {
    if (!inputs.items[i]->requires_grad || trace->plan->prunes_hooks) continue;
    if (!(callback->linked[i] = export_tensor(ctx, trace, inputs.items[i]))) return false;
  }
  return callback->linked != NULL;
}

TensorList trace_callback(Context *ctx, Callback function, TensorList inputs, TensorList models) {
  Trace *trace = trace_of(ctx);
  TensorList results = tensor_list_new(ctx, models.count);
  if (!results.items) return results;
  for (int i = 0; i < models.count; i++) {
    const Tensor *model = models.items[i];
    Shape shape = tensor_shape(model);
    results.items[i] = tensor_empty(ctx, model->backend, model->dtype, &shape);
  }
  Call call = {NULL, inputs.items, results.items, .n_inputs = inputs.count,
               .n_outputs = results.count};
  Instruction *instruction =
      instruction_new(ctx, trace->plan, RUNS_CALLBACK, call.n_inputs, call.n_outputs);
  if (ctx->has_failed || !bind_grads(ctx, trace) || !link_inputs(ctx, trace, inputs, instruction) ||
      !take_operands(ctx, trace, &call, false, &instruction->call)) {
    return (TensorList){0};
  }
  instruction->risk = RISK_VALUES;
  instruction->function = function;
  instruction->is_recording = ctx->is_recording;
  instruction->nodes_before = ctx->nodes_made - trace->nodes_before;
  instruction->callbacks_before = trace->n_callbacks++;
  trace->plan->calls_back = true;
  return append(ctx, trace->plan, instruction) ? results : (TensorList){0};
}

void trace_set_paused(Context *ctx, Plan *plan, bool is_paused) {
  Trace *trace = plan->trace;
  if (!trace || is_paused == (ctx->tracer != &trace->tracer)) return;
  ctx->tracer = is_paused ? NULL : &trace->tracer;
  Tensor *other = trace->random_state;
  trace->random_state = ctx->random_state;
  ctx->random_state = other;
}

TensorList trace_open(Context *ctx, Plan *plan, TensorList arguments, bool joins_arguments) {
  TensorList stand_ins = tensor_list_new(ctx, arguments.count);
  Trace *trace = stand_ins.items ? allocate(ctx, sizeof *trace) : NULL;
  if (!trace) return (TensorList){0};
  ctx->traces_made = ctx->traces_made % (PLACEHOLDER_TRACE - 1) + 1;
  *trace = (Trace){
      .tracer = {ctx->traces_made, record, touch_source_grad, copy_values, note_saved_use, NULL},
      .plan = plan,
      .nodes_before = ctx->nodes_made,
      .random_state = ctx->random_state};
  plan->trace = trace;
  plan->setting = setting_of(ctx);
  plan->n_arguments = (size_t)arguments.count;
  ctx->tracer = &trace->tracer;
  for (int i = 0; i < arguments.count; i++) {
    const Source *source = add_source(ctx, trace, arguments.items[i], !joins_arguments);
    if (!source) return (TensorList){0};
    stand_ins.items[i] = source->stand_in;
  }
  Tensor *state = traced(ctx, ctx->random_state);
  if (!state) return (TensorList){0};
  ctx->random_state = state;
  return stand_ins;
}

// It makes a difference whether two tensors are one if either is written, or has a gradient.
static void settle_sources(const Plan *plan) {
  for (size_t i = 0; i < plan->sources.count; i++) {
    Source *source = plan->sources.items[i];
    if (source->same_as) continue;
    Buffer *buffer = buffer_of(source->view);
    source->flips_requires_grad = source->stand_in->requires_grad != source->standing.requires_grad;
    buffer->is_exclusive |= buffer->is_mutable || source->touches_grad || source->stand_in->node;
  }
}

bool trace_finish(Context *ctx, TensorList results) {
  Trace *trace = trace_of(ctx);
  Plan *plan = trace->plan;
  if (trace->is_broken) {
    return fail(ctx, "the function went on after an error that ended its trace");
  }
  bool ok = true;
  for (int i = 0; ok && i < results.count; i++) {
    ok = list_add(ctx, &plan->results, export_tensor(ctx, trace, results.items[i]));
  }
  ok = ok && bind_grads(ctx, trace) && model_history(ctx, trace);
  plan->eager_reason = trace->tracer.eager_reason;
  if (plan->eager_reason) {
    clear_error(ctx);
  } else {
    settle_sources(plan);
  }
  trace_close(ctx, plan);
  plan->is_ready = plan->eager_reason || (ok && run_passes(ctx, plan));
  return plan->is_ready;
}

void trace_close(Context *ctx, Plan *plan) {
  Trace *trace = plan->trace;
  if (!trace) return;
  trace_set_paused(ctx, plan, true);
  plan->trace = NULL;
  for (size_t i = 0; i < plan->exports.count; i++) {
    tensor_replace(ctx, &((Export *)plan->exports.items[i])->traced, NULL);
  }
  for (size_t i = 0; i < plan->sources.count; i++) {
    Source *source = plan->sources.items[i];
    if (source->stand_in) source->stand_in->stands_in = false;
    tensor_replace(ctx, &source->stand_in, NULL);
    // A hook's number could otherwise come to mean another hook.
    if (!source->is_captured && !source->standing.hook) {
      tensor_replace(ctx, &source->original, NULL);
    }
  }
  Table *tables[] = {&trace->sources, &trace->siblings, &trace->symbols, &trace->numbers,
                     &trace->exports};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) table_free(ctx, tables[i]);
  list_free(ctx, &trace->grad_users);
  deallocate(ctx, trace, sizeof *trace);
}
