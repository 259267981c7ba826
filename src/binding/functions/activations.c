// The activations of wick.nn.functional.
#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/convert.h"
#include "ops/nn/activation.h"
#include "ops/pointwise.h"

static Tensor *activate(Invocation *in, OpId id) {
  Tensor *x = in->args[0].tensor;
  return check_float(in->ctx, x) ? op_unary(in->ctx, id, x) : NULL;
}

static Tensor *call_silu(Invocation *in) { return activate(in, OP_SILU); }

static const Param gelu_params[] = {INPUT, NAMED("approximate", ARG_STRING), END};

static Tensor *call_gelu(Invocation *in) {
  int uses_tanh;
  if (!read_choice(in, 1, (const char *[]){"none", "tanh", NULL}, &uses_tanh)) return NULL;
  return activate(in, uses_tanh ? OP_GELU_TANH : OP_GELU);
}

static Tensor *call_relu6(Invocation *in) { return op_relu6(in->ctx, in->args[0].tensor); }
static Tensor *call_selu(Invocation *in) { return op_selu(in->ctx, in->args[0].tensor); }
static Tensor *call_mish(Invocation *in) { return op_mish(in->ctx, in->args[0].tensor); }
static Tensor *call_softsign(Invocation *in) { return op_softsign(in->ctx, in->args[0].tensor); }
static Tensor *call_hardswish(Invocation *in) { return op_hardswish(in->ctx, in->args[0].tensor); }
static Tensor *call_logsigmoid(Invocation *in) {
  return op_logsigmoid(in->ctx, in->args[0].tensor);
}

static const Param elu_params[] = {INPUT, DEFAULT("alpha", ARG_REAL, 1), END};

static Tensor *call_elu(Invocation *in) {
  return op_elu(in->ctx, in->args[0].tensor, in->args[1].real);
}

static const Param leaky_params[] = {INPUT, DEFAULT("negative_slope", ARG_REAL, 0.01), END};

static Tensor *call_leaky_relu(Invocation *in) {
  return op_leaky_relu(in->ctx, in->args[0].tensor, in->args[1].real);
}

static const Param softplus_params[] = {INPUT, DEFAULT("beta", ARG_REAL, 1),
                                        DEFAULT("threshold", ARG_REAL, 20), END};

static Tensor *call_softplus(Invocation *in) {
  return op_softplus(in->ctx, in->args[0].tensor, in->args[1].real, in->args[2].real);
}

static const Param glu_params[] = {INPUT, DEFAULT("dim", ARG_DIM, -1), END};

static Tensor *call_glu(Invocation *in) {
  return op_glu(in->ctx, in->args[0].tensor, in->args[1].dim);
}

const Function activation_functions[] = {
    {"gelu", call_gelu, gelu_params, 0, 0, "x times the normal distribution's share below x."},
    {"silu", call_silu, input_params, 0, 0, "x sigmoid(x)."},
    {"relu6", call_relu6, input_params, 0, 0, "x, held between 0 and 6."},
    {"leaky_relu", call_leaky_relu, leaky_params, 0, 0, "x, scaled down where it is negative."},
    {"elu", call_elu, elu_params, 0, 0, "x, or alpha (e^x - 1) where that is negative."},
    {"selu", call_selu, input_params, 0, 0, "elu, scaled to keep a mean of 0 and a variance of 1."},
    {"softplus", call_softplus, softplus_params, 0, 0, "log(1 + e^(beta x)) / beta."},
    {"mish", call_mish, input_params, 0, 0, "x tanh(softplus(x))."},
    {"softsign", call_softsign, input_params, 0, 0, "x / (1 + |x|)."},
    {"logsigmoid", call_logsigmoid, input_params, 0, 0, "log(sigmoid(x)), without underflow."},
    {"hardswish", call_hardswish, input_params, 0, 0, "x relu6(x + 3) / 6."},
    {"glu", call_glu, glu_params, 0, 0, "One half of a dimension times the other's sigmoid."},
    {0},
};
