// A backward pass inside a plan is only kernels, which read whatever their buffers hold. So the
// plan notes when such a pass is waiting for a tensor from outside, and fails if a hook writes it
// then.
#ifndef WICK_GRAPH_SAVED_H
#define WICK_GRAPH_SAVED_H

#include "graph/trace.h"

// In a trace: a pass is about to use a value that the node has saved.
bool note_saved_use(Context *ctx, const Node *node, const Tensor *saved);

// In a replay, before and after a callback.
void watch_saved(const Plan *plan);
bool check_saved_unwritten(Context *ctx, const Plan *plan, const Instruction *callback);

#endif
