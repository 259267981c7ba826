// Whether a plan is right for a call.
#ifndef WICK_GRAPH_GUARD_H
#define WICK_GRAPH_GUARD_H

#include "graph/plan.h"

Setting setting_of(const Context *ctx);
Standing standing_of(const Tensor *tensor);

static inline void plan_set_argument(const Plan *plan, size_t index, Tensor *tensor) {
  ((Source *)plan->sources.items[index])->current = tensor;
}

// Why a plan does not fit: a phrase such as "the strides", and the source that it concerns, if any.
typedef struct {
  const char *what;
  const Source *source;
} Misfit;

// For a ready plan that is not running, once all its arguments are set. If `what` is NULL, the plan
// is bound to the call, and may run as long as none of the program's code has run since.
Misfit plan_bind(const Context *ctx, const Plan *plan);

#endif
