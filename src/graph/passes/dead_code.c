// Removes the instructions whose outputs nothing needs.
#include "graph/passes/passes.h"

// One without outputs is there for its effect.
static bool is_live(const Plan *plan, const Instruction *instruction) {
  const Call *call = &instruction->call;
  if (instruction->action == RUNS_CALLBACK && !plan->prunes_hooks) return true;
  for (int i = 0; i < call->n_outputs; i++) {
    const Buffer *buffer = buffer_of(call->outputs[i]);
    if (buffer->notes.is_needed || is_exposed(buffer)) return true;
  }
  return call->n_outputs == 0;
}

bool remove_dead_code(Context *ctx, Plan *plan) {
  (void)ctx;
  for (size_t n = plan->instructions.count; n-- > 0;) {
    const Instruction *instruction = plan->instructions.items[n];
    if (!is_live(plan, instruction)) {
      plan->instructions.items[n] = NULL;
      continue;
    }
    for (int i = 0; i < instruction->call.n_inputs; i++) {
      buffer_of(instruction->call.inputs[i])->notes.is_needed = true;
    }
  }
  return true;
}
