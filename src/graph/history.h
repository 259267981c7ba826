// The graph behind a result that requires a gradient.
//
// Each call builds the nodes that the function would have recorded, on that call's values. So a
// later pass is an ordinary one, of any order. The part that a pass inside the function has used up
// is cut off, and costs one node.
#ifndef WICK_GRAPH_HISTORY_H
#define WICK_GRAPH_HISTORY_H

#include "graph/trace.h"

// Notes the nodes that the plan's exports lead to.
bool model_history(Context *ctx, Trace *trace);

// Builds them, once the exports have their tensors. Close the history even if this fails, and
// after the plan's writes have been counted.
bool history_open(Context *ctx, const Plan *plan);
void history_close(Context *ctx, const Plan *plan);

// The callback at this position has run, and the nodes that come after it see what it wrote.
void history_pass_callback(const Plan *plan, size_t position);

// Has the buffers that the nodes keep escape.
void mark_saved_buffers(const Plan *plan);

#endif
