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
    {"layer_norm", call_layer_norm, layer_params, 0, 0, "Standardizes the last dimensions."},
    {"rms_norm", call_rms_norm, rms_params, 0, 0,
     "Divides the last dimensions by their root mean square."},
    {"group_norm", call_group_norm, group_params, 0, 0, "Standardizes each group of channels."},
    {"batch_norm", call_batch_norm, batch_params, 0, 0,
     "Standardizes each channel over the batch."},
    {"normalize", call_normalize, normalize_params, 0, 0, "Scales vectors to a norm of 1."},
    {"cosine_similarity", call_cosine_similarity, cosine_params, 0, 0,
     "The cosine of the angle between vectors."},
    {0},
};
