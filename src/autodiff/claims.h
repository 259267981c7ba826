// Lets the program take the gradients of some leaves out of `backward`, each as soon as it is
// whole. That is how gradients travel between processes while the rest of the pass runs.
#ifndef WICK_AUTODIFF_CLAIMS_H
#define WICK_AUTODIFF_CLAIMS_H

#include "autodiff/pass.h"

// Functions of the program's. A leaf goes by the sequence number of its node.
typedef struct {
  Callback choose; // takes the leaves of a pass, and gives any tensor for each that it claims
  Callback take;   // takes a claimed leaf and its gradient, if one arrived, and must not write that
  Callback finish; // follows a pass in which it claimed any
} Claimant;

// As `pass_run`, after which the pass has no gradient for the leaves that were claimed.
bool pass_run_with_claims(Context *ctx, Pass *pass, const Claimant *claimant, bool retain_graph);

#endif
