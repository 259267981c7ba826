// One reverse pass over a tape: from gradients of its roots to those of its targets.
#ifndef WICK_AUTODIFF_PASS_H
#define WICK_AUTODIFF_PASS_H

#include "autodiff/tape.h"

typedef struct {
  Tape tape;
  Tensor **grads; // for each of the tape's outputs; owned
  bool was_recording;
  uint64_t callbacks_made; // before it
  size_t n_done;           // steps, from the end of the tape
  int next_input;          // of the step that is running: the first that has not had its gradient
} Pass;

// While a pass is open, ops are recorded exactly if `create_graph`. Close it after a failure too.
bool pass_open(Context *ctx, Pass *pass, TensorList roots, uint64_t oldest, bool create_graph);
void pass_close(Context *ctx, Pass *pass);

// Finds the steps that feed the targets, which the caller has marked, and checks what they saved.
// So a pass that would fail on a stale value fails here, before it has released anything.
bool pass_plan(Context *ctx, Pass *pass);

// Adds to the gradient of a tensor, if that matters to a target.
bool pass_accumulate(Context *ctx, Pass *pass, const Tensor *tensor, Tensor *grad);

// Runs the rules. The gradients of the targets stay in the pass; the rest are released.
bool pass_run(Context *ctx, Pass *pass, bool retain_graph);

// A part of that: the steps that have yet to run, down to the one in a slot.
bool pass_run_through(Context *ctx, Pass *pass, size_t last_slot, bool retain_graph);

// A pass releases values as it goes, so it cannot start again when memory runs out. Instead, a part
// of it that has changed nothing is tried once more if this gives true. It takes the context's
// `callbacks_made` from before that part, since no function of the program's may run twice.
bool pass_may_retry(Context *ctx, uint64_t callbacks_made);

static inline Tensor **pass_grads(const Pass *pass, const Step *step) {
  return pass->grads + step->first_output;
}

#endif
