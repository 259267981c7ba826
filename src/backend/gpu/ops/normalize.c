// Layer and RMS normalization.
#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/kernels.h"
#include "backend/gpu/ops/staging.h"
#include "backend/gpu/ops/teams.h"

enum { INPUT, WEIGHT, BIAS };

static void start(Launch *launch, const Call *call, Tensor *const *inputs) {
  launch_start(launch, call->backend, BODY_NORMALIZE, call->op->id, inputs[INPUT]->dtype);
  launch_writes(launch, call->outputs[0]);
  launch_reads(launch, inputs[INPUT]);
  launch_reads(launch, inputs[WEIGHT]);
}

static bool run_rows(Context *ctx, Launch *launch, const Call *call) {
  const NormalizeAttrs *attrs = call->attrs;
  Teams teams = launch_give_lines(launch, call->outputs[0], 1, false);
  NormSettings settings = {attrs->kind == NORM_LAYER, launch_pack(launch, attrs->eps)};
  launch_give(launch, &settings, sizeof settings);
  return launch_teams(ctx, launch, &teams);
}

bool gpu_normalize(Context *ctx, const Call *call) {
  Launch launch;
  start(&launch, call, call->inputs);
  launch_reads(&launch, call->inputs[BIAS]);
  return run_rows(ctx, &launch, call);
}

static bool sum_columns(Context *ctx, const Tensor *sums, const Tensor *matrix) {
  return gpu_reduce(ctx, (Reduction){OP_SUM, dim_bit(0), matrix, sums});
}

bool gpu_normalize_backward(Context *ctx, const Call *call) {
  const Tensor *grad = call->inputs[0];
  Shape shape = tensor_shape(grad);
  const Tensor *weight_terms = temporary_beside(ctx, grad, grad->dtype, &shape);
  if (!weight_terms) return false;
  Launch launch;
  start(&launch, call, call->inputs + 1);
  launch_reads(&launch, grad);
  launch_writes(&launch, weight_terms);
  return run_rows(ctx, &launch, call) && sum_columns(ctx, call->outputs[WEIGHT], weight_terms) &&
         sum_columns(ctx, call->outputs[BIAS], grad);
}
