// The losses of wick.nn.functional.
#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/nn/loss.h"

static bool read_reduction(Invocation *in, int param, LossReduction *reduction) {
  int choice;
  if (!read_choice(in, param, (const char *[]){"mean", "sum", "none", NULL}, &choice)) return false;
  *reduction = (LossReduction)choice;
  return true;
}

#define TARGET REQUIRED("target", ARG_TENSOR)
#define REDUCTION NAMED("reduction", ARG_STRING)

// A weight, where the loss has one, comes before the reduction.
static bool read_comparison(Invocation *in, Comparison *c) {
  bool has_weight = in->function->params[2].kind == ARG_TENSOR;
  *c = (Comparison){.input = in->args[0].tensor,
                    .target = in->args[1].tensor,
                    .weight = has_weight ? in->args[2].tensor : NULL};
  return read_reduction(in, 2 + has_weight, &c->reduction);
}

static const Param plain_params[] = {INPUT, TARGET, REDUCTION, END};

static Tensor *call_mse_loss(Invocation *in) {
  Comparison c;
  return read_comparison(in, &c) ? op_mse_loss(in->ctx, &c) : NULL;
}

static Tensor *call_l1_loss(Invocation *in) {
  Comparison c;
  return read_comparison(in, &c) ? op_l1_loss(in->ctx, &c) : NULL;
}

static const Param huber_params[] = {INPUT, TARGET, REDUCTION, NAMED_DEFAULT("delta", ARG_REAL, 1),
                                     END};

static Tensor *call_huber_loss(Invocation *in) {
  Comparison c;
  return read_comparison(in, &c) ? op_huber_loss(in->ctx, &c, in->args[3].real) : NULL;
}

static const Param smooth_l1_params[] = {INPUT, TARGET, REDUCTION,
                                         NAMED_DEFAULT("beta", ARG_REAL, 1), END};

static Tensor *call_smooth_l1_loss(Invocation *in) {
  Comparison c;
  return read_comparison(in, &c) ? op_smooth_l1_loss(in->ctx, &c, in->args[3].real) : NULL;
}

static const Param kl_params[] = {INPUT, TARGET, REDUCTION,
                                  NAMED_DEFAULT("log_target", ARG_BOOLEAN, false), END};

static Tensor *call_kl_div(Invocation *in) {
  int choice;
  if (!read_choice(in, 2, (const char *[]){"mean", "sum", "none", "batchmean", NULL}, &choice)) {
    return NULL;
  }
  Comparison c = {in->args[0].tensor, in->args[1].tensor, (LossReduction)choice, NULL};
  return op_kl_div(in->ctx, &c, in->args[3].boolean);
}

static const Param binary_params[] = {INPUT, TARGET, OPTIONAL("weight", ARG_TENSOR), REDUCTION,
                                      END};

static Tensor *call_binary_cross_entropy(Invocation *in) {
  Comparison c;
  return read_comparison(in, &c) ? op_binary_cross_entropy(in->ctx, &c) : NULL;
}

static const Param logits_params[] = {
    INPUT, TARGET, OPTIONAL("weight", ARG_TENSOR), REDUCTION, NAMED("pos_weight", ARG_TENSOR), END};

static Tensor *call_with_logits(Invocation *in) {
  Comparison c;
  return read_comparison(in, &c)
             ? op_binary_cross_entropy_with_logits(in->ctx, &c, in->args[4].tensor)
             : NULL;
}

#define CLASS_LOSS_PARAMS                                               \
  INPUT, REQUIRED("target", ARG_INDEX), OPTIONAL("weight", ARG_TENSOR), \
      NAMED("ignore_index", ARG_INTEGER), REDUCTION

static bool read_class_loss(Invocation *in, ClassLoss *options) {
  const Arg *args = in->args;
  *options = (ClassLoss){
      .weight = args[2].tensor, .ignores = args[3].is_given, .ignore_index = args[3].integer};
  return read_reduction(in, 4, &options->reduction);
}

static const Param nll_params[] = {CLASS_LOSS_PARAMS, END};

static Tensor *call_nll_loss(Invocation *in) {
  ClassLoss options;
  return read_class_loss(in, &options)
             ? op_nll_loss(in->ctx, in->args[0].tensor, in->args[1].tensor, &options)
             : NULL;
}

static const Param cross_entropy_params[] = {CLASS_LOSS_PARAMS, NAMED("label_smoothing", ARG_REAL),
                                             END};

static Tensor *call_cross_entropy(Invocation *in) {
  ClassLoss options;
  if (!read_class_loss(in, &options)) return NULL;
  options.label_smoothing = in->args[5].real;
  return op_cross_entropy(in->ctx, in->args[0].tensor, in->args[1].tensor, &options);
}

const Function loss_functions[] = {
    {"mse_loss", call_mse_loss, plain_params, 0, 0, "The squared error."},
    {"l1_loss", call_l1_loss, plain_params, 0, 0, "The absolute error."},
    {"huber_loss", call_huber_loss, huber_params, 0, 0,
     "Half the squared error up to delta, and straight beyond."},
    {"smooth_l1_loss", call_smooth_l1_loss, smooth_l1_params, 0, 0, "huber_loss over its delta."},
    {"kl_div", call_kl_div, kl_params, 0, 0,
     "The divergence of log-probabilities from the target."},
    {"binary_cross_entropy", call_binary_cross_entropy, binary_params, 0, 0,
     "The cross-entropy of probabilities of yes or no."},
    {"binary_cross_entropy_with_logits", call_with_logits, logits_params, 0, 0,
     "binary_cross_entropy of sigmoid."},
    {"nll_loss", call_nll_loss, nll_params, 0, 0, "The negative log-probability of the labels."},
    {"cross_entropy", call_cross_entropy, cross_entropy_params, 0, 0, "nll_loss of log_softmax."},
    {0},
};
