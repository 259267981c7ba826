// Runs once, while planning, the kernels that read only numbers and lists. No tensor from outside
// is a constant, since its values may change.
#include "core/interrupt.h"
#include "graph/passes/passes.h"

// A constant takes memory for as long as its plan lives, and reading a large one back is no faster
// than making it where it is used.
enum { MOST_BYTES_EACH = 256 << 10, MOST_BYTES_IN_ALL = 16 << 20 };

// A device reports a bad value late, and to whatever next waits for it.
static bool may_lose_an_error(const Instruction *instruction) {
  const Call *call = &instruction->call;
  if (call->op->kind == KIND_TRANSFER) return call->inputs[0]->backend->device != NULL;
  return call->backend->device && instruction->risk == RISK_VALUES;
}

static bool can_fold(const Instruction *instruction) {
  const Call *call = &instruction->call;
  if (instruction->action != RUNS_KERNEL || call->backend->calls_back) return false;
  if (may_lose_an_error(instruction)) return false;
  for (int i = 0; i < call->n_inputs; i++) {
    if (buffer_of(call->inputs[i])->kind != BUFFER_CONSTANT) return false;
  }
  for (int i = 0; i < call->n_outputs; i++) {
    const Buffer *buffer = buffer_of(call->outputs[i]);
    if (!is_private_value(buffer) || buffer->storage.size > MOST_BYTES_EACH) return false;
  }
  return true;
}

static void drop_values(Context *ctx, Buffer *buffer) {
  storage_release(ctx, buffer->real);
  buffer->real = NULL;
}

// A kernel that fails stays in the plan, to fail in each call at its own line.
static bool fold(Context *ctx, const Instruction *instruction) {
  const Call *call = &instruction->call;
  Scope scope = scope_open(ctx);
  bool ok = true;
  for (int i = 0; ok && i < call->n_outputs; i++) {
    Buffer *buffer = buffer_of(call->outputs[i]);
    ok = buffer_bind(buffer, storage_new(ctx, buffer->storage.backend, buffer->storage.size));
  }
  ok = ok && instruction->kernel(ctx, call) && !is_interrupted();
  scope_close(ctx, scope);
  clear_error(ctx);
  for (int i = 0; i < call->n_outputs; i++) {
    Buffer *buffer = buffer_of(call->outputs[i]);
    if (ok) buffer->kind = BUFFER_CONSTANT;
    if (!ok) drop_values(ctx, buffer);
  }
  return ok;
}

bool fold_constants(Context *ctx, Plan *plan) {
  size_t limit = ctx->allocator.live + MOST_BYTES_IN_ALL;
  for (size_t n = 0; n < plan->instructions.count && ctx->allocator.live < limit; n++) {
    const Instruction *instruction = plan->instructions.items[n];
    if (!can_fold(instruction) || !fold(ctx, instruction)) continue;
    plan->instructions.items[n] = NULL;
    for (int i = 0; i < instruction->call.n_inputs; i++) {
      Buffer *input = buffer_of(instruction->call.inputs[i]);
      if (--input->notes.n_reads == 0 && !input->escapes) drop_values(ctx, input);
    }
  }
  return true;
}
