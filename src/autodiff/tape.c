#include "autodiff/tape.h"

#include <stdlib.h>

// A slot left by another traversal is harmless: it counts only if the step there points back.
Step *tape_find(const Tape *tape, const Tensor *tensor) {
  const Node *node = tensor->node;
  if (!node || node->slot >= tape->count || tape->steps[node->slot].node != node) return NULL;
  return &tape->steps[node->slot];
}

static bool visit(Context *ctx, Tape *tape, const Tensor *tensor, uint64_t oldest) {
  Node *node = tensor->node;
  if (!node || node->sequence < oldest || tape_find(tape, tensor)) return true;
  if (tape->count == tape->capacity) {
    Step *larger = grow_array(ctx, tape->steps, &tape->capacity, sizeof(Step));
    if (!larger) return false;
    tape->steps = larger;
  }
  tape->steps[tape->count] = (Step){.node = node, .outer_slot = node->slot};
  node->slot = tape->count++;
  return true;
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
