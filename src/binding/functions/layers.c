// The other functions of wick.nn.functional.
#include <string.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/matmul.h"
#include "ops/nn/attention.h"
#include "ops/nn/embedding.h"
#include "ops/nn/pad.h"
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

static const Param embedding_params[] = {REQUIRED("input", ARG_INDEX),
                                         REQUIRED("weight", ARG_TENSOR),
                                         OPTIONAL("padding_idx", ARG_INTEGER), END};

static Tensor *call_embedding(Invocation *in) {
  const Arg *args = in->args;
  return op_embedding(in->ctx, args[0].tensor, args[1].tensor,
                      args[2].is_given ? &args[2].integer : NULL);
}

static const Param one_hot_params[] = {REQUIRED("input", ARG_INDEX),
                                       DEFAULT("num_classes", ARG_INTEGER, -1), END};

static Tensor *call_one_hot(Invocation *in) {
  return op_one_hot(in->ctx, in->args[0].tensor, in->args[1].integer);
}

static const char *const pad_modes[] = {"constant", "reflect", "replicate", "circular", NULL};
static const Param pad_params[] = {INPUT, REQUIRED("pad", ARG_SHAPE), CHOICE("mode", pad_modes),
                                   DEFAULT("value", ARG_SCALAR, 0), END};

static Tensor *call_pad(Invocation *in) {
  const Arg *args = in->args;
  int mode;
  if (!read_choice(in, 2, &mode)) {
    return NULL;
  }
  Padding padding = {args[1].shape.dims, args[1].shape.ndim, (PadMode)mode, args[3].scalar};
  return op_pad(in->ctx, args[0].tensor, &padding);
}

static bool read_causality(Invocation *in, const Arg *arg, Causality *causality) {
  if (!arg->is_given || lua_isboolean(in->L, arg->index)) {
    *causality = arg->is_given && lua_toboolean(in->L, arg->index) ? CAUSAL_SQUARE : CAUSAL_NOT;
    return true;
  }
  const char *word =
      lua_type(in->L, arg->index) == LUA_TSTRING ? lua_tostring(in->L, arg->index) : "";
  *causality = strcmp(word, "upper_left") == 0 ? CAUSAL_UPPER_LEFT : CAUSAL_LOWER_RIGHT;
  return *causality == CAUSAL_UPPER_LEFT || strcmp(word, "lower_right") == 0 ||
         refuse_value(in, "is_causal", "true, false, 'upper_left' or 'lower_right'", arg->index);
}

static const Param attention_params[] = {
    REQUIRED("query", ARG_TENSOR),
    REQUIRED("key", ARG_TENSOR),
    REQUIRED("value", ARG_TENSOR),
    OPTIONAL("attn_mask", ARG_TENSOR),
    DEFAULT("dropout_p", ARG_REAL, 0),
    TYPED("is_causal", PARAM_OPTIONAL, "boolean|'upper_left'|'lower_right'"),
    OPTIONAL("scale", ARG_REAL),
    DEFAULT("enable_gqa", ARG_BOOLEAN, false),
    END};

enum { GIVES_OUTPUT, GIVES_WEIGHTS };

static Tensor *call_attention(Invocation *in) {
  const Arg *args = in->args;
  Attention attention = {.query = args[0].tensor,
                         .key = args[1].tensor,
                         .value = args[2].tensor,
                         .mask = args[3].tensor,
                         .dropout = args[4].real,
                         .scale = args[6].is_given ? &args[6].real : NULL,
                         .groups_heads = args[7].boolean};
  if (!read_causality(in, &args[5], &attention.causality)) return NULL;
  return (in->function->variant == GIVES_WEIGHTS ? op_attention_weights : op_attention)(in->ctx,
                                                                                        attention);
}

const Function layer_functions[] = {
    {"linear", call_linear, linear_params, 0, 0,
     "`input:matmul(weight.T) + bias`, where `weight` is `[out_features, in_features]`.\n"
     "> F.linear(wick.ones(3), wick.ones(2, 3), wick.tensor { 10, 20 })"},
    {"dropout", call_dropout, dropout_params, 0, 0,
     "Zeroes each element of `input` with probability `p`, and scales the rest by `1 / (1 - "
     "p)`. With `training` false it changes nothing.\n"
     "> F.dropout(wick.ones(6), 0.5)"},
    {"embedding", call_embedding, embedding_params, 0, 0,
     "The row of `weight` for each id in `input`; ids count from 1. The row `padding_idx` gets "
     "no gradient.\n"
     "> F.embedding({ 3, 1 }, wick.range(1, 6):reshape(3, 2))"},
    {"one_hot", call_one_hot, one_hot_params, 0, 0,
     "For each label in `input`, a row of `num_classes` zeros with a 1 at that position. By "
     "default there are as many classes as the largest label.\n"
     "> F.one_hot({ 1, 3 }, 4)"},
    {"pad", call_pad, pad_params, 0, 0,
     "Adds margins to `input`. `pad` lists the amounts before and after the last dimension, "
     "then the one before that, and so on. They hold `value`, or by `mode` come from the tensor "
     "itself.\n"
     "> F.pad(wick.tensor { 1, 2, 3 }, { 2, 1 })"},
    {"scaled_dot_product_attention", call_attention, attention_params, 0, GIVES_OUTPUT,
     "`softmax(query:matmul(key.mT) * scale + attn_mask):matmul(value)`, on tensors of shape "
     "`[..., length, width]`. `scale` is by default `1 / sqrt(width)`. In a bool mask, true "
     "lets a query see a key. `is_causal` hides later keys; with unequal lengths it says how "
     "they align. `dropout_p` drops weights, and `enable_gqa` lets several heads of queries "
     "share one of keys.\n"
     "> local x, values = wick.zeros(3, 4), wick.tensor { { 2 }, { 4 }, { 8 } }\n"
     "> F.scaled_dot_product_attention(x, x, values, { is_causal = true })"},
    {0},
};

const KeyedFunction private_layer_functions[] = {
    {"attention_weights",
     {"MultiheadAttention", call_attention, attention_params, 0, GIVES_WEIGHTS,
      "The softmax in attention."}},
    {0},
};
