// The recorded graph.
//
// A node keeps its whole call, with private copies of its tensors' headers. An input's header is
// the edge to the node that made it, and holds values only if a rule reads them or it is a
// constant. So edges keep no data alive, and nothing in a graph refers to a user's tensor, which
// rules out reference cycles, even through a `.grad` that has a graph of its own.
#ifndef WICK_CORE_NODE_H
#define WICK_CORE_NODE_H

#include "core/primitive.h"

struct Node {
  int64_t refs;
  uint64_t sequence;  // greater than that of every node it depends on
  const char *caller; // the function that the user called
  Call call;          // a leaf has no op and no inputs; an output is NULL unless a rule reads it
  uint64_t *versions; // of the inputs' and then the outputs' storage, when they were saved
  Tensor **owners;    // for each output, the tensor whose `.grad` collects its gradient; weak
  size_t size;
  union {
    size_t slot;      // where the innermost traversal that has met this node keeps it
    Node *next_dying; // once unreferenced
  };
};

static inline bool node_is_leaf(const Node *node) { return !node->call.op; }

static inline bool tensor_is_leaf(const Tensor *tensor) {
  return !tensor->node || node_is_leaf(tensor->node);
}

// Records a call that has run, and makes its float outputs require a gradient.
bool node_record(Context *ctx, const Call *call);

// Checks that the values in `reads` are still as the op saw them.
bool node_check_saved(Context *ctx, const Node *node, unsigned reads);

// Releases the node's values, and keeps its edges.
void node_drop_saved(Context *ctx, Node *node);

// Makes a tensor that is outside any graph an output of `node`.
void tensor_join_graph(Tensor *tensor, Node *node, int output);

// Undoes that. It frees the nodes that nothing else needs, without recursion.
void tensor_leave_graph(Context *ctx, Tensor *tensor);

// Fails unless a tensor of this dtype can require a gradient.
bool check_differentiable(Context *ctx, DType dtype);

// Makes a float tensor a leaf whose `.grad` collects its gradient, or stops that.
bool tensor_set_requires_grad(Context *ctx, Tensor *tensor, bool requires_grad);

// Has a computed tensor collect its gradient too.
bool tensor_retain_grad(Context *ctx, Tensor *tensor);

// Sets `.grad` to a tensor like this one, or to NULL.
bool tensor_set_grad(Context *ctx, Tensor *tensor, Tensor *grad);

#endif
