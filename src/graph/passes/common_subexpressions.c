// Removes a kernel that repeats an earlier one on inputs that cannot have changed since.
#include <string.h>

#include "graph/passes/passes.h"

typedef struct {
  const Plan *plan;
  Table earlier;        // the latest instruction with each key
  size_t last_callback; // a hook may write to whatever is exposed
} Merger;

static uint64_t key_for(const Instruction *instruction) {
  const Call *call = &instruction->call;
  uint64_t key = key_of(call->op);
  for (int i = 0; i < call->n_inputs; i++) {
    key =
        mix_key(mix_key(key, key_of(call->inputs[i]->storage)), (uint64_t)call->inputs[i]->offset);
  }
  const Tensor *output = call->outputs[0];
  for (int d = 0; d < output->ndim; d++) key = mix_key(key, (uint64_t)output->shape[d]);
  return mix_key(key, output->dtype);
}

// Attributes that have padding or unused extents would differ as bytes, though they mean the same.
static bool same_attrs(const Call *a, const Call *b) {
  OpId id = a->op->id;
  if (id == OP_FILL || id == OP_COPY) return true; // the output says it all
  if (id >= OP_SUM && id <= OP_LOGSUMEXP) {
    return ((const ReduceAttrs *)a->attrs)->dims == ((const ReduceAttrs *)b->attrs)->dims;
  }
  if (id >= OP_ARGMAX && id <= OP_LOG_SOFTMAX_BACKWARD && id != OP_SEARCH) {
    const LineAttrs *of_a = a->attrs, *of_b = b->attrs;
    return of_a->dim == of_b->dim && of_a->reverse == of_b->reverse;
  }
  return a->attrs_size == b->attrs_size &&
         (!a->attrs || memcmp(a->attrs, b->attrs, a->attrs_size) == 0);
}

static bool is_unchanged_since(const Merger *merger, const Buffer *buffer, size_t position) {
  return buffer->notes.last_write <= position &&
         (!is_exposed(buffer) || merger->last_callback < position);
}

static bool repeats(const Merger *merger, const Call *call, const Call *earlier) {
  if (call->op != earlier->op || call->backend != earlier->backend ||
      call->n_inputs != earlier->n_inputs || call->n_outputs != earlier->n_outputs) {
    return false;
  }
  size_t position = buffer_of(earlier->outputs[0])->notes.first_write;
  for (int i = 0; i < call->n_inputs + call->n_outputs; i++) {
    const Tensor *own = call->inputs[i], *other = earlier->inputs[i];
    if (!tensors_same_strides(own, other) || own->offset != other->offset ||
        own->dtype != other->dtype || !is_unchanged_since(merger, buffer_of(other), position)) {
      return false;
    }
    if (i < call->n_inputs ? own->storage != other->storage : !is_private_value(buffer_of(own))) {
      return false;
    }
  }
  return same_attrs(call, earlier);
}

static bool makes_values(const Instruction *instruction) {
  if (instruction->action != RUNS_KERNEL) return false;
  for (int i = 0; i < instruction->call.n_outputs; i++) {
    if (buffer_of(instruction->call.outputs[i])->is_mutable) return false;
  }
  return true;
}

static bool visit(Context *ctx, Merger *merger, size_t position) {
  Instruction *instruction = merger->plan->instructions.items[position - 1];
  const Call *call = &instruction->call;
  for (int i = 0; i < call->n_inputs; i++) {
    Buffer *replacement = buffer_of(call->inputs[i])->notes.replacement;
    if (replacement) call->inputs[i]->storage = &replacement->storage;
  }
  for (int i = 0; i < call->n_outputs; i++) {
    buffer_of(call->outputs[i])->notes.last_write = position;
  }
  if (instruction->action == RUNS_CALLBACK) merger->last_callback = position;
  if (!makes_values(instruction)) return true;
  uint64_t key = key_for(instruction);
  const Instruction *earlier = table_get(&merger->earlier, key);
  if (!earlier || !repeats(merger, call, &earlier->call)) {
    return table_set(ctx, &merger->earlier, key, instruction);
  }
  for (int i = 0; i < call->n_outputs; i++) {
    buffer_of(call->outputs[i])->notes.replacement = buffer_of(earlier->call.outputs[i]);
  }
  merger->plan->instructions.items[position - 1] = NULL;
  return true;
}

bool merge_common_subexpressions(Context *ctx, Plan *plan) {
  Merger merger = {.plan = plan};
  bool ok = true;
  for (size_t position = 1; ok && position <= plan->instructions.count; position++) {
    ok = visit(ctx, &merger, position);
  }
  table_free(ctx, &merger.earlier);
  return ok;
}
