// Progressions and random draws.
#include "backend/gpu/ops/kernels.h"

bool gpu_range(Context *ctx, const Call *call) {
  const RangeAttrs *range = call->attrs;
  bool is_real = range->start.category == CATEGORY_FLOAT || range->step.category == CATEGORY_FLOAT;
  DType compute = is_real ? DTYPE_FLOAT64 : DTYPE_INT64;
  Launch launch;
  launch_start(&launch, call->backend, BODY_RANGE, OP_RANGE, range->dtype);
  launch.recipe.real = compute;
  launch_writes(&launch, call->outputs[0]);
  RangeSettings settings = {range->count, pack_number(range->start, compute),
                            pack_number(range->step, compute)};
  launch_give(&launch, &settings, sizeof settings);
  return launch_threads(ctx, &launch, range->count);
}

bool gpu_random(Context *ctx, const Call *call) {
  enum { BLOCK_BYTES = 16 };
  const RandomAttrs *attrs = call->attrs;
  const Tensor *out = call->outputs[0];
  const uint64_t *state = tensor_data(call->inputs[0]);
  Launch launch;
  launch_start(&launch, call->backend, BODY_RANDOM, OP_RANDOM, out->dtype);
  launch_writes(&launch, out);
  RandomSettings settings = {out->numel, attrs->distribution == RANDOM_NORMAL, attrs->precision,
                             state[0], state[call->inputs[0]->strides[0]]};
  launch_give(&launch, &settings, sizeof settings);
  return launch_threads(ctx, &launch, divide_up(out->numel, BLOCK_BYTES / dtype_size(out->dtype)));
}
