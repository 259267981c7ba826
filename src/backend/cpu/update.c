// The optimizers' updates, in one pass over a parameter, its gradient and its state.
#include "backend/cpu/drivers.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/pool.h"

typedef struct {
  OpId id;
  const Lane *lane;
  Update update;
} UpdateJob;

bool cpu_can_update(const Call *call) {
  const Tensor *parameter = call->inputs[0];
  if (lane_for(parameter->dtype)->dtype != parameter->dtype || !tensor_is_dense(parameter)) {
    return false;
  }
  for (int i = 1; i <= call->n_outputs + UPDATE_GRADIENT; i++) {
    if (!tensors_same_strides(call->inputs[i], parameter)) return false;
  }
  return true;
}

static void update_share(const void *job, Share share) {
  const UpdateJob *update = job;
  update->lane->update(update->id, &update->update, share.begin, share.end);
}

static double value_of(const Tensor *single) {
  return scalar_to_real(scalar_load(tensor_data(single), single->dtype));
}

bool cpu_update(Context *ctx, const Call *call) {
  Tensor *const *extra = call->inputs + call->n_outputs;
  UpdateJob job = {.id = call->op->id,
                   .lane = lane_for(call->inputs[0]->dtype),
                   .update = {.attrs = call->attrs,
                              .steps = value_of(extra[UPDATE_STEPS]),
                              .lr = value_of(extra[UPDATE_LR]),
                              .n_updated = call->n_outputs,
                              .gradient = tensor_data(extra[UPDATE_GRADIENT])}};
  for (int i = 0; i < call->n_outputs; i++) {
    job.update.in[i] = tensor_data(call->inputs[i]);
    job.update.out[i] = tensor_data(call->outputs[i]);
  }
  parallel_for(ctx, call->inputs[0]->numel, 2 * (int64_t)GRAIN_HEAVY, update_share, &job);
  return true;
}
