// Saves what a write to a tensor from outside overwrites, if a later instruction can fail, or the
// rest would keep an interrupt waiting. A plan that ends in its writes, as a training step does,
// needs none but for the random generator.
#include "graph/passes/passes.h"
#include "ops/convert.h"

static bool is_saved(const Tensor *target) {
  const Tensor *saved = buffer_of(target)->notes.saved_view;
  if (!saved) return false;
  Reach whole = tensor_reach(saved), part = tensor_reach(target);
  return tensors_same_view(saved, target) ||
         (tensor_is_dense(saved) && whole.first <= part.first && part.last <= whole.last);
}

static bool needs_saving(const Tensor *target) {
  return buffer_of(target)->kind == BUFFER_OUTER && !is_saved(target);
}

static Instruction *backup_of(Context *ctx, Plan *plan, Tensor *target, const char *caller) {
  static const CopyAttrs unused = {0};
  size_t size = (size_t)(target->numel * dtype_size(target->dtype));
  Buffer *buffer = buffer_new(ctx, plan, BUFFER_TEMPORARY, target->backend, size);
  Instruction *backup = buffer ? instruction_new(ctx, plan, BACKS_UP, 1, 1) : NULL;
  if (!backup) return NULL;
  Layout layout;
  tensor_layout(target, &layout);
  layout_make_dense_like(&layout, target->strides);
  Scope scope = scope_open(ctx);
  const Tensor *like = tensor_on(ctx, target->backend, &layout, NULL);
  Call *call = &backup->call;
  call->outputs[0] = like ? operand_new(ctx, plan, like, buffer) : NULL;
  scope_close(ctx, scope);
  call->inputs[0] = target;
  call->op = &copy_op;
  call->attrs = &unused;
  call->backend = target->backend;
  backup->kernel = target->backend->find_kernel(call);
  backup->caller = caller;
  buffer_of(target)->notes.saved_view = target;
  return call->outputs[0] ? backup : NULL;
}

// Those before the first write to a tensor from outside that has not been saved.
static size_t count_revocable(const Plan *plan, size_t first_unsaved) {
  for (size_t n = first_unsaved; n < plan->instructions.count; n++) {
    const Call *call = &((Instruction *)plan->instructions.items[n])->call;
    for (int i = 0; i < call->n_outputs; i++) {
      if (buffer_of(call->outputs[i])->kind == BUFFER_OUTER) return n;
    }
  }
  return plan->instructions.count;
}

// Whether the instructions from `first` on compute many elements, and so many more than would have
// to be saved that saving costs little.
static bool is_long_stretch(const Plan *plan, size_t first) {
  enum { MANY_ELEMENTS = 1 << 27, LEAST_RATIO = 64 };
  double computed = 0, saved = 0;
  for (size_t n = first; n < plan->instructions.count; n++) {
    const Instruction *instruction = plan->instructions.items[n];
    int n_ops = instruction->action == RUNS_REGION ? instruction->n_parts : 1;
    for (int i = 0; i < instruction->call.n_outputs; i++) {
      const Tensor *target = instruction->call.outputs[i];
      if (i == 0) computed += (double)target->numel * n_ops;
      if (!needs_saving(target)) continue;
      saved += (double)target->numel;
      buffer_of(target)->notes.saved_view = target;
    }
  }
  for (size_t i = 0; i < plan->outer.count; i++) {
    ((Buffer *)plan->outer.items[i])->notes.saved_view = NULL;
  }
  return computed > MANY_ELEMENTS && computed > LEAST_RATIO * saved;
}

bool add_backups(Context *ctx, Plan *plan) {
  size_t last_risk = last_at_risk(plan, RISK_MEMORY);
  if (is_long_stretch(plan, count_revocable(plan, last_risk > 0 ? last_risk - 1 : 0))) {
    last_risk = plan->instructions.count + 1;
  }
  List list = {0};
  bool ok = true;
  for (size_t position = 1; ok && position <= plan->instructions.count; position++) {
    Instruction *instruction = plan->instructions.items[position - 1];
    for (int i = 0; ok && position < last_risk && i < instruction->call.n_outputs; i++) {
      Tensor *target = instruction->call.outputs[i];
      if (!needs_saving(target)) continue;
      ok = list_add(ctx, &list, backup_of(ctx, plan, target, instruction->caller));
    }
    ok = ok && list_add(ctx, &list, instruction);
  }
  size_t n_backups = ok ? list.count - plan->instructions.count : 0;
  list_free(ctx, &plan->instructions);
  plan->instructions = list;
  plan->n_revocable = count_revocable(plan, last_risk > 0 ? last_risk - 1 + n_backups : 0);
  return ok;
}
