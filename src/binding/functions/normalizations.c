// The normalizations of wick.nn.functional.
#include <float.h>

#include "binding/functions/functions.h"
#include "ops/nn/normalize.h"

#define WEIGHT OPTIONAL("weight", ARG_TENSOR)
#define BIAS OPTIONAL("bias", ARG_TENSOR)
#define EPS DEFAULT("eps", ARG_REAL, 1e-5)

static const Param layer_params[] = {
    INPUT, REQUIRED("normalized_shape", ARG_SHAPE), WEIGHT, BIAS, EPS, END};

static Tensor *call_layer_norm(Invocation *in) {
  const Arg *args = in->args;
  Affine affine = {args[2].tensor, args[3].tensor, args[4].real};
  return op_layer_norm(in->ctx, args[0].tensor, NORM_LAYER, &args[1].shape, affine);
}

static const Param rms_params[] = {INPUT, REQUIRED("normalized_shape", ARG_SHAPE), WEIGHT,
                                   OPTIONAL("eps", ARG_REAL), END};

static Tensor *call_rms_norm(Invocation *in) {
  const Arg *args = in->args;
  double precision = args[0].tensor->dtype == DTYPE_FLOAT64 ? DBL_EPSILON : FLT_EPSILON;
  Affine affine = {args[2].tensor, NULL, args[3].is_given ? args[3].real : precision};
  return op_layer_norm(in->ctx, args[0].tensor, NORM_RMS, &args[1].shape, affine);
}

static const Param group_params[] = {INPUT, REQUIRED("num_groups", ARG_INTEGER), WEIGHT, BIAS, EPS,
                                     END};

static Tensor *call_group_norm(Invocation *in) {
  const Arg *args = in->args;
  Affine affine = {args[2].tensor, args[3].tensor, args[4].real};
  return op_group_norm(in->ctx, args[0].tensor, args[1].integer, affine);
}

static const Param batch_params[] = {
    INPUT, OPTIONAL("running_mean", ARG_TENSOR),    OPTIONAL("running_var", ARG_TENSOR),   WEIGHT,
    BIAS,  DEFAULT("training", ARG_BOOLEAN, false), DEFAULT("momentum", ARG_OPERAND, 0.1), EPS,
    END};

static Tensor *call_batch_norm(Invocation *in) {
  const Arg *args = in->args;
  RunningMoments running = {args[1].tensor, args[2].tensor, args[6].tensor, args[5].boolean};
  Affine affine = {args[3].tensor, args[4].tensor, args[7].real};
  return op_batch_norm(in->ctx, args[0].tensor, &running, affine);
}

static const Param normalize_params[] = {INPUT, DEFAULT("p", ARG_REAL, 2),
                                         DEFAULT("dim", ARG_DIMS, 2),
                                         DEFAULT("eps", ARG_REAL, 1e-12), END};

static Tensor *call_normalize(Invocation *in) {
  const Arg *args = in->args;
  return op_unit_vectors(in->ctx, args[0].tensor, args[1].real, args[2].dims.set, args[3].real);
}

static const Param cosine_params[] = {REQUIRED("x1", ARG_TENSOR), REQUIRED("x2", ARG_TENSOR),
                                      DEFAULT("dim", ARG_INTEGER, 2),
                                      DEFAULT("eps", ARG_REAL, 1e-8), END};

static Tensor *call_cosine_similarity(Invocation *in) {
  const Arg *args = in->args;
  return op_cosine_similarity(in->ctx, args[0].tensor, args[1].tensor, args[2].integer,
                              args[3].real);
}

const Function normalization_functions[] = {
    {"layer_norm", call_layer_norm, layer_params, 0, 0,
     "Brings `input` to a mean of 0 and a variance of 1 over its last dimensions, whose sizes "
     "are `normalized_shape`, then multiplies by `weight` and adds `bias`. `eps` is added to "
     "the variance.\n"
     "> F.layer_norm(wick.tensor { 1, 2, 6 }, { 3 })"},
    {"rms_norm", call_rms_norm, rms_params, 0, 0,
     "Divides `input` by its root mean square over the last dimensions, whose sizes are "
     "`normalized_shape`, then multiplies by `weight`. `eps` is added under the root, and is by "
     "default the precision of the dtype.\n"
     "> F.rms_norm(wick.tensor { 1, 2, 6 }, { 3 })"},
    {"group_norm", call_group_norm, group_params, 0, 0,
     "Splits the channels of `input`, `[batch, channels, ...]`, into `num_groups`, and brings "
     "each group of each sample to a mean of 0 and a variance of 1. `weight` and `bias` have an "
     "element for each channel.\n"
     "> F.group_norm(wick.tensor { { 1, 2, 6, 10, 20, 60 } }, 2)"},
    {"batch_norm", call_batch_norm, batch_params, 0, 0,
     "Standardizes each channel of `input`, `[batch, channels, ...]`, by `running_mean` and "
     "`running_var`, then multiplies by `weight` and adds `bias`. With `training` it uses the "
     "statistics of the batch, and moves the running ones toward them by `momentum`, in place.\n"
     "> F.batch_norm(wick.tensor { { 1 }, { 2 }, { 6 } }, { training = true })"},
    {"normalize", call_normalize, normalize_params, 0, 0,
     "Divides the vectors along `dim` by their norms of order `p`, or by `eps` if that is more.\n"
     "> F.normalize(wick.tensor { { 3, 4 }, { 0, 2 } })"},
    {"cosine_similarity", call_cosine_similarity, cosine_params, 0, 0,
     "The cosine of the angle between the vectors of `x1` and `x2` along `dim`. A norm counts "
     "as at least `eps`.\n"
     "> F.cosine_similarity(wick.tensor { { 1, 0 } }, wick.tensor { { 1, 1 } })"},
    {0},
};
