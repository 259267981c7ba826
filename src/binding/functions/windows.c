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

static const Param conv_params[] = {
    FILTER, TYPED("padding", PARAM_OPTIONAL, "integer|integer[]|'same'|'valid'"), DILATION, GROUPS,
    END};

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
    {"conv1d", call_conv, conv_params, 0, 1,
     "Slides the filters in `weight`, `[out_channels, in_channels / groups, size]`, along the "
     "signals in `input`, `[batch, in_channels, length]`, and adds `bias`. They move by "
     "`stride`, over `padding` zeros at each end, with their taps `dilation` apart.\n"
     "> F.conv1d(wick.tensor { { { 1, 4, 9, 16 } } }, wick.tensor { { { -1, 1 } } })"},
    {"conv2d", call_conv, conv_params, 0, 2,
     "Slides the filters in `weight`, `[out_channels, in_channels / groups, height, width]`, "
     "over the images in `input`, `[batch, in_channels, height, width]`, and adds `bias`. They "
     "move by `stride`, over `padding` zeros at each edge, with their taps `dilation` apart.\n"
     "> F.conv2d(wick.ones(1, 1, 3, 3), wick.ones(1, 1, 3, 3), { padding = 'same' })"},
    {"conv_transpose1d", call_conv_transpose, transpose_params, 0, 1,
     "The transpose of `conv1d` with the same arguments, which makes signals `stride` times as "
     "long. `weight` is `[in_channels, out_channels / groups, size]`, and `output_padding` "
     "lengthens the result at its end.\n"
     "> F.conv_transpose1d(wick.tensor { { { 1, 2 } } }, wick.ones(1, 1, 2), { stride = 2 })"},
    {"conv_transpose2d", call_conv_transpose, transpose_params, 0, 2,
     "The transpose of `conv2d` with the same arguments, which makes images `stride` times as "
     "large. `weight` is `[in_channels, out_channels / groups, height, width]`, and "
     "`output_padding` enlarges the result at its far edges.\n"
     "> local y = F.conv_transpose2d(wick.ones(8, 3, 7, 7), wick.ones(3, 5, 2, 2), { stride = 2 "
     "})\n"
     "> table.unpack(y.shape)"},
    {"max_pool1d", call_max_pool, max_pool_params, 0, 1,
     "The largest value in each window of `kernel_size` along the signals in `input`, `[batch, "
     "channels, length]`. Windows are `stride` apart, by default side by side, and `ceil_mode` "
     "keeps a last one that is partly outside.\n"
     "> F.max_pool1d(wick.tensor { { { 1, 5, 4, 2 } } }, 2)"},
    {"max_pool2d", call_max_pool, max_pool_params, 0, 2,
     "The largest value in each window of `kernel_size` over the images in `input`, `[batch, "
     "channels, height, width]`. Windows are `stride` apart, by default side by side, and "
     "`ceil_mode` keeps those that are partly outside.\n"
     "> F.max_pool2d(wick.range(1, 16):reshape(1, 1, 4, 4), 2)"},
    {"avg_pool1d", call_avg_pool, avg_pool_params, 0, 1,
     "As `max_pool1d`, but the mean of each window. `count_include_pad` says whether the zeros "
     "of `padding` count.\n"
     "> F.avg_pool1d(wick.tensor { { { 1, 5, 4, 2 } } }, 2)"},
    {"avg_pool2d", call_avg_pool, avg_pool_params, 0, 2,
     "As `max_pool2d`, but the mean of each window. `count_include_pad` says whether the zeros "
     "of `padding` count.\n"
     "> F.avg_pool2d(wick.range(1, 16):reshape(1, 1, 4, 4), 2)"},
    {"adaptive_avg_pool1d", call_adaptive_avg_pool, adaptive_params, 0, 1,
     "Averages the signals in `input`, `[batch, channels, length]`, over windows that give the "
     "length `output_size`.\n"
     "> F.adaptive_avg_pool1d(wick.range(1, 8):reshape(1, 1, 8), 2)"},
    {"adaptive_avg_pool2d", call_adaptive_avg_pool, adaptive_params, 0, 2,
     "Averages the images in `input`, `[batch, channels, height, width]`, over windows that "
     "give the height and width `output_size`.\n"
     "> table.unpack(F.adaptive_avg_pool2d(wick.ones(8, 3, 28, 20), 1).shape)"},
    {0},
};
