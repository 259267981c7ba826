// The nodes that some tensors depend on, in an order that puts each after its inputs' nodes.
#ifndef WICK_AUTODIFF_TAPE_H
#define WICK_AUTODIFF_TAPE_H

#include "core/node.h"
#include "ops/join.h"

typedef struct {
  Node *node;
  size_t outer_slot;   // the node's slot in a traversal that this one interrupted
  size_t first_output; // the outputs of all the steps are numbered in one sequence
  bool is_target;      // its gradient is asked for
  bool feeds_target;   // so is that of a node which it depends on
  uint8_t reads;       // the values that its rule needs for that
  Tensor **recomputed; // inside a checkpoint: its inputs and then its outputs; owned
} Step;

typedef struct {
  Step *steps;
  size_t count, capacity;
  size_t n_outputs;
} Tape;

// Collects the nodes from sequence number `oldest` on, without recursion. The roots must outlive
// the tape, which is to be closed even after a failure.
bool tape_open(Context *ctx, Tape *tape, TensorList roots, uint64_t oldest);
void tape_close(Context *ctx, Tape *tape);

// The same in parts, for a tape that starts out zeroed: its roots, and then what they depend on.
bool tape_add(Context *ctx, Tape *tape, Node *node);
bool tape_complete(Context *ctx, Tape *tape, uint64_t oldest);

// Nothing older than this can depend on one of the tensors.
uint64_t oldest_sequence(TensorList tensors);

// The step that made a tensor, or NULL if that is not on the tape.
Step *tape_find(const Tape *tape, const Tensor *tensor);

#endif
