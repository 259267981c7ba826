// wick.nn.functional
#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/loss.h"
#include "ops/matmul.h"
#include "ops/random.h"

static const Param linear_params[] = {INPUT, REQUIRED("weight", ARG_TENSOR),
                                      OPTIONAL("bias", ARG_TENSOR), END};

static Tensor *call_linear(Invocation *in) {
  const Arg *args = in->args;
  return op_linear(in->ctx, args[0].tensor, args[1].tensor,
                   args[2].is_given ? &args[2].tensor : NULL);
}

static const Param dropout_params[] = {INPUT, DEFAULT("p", ARG_REAL, 0.5),
                                       DEFAULT("training", ARG_BOOLEAN, true), END};

static Tensor *call_dropout(Invocation *in) {
  return op_dropout(in->ctx, in->args[0].tensor, in->args[1].real, in->args[2].boolean);
}

static bool read_reduction(Invocation *in, int param, LossReduction *reduction) {
  int choice;
  if (!read_choice(in, param, (const char *[]){"mean", "sum", "none", NULL}, &choice)) return false;
  *reduction = (LossReduction)choice;
  return true;
}

static const Param mse_params[] = {INPUT, REQUIRED("target", ARG_TENSOR),
                                   NAMED("reduction", ARG_STRING), END};

static Tensor *call_mse_loss(Invocation *in) {
  LossReduction reduction;
  if (!read_reduction(in, 2, &reduction)) return NULL;
  return op_mse_loss(in->ctx, in->args[0].tensor, in->args[1].tensor, reduction);
}

#define CLASS_LOSS_PARAMS                                               \
  INPUT, REQUIRED("target", ARG_INDEX), OPTIONAL("weight", ARG_TENSOR), \
      NAMED("ignore_index", ARG_INTEGER), NAMED("reduction", ARG_STRING)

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

const Function functional_functions[] = {
    {"linear", call_linear, linear_params, 0, 0, "input weight^T + bias."},
    {"dropout", call_dropout, dropout_params, 0, 0,
     "Zeroes elements at random, and scales the rest."},
    {"mse_loss", call_mse_loss, mse_params, 0, 0, "The squared error."},
    {"nll_loss", call_nll_loss, nll_params, 0, 0, "The negative log-probability of the labels."},
    {"cross_entropy", call_cross_entropy, cross_entropy_params, 0, 0, "nll_loss of log_softmax."},
    {0},
};
