// The parts of a backward pass that the program supplies: custom ops' rules, and hooks.
#ifndef WICK_AUTODIFF_CUSTOM_H
#define WICK_AUTODIFF_CUSTOM_H

#include "core/node.h"
#include "ops/join.h"

typedef struct {
  const char *name; // lasts as long as the context
  TensorList inputs, outputs;
  const bool *is_saved; // for the inputs, and then the outputs
  // Takes the inputs and the outputs where they are saved, the outputs' gradients where they have
  // any, and whether each input needs one. Gives a gradient for each input, or none.
  Callback rule;
} CustomCall;

// The outputs as those of a new node. It takes over the rule, even if it fails.
TensorList record_custom(Context *ctx, const CustomCall *custom);

// Sets a gradient for each input, or NULL. `is_wanted` is by input too.
bool run_custom_rule(Context *ctx, const Node *node, const Backward *backward,
                     const bool *is_wanted, Tensor **grads);

// Shows a gradient to a hook, which must not write to it, and gives the gradient that is to go on.
Tensor *run_hook(Context *ctx, Callback hook, Tensor *grad);

#endif
