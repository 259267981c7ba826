// What wick's own Lua code needs from C. None of it is promised to users.
#include "api/engine.h"
#include "binding/callbacks.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/lift.h"
#include "core/node.h"
#include "ops/update.h"

#define UPDATE_PARAMS                                                      \
  REQUIRED("tensors", ARG_TENSORS), REQUIRED("the gradient", ARG_TENSOR),  \
      REQUIRED("the step count", ARG_TENSOR), REQUIRED("lr", ARG_OPERAND), \
      REQUIRED("weight_decay", ARG_REAL), REQUIRED("maximize", ARG_BOOLEAN)

static Tensor *update(Invocation *in, OpId id, UpdateAttrs attrs) {
  const Arg *args = in->args;
  attrs.weight_decay = args[4].real;
  attrs.maximize = args[5].boolean;
  if (args[0].tensors.count == 0) return fail(in->ctx, "needs a parameter");
  const Tensor *parameter = args[0].tensors.items[0];
  uint64_t version = data_storage(parameter)->version;
  op_update(in->ctx, id, args[0].tensors, args[1].tensor, args[2].tensor, args[3].tensor, &attrs);
  if (data_storage(parameter)->version != version) forbid_retry(in->ctx);
  return NULL;
}

static const Param sgd_params[] = {UPDATE_PARAMS, REQUIRED("momentum", ARG_REAL),
                                   REQUIRED("dampening", ARG_REAL),
                                   REQUIRED("nesterov", ARG_BOOLEAN), END};

static Tensor *call_sgd(Invocation *in) {
  const Arg *args = in->args;
  return update(in, OP_SGD,
                (UpdateAttrs){.momentum = args[6].real,
                              .dampening = args[7].real,
                              .nesterov = args[8].boolean});
}

static const Param adam_params[] = {UPDATE_PARAMS,
                                    REQUIRED("betas[1]", ARG_REAL),
                                    REQUIRED("betas[2]", ARG_REAL),
                                    REQUIRED("eps", ARG_REAL),
                                    REQUIRED("amsgrad", ARG_BOOLEAN),
                                    REQUIRED("decouples", ARG_BOOLEAN),
                                    END};

static Tensor *call_adam(Invocation *in) {
  const Arg *args = in->args;
  return update(in, OP_ADAM,
                (UpdateAttrs){.beta1 = args[6].real,
                              .beta2 = args[7].real,
                              .eps = args[8].real,
                              .amsgrad = args[9].boolean,
                              .decouples_decay = args[10].boolean});
}

static const Param rmsprop_params[] = {UPDATE_PARAMS,
                                       REQUIRED("alpha", ARG_REAL),
                                       REQUIRED("eps", ARG_REAL),
                                       REQUIRED("momentum", ARG_REAL),
                                       REQUIRED("centered", ARG_BOOLEAN),
                                       END};

static Tensor *call_rmsprop(Invocation *in) {
  const Arg *args = in->args;
  return update(in, OP_RMSPROP,
                (UpdateAttrs){.beta2 = args[6].real,
                              .eps = args[7].real,
                              .momentum = args[8].real,
                              .centered = args[9].boolean});
}

static const Param replace_params[] = {INPUT, REQUIRED("values", ARG_TENSOR), END};

// A leaf stays in the graphs that were recorded before, and a computed tensor leaves its own.
static Tensor *call_replace_values(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  const Tensor *values = in->args[1].tensor;
  if (!tensors_same_shape(x, values) || dtype_is_float(x->dtype) != dtype_is_float(values->dtype)) {
    return fail(in->ctx, "the new values are of another shape or kind");
  }
  if (x == values) return NULL;
  if (in->binding->n_running_callbacks > 0 || in->ctx->tracer) {
    return fail(in->ctx,
                "cannot move a module from inside a hook, a rule, a kernel or a compiled function");
  }
  if (!tensor_is_leaf(x)) tensor_leave_graph(in->ctx, x);
  tensor_replace(in->ctx, &x->grad, NULL);
  tensor_adopt_values(in->ctx, x, values);
  return NULL;
}

static Tensor *call_mark_parameter(Invocation *in) {
  in->args[0].tensor->is_parameter = true;
  return NULL;
}

static Tensor *call_instruction_set(Invocation *in) {
  return give_string(in, engine_instruction_set());
}

static Tensor *call_processor_quota(Invocation *in) {
  return give_scalar(in, scalar_real(engine_processor_quota()));
}

static const Param claim_params[] = {REQUIRED("choose", ARG_ANY), REQUIRED("take", ARG_ANY),
                                     REQUIRED("finish", ARG_ANY), END};

static Tensor *call_claim_gradients(Invocation *in) {
  Claimant claimant;
  claimant.choose = keep_function(in->binding, in->args[0].index);
  claimant.take = keep_function(in->binding, in->args[1].index);
  claimant.finish = keep_function(in->binding, in->args[2].index);
  if (!in->ctx->has_failed) in->binding->claimant = claimant;
  return NULL;
}

// Each is named for the public function whose errors it raises.
const KeyedFunction private_functions[] = {
    {"sgd_update", {"step", call_sgd, sgd_params, GIVES_VALUES, 0, "One step of SGD."}},
    {"adam_update", {"step", call_adam, adam_params, GIVES_VALUES, 0, "One step of Adam."}},
    {"rmsprop_update",
     {"step", call_rmsprop, rmsprop_params, GIVES_VALUES, 0, "One step of RMSprop."}},
    {"replace_values",
     {"to", call_replace_values, replace_params, GIVES_VALUES | NO_RETRY, 0,
      "Moves a leaf, and keeps its identity."}},
    {"mark_parameter",
     {"Parameter", call_mark_parameter, input_params, IN_PLACE, 0, "Makes a tensor a parameter."}},
    {"instruction_set",
     {"instruction_set", call_instruction_set, no_params, GIVES_VALUES, 0, "The cpu backend's."}},
    {"processor_quota",
     {"init", call_processor_quota, no_params, GIVES_VALUES, 0, "Infinite if there is none."}},
    {"claim_gradients",
     {"DataParallel", call_claim_gradients, claim_params, MECHANISM, 0,
      "Sets the functions of the Claimant of every later backward()."}},
    {0},
};
