// How the engine reaches an open trace.
//
// During a trace ops are checked and recorded for gradients as ever, but their storage is symbolic:
// it has a size and no data. The trace is told of each kernel in place of its running.
#ifndef WICK_CORE_TRACER_H
#define WICK_CORE_TRACER_H

#include "core/primitive.h"

struct Tracer {
  uint32_t id; // which symbolic storage is marked with; never 0 or PLACEHOLDER_TRACE

  // Without a kernel, the op's decomposition is to run.
  bool (*record)(Context *ctx, const Call *call, Kernel kernel, bool is_in_place);

  // The `.grad` of a stand-in is about to be read, or else overwritten.
  bool (*touch_grad)(Context *ctx, Tensor *stand_in, bool is_read);

  // Gives a tensor's header a copy of its values, which later writes do not reach.
  bool (*copy_values)(Context *ctx, Tensor *tensor);

  // A backward pass is about to use a value that the node has saved.
  bool (*note_use)(Context *ctx, const Node *node, const Tensor *saved);

  const char *eager_reason; // what the function has done that no plan can repeat, if anything
};

// Marks the storage of a placeholder, which no op ever sees.
#define PLACEHOLDER_TRACE UINT32_MAX

// Ends the trace with an error, after which its function is run without a plan. The reason
// lasts as long as the context. Gives false.
static inline bool abandon_trace(Context *ctx, const char *reason) {
  ctx->tracer->eager_reason = reason;
  return fail(ctx, "%s", reason);
}

// To be called before `.grad` is used.
static inline bool touch_grad(Context *ctx, Tensor *tensor, bool is_read) {
  return !tensor->stands_in || ctx->tracer->touch_grad(ctx, tensor, is_read);
}

#endif
