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

static const char *const approximations[] = {"none", "tanh", NULL};
static const Param gelu_params[] = {INPUT, NAMED_CHOICE("approximate", approximations), END};

static Tensor *call_gelu(Invocation *in) {
  int uses_tanh;
  if (!read_choice(in, 1, &uses_tanh)) return NULL;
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
    {"gelu", call_gelu, gelu_params, 0, 0,
     "Each element of `input` times the share of the normal distribution below it: a smooth "
     "`relu`. `approximate = 'tanh'` gives the variant that GPT-2 uses.\n"
     "> F.gelu(wick.tensor { -1, 0, 2 })"},
    {"silu", call_silu, input_params, 0, 0,
     "`input * sigmoid(input)`, also known as swish.\n"
     "> F.silu(wick.tensor { -1, 0, 2 })"},
    {"relu6", call_relu6, input_params, 0, 0,
     "`input`, held between 0 and 6.\n"
     "> F.relu6(wick.tensor { -1, 3, 8 })"},
    {"leaky_relu", call_leaky_relu, leaky_params, 0, 0,
     "`input` where it is positive, and `negative_slope * input` elsewhere.\n"
     "> F.leaky_relu(wick.tensor { -1, 0, 2 }, 0.1)"},
    {"elu", call_elu, elu_params, 0, 0,
     "`input` where it is positive, and `alpha * (exp(input) - 1)` elsewhere.\n"
     "> F.elu(wick.tensor { -1, 0, 2 })"},
    {"selu", call_selu, input_params, 0, 0,
     "`elu`, scaled so that a deep network keeps a mean of 0 and a variance of 1.\n"
     "> F.selu(wick.tensor { -1, 0, 2 })"},
    {"softplus", call_softplus, softplus_params, 0, 0,
     "`log(1 + exp(beta * input)) / beta`: a smooth `relu` that is always positive. Where `beta "
     "* input` is above `threshold`, it gives `input` itself.\n"
     "> F.softplus(wick.tensor { -1, 0, 2 })"},
    {"mish", call_mish, input_params, 0, 0,
     "`input * tanh(softplus(input))`.\n"
     "> F.mish(wick.tensor { -1, 0, 2 })"},
    {"softsign", call_softsign, input_params, 0, 0,
     "`input / (1 + abs(input))`, which lies between -1 and 1.\n"
     "> F.softsign(wick.tensor { -1, 0, 3 })"},
    {"logsigmoid", call_logsigmoid, input_params, 0, 0,
     "`log(sigmoid(input))`, without underflow.\n"
     "> F.logsigmoid(wick.tensor { -200, 0, 2 })"},
    {"hardswish", call_hardswish, input_params, 0, 0,
     "`input * relu6(input + 3) / 6`: a cheap likeness of `silu`.\n"
     "> F.hardswish(wick.tensor { -1, 0, 4 })"},
    {"glu", call_glu, glu_params, 0, 0,
     "Halves `input` along `dim`, and gives the first half times the sigmoid of the second.\n"
     "> F.glu(wick.tensor { 4, 6, 0, 0 })"},
    {0},
};
