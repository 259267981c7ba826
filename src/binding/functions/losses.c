// The losses of wick.nn.functional.
#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/nn/loss.h"

static const char *const reductions[] = {"mean", "sum", "none", NULL};

static bool read_reduction(Invocation *in, int param, LossReduction *reduction) {
  int choice;
  if (!read_choice(in, param, &choice)) return false;
  *reduction = (LossReduction)choice;
  return true;
}

#define TARGET REQUIRED("target", ARG_TENSOR)
#define REDUCTION NAMED_CHOICE("reduction", reductions)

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

static const char *const kl_reductions[] = {"mean", "sum", "none", "batchmean", NULL};
static const Param kl_params[] = {INPUT, TARGET, NAMED_CHOICE("reduction", kl_reductions),
                                  NAMED_DEFAULT("log_target", ARG_BOOLEAN, false), END};

static Tensor *call_kl_div(Invocation *in) {
  int choice;
  if (!read_choice(in, 2, &choice)) {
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
    {"mse_loss", call_mse_loss, plain_params, 0, 0,
     "The mean of `(input - target) ^ 2`, the usual loss of a regression. The shapes must be "
     "equal. `reduction` gives the sum instead, or each term.\n"
     "> F.mse_loss(wick.tensor { 1, 2 }, wick.tensor { 1, 5 })"},
    {"l1_loss", call_l1_loss, plain_params, 0, 0,
     "The mean of `abs(input - target)`. The shapes must be equal. `reduction` gives the sum "
     "instead, or each term.\n"
     "> F.l1_loss(wick.tensor { 1, 2 }, wick.tensor { 1, 5 })"},
    {"huber_loss", call_huber_loss, huber_params, 0, 0,
     "Half the square of `input - target` where that is within `delta`, and a straight line "
     "beyond, so outliers weigh less. `reduction` combines the terms.\n"
     "> F.huber_loss(wick.tensor { 0.5, 10 }, wick.zeros(2), { reduction = 'none' })"},
    {"smooth_l1_loss", call_smooth_l1_loss, smooth_l1_params, 0, 0,
     "`huber_loss` with `beta` as its delta, divided by `beta`: the absolute error, rounded off "
     "near 0.\n"
     "> F.smooth_l1_loss(wick.tensor { 1, 10 }, wick.zeros(2), { beta = 2, reduction = 'none' })"},
    {"kl_div", call_kl_div, kl_params, 0, 0,
     "The Kullback-Leibler divergence `target * (log(target) - input)`, where `input` holds "
     "log-probabilities, and with `log_target` so does `target`. The `reduction` `'batchmean'` "
     "gives the mean divergence of the rows.\n"
     "> local guess, truth = wick.tensor { { 0.5, 0.5 } }, wick.tensor { { 0.9, 0.1 } }\n"
     "> F.kl_div(guess:log(), truth, { reduction = 'batchmean' })"},
    {"binary_cross_entropy", call_binary_cross_entropy, binary_params, 0, 0,
     "The loss of a choice between yes and no: `input` holds probabilities of yes, and `target` "
     "1 or 0. `weight` scales the terms, and `reduction` combines them.\n"
     "> F.binary_cross_entropy(wick.tensor { 0.9, 0.2 }, wick.tensor { 1, 0 })"},
    {"binary_cross_entropy_with_logits", call_with_logits, logits_params, 0, 0,
     "`binary_cross_entropy` of `sigmoid(input)`, in one stable step. `pos_weight` scales the "
     "terms whose `target` is yes.\n"
     "> F.binary_cross_entropy_with_logits(wick.tensor { 2, -1 }, wick.tensor { 1, 0 })"},
    {"nll_loss", call_nll_loss, nll_params, 0, 0,
     "Minus the log-probability that `input` gives to each label in `target`: `cross_entropy` "
     "without its `log_softmax`.\n"
     "> F.nll_loss(wick.tensor { { 0.2, 0.8 } }:log(), { 2 })"},
    {"cross_entropy", call_cross_entropy, cross_entropy_params, 0, 0,
     "The usual loss of a classifier. `input` holds raw scores of shape `[batch, classes, "
     "...]`, and `target` holds labels from 1, or probabilities in that same shape. `weight` "
     "has a factor for each class, the label `ignore_index` does not count, and "
     "`label_smoothing` spreads that share of each label over all classes.\n"
     "> F.cross_entropy(wick.tensor { { 2, 0, 0 }, { 0, 0, 3 } }, { 1, 3 })"},
    {0},
};
