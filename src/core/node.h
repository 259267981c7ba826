// The recorded graph.
//
// A node keeps its whole call, with private copies of its tensors' headers. An input's header is
// the edge to the node that made it, and holds values only if a rule reads them or no op could make
// them again. So edges keep no temporary alive, and nothing in a graph refers to a user's tensor,
// which rules out reference cycles, even through a `.grad` that has a graph of its own.
//
// Inside a checkpoint, a node instead keeps just the inputs that the checkpoint's own nodes cannot
// compute again.
#ifndef WICK_CORE_NODE_H
#define WICK_CORE_NODE_H

#include "core/primitive.h"

// One output of a node.
typedef struct {
  Tensor *owner; // the tensor whose `.grad` collects its gradient; weak
  Callback hook; // sees the gradient
} Port;

// In place of a version, for values that were never meant to be kept. A checkpoint keeps no output
// either, but does note its version.
#define NOT_SAVED UINT64_MAX

struct Node {
  int64_t refs;
  uint64_t sequence;   // greater than that of every node it depends on
  uint64_t checkpoint; // the sequence number at which its checkpoint began, or 0
  const char *caller;  // the function that the user called
  const char *site;    // where that was, if the context knew
  Call call;           // a leaf has no op and no inputs; an output is NULL unless a rule reads it
  uint64_t *versions;  // of the inputs and then the outputs, when recorded; stamps, if saved
  Port *ports;
  const Port *outer_ports; // in a trace, those that it stands for, whose hooks run first
  size_t size;
  union {
    size_t slot;      // where the innermost traversal that has met this node keeps it
    Node *next_dying; // once unreferenced
  };
  Callback rule;      // of a custom op, until its saved values are released
  bool is_running;    // a rule is using its values, which a pass inside that rule must leave alone
  bool is_orphan : 1; // a leaf whose tensor is gone
  bool is_spent : 1;  // a pass has released its values
  bool is_pinned : 1; // a graph of placeholders will run it again, so no pass releases them
  bool has_history : 1; // in a trace, a leaf that stands for a computed tensor
};

// Its inputs and outputs, which lie in one array.
static inline int count_kept(const Node *node) {
  return node->call.n_inputs + node->call.n_outputs;
}

static inline bool node_is_leaf(const Node *node) { return !node->call.op; }
static inline bool node_is_custom(const Node *node) {
  return node->call.op && node->call.op->id == OP_CUSTOM;
}

// It stands for a part of a graph that a compiled function has used up.
static inline bool node_is_cut(const Node *node) { return node->call.op && !node->call.n_inputs; }

// Whether a pass through it runs a function of the program's.
static inline bool node_calls_back(const Node *node) {
  for (int i = 0; i < node->call.n_outputs; i++) {
    if (node->ports[i].hook || (node->outer_ports && node->outer_ports[i].hook)) return true;
  }
  return node_is_custom(node);
}

static inline bool tensor_is_leaf(const Tensor *tensor) {
  return !tensor->node || node_is_leaf(tensor->node);
}

// "mul", or the name that a custom op was given.
const char *node_op_name(const Node *node);

typedef struct {
  char text[192];
} NodeName;

// The same, or "square (in mse_loss)" where the user called something else.
NodeName node_name(const Node *node);

// A node without references, whose tensors are yet to be set. Its call is a copy.
Node *node_new(Context *ctx, const Call *call);

// Frees the nodes that nothing else needs, without recursion.
void node_release(Context *ctx, Node *node);

// Records a call that has run, and makes its float outputs require a gradient.
bool node_record(Context *ctx, const Call *call);

// Checks that the values in `reads` are still as the op saw them.
bool node_check_saved(Context *ctx, const Node *node, unsigned reads);

// Gives up the values of one tensor, counted through the inputs and then the outputs.
void node_unsave(Context *ctx, Node *node, int kept);

// Releases the node's values, and keeps its edges.
void node_drop_saved(Context *ctx, Node *node);

// Gives a node's `rule`, or a port's `hook`, a function that it then owns.
void node_adopt_callback(Context *ctx, Callback *slot, Callback function);

// Makes a tensor that is outside any graph an output of `node`.
void tensor_join_graph(Tensor *tensor, Node *node, int output);

// Undoes that.
void tensor_leave_graph(Context *ctx, Tensor *tensor);

// The same view at the same place in a graph, under a new identity.
Tensor *tensor_alias(Context *ctx, const Tensor *tensor);

// Makes a tensor that is outside any graph a leaf, but not one that collects its gradient.
bool tensor_start_graph(Context *ctx, Tensor *tensor);

// Fails unless a tensor of this dtype can require a gradient.
bool check_differentiable(Context *ctx, DType dtype);

// Makes a float tensor a leaf whose `.grad` collects its gradient, or stops that.
bool tensor_set_requires_grad(Context *ctx, Tensor *tensor, bool requires_grad);

// Has a computed tensor collect its gradient too.
bool tensor_retain_grad(Context *ctx, Tensor *tensor);

// Sets `.grad` to a tensor like this one, or to NULL.
bool tensor_set_grad(Context *ctx, Tensor *tensor, Tensor *grad);

#endif
