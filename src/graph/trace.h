// Making a plan: a function runs once on stand-ins, and no tensor from outside is changed.
#ifndef WICK_GRAPH_TRACE_H
#define WICK_GRAPH_TRACE_H

#include "core/tracer.h"
#include "graph/plan.h"
#include "ops/join.h"

typedef struct Trace {
  Tracer tracer;
  Plan *plan;
  bool is_broken;
  uint64_t nodes_before;
  size_t n_callbacks;
  Tensor *random_state; // the one that is not in effect: the context's own, or its stand-in

  Table sources;   // by their tensors, their stand-ins, and at the end those stand-ins' nodes
  Table siblings;  // by buffer and offset
  Table symbols;   // the symbolic storage for each real one
  Table numbers;   // their buffers, by value
  Table exports;   // by their tensors
  List grad_users; // the sources whose `.grad` has been touched since it was last bound
} Trace;

static inline Trace *trace_of(const Context *ctx) { return (Trace *)ctx->tracer; }

// The plan is new, and no trace is open. Gives the arguments' stand-ins. Close it after a failure.
// Unless they are joined, arguments that share storage are taken to be apart, so that the plan
// serves for any windows of one tensor. It will then refuse them if it writes to one.
TensorList trace_open(Context *ctx, Plan *plan, TensorList arguments, bool joins_arguments);

// Makes the plan ready. After `abandon_trace`, as one that is eager.
bool trace_finish(Context *ctx, TensorList results);

// Does nothing the second time.
void trace_close(Context *ctx, Plan *plan);

// Lets ops run, or be traced again.
void trace_set_paused(Context *ctx, Plan *plan, bool is_paused);

// The tensor to compute with: itself, or in a trace its stand-in. Fails for a symbolic one that is
// not of the open trace.
Tensor *traced(Context *ctx, Tensor *tensor);

// Has the plan call a function of the program's on `inputs`. Gives its results, which are like
// `models`. Neither are lifted.
TensorList trace_callback(Context *ctx, Callback function, TensorList inputs, TensorList models);

// The rest is shared by the files that make a plan.

// A traced tensor as an operand.
Tensor *operand_for(Context *ctx, Trace *trace, const Tensor *tensor);

Source *add_source(Context *ctx, Trace *trace, Tensor *original, bool is_apart);
bool touch_source_grad(Context *ctx, Tensor *stand_in, bool is_read);

Export *export_tensor(Context *ctx, Trace *trace, Tensor *tensor);

// Adds the instructions that bring each source's `.grad` up to date.
bool bind_grads(Context *ctx, Trace *trace);

#endif
