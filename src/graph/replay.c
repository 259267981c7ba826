#include "graph/replay.h"

#include "core/callbacks.h"
#include "core/event.h"
#include "core/interrupt.h"
#include "graph/history.h"
#include "graph/saved.h"
#include "ops/convert.h"
#include "ops/write.h"

// Eager code frees the old gradients before it makes new ones. Here they must outlast whatever can
// fail, and would double the memory, if the new ones could not take their place.
static void reuse_grad(const Source *source) {
  const Tensor *old = source->current->grad;
  Buffer *buffer = source->reusable;
  if (old && buffer && !buffer->real && old->refs == 1 && old->storage->refs == 1 &&
      !old->storage->loan && old->storage->backend == buffer->storage.backend &&
      old->storage->size == buffer->storage.size) {
    buffer_bind(buffer, storage_retain(old->storage));
  }
}

// A hook might free a tensor that the plan still needs.
static bool hold_sources(Context *ctx, const Plan *plan) {
  for (size_t i = 0; i < plan->sources.count; i++) {
    Source *source = plan->sources.items[i];
    Tensor *tensor = source->current;
    if (plan->calls_back && !scope_borrow(ctx, tensor)) return false;
    if (source->flips_requires_grad && !tensor_set_requires_grad(ctx, tensor, true)) return false;
    if (!source->binds_grad) continue;
    reuse_grad(source);
    source->old_grad = tensor->grad;
    if (tensor->grad && !scope_borrow(ctx, tensor->grad)) return false;
  }
  return true;
}

// While the plan runs, a tensor requires a gradient if it does so before or after.
static void settle_requires_grad(Context *ctx, const Plan *plan, bool has_run) {
  for (size_t i = 0; i < plan->sources.count; i++) {
    const Source *source = plan->sources.items[i];
    if (source->flips_requires_grad && source->standing.requires_grad == has_run) {
      tensor_set_requires_grad(ctx, source->current, false);
    }
  }
}

// The allocator most often gives an arena the block that it had in the last call.
static bool allocate_buffers(Context *ctx, const Plan *plan) {
  bool has_moved = false;
  for (size_t i = 0; i < plan->fresh.count; i++) {
    Buffer *buffer = plan->fresh.items[i];
    const void *earlier = buffer->storage.data;
    if (!buffer->real &&
        !buffer_bind(buffer, storage_new(ctx, buffer->storage.backend, buffer->storage.size))) {
      for (size_t k = 0; k < i; k++) ((Buffer *)plan->fresh.items[k])->storage.data = NULL;
      return false;
    }
    has_moved |= !buffer->escapes && buffer->storage.data != earlier;
  }
  for (size_t i = 0; has_moved && i < plan->placed.count; i++) {
    Buffer *part = plan->placed.items[i];
    part->storage.data = (char *)part->arena->storage.data + part->offset;
  }
  return true;
}

static void release_buffers(Context *ctx, const Plan *plan) {
  for (size_t i = 0; i < plan->fresh.count; i++) {
    Buffer *buffer = plan->fresh.items[i];
    storage_release(ctx, buffer->real);
    buffer->real = NULL;
  }
}

static bool make_exports(Context *ctx, const Plan *plan) {
  for (size_t i = 0; i < plan->exports.count; i++) {
    Export *export = plan->exports.items[i];
    export->current = export->source ? export->source->current : materialize(ctx, export->view);
    if (!export->current) return false;
    if (!export->source) export->current->is_parameter = export->view->is_parameter;
  }
  for (size_t i = 0; i < plan->exports.count; i++) {
    const Export *export = plan->exports.items[i];
    if (export->grad) tensor_replace(ctx, &export->current->grad, export->grad->current);
  }
  return true;
}

static bool store_results(Context *ctx, const Call *call, Tensor *const *results) {
  for (int i = 0; i < call->n_outputs; i++) {
    if (!results[i]) return fail(ctx, "a hook gave no tensor");
    if (!op_assign(ctx, call->outputs[i], tensor_detach(ctx, results[i]))) return false;
  }
  return true;
}

static bool run_decomposition(Context *ctx, const Call *call) {
  Call apart = *call;
  apart.outputs = tensor_list_new(ctx, call->n_outputs).items;
  return apart.outputs && call->op->decompose(ctx, &apart) &&
         store_results(ctx, call, apart.outputs);
}

static bool run_callback(Context *ctx, const Instruction *instruction) {
  const Call *call = &instruction->call;
  Tensor **values = tensor_list_new(ctx, count_operands(instruction)).items;
  if (!values) return false;
  for (int i = 0; i < call->n_inputs; i++) {
    const Export *linked = instruction->linked[i];
    values[i] = linked ? linked->current : materialize(ctx, call->inputs[i]);
  }
  Exchange exchange = {values, call->n_inputs, values + call->n_inputs, call->n_outputs};
  set_recording(ctx, instruction->is_recording);
  bool ok = ctx->callbacks->call(ctx, instruction->function, &exchange);
  set_recording(ctx, false);
  return ok && store_results(ctx, call, exchange.results);
}

static bool run_callback_at(Context *ctx, const Plan *plan, size_t position) {
  const Instruction *callback = plan->instructions.items[position];
  watch_saved(plan);
  bool ok = run_callback(ctx, callback) && check_saved_unwritten(ctx, plan, callback);
  history_pass_callback(plan, position);
  return ok;
}

static bool execute(Context *ctx, const Instruction *instruction) {
  const Call *call = &instruction->call;
  switch (instruction->action) {
  case RUNS_REGION: return call->backend->fuser->run(ctx, instruction->prepared);
  case RUNS_DECOMPOSITION: return run_decomposition(ctx, call);
  case BINDS_GRAD: {
    const Export *grad = instruction->grad;
    tensor_replace(ctx, &instruction->owner->current->grad, grad ? grad->current : NULL);
    return true;
  }
  default: return instruction->kernel(ctx, call);
  }
}

static bool execute_observed(Context *ctx, const Instruction *instruction) {
  Action action = instruction->action;
  if (action == BINDS_GRAD) return execute(ctx, instruction);
  bool is_region = action == RUNS_REGION;
  Event event;
  event_start(ctx, &event, is_region ? "fused" : instruction->call.op->name, false);
  event.is_decomposed = action == RUNS_DECOMPOSITION;
  if (action == RUNS_KERNEL) count_flops(ctx, &instruction->call);
  for (int i = 0; is_region && i < instruction->n_parts; i++) {
    count_flops(ctx, &instruction->parts[i]->call);
  }
  return event_finish(ctx, &event, execute(ctx, instruction));
}

// Takes back what the first `count` instructions did.
static void undo(Context *ctx, const Plan *plan, size_t count) {
  for (size_t i = count; i-- > 0;) {
    const Instruction *instruction = plan->instructions.items[i];
    if (instruction->action != BACKS_UP) continue;
    Call back = instruction->call;
    back.inputs = instruction->call.outputs;
    back.outputs = instruction->call.inputs;
    instruction->kernel(ctx, &back);
  }
  for (size_t i = 0; i < plan->sources.count; i++) {
    const Source *source = plan->sources.items[i];
    if (!source->binds_grad) continue;
    Tensor *old = source->old_grad;
    bool is_lost = old && source->reusable && source->reusable->real == old->storage &&
                   source->reused_at <= count + 1;
    tensor_replace(ctx, &source->current->grad, is_lost ? NULL : old);
  }
}

static bool run_range(Context *ctx, Plan *plan, size_t first, size_t end) {
  Scope scope = scope_open(ctx);
  for (size_t i = first; i < end; i++) {
    const Instruction *instruction = plan->instructions.items[i];
    ctx->caller = instruction->caller;
    bool ok = instruction->action == RUNS_CALLBACK ? run_callback_at(ctx, plan, i)
              : ctx->observer                      ? execute_observed(ctx, instruction)
                                                   : execute(ctx, instruction);
    if (scope_open(ctx) > scope) scope_close(ctx, scope);
    if (!take_interrupt(ctx) && ok) continue;
    plan->failed = instruction;
    hold_interrupts();
    undo(ctx, plan, i);
    release_interrupts();
    return false;
  }
  return true;
}

// An interrupt waits once the call can no longer be taken back.
static bool run_instructions(Context *ctx, Plan *plan) {
  if (!run_range(ctx, plan, 0, plan->n_revocable)) return false;
  hold_interrupts();
  bool ok = run_range(ctx, plan, plan->n_revocable, plan->instructions.count);
  release_interrupts();
  if (!ok) return false;
  for (size_t i = 0; i < plan->outer.count; i++) {
    const Buffer *buffer = plan->outer.items[i];
    buffer->real->version += buffer->is_mutable;
  }
  return true;
}

// An observer times each instruction apart.
static bool run_on_device(Context *ctx, Plan *plan) {
  Device *device = plan->device;
  bool is_held = device && !ctx->observer && device->begin_replay(device, &plan->recording);
  bool ok = run_instructions(ctx, plan);
  return (!is_held || device->end_replay(ctx, device)) && ok;
}

TensorList plan_run(Context *ctx, Plan *plan) {
  plan->failed = NULL;
  plan->is_running = true;
  bool was_recording = set_recording(ctx, false);
  TensorList results = tensor_list_new(ctx, (int64_t)plan->results.count);
  bool ok = results.items && hold_sources(ctx, plan) && allocate_buffers(ctx, plan) &&
            make_exports(ctx, plan) && history_open(ctx, plan) && run_on_device(ctx, plan);
  history_close(ctx, plan);
  settle_requires_grad(ctx, plan, ok);
  release_buffers(ctx, plan);
  set_recording(ctx, was_recording);
  plan->is_running = false;
  for (int i = 0; ok && i < results.count; i++) {
    results.items[i] = ((Export *)plan->results.items[i])->current;
  }
  return ok ? results : (TensorList){0};
}
