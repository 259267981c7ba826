// Gathers pointwise kernels, and a reduction after them, into regions.
//
// Within a stretch of kernels that can be fused, there is an open group for each shape. The groups
// are independent of each other: one is closed as soon as an instruction outside it depends on it,
// or would change what it reads. Any other instruction closes them all, so nothing waits for long.
#include <string.h>

#include "graph/passes/passes.h"

enum { MAX_GROUPS = 8, ALL_GROUPS = (1 << MAX_GROUPS) - 1, MOST_CALL_OPERANDS = 4 };

typedef struct {
  Instruction *parts[MAX_REGION_CALLS];
  int count;
  int n_operands; // as a Fuser counts them
} Group;

typedef struct {
  Plan *plan;
  size_t n_done; // the instructions that are back in the plan, which is never more than were taken
  Group groups[MAX_GROUPS];
  int next_victim;
} Fusion;

static Notes *notes_of(const Tensor *operand) { return &buffer_of(operand)->notes; }

static bool is_passed_on(const Tensor *operand, unsigned group_bit) {
  const Notes *notes = notes_of(operand);
  return is_private_value(buffer_of(operand)) && (notes->writers & group_bit) &&
         notes->n_reads > 0 && notes->n_inner_reads == notes->n_reads;
}

// The region's own call has the operands that lie in memory.
static Instruction *region_new(Context *ctx, Plan *plan, const Group *group, unsigned bit) {
  Tensor *inputs[3 * MAX_REGION_CALLS], *outputs[MAX_REGION_CALLS];
  int n_inputs = 0, n_outputs = 0;
  Region region = {.count = group->count};
  for (int n = 0; n < group->count; n++) {
    const Call *call = region.calls[n] = &group->parts[n]->call;
    for (int i = 0; i < call->n_inputs; i++) {
      if (!is_passed_on(call->inputs[i], bit)) inputs[n_inputs++] = call->inputs[i];
    }
    region.is_stored[n] = !is_passed_on(call->outputs[0], bit);
    if (region.is_stored[n]) outputs[n_outputs++] = call->outputs[0];
  }
  Instruction *fused = instruction_new(ctx, plan, RUNS_REGION, n_inputs, n_outputs);
  if (!list_add(ctx, &plan->regions, fused)) return NULL;
  memcpy(fused->call.inputs, inputs, (size_t)n_inputs * sizeof(Tensor *));
  memcpy(fused->call.outputs, outputs, (size_t)n_outputs * sizeof(Tensor *));
  fused->call.backend = group->parts[0]->call.backend;
  fused->caller = group->parts[0]->caller;
  fused->n_parts = group->count;
  fused->parts = slab_copy(ctx, &plan->slab, group->parts, (size_t)group->count * sizeof(void *));
  fused->prepared = fused->call.backend->fuser->prepare(ctx, &region, &fused->prepared_size);
  return fused->parts && fused->prepared ? fused : NULL;
}

static void close_group(Context *ctx, Fusion *fusion, int index) {
  Group *group = &fusion->groups[index];
  unsigned bit = 1u << index;
  if (group->count == 0) return;
  fusion->plan->instructions.items[fusion->n_done++] =
      group->count == 1 ? group->parts[0] : region_new(ctx, fusion->plan, group, bit);
  for (int n = 0; n < group->count; n++) {
    for (int i = 0; i < count_operands(group->parts[n]); i++) {
      Notes *notes = notes_of(group->parts[n]->call.inputs[i]);
      notes->readers &= ~bit;
      notes->writers &= ~bit;
    }
  }
  group->count = group->n_operands = 0;
}

static void close_groups(Context *ctx, Fusion *fusion, unsigned bits) {
  for (int index = 0; bits >> index; index++) {
    if (bits >> index & 1) close_group(ctx, fusion, index);
  }
}

static bool is_reduction(const Call *call) {
  return call->op->kind != KIND_POINTWISE && call->op->id != OP_FILL;
}

// The tensor over whose elements a call runs.
static const Tensor *domain_of(const Call *call) {
  return is_reduction(call) ? call->inputs[0] : call->outputs[0];
}

static bool are_ordered_alike(const Tensor *a, const Tensor *b) {
  if (a->backend != b->backend || !tensors_same_shape(a, b)) return false;
  if (a->is_contiguous && b->is_contiguous) return true;
  Layout of_a, of_b;
  tensor_layout(a, &of_a);
  tensor_layout(b, &of_b);
  layout_make_dense_like(&of_a, a->strides);
  layout_make_dense_like(&of_b, b->strides);
  for (int d = 0; d < a->ndim; d++) {
    if (a->shape[d] > 1 && of_a.strides[d] != of_b.strides[d]) return false;
  }
  return true;
}

// The open group over the same elements, or else an empty one.
static int group_for(Context *ctx, Fusion *fusion, const Call *call) {
  int empty = -1;
  for (int index = 0; index < MAX_GROUPS; index++) {
    const Group *group = &fusion->groups[index];
    if (group->count == 0) {
      empty = index;
    } else if (are_ordered_alike(domain_of(&group->parts[0]->call), domain_of(call))) {
      return index;
    }
  }
  if (empty >= 0) return empty;
  fusion->next_victim = (fusion->next_victim + 1) % MAX_GROUPS;
  close_group(ctx, fusion, fusion->next_victim);
  return fusion->next_victim;
}

// The groups that must run before the instruction. Its own is among them only if that would take
// an element's place in the region for another's.
static unsigned find_conflicts(const Instruction *instruction, unsigned own_bit) {
  unsigned conflicts = 0;
  for (int i = 0; i < count_operands(instruction); i++) {
    const Tensor *operand = instruction->call.inputs[i];
    const Notes *notes = notes_of(operand);
    unsigned others = notes->writers | (i < instruction->call.n_inputs ? 0 : notes->readers);
    if (others && !notes->has_other_views && tensors_same_view(operand, notes->view)) {
      others &= ~own_bit;
    }
    conflicts |= others;
  }
  return conflicts;
}

static void join_group(Group *group, Instruction *instruction, unsigned bit) {
  group->parts[group->count++] = instruction;
  for (int i = 0; i < count_operands(instruction); i++) {
    const Tensor *operand = instruction->call.inputs[i];
    Notes *notes = notes_of(operand);
    if (!notes->readers && !notes->writers) {
      notes->view = operand;
      notes->has_other_views = false;
    }
    notes->has_other_views |= !tensors_same_view(operand, notes->view);
    group->n_operands += i >= instruction->call.n_inputs || !(notes->writers & bit);
    if (i >= instruction->call.n_inputs) {
      notes->writers |= bit;
    } else {
      notes->readers |= bit;
      notes->n_inner_reads += (notes->writers & bit) != 0;
    }
  }
}

// Gives whether the instruction has joined a group.
static bool take(Context *ctx, Fusion *fusion, Instruction *instruction) {
  const Call *call = &instruction->call;
  const Fuser *fuser = instruction->action == RUNS_KERNEL ? call->backend->fuser : NULL;
  if (!fuser || !fuser->can_fuse(call)) return false;
  int index = group_for(ctx, fusion, call);
  unsigned bit = 1u << index;
  close_groups(ctx, fusion, find_conflicts(instruction, bit));
  if (is_reduction(call) && !(notes_of(call->inputs[0])->writers & bit)) return false;
  Group *group = &fusion->groups[index];
  join_group(group, instruction, bit);
  bool is_full = group->count == MAX_REGION_CALLS ||
                 group->n_operands + MOST_CALL_OPERANDS > fuser->most_operands;
  if (is_reduction(call) || is_full) close_group(ctx, fusion, index);
  return true;
}

bool fuse_pointwise(Context *ctx, Plan *plan) {
  Fusion fusion = {.plan = plan};
  List *list = &plan->instructions;
  for (size_t n = 0; n < list->count && !ctx->has_failed; n++) {
    Instruction *instruction = list->items[n];
    if (take(ctx, &fusion, instruction)) continue;
    close_groups(ctx, &fusion, ALL_GROUPS);
    list->items[fusion.n_done++] = instruction;
  }
  close_groups(ctx, &fusion, ALL_GROUPS);
  list->count = fusion.n_done;
  return !ctx->has_failed;
}
