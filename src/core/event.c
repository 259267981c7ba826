#include "core/event.h"

#include <time.h>

#include "core/callbacks.h"
#include "core/device.h"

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
                   .n_fallbacks = ctx->n_fallbacks,
                   .start = wall_time()};
}

bool event_close(Context *ctx, Event *event, bool ok) {
  ok = ok && synchronize_devices(ctx);
  event->seconds = wall_time() - event->start;
  event->bytes = ctx->storage_made - event->bytes;
  event->flops = ctx->flops - event->flops;
  event->n_fallbacks = ctx->n_fallbacks - event->n_fallbacks;
  ok = ok && (!ctx->observer || ctx->callbacks->report(ctx, ctx->observer, event));
  ctx->is_in_event = false;
  return ok;
}

static double convolution_flops(const Call *call) {
  const Tensor *y = call->op->id == OP_CONV ? call->outputs[0] : call->inputs[0];
  const Tensor *weight = call->op->id == OP_CONV_WEIGHT ? call->outputs[0] : call->inputs[1];
  double terms = (double)(weight->shape[1] * weight->shape[2] * weight->shape[3]);
  return (double)y->numel * (2 * terms + (call->n_inputs > 2));
}

// For so many products that have the size of those with the keys, and of those with the values.
static double attention_flops(Tensor *const *inputs, double by_keys, double by_values) {
  const Tensor *query = inputs[0], *value = inputs[2];
  int last = query->ndim - 1;
  double scores = (double)value->shape[last - 1];
  for (int d = 0; d < last; d++) scores *= (double)query->shape[d];
  return 2 * scores *
         (by_keys * (double)query->shape[last] + by_values * (double)value->shape[last]);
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
  case OP_CONV:
  case OP_CONV_TRANSPOSE:
  case OP_CONV_WEIGHT: return convolution_flops(call);
  // As many as their decompositions take.
  case OP_NORMALIZE: return 7 * results;
  case OP_NORMALIZE_BACKWARD: return 14 * results;
  case OP_ATTENTION: return attention_flops(call->inputs, 1, 1);
  case OP_ATTENTION_BACKWARD: return attention_flops(call->inputs + 1, 3, 2);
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
