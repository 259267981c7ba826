#include "autodiff/outline.h"

#include "autodiff/tape.h"

static void note_tensors(const Tape *tape, int count, Tensor *const *tensors, Outline *outline) {
  for (int i = 0; i < count; i++) {
    if (!tensors[i]->requires_grad) continue;
    outline->reaches_outside |= !tape_find(tape, tensors[i]);
    outline->largest = max_int64(outline->largest, tensors[i]->numel);
  }
}

// The variables of the transforms around this one are older, and so are not on the tape. A newer
// leaf is either an inner transform's, which is done with it, or the user's, and has an owner.
bool outline_graph(Context *ctx, TensorList results, TensorList variables, Outline *outline) {
  *outline = (Outline){0};
  Tape tape;
  bool ok = tape_open(ctx, &tape, results, oldest_sequence(variables));
  if (ok) note_tensors(&tape, results.count, results.items, outline);
  for (size_t slot = 0; ok && slot < tape.count; slot++) {
    const Node *node = tape.steps[slot].node;
    note_tensors(&tape, node->call.n_inputs, node->call.inputs, outline);
    outline->reaches_outside |= node_is_leaf(node) && node->ports[0].owner;
    outline->has_callbacks |= node_calls_back(node);
  }
  tape_close(ctx, &tape);
  return ok;
}
