#include "core/event.h"

#include <time.h>

#include "core/callbacks.h"

double wall_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void event_open(Context *ctx, Event *event, const char *name, bool is_backward) {
  ctx->is_in_event = true;
  *event = (Event){.name = name,
                   .is_backward = is_backward,
                   .is_open = true,
                   .bytes = ctx->storage_made,
                   .flops = ctx->flops,
                   .start = wall_time()};
}

bool event_close(Context *ctx, Event *event, bool ok) {
  event->seconds = wall_time() - event->start;
  event->bytes = ctx->storage_made - event->bytes;
  event->flops = ctx->flops - event->flops;
  ok = ok && (!ctx->observer || ctx->callbacks->report(ctx, ctx->observer, event));
  ctx->is_in_event = false;
  return ok;
}

static double flops_of(const Call *call) {
  const Tensor *x = call->inputs[0];
  double results = (double)call->outputs[0]->numel;
  switch (call->op->id) {
  case OP_MATMUL: return 2 * results * (double)x->shape[x->ndim - 1];
  case OP_LINEAR: return results * (2 * (double)x->shape[1] + (call->n_inputs > 2));
  case OP_SUM:
  case OP_MEAN:
  case OP_PROD:
  case OP_AMAX:
  case OP_AMIN:
  case OP_CUMSUM:
  case OP_CUMPROD: return (double)x->numel;
  // As many as their decompositions take.
  case OP_SOFTMAX:
  case OP_LOG_SOFTMAX: return 5 * results;
  case OP_SOFTMAX_BACKWARD:
  case OP_LOG_SOFTMAX_BACKWARD: return 4 * results;
  default: return call->op->id < POINTWISE_OP_COUNT ? results : 0;
  }
}

void count_flops(Context *ctx, const Call *call) {
  if (call->n_inputs > 0 && dtype_is_float(call->outputs[0]->dtype)) ctx->flops += flops_of(call);
}
