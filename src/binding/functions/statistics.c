// Counting, searching, quantiles, covariance and distances.
#include "binding/arguments.h"
#include "binding/data.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/convert.h"
#include "ops/count.h"
#include "ops/index.h"
#include "ops/norm.h"
#include "ops/reduce.h"
#include "ops/view.h"

static const Param histc_params[] = {INPUT, DEFAULT("bins", ARG_INTEGER, 100),
                                     DEFAULT("min", ARG_REAL, 0), DEFAULT("max", ARG_REAL, 0), END};

static Tensor *call_histc(Invocation *in) {
  const Arg *args = in->args;
  return op_histc(in->ctx, args[0].tensor, args[1].integer, args[2].real, args[3].real);
}

static const Param bincount_params[] = {REQUIRED("input", ARG_INDEX),
                                        OPTIONAL("weights", ARG_TENSOR),
                                        DEFAULT("minlength", ARG_INTEGER, 0), END};

static Tensor *call_bincount(Invocation *in) {
  return op_bincount(in->ctx, in->args[0].tensor, in->args[1].tensor, in->args[2].integer);
}

// The values are sorted even where `sorted` leaves their order open.
static const Param unique_params[] = {INPUT,
                                      DEFAULT("sorted", ARG_BOOLEAN, true),
                                      OPTIONAL("return_inverse", ARG_BOOLEAN),
                                      OPTIONAL("return_counts", ARG_BOOLEAN),
                                      OPTIONAL("dim", ARG_DIM),
                                      END};

static Tensor *call_unique(Invocation *in) {
  const Arg *args = in->args;
  Tensor *x = args[0].tensor;
  bool is_flat = !args[4].is_given;
  Unique unique =
      op_unique(in->ctx, is_flat ? op_flatten_all(in->ctx, x) : x, args[4].dim, args[2].boolean);
  Tensor *results[3] = {unique.values};
  int count = 1;
  if (args[2].boolean) {
    results[count++] = is_flat ? op_reshape_like(in->ctx, unique.inverse, x) : unique.inverse;
  }
  if (args[3].boolean) results[count++] = unique.counts;
  return give_several(in, count, results);
}

static const char *const sides[] = {"left", "right", NULL};
static const Param search_params[] = {REQUIRED("sorted_sequence", ARG_TENSOR),
                                      {.name = "values", .alias = "input", .kind = ARG_OPERAND},
                                      NAMED("right", ARG_BOOLEAN),
                                      NAMED_CHOICE("side", sides),
                                      NAMED("sorter", ARG_INDEX),
                                      NAMED("out_int32", ARG_BOOLEAN),
                                      END};

static Tensor *call_searchsorted(Invocation *in) {
  const Arg *args = in->args;
  Tensor *sorted = args[0].tensor;
  int is_right;
  if (!check_has_dims(in->ctx, sorted) || !read_choice(in, 3, &is_right)) {
    return NULL;
  }
  if (args[2].boolean && args[3].is_given && !is_right) {
    return fail(in->ctx, "side is 'left', but right is true");
  }
  if (args[4].is_given && !tensors_same_shape(sorted, args[4].tensor)) {
    return fail(in->ctx, "the sorter must have the sequence's shape %s, not %s",
                tensor_shape_text(sorted).text, tensor_shape_text(args[4].tensor).text);
  }
  if (args[4].is_given) sorted = op_gather(in->ctx, sorted, sorted->ndim - 1, args[4].tensor);
  Tensor *positions = op_searchsorted(in->ctx, sorted, args[1].tensor, is_right || args[2].boolean);
  return args[5].boolean ? op_cast(in->ctx, positions, DTYPE_INT32) : positions;
}

static const char *const interpolations[] = {"linear",  "lower",    "higher",
                                             "nearest", "midpoint", NULL};
static const Param quantile_params[] = {INPUT,
                                        TYPED("q", PARAM_REQUIRED, "number|number[]|wick.Tensor"),
                                        OPTIONAL("dim", ARG_DIM),
                                        OPTIONAL("keepdim", ARG_BOOLEAN),
                                        NAMED_CHOICE("interpolation", interpolations),
                                        END};

static Tensor *read_shares(Invocation *in, int index) {
  int type = lua_type(in->L, index);
  Arg q;
  if (type == LUA_TNUMBER || type == LUA_TTABLE) {
    q.tensor = read_data(in, index, DTYPE_FLOAT64, in->args[0].tensor->backend);
  } else if (!read_argument(in, &(Param)REQUIRED("q", ARG_TENSOR), index, 0, &q)) {
    return NULL;
  }
  if (!q.tensor || q.tensor->ndim <= 1) return q.tensor;
  return fail(in->ctx, "q must be a number or a vector, not shape %s",
              tensor_shape_text(q.tensor).text);
}

// A vector of shares gives the result a new first dimension.
static Tensor *call_quantile(Invocation *in) {
  Context *ctx = in->ctx;
  Tensor *x = in->args[0].tensor;
  int dim = in->args[2].dim;
  bool is_flat = !in->args[2].is_given || x->ndim == 0;
  Tensor *shares = read_shares(in, in->args[1].index);
  int interpolation;
  if (!shares || !read_choice(in, 4, &interpolation)) return NULL;
  Shape shape = reduced_shape(x, is_flat ? all_dims(x->ndim) : dim_bit(dim), in->args[3].boolean);
  if (shares->ndim > 0 && !shape_insert(ctx, &shape, 0, shares->numel)) return NULL;
  Tensor *quantiles = op_quantile(ctx, is_flat ? op_flatten_all(ctx, x) : x,
                                  op_flatten_all(ctx, shares), dim, (Interpolation)interpolation);
  return op_reshape(ctx, op_movedim(ctx, quantiles, 1, &dim, (int[]){0}), &shape);
}

static const Param cov_params[] = {INPUT, NAMED_DEFAULT("correction", ARG_REAL, 1),
                                   NAMED("fweights", ARG_INDEX), NAMED("aweights", ARG_TENSOR),
                                   END};

static Tensor *call_cov(Invocation *in) {
  const Arg *args = in->args;
  return op_cov(in->ctx, args[0].tensor, args[1].real, args[2].tensor, args[3].tensor);
}

static const char *const cdist_modes[] = {"use_mm_for_euclid_dist_if_necessary",
                                          "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist",
                                          NULL};
static const Param cdist_params[] = {REQUIRED("x1", ARG_TENSOR), REQUIRED("x2", ARG_TENSOR),
                                     DEFAULT("p", ARG_REAL, 2), CHOICE("compute_mode", cdist_modes),
                                     END};

static Tensor *call_cdist(Invocation *in) {
  const Arg *args = in->args;
  int method;
  if (!read_choice(in, 3, &method)) return NULL;
  return op_cdist(in->ctx, args[0].tensor, args[1].tensor, args[2].real, (DistanceMethod)method);
}

const Function statistics_functions[] = {
    {"histc", call_histc, histc_params, 0, 0,
     "How many elements of `input` fall in each of `bins` equal intervals from `min` to `max`. "
     "If both are 0, the extremes of the data serve.\n"
     "> wick.tensor { 0.1, 0.2, 0.6, 0.9 }:histc(4, 0, 1)"},
    {"bincount", call_bincount, bincount_params, 0, 0,
     "How often each of the labels 1, 2, 3, ... occurs in `input`, or the sum of its `weights`. "
     "The result has at least `minlength` elements.\n"
     "> wick.bincount { 1, 3, 3, 4 }"},
    {"unique", call_unique, unique_params, GIVES_VALUES, 0,
     "The different values of `input`, or its different slices along `dim`, in order whatever "
     "`sorted` says. After them come, if asked for by `return_inverse` and `return_counts`, the "
     "position of each element among them, and how often each occurs.\n"
     "@return wick.Tensor values\n"
     "@return wick.Tensor ...\n"
     "> local values, counts = wick.tensor { 5, 2, 5, 5 }:unique { return_counts = true }\n"
     "> print(values)\n"
     "> counts"},
    {"searchsorted", call_searchsorted, search_params, 0, 0,
     "The position at which each of `values` would be inserted into `sorted_sequence`: before "
     "its equals, or after them with `right` or that `side`. `sorter` holds the positions that "
     "sort a sequence which is not in order, and `out_int32` gives int32.\n"
     "> wick.tensor { 10, 20, 30 }:searchsorted(wick.tensor { 5, 20, 25 })"},
    {"quantile", call_quantile, quantile_params, 0, 0,
     "The value below which the share `q` of the elements lies, along `dim` or among all. "
     "Several shares give a new first dimension. `interpolation` says what to take between two "
     "elements.\n"
     "> wick.range(1, 5):quantile { 0.5, 0.875 }"},
    {"cov", call_cov, cov_params, 0, 0,
     "The covariance matrix of the rows of `input`, whose columns are the observations. Sums "
     "are divided by their number less `correction`. `fweights` says how often each occurred, "
     "and `aweights` how much it counts.\n"
     "> wick.tensor { { 1, 2, 3 }, { 6, 4, 2 } }:cov()"},
    {"cdist", call_cdist, cdist_params, 0, 0,
     "The distance of order `p` from each row of `x1` to each row of `x2`. `compute_mode` says "
     "whether a matrix product may find Euclidean ones.\n"
     "> wick.cdist(wick.zeros(1, 2), wick.tensor { { 3, 4 }, { 1, 1 } })"},
    {0},
};
