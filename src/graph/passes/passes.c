#include "graph/passes/passes.h"

#include "graph/history.h"

typedef bool (*Pass)(Context *ctx, Plan *plan);

static const struct {
  const char *name;
  Pass run;
} passes[PASS_COUNT] = {
    [PASS_DEAD_CODE] = {"dead_code", remove_dead_code},
    [PASS_CONSTANT_FOLDING] = {"constant_folding", fold_constants},
    [PASS_COMMON_SUBEXPRESSIONS] = {"common_subexpressions", merge_common_subexpressions},
    [PASS_POOLING_FUSION] = {"pooling_fusion", fuse_into_pooling},
    [PASS_MATMUL_FUSION] = {"matmul_fusion", fuse_into_products},
    [PASS_POINTWISE_FUSION] = {"pointwise_fusion", fuse_pointwise},
    [PASS_BUFFER_REUSE] = {"buffer_reuse", place_buffers},
};

const char *pass_name(PassId pass) { return passes[pass].name; }

size_t last_at_risk(const Plan *plan, Risk risk) {
  size_t position = plan->instructions.count;
  while (position > 0 && ((Instruction *)plan->instructions.items[position - 1])->risk < risk) {
    position--;
  }
  return position;
}

static void take_notes(const Plan *plan) {
  for (size_t i = 0; i < plan->buffers.count; i++) {
    ((Buffer *)plan->buffers.items[i])->notes = (Notes){0};
  }
  for (size_t position = 1; position <= plan->instructions.count; position++) {
    const Instruction *instruction = plan->instructions.items[position - 1];
    for (int i = 0; i < count_operands(instruction); i++) {
      Notes *notes = &buffer_of(instruction->call.inputs[i])->notes;
      notes->last_use = position;
      if (i < instruction->call.n_inputs) {
        notes->n_reads++;
      } else if (!notes->first_write) {
        notes->first_write = position;
      }
    }
  }
}

static bool run_pass(Context *ctx, Plan *plan, Pass pass) {
  take_notes(plan);
  bool ok = pass(ctx, plan);
  List *list = &plan->instructions;
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    if (list->items[i]) list->items[kept++] = list->items[i];
  }
  list->count = kept;
  return ok;
}

static void mark_exported_buffers(const Plan *plan) {
  for (size_t i = 0; i < plan->exports.count; i++) {
    buffer_of(((Export *)plan->exports.items[i])->view)->escapes = true;
  }
  mark_saved_buffers(plan);
}

// Not before the dead code is gone, which may include callbacks.
static void mark_hooked_buffers(const Plan *plan) {
  for (size_t n = 0; n < plan->instructions.count; n++) {
    const Instruction *instruction = plan->instructions.items[n];
    for (int i = 0; instruction->action == RUNS_CALLBACK && i < instruction->call.n_inputs; i++) {
      buffer_of(instruction->call.inputs[i])->escapes = true;
    }
  }
}

bool run_passes(Context *ctx, Plan *plan) {
  for (size_t i = 0; i < plan->instructions.count; i++) {
    plan->n_traced += ((Instruction *)plan->instructions.items[i])->action != BINDS_GRAD;
  }
  mark_exported_buffers(plan);
  for (PassId id = 0; id < PASS_BUFFER_REUSE; id++) {
    size_t before = plan->instructions.count;
    if (!plan->skips[id] && !run_pass(ctx, plan, passes[id].run)) return false;
    plan->savings[id] = (int64_t)(before - plan->instructions.count);
    if (id == PASS_DEAD_CODE) mark_hooked_buffers(plan);
  }
  return run_pass(ctx, plan, add_backups) && run_pass(ctx, plan, place_buffers);
}
