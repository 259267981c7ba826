#include "autodiff/tape.h"

#include <stdlib.h>

// A slot left by another traversal is harmless: it counts only if the step there points back.
static Step *step_of(const Tape *tape, const Node *node) {
  if (!node || node->slot >= tape->count || tape->steps[node->slot].node != node) return NULL;
  return &tape->steps[node->slot];
}

Step *tape_find(const Tape *tape, const Tensor *tensor) { return step_of(tape, tensor->node); }

bool tape_add(Context *ctx, Tape *tape, Node *node) {
  if (step_of(tape, node)) return true;
  if (tape->count == tape->capacity) {
    Step *larger = grow_array(ctx, tape->steps, &tape->capacity, sizeof(Step));
    if (!larger) return false;
    tape->steps = larger;
  }
  tape->steps[tape->count] = (Step){.node = node, .outer_slot = node->slot};
  node->slot = tape->count++;
  return true;
}

static bool visit(Context *ctx, Tape *tape, const Tensor *tensor, uint64_t oldest) {
  return !tensor->node || tensor->node->sequence < oldest || tape_add(ctx, tape, tensor->node);
}

uint64_t oldest_sequence(TensorList tensors) {
  uint64_t oldest = UINT64_MAX;
  for (int i = 0; i < tensors.count; i++) {
    const Node *node = tensors.items[i]->node;
    if (node && node->sequence < oldest) oldest = node->sequence;
  }
  return oldest;
}

static int by_sequence(const void *a, const void *b) {
  uint64_t first = ((const Step *)a)->node->sequence;
  uint64_t second = ((const Step *)b)->node->sequence;
  return (first > second) - (first < second);
}

bool tape_open(Context *ctx, Tape *tape, TensorList roots, uint64_t oldest) {
  *tape = (Tape){0};
  for (int i = 0; i < roots.count; i++) {
    if (!visit(ctx, tape, roots.items[i], oldest)) return false;
  }
  return tape_complete(ctx, tape, oldest);
}

bool tape_complete(Context *ctx, Tape *tape, uint64_t oldest) {
  for (size_t next = 0; next < tape->count; next++) {
    const Call *call = &tape->steps[next].node->call;
    for (int i = 0; i < call->n_inputs; i++) {
      if (!visit(ctx, tape, call->inputs[i], oldest)) return false;
    }
  }
  if (tape->count > 1) qsort(tape->steps, tape->count, sizeof(Step), by_sequence);
  for (size_t slot = 0; slot < tape->count; slot++) {
    Step *step = &tape->steps[slot];
    step->node->slot = slot;
    step->first_output = tape->n_outputs;
    tape->n_outputs += (size_t)step->node->call.n_outputs;
  }
  return true;
}

void tape_close(Context *ctx, Tape *tape) {
  for (size_t slot = 0; slot < tape->count; slot++) {
    tape->steps[slot].node->slot = tape->steps[slot].outer_slot;
  }
  deallocate(ctx, tape->steps, tape->capacity * sizeof(Step));
}
