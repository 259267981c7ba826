// The convolutions and pools of wick.nn.functional. A function's variant is its number of sides.
#include <string.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/nn/conv.h"
#include "ops/nn/pooling.h"

#define FILTER                                                         \
  INPUT, REQUIRED("weight", ARG_TENSOR), OPTIONAL("bias", ARG_TENSOR), \
      DEFAULT("stride", ARG_SHAPE, 1)
#define POOL INPUT, REQUIRED("kernel_size", ARG_SHAPE), OPTIONAL("stride", ARG_SHAPE), PADDING
#define PADDING DEFAULT("padding", ARG_SHAPE, 0)
#define DILATION DEFAULT("dilation", ARG_SHAPE, 1)
#define GROUPS DEFAULT("groups", ARG_INTEGER, 1)
#define CEIL_MODE DEFAULT("ceil_mode", ARG_BOOLEAN, false)

static Convolution filter_of(const Invocation *in) {
  return (Convolution){.weight = in->args[1].tensor,
                       .bias = in->args[2].tensor,
                       .sliding = {.rank = in->function->variant, .stride = in->args[3].shape}};
}

static bool read_padding(Invocation *in, const Arg *given, Sliding *sliding) {
  static const Param amounts = PADDING;
  Arg arg = {.shape = {1, {0}}};
  if (given->is_given && lua_type(in->L, given->index) == LUA_TSTRING) {
    const char *word = lua_tostring(in->L, given->index);
    sliding->pads_to_same = strcmp(word, "same") == 0;
    if (!sliding->pads_to_same && strcmp(word, "valid") != 0) {
      return refuse_value(in, "padding", "'same', 'valid' or integers", given->index);
    }
  } else if (given->is_given && !read_argument(in, &amounts, given->index, 0, &arg)) {
    return false;
  }
  sliding->padding = arg.shape;
  return true;
}

static const Param conv_params[] = {FILTER, OPTIONAL("padding", ARG_ANY), DILATION, GROUPS, END};

static Tensor *call_conv(Invocation *in) {
  Convolution conv = filter_of(in);
  conv.sliding.dilation = in->args[5].shape;
  conv.groups = in->args[6].integer;
  if (!read_padding(in, &in->args[4], &conv.sliding)) return NULL;
  return op_conv(in->ctx, in->args[0].tensor, conv);
}

static const Param transpose_params[] = {FILTER, PADDING,  DEFAULT("output_padding", ARG_SHAPE, 0),
                                         GROUPS, DILATION, END};

static Tensor *call_conv_transpose(Invocation *in) {
  Convolution conv = filter_of(in);
  conv.sliding.padding = in->args[4].shape;
  conv.groups = in->args[6].integer;
  conv.sliding.dilation = in->args[7].shape;
  return op_conv_transpose(in->ctx, in->args[0].tensor, conv, &in->args[5].shape);
}

// Without a stride, the windows lie side by side.
static Sliding pool_of(const Invocation *in) {
  const Arg *args = in->args;
  return (Sliding){.rank = in->function->variant,
                   .size = args[1].shape,
                   .stride = args[args[2].is_given && args[2].shape.ndim > 0 ? 2 : 1].shape,
                   .padding = args[3].shape,
                   .dilation = {1, {1}}};
}

static const Param max_pool_params[] = {POOL, DILATION, CEIL_MODE, END};

static Tensor *call_max_pool(Invocation *in) {
  Sliding sliding = pool_of(in);
  sliding.dilation = in->args[4].shape;
  sliding.rounds_up = in->args[5].boolean;
  return op_max_pool(in->ctx, in->args[0].tensor, &sliding);
}

static const Param avg_pool_params[] = {POOL, CEIL_MODE,
                                        DEFAULT("count_include_pad", ARG_BOOLEAN, true), END};

static Tensor *call_avg_pool(Invocation *in) {
  Sliding sliding = pool_of(in);
  sliding.rounds_up = in->args[4].boolean;
  return op_avg_pool(in->ctx, in->args[0].tensor, &sliding, in->args[5].boolean);
}

static const Param adaptive_params[] = {INPUT, REQUIRED("output_size", ARG_SHAPE), END};

static Tensor *call_adaptive_avg_pool(Invocation *in) {
  return op_adaptive_avg_pool(in->ctx, in->args[0].tensor, in->function->variant,
                              &in->args[1].shape);
}

const Function window_functions[] = {
    {"conv1d", call_conv, conv_params, 0, 1, "Slides filters along signals."},
    {"conv2d", call_conv, conv_params, 0, 2, "Slides filters over images."},
    {"conv_transpose1d", call_conv_transpose, transpose_params, 0, 1, "The gradient of conv1d."},
    {"conv_transpose2d", call_conv_transpose, transpose_params, 0, 2, "The gradient of conv2d."},
    {"max_pool1d", call_max_pool, max_pool_params, 0, 1, "The largest in each window of a signal."},
    {"max_pool2d", call_max_pool, max_pool_params, 0, 2, "The largest in each window of an image."},
    {"avg_pool1d", call_avg_pool, avg_pool_params, 0, 1, "The mean of each window of a signal."},
    {"avg_pool2d", call_avg_pool, avg_pool_params, 0, 2, "The mean of each window of an image."},
    {"adaptive_avg_pool1d", call_adaptive_avg_pool, adaptive_params, 0, 1,
     "Averages signals to a given length."},
    {"adaptive_avg_pool2d", call_adaptive_avg_pool, adaptive_params, 0, 2,
     "Averages images to a given size."},
    {0},
};
