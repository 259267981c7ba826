#include "graph/enclosure.h"

#include "autodiff/tape.h"

static bool are_on_tape(const Tape *tape, int count, Tensor *const *tensors) {
  for (int i = 0; i < count; i++) {
    if (tensors[i]->requires_grad && !tape_find(tape, tensors[i])) return false;
  }
  return true;
}

bool is_enclosed(Context *ctx, TensorList results, TensorList variables) {
  Tape tape;
  bool ok = tape_open(ctx, &tape, results, oldest_sequence(variables)) &&
            are_on_tape(&tape, results.count, results.items);
  for (int i = 0; ok && i < variables.count; i++) {
    Step *step = variables.items[i]->requires_grad ? tape_find(&tape, variables.items[i]) : NULL;
    if (step) step->is_target = true;
  }
  for (size_t slot = 0; ok && slot < tape.count; slot++) {
    const Node *node = tape.steps[slot].node;
    if (tape.steps[slot].is_target) continue;
    ok = node_is_leaf(node) ? !node->ports[0].owner
                            : are_on_tape(&tape, node->call.n_inputs, node->call.inputs);
  }
  tape_close(ctx, &tape);
  return ok;
}
