// The passes that turn a trace into a plan. Each takes time in proportion to the plan's length.
#ifndef WICK_GRAPH_PASSES_PASSES_H
#define WICK_GRAPH_PASSES_PASSES_H

#include "graph/plan.h"

// Runs those that the plan does not skip.
bool run_passes(Context *ctx, Plan *plan);

// The name of the option that switches a pass off.
const char *pass_name(PassId pass);

// Before each pass the notes are cleared, and all but `last_write` are taken afresh. A pass removes
// an instruction by putting NULL in its place.
bool remove_dead_code(Context *ctx, Plan *plan);
bool fold_constants(Context *ctx, Plan *plan);
bool merge_common_subexpressions(Context *ctx, Plan *plan);
bool fuse_into_pooling(Context *ctx, Plan *plan);
bool fuse_into_products(Context *ctx, Plan *plan);
bool fuse_pointwise(Context *ctx, Plan *plan);

// These two always run. Without buffer reuse, each temporary gets a place of its own.
bool add_backups(Context *ctx, Plan *plan);
bool place_buffers(Context *ctx, Plan *plan);

// The position of the last instruction that has at least this risk, or 0.
size_t last_at_risk(const Plan *plan, Risk risk);

#endif
