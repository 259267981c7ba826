// Reductions, scans and order statistics.
#include "ops/reduce.h"

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/scan.h"
#include "ops/softmax.h"
#include "ops/view.h"

// No dimensions means all of them.
static DimSet chosen_dims(const Invocation *in) {
  return in->args[1].dims.set ? in->args[1].dims.set : all_dims(MAX_RANK);
}

// An op with a `dtype` option converts its input to that, and gives its result in it.
static Tensor *in_dtype(Invocation *in, Tensor *x, const Arg *dtype) {
  return dtype->is_given ? op_cast(in->ctx, x, dtype->dtype) : x;
}

static const Param total_params[] = {INPUT, OPTIONAL("dim", ARG_DIMS),
                                     OPTIONAL("keepdim", ARG_BOOLEAN), NAMED("dtype", ARG_DTYPE),
                                     END};

static Tensor *call_total(Invocation *in) {
  Tensor *x = in_dtype(in, in->args[0].tensor, &in->args[3]);
  Tensor *total =
      op_reduce(in->ctx, (OpId)in->function->variant, x, chosen_dims(in), in->args[2].boolean);
  return in_dtype(in, total, &in->args[3]);
}

static const Param reduce_params[] = {INPUT, OPTIONAL("dim", ARG_DIMS),
                                      OPTIONAL("keepdim", ARG_BOOLEAN), END};

static Tensor *call_reduce(Invocation *in) {
  return op_reduce(in->ctx, (OpId)in->function->variant, in->args[0].tensor, chosen_dims(in),
                   in->args[2].boolean);
}

static Tensor *call_truth(Invocation *in) {
  Tensor *truth = op_reduce_truth(in->ctx, (OpId)in->function->variant, in->args[0].tensor,
                                  chosen_dims(in), in->args[2].boolean);
  if (in->args[1].is_given || in->args[2].boolean) return truth;
  Scalar value;
  return read_item(in->ctx, truth, &value) ? give_scalar(in, value) : NULL;
}

static const Param count_params[] = {INPUT, OPTIONAL("dim", ARG_DIMS), END};

static Tensor *call_count_nonzero(Invocation *in) {
  return op_count_nonzero(in->ctx, in->args[0].tensor, chosen_dims(in));
}

enum { VARIANCE, DEVIATION };

static const Param spread_params[] = {INPUT,
                                      OPTIONAL("dim", ARG_DIMS),
                                      NAMED("correction", ARG_REAL),
                                      NAMED("keepdim", ARG_BOOLEAN),
                                      NAMED_DEFAULT("unbiased", ARG_BOOLEAN, true),
                                      END};

static Tensor *call_spread(Invocation *in) {
  const Arg *args = in->args;
  if (args[2].is_given && args[4].is_given) {
    return fail(in->ctx, "give correction or unbiased, not both");
  }
  double correction = args[2].is_given ? args[2].real : args[4].boolean;
  return (in->function->variant == VARIANCE ? op_var : op_std)(
      in->ctx, args[0].tensor, chosen_dims(in), correction, args[3].boolean);
}

static const Param pick_params[] = {INPUT, OPTIONAL("dim", ARG_DIM),
                                    OPTIONAL("keepdim", ARG_BOOLEAN), END};

// For a result over all elements: with `keepdim`, it has the input's rank.
static Tensor *over_all(Invocation *in, Tensor *result) {
  Shape ones = tensor_shape(in->args[0].tensor);
  for (int d = 0; d < ones.ndim; d++) ones.dims[d] = 1;
  return in->args[2].boolean ? op_reshape(in->ctx, result, &ones) : result;
}

static Tensor *call_arg_extreme(Invocation *in) {
  OpId id = (OpId)in->function->variant;
  Tensor *x = in->args[0].tensor;
  if (in->args[1].is_given) {
    return op_arg_extreme(in->ctx, id, x, in->args[1].dim, in->args[2].boolean);
  }
  return over_all(in, op_arg_extreme(in->ctx, id,
                                     op_flatten_all(in->ctx, tensor_detach(in->ctx, x)), 0, false));
}

static const Param extreme_params[] = {INPUT, TYPED("dim", PARAM_OPTIONAL, "integer|wick.Tensor"),
                                       OPTIONAL("keepdim", ARG_BOOLEAN), END};

// As in PyTorch, a tensor in place of the dimension asks for the elementwise form.
static Tensor *call_extreme(Invocation *in) {
  bool is_max = in->function->variant == OP_ARGMAX;
  Tensor *x = in->args[0].tensor;
  if (!in->args[1].is_given) {
    return over_all(in, op_reduce_all(in->ctx, is_max ? OP_AMAX : OP_AMIN, x));
  }
  int index = in->args[1].index;
  bool has_other = to_handle(in->L, in->binding, index) != NULL;
  Arg second;
  if (!read_argument(in, has_other ? &(Param)REQUIRED("other", ARG_TENSOR) : &pick_params[1], index,
                     0, &second)) {
    return NULL;
  }
  if (has_other) return op_binary(in->ctx, is_max ? OP_MAXIMUM : OP_MINIMUM, x, second.tensor);
  return give_picked(
      in, op_extreme(in->ctx, (OpId)in->function->variant, x, second.dim, in->args[2].boolean));
}

static Tensor *call_median(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  if (!in->args[1].is_given) return over_all(in, op_median_all(in->ctx, x));
  return give_picked(in, op_median(in->ctx, x, in->args[1].dim, in->args[2].boolean));
}

static const Param line_params[] = {INPUT, REQUIRED("dim", ARG_DIM), NAMED("dtype", ARG_DTYPE),
                                    END};

static Tensor *along_line(Invocation *in, Tensor *(*op)(Context *, Tensor *, int)) {
  Tensor *x = in_dtype(in, in->args[0].tensor, &in->args[2]);
  return in_dtype(in, op(in->ctx, x, in->args[1].dim), &in->args[2]);
}

static Tensor *call_cumsum(Invocation *in) { return along_line(in, op_cumsum); }
static Tensor *call_cumprod(Invocation *in) { return along_line(in, op_cumprod); }
static Tensor *call_softmax(Invocation *in) { return along_line(in, op_softmax); }
static Tensor *call_log_softmax(Invocation *in) { return along_line(in, op_log_softmax); }

// Sorting is always stable, so that option changes nothing.
static const Param sort_params[] = {INPUT, DEFAULT("dim", ARG_DIM, -1),
                                    OPTIONAL("descending", ARG_BOOLEAN),
                                    NAMED("stable", ARG_BOOLEAN), END};

static Tensor *call_sort(Invocation *in) {
  return give_picked(in,
                     op_sort(in->ctx, in->args[0].tensor, in->args[1].dim, in->args[2].boolean));
}

static Tensor *call_argsort(Invocation *in) {
  return op_argsort(in->ctx, in->args[0].tensor, in->args[1].dim, in->args[2].boolean);
}

// The results are sorted even where `sorted` leaves their order open.
static const Param topk_params[] = {INPUT,
                                    REQUIRED("k", ARG_INTEGER),
                                    DEFAULT("dim", ARG_DIM, -1),
                                    DEFAULT("largest", ARG_BOOLEAN, true),
                                    DEFAULT("sorted", ARG_BOOLEAN, true),
                                    END};

static Tensor *call_topk(Invocation *in) {
  const Arg *args = in->args;
  return give_picked(
      in, op_topk(in->ctx, args[0].tensor, args[2].dim, args[1].integer, args[3].boolean));
}

const Function reduce_functions[] = {
    {"sum", call_total, total_params, 0, OP_SUM,
     "The sum over `dim`, or of all elements. `keepdim` keeps each reduced dimension with size "
     "1, and `dtype` converts `input` first.\n"
     "> wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } }:sum(2)"},
    {"mean", call_total, total_params, 0, OP_MEAN,
     "The mean over `dim`, or of all elements. `keepdim` keeps each reduced dimension with size "
     "1, and `dtype` converts `input` first, as integers need.\n"
     "> wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } }:mean { dim = 2, keepdim = true }"},
    {"prod", call_total, total_params, 0, OP_PROD,
     "The product over `dim`, or of all elements.\n"
     "> wick.range(1, 5):prod()"},
    {"amax", call_reduce, reduce_params, 0, OP_AMAX,
     "The largest value over `dim`, or of all. Unlike `max`, it takes several dimensions and "
     "gives no positions.\n"
     "> wick.tensor { { 1, 9 }, { 4, 5 } }:amax(2)"},
    {"amin", call_reduce, reduce_params, 0, OP_AMIN,
     "The smallest value over `dim`, or of all. Unlike `min`, it takes several dimensions and "
     "gives no positions.\n"
     "> wick.tensor { { 1, 9 }, { 4, 5 } }:amin(2)"},
    {"logsumexp", call_reduce, reduce_params, 0, OP_LOGSUMEXP,
     "`log(sum(exp(input)))` over `dim`, or over all elements, without overflow.\n"
     "> wick.tensor { 100, 102 }:logsumexp()"},
    {"any", call_truth, reduce_params, 0, OP_AMAX,
     "Whether any element over `dim` is true or nonzero. Without `dim` it answers for all of "
     "`input`, with a Lua boolean.\n"
     "@without dim boolean\n"
     "> wick.tensor { 1, -2, 3 }:lt(0):any()"},
    {"all", call_truth, reduce_params, 0, OP_AMIN,
     "Whether every element over `dim` is true or nonzero. Without `dim` it answers for all of "
     "`input`, with a Lua boolean.\n"
     "@without dim boolean\n"
     "> wick.tensor { { 1, 0 }, { 1, 1 } }:all(2)"},
    {"count_nonzero", call_count_nonzero, count_params, 0, 0,
     "How many elements are true or nonzero, over `dim` or in all.\n"
     "> wick.tensor { 0, 3, 0, 7 }:count_nonzero()"},
    {"var", call_spread, spread_params, 0, VARIANCE,
     "The variance over `dim`, or of all elements. The sum of squares is divided by their "
     "number less `correction`, which is 1 unless `unbiased` is false.\n"
     "> wick.tensor { 1, 2, 3, 6 }:var { correction = 0 }"},
    {"std", call_spread, spread_params, 0, DEVIATION,
     "The standard deviation over `dim`, or of all elements: the square root of `var`.\n"
     "> wick.tensor { 1, 2, 3, 6 }:std()"},
    {"argmax", call_arg_extreme, pick_params, 0, OP_ARGMAX,
     "The position of the first largest value along `dim`, from 1. Without `dim`, its position "
     "in the flattened tensor.\n"
     "> wick.tensor { { 1, 9, 3 }, { 7, 2, 7 } }:argmax(2)"},
    {"argmin", call_arg_extreme, pick_params, 0, OP_ARGMIN,
     "The position of the first smallest value along `dim`, from 1. Without `dim`, its position "
     "in the flattened tensor.\n"
     "> wick.tensor { { 1, 9, 3 }, { 7, 2, 7 } }:argmin(2)"},
    {"max", call_extreme, extreme_params, 0, OP_ARGMAX,
     "The largest values along `dim`, and their positions. Without `dim`, only the largest of "
     "all; with a tensor in its place, the `maximum` of the two.\n"
     "@return wick.Tensor values\n"
     "@return wick.Tensor indices\n"
     "@without dim wick.Tensor\n"
     "> local values, indices = wick.tensor { { 1, 9, 3 }, { 7, 2, 4 } }:max(2)\n"
     "> print(values)\n"
     "> indices"},
    {"min", call_extreme, extreme_params, 0, OP_ARGMIN,
     "The smallest values along `dim`, and their positions. Without `dim`, only the smallest of "
     "all; with a tensor in its place, the `minimum` of the two.\n"
     "@return wick.Tensor values\n"
     "@return wick.Tensor indices\n"
     "@without dim wick.Tensor\n"
     "> local values, indices = wick.tensor { { 1, 9, 3 }, { 7, 2, 4 } }:min(2)\n"
     "> print(values)\n"
     "> indices"},
    {"median", call_median, pick_params, 0, 0,
     "The middle values along `dim`, and their positions; of two in the middle, the lower. "
     "Without `dim`, only the middle value of all.\n"
     "@return wick.Tensor values\n"
     "@return wick.Tensor indices\n"
     "@without dim wick.Tensor\n"
     "> wick.tensor { 7, 1, 100, 3 }:median()"},
    {"cumsum", call_cumsum, line_params, 0, 0,
     "The running sum along `dim`. `dtype` converts `input` first.\n"
     "> wick.range(1, 4):cumsum(1)"},
    {"cumprod", call_cumprod, line_params, 0, 0,
     "The running product along `dim`. `dtype` converts `input` first.\n"
     "> wick.range(1, 4):cumprod(1)"},
    {"softmax", call_softmax, line_params, 0, 0,
     "Turns scores into probabilities: `exp(input)`, scaled to sum to 1 along `dim`.\n"
     "> wick.tensor { 1, 2, 3 }:softmax(1)"},
    {"log_softmax", call_log_softmax, line_params, 0, 0,
     "The logarithm of `softmax` along `dim`, without underflow.\n"
     "> wick.tensor { 1, 2, 3 }:log_softmax(1)"},
    {"sort", call_sort, sort_params, GIVES_VALUES, 0,
     "The values in rising or `descending` order along `dim`, and the positions that they came "
     "from. Equal values keep their order, whatever `stable` says.\n"
     "@return wick.Tensor values\n"
     "@return wick.Tensor indices\n"
     "> local values, indices = wick.tensor { 30, 10, 20 }:sort()\n"
     "> print(values)\n"
     "> indices"},
    {"argsort", call_argsort, sort_params, 0, 0,
     "The positions that put `input` in rising or `descending` order along `dim`. Equal values "
     "keep their order, whatever `stable` says.\n"
     "> wick.tensor { 30, 10, 20 }:argsort { descending = true }"},
    {"topk", call_topk, topk_params, GIVES_VALUES, 0,
     "The `k` largest values along `dim`, or with `largest = false` the smallest, and their "
     "positions. They come in order, whatever `sorted` says.\n"
     "@return wick.Tensor values\n"
     "@return wick.Tensor indices\n"
     "> local values, indices = wick.tensor { 30, 10, 50, 20 }:topk(2)\n"
     "> print(values)\n"
     "> indices"},
    {0},
};
