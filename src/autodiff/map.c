// vmap: an op on mapped tensors runs once, by its batch rule, on all the examples.
#include "autodiff/levels.h"
#include "ops/join.h"

bool run_mapped(Context *ctx, const Call *call, const Level *level) {
  if (!call->op->batch) return fail(ctx, "%s cannot run under vmap", call->op->name);
  bool *is_mapped = scope_allocate(ctx, call->n_inputs, sizeof(bool));
  MappedCall batch = {.call = *call, .is_mapped = is_mapped, .size = level->batch_size};
  batch.call.inputs = tensor_list_new(ctx, call->n_inputs).items;
  if (!is_mapped || !batch.call.inputs) return false;
  for (int i = 0; i < call->n_inputs; i++) {
    const Lift *lift = lift_at(call->inputs[i], level);
    is_mapped[i] = lift != NULL;
    batch.call.inputs[i] = lift ? lift->value : call->inputs[i];
  }
  bool ok = call->op->batch(ctx, &batch);
  for (int i = 0; ok && i < call->n_outputs; i++) {
    call->outputs[i] = tensor_lift(ctx, level, call->outputs[i], NULL);
    ok = call->outputs[i] != NULL;
  }
  return ok;
}
