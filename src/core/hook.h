// A function that sees the gradient of one output of a node.
//
// The function may refer to its own tensor, and were it always pinned, neither could be collected.
// So the handle that it was attached through holds it too, and it is pinned only while something
// besides that handle can reach the output.
#ifndef WICK_CORE_HOOK_H
#define WICK_CORE_HOOK_H

#include "core/node.h"

struct Hook {
  Callback function;
  bool is_pinned;
  const void *handle;   // both NULL once the handle has let go of the tensor
  const Tensor *tensor; // weak
};

static inline Hook *tensor_hook(const Tensor *tensor) {
  return tensor->node ? tensor->node->ports[tensor->output].hook : NULL;
}

// For a tensor in a graph that has no hook yet. If it succeeds, the hook owns the function.
bool hook_attach(Context *ctx, const Tensor *tensor, Callback function, const void *handle);
void hook_free(Context *ctx, Hook *hook);

// To be called when a handle lets go of a tensor.
void hook_drop_handle(const Tensor *tensor, const void *handle);

// To be called after the references to a hooked output, or to one of its tensors, have changed.
void hook_review(Context *ctx, const Port *port);

static inline void review_hook_of(Context *ctx, const Tensor *tensor) {
  if (tensor && tensor_hook(tensor)) hook_review(ctx, &tensor->node->ports[tensor->output]);
}

#endif
