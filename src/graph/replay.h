// Running a plan.
#ifndef WICK_GRAPH_REPLAY_H
#define WICK_GRAPH_REPLAY_H

#include "graph/plan.h"
#include "ops/join.h"

// For a plan that is bound to a call. If it fails, the tensors from outside and their `.grad` are
// as they were, except that running out of memory may leave a `.grad` nil that was to be replaced.
TensorList plan_run(Context *ctx, Plan *plan);

#endif
