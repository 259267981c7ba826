// The optimizers' updates, in one pass over a parameter, its gradient and its state.
#include <math.h>

#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/kernels.h"

bool gpu_can_update(const Call *call) {
  Tensor *const *extra = call->inputs + call->n_outputs;
  const Tensor *steps = extra[UPDATE_STEPS], *lr = extra[UPDATE_LR];
  return !steps->is_number && steps->dtype == DTYPE_INT64 &&
         (lr->is_number || !dtype_is_half(lr->dtype));
}

static UpdateSettings settings_for(const Launch *launch, const UpdateAttrs *attrs,
                                   const Tensor *lr) {
  double decay = attrs->weight_decay;
  return (UpdateSettings){
      .maximizes = attrs->maximize,
      .is_nesterov = attrs->nesterov,
      .has_momentum = attrs->momentum != 0,
      .is_centered = attrs->centered,
      .has_own_lr = lr->is_number,
      .lr = lr->is_number ? pack_number(number_value(lr), launch->recipe.real) : 0,
      .coupled_decay = launch_pack(launch, attrs->decouples_decay ? 0 : decay),
      .decoupled_decay = launch_pack(launch, attrs->decouples_decay ? decay : 0),
      .momentum = launch_pack(launch, attrs->momentum),
      .undamped = launch_pack(launch, 1 - attrs->dampening),
      .first_share = launch_pack(launch, 1 - attrs->beta1),
      .log_beta1 = launch_pack(launch, log(attrs->beta1)),
      .beta2 = launch_pack(launch, attrs->beta2),
      .second_share = launch_pack(launch, 1 - attrs->beta2),
      .log_beta2 = launch_pack(launch, log(attrs->beta2)),
      .eps = launch_pack(launch, attrs->eps),
  };
}

bool gpu_update(Context *ctx, const Call *call) {
  Tensor *const *extra = call->inputs + call->n_outputs;
  const Tensor *parameter = call->outputs[0], *lr = extra[UPDATE_LR];
  Launch launch;
  launch_start(&launch, call->backend, BODY_UPDATE, call->op->id, parameter->dtype);
  for (int i = 0; i < call->n_outputs; i++) {
    const Tensor *old = call->inputs[i], *updated = call->outputs[i];
    if (!tensors_same_view(old, updated) && !gpu_copy(ctx, updated, old)) return false;
    launch_writes(&launch, updated);
  }
  launch_reads(&launch, extra[UPDATE_GRADIENT]);
  Walk walk;
  walk_start(&walk, launch.recipe.n_tensors);
  walk_as_stored(&walk, launch.tensors, parameter, all_dims(parameter->ndim));
  launch_give_walk(&launch, &walk);

  const Tensor *rate = lr->is_number ? extra[UPDATE_STEPS] : lr; // the first is not read
  launch_reads(&launch, extra[UPDATE_STEPS]);
  launch_reads(&launch, rate);
  launch.recipe.other_element = rate->dtype;
  UpdateSettings settings = settings_for(&launch, call->attrs, lr);
  launch_give(&launch, &settings, sizeof settings);
  return launch_threads(ctx, &launch, walk.count);
}
