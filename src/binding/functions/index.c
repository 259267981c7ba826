// Indexing: by brackets, and by the functions that take index tensors.
#include "ops/index.h"

#include "binding/arguments.h"
#include "binding/data.h"
#include "binding/functions/functions.h"
#include "binding/substitution.h"
#include "ops/pointwise.h"
#include "ops/subscript.h"

static bool read_range(Invocation *in, int index, Subscript *entry) {
  Arg bounds;
  if (!read_argument(in, &(Param)REQUIRED("a range", ARG_SHAPE), index, 0, &bounds)) return false;
  int count = bounds.shape.ndim;
  const int64_t *numbers = bounds.shape.dims;
  if (count > 3) {
    return fail(in->ctx,
                "an inner list is a range { first, last, step }, but this one has %d numbers; "
                "to pick positions, index with an integer tensor",
                count);
  }
  if (count == 0) {
    entry->kind = SUBSCRIPT_WHOLE;
  } else {
    *entry = (Subscript){SUBSCRIPT_RANGE, numbers[0], numbers[count > 1],
                         count > 2 ? numbers[2] : 1, NULL};
  }
  return true;
}

static bool read_entry(Invocation *in, int index, Subscript *entry) {
  int type = lua_type(in->L, index);
  if (type == LUA_TBOOLEAN) return refuse_boolean_selector(in->ctx);
  if (type == LUA_TTABLE) return read_range(in, index, entry);
  if (type == LUA_TNUMBER) {
    entry->kind = SUBSCRIPT_POSITION;
    return read_integer(in, "a position", index, &entry->first);
  }
  Handle *handle = to_handle(in->L, in->binding, index);
  if (!handle) return refuse_value(in, "an index", "an integer, a range or a tensor", index);
  *entry = (Subscript){.kind = SUBSCRIPT_TENSOR, .tensor = borrow(in, handle)};
  return entry->tensor || fail(in->ctx, "the index is a tensor that has been freed");
}

static bool read_subscripts(Invocation *in, int index, Subscripts *subscripts) {
  lua_State *L = in->L;
  subscripts->count = 1;
  if (lua_type(L, index) != LUA_TTABLE) return read_entry(in, index, &subscripts->entries[0]);
  if (lua_rawlen(L, index) > MAX_RANK) {
    return fail(in->ctx, "too many indices: there are more than %d", MAX_RANK);
  }
  subscripts->count = (int)lua_rawlen(L, index);
  for (int i = 0; i < subscripts->count; i++) {
    lua_rawgeti(L, index, i + 1);
    if (!read_entry(in, lua_gettop(L), &subscripts->entries[i])) return false;
    lua_pop(L, 1);
  }
  return check_is_list(in, "the index", index);
}

static const Param get_params[] = {INPUT, REQUIRED("the index", ARG_ANY), END};

static Tensor *call_get(Invocation *in) {
  Subscripts subscripts;
  if (!read_subscripts(in, in->args[1].index, &subscripts)) return NULL;
  return op_subscript(in->ctx, in->args[0].tensor, &subscripts);
}

static const Param set_params[] = {INPUT, REQUIRED("the index", ARG_ANY),
                                   REQUIRED("the value", ARG_ANY), END};

static Tensor *call_set(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  int index = in->args[2].index;
  Subscripts subscripts;
  Arg value;
  if (!read_subscripts(in, in->args[1].index, &subscripts)) return NULL;
  if (lua_type(in->L, index) == LUA_TTABLE) {
    value.tensor = read_data(in, index, x->dtype, x->backend);
  } else if (!read_argument(in, &(Param)REQUIRED("the value", ARG_OPERAND), index, 0, &value)) {
    return NULL;
  }
  op_assign_subscript(in->ctx, x, &subscripts, value.tensor);
  return NULL;
}

const Function subscript_getter = {"index", call_get, get_params, NO_OPTIONS, 0, "x[index]"};
const Function subscript_setter = {"index assignment",        call_set, set_params,
                                   GIVES_VALUES | NO_OPTIONS, 0,        "x[index] = value"};

static const Param gather_params[] = {INPUT, REQUIRED("dim", ARG_DIM), REQUIRED("index", ARG_INDEX),
                                      END};

static Tensor *call_index_select(Invocation *in) {
  return op_index_select(in->ctx, in->args[0].tensor, in->args[1].dim, in->args[2].tensor);
}

static Tensor *call_gather(Invocation *in) {
  return op_gather(in->ctx, in->args[0].tensor, in->args[1].dim, in->args[2].tensor);
}

enum { OVERWRITES, ACCUMULATES };

static const Param scatter_params[] = {INPUT,
                                       REQUIRED("dim", ARG_DIM),
                                       REQUIRED("index", ARG_INDEX),
                                       {.name = "src", .alias = "value", .kind = ARG_OPERAND},
                                       END};

static Tensor *run_scatter(Invocation *in, Scatter scatter) {
  Tensor *x = in->args[0].tensor;
  if (!in->is_in_place) return op_scatter(in->ctx, x, &scatter);
  return op_scatter_into(in->ctx, x, &scatter) ? x : NULL;
}

static Tensor *call_scatter(Invocation *in) {
  const Arg *args = in->args;
  return run_scatter(in, (Scatter){args[1].dim, args[2].tensor, args[3].tensor,
                                   in->function->variant == ACCUMULATES});
}

static const Param index_add_params[] = {INPUT,
                                         REQUIRED("dim", ARG_DIM),
                                         REQUIRED("index", ARG_INDEX),
                                         REQUIRED("source", ARG_TENSOR),
                                         NAMED("alpha", ARG_OPERAND),
                                         END};

static Tensor *call_index_add(Invocation *in) {
  const Arg *args = in->args;
  Tensor *x = args[0].tensor;
  Tensor *source = args[3].tensor;
  if (args[4].is_given) {
    source = op_scaled_operand(in->ctx, (Tensor *[]){x, source}, args[4].tensor);
  }
  Tensor *index = op_index_per_slice(in->ctx, x, args[1].dim, args[2].tensor, source);
  return run_scatter(in, (Scatter){args[1].dim, index, source, true});
}

static const Param masked_params[] = {INPUT, REQUIRED("mask", ARG_MASK), END};

static Tensor *call_masked_select(Invocation *in) {
  return op_masked_select(in->ctx, in->args[0].tensor, in->args[1].tensor);
}

static Tensor *call_nonzero(Invocation *in) { return op_nonzero(in->ctx, in->args[0].tensor); }

const Function index_functions[] = {
    {"index_select", call_index_select, gather_params, 0, 0,
     "The slices of `input` at the positions in `index`, along `dim`.\n"
     "> wick.range(1, 6):reshape(2, 3):index_select(2, { 3, 1 })"},
    {"gather", call_gather, gather_params, 0, 0,
     "Picks one element along `dim` for each position in `index`, whose shape the result has. "
     "For a matrix and `dim` 2, that is `result[i][j] = input[i][index[i][j]]`.\n"
     "> wick.range(1, 6):reshape(2, 3):gather(2, { { 3 }, { 1 } })"},
    {"scatter", call_scatter, scatter_params, HAS_IN_PLACE, OVERWRITES,
     "A copy of `input` with the elements of `src` stored where `gather` would read. For a "
     "matrix and `dim` 2, that is `result[i][index[i][j]] = src[i][j]`. `src` may be a number.\n"
     "> wick.zeros(2, 3):scatter(2, { { 3 }, { 1 } }, 9)"},
    {"scatter_add", call_scatter, scatter_params, HAS_IN_PLACE, ACCUMULATES,
     "As `scatter`, but adds the elements of `src`, so those sent to one position accumulate.\n"
     "> wick.zeros(3):scatter_add(1, { 1, 3, 3 }, wick.tensor { 10, 20, 30 })"},
    {"index_add", call_index_add, index_add_params, HAS_IN_PLACE, 0,
     "A copy of `input` with the slices of `source`, times `alpha`, added at the positions in "
     "`index` along `dim`.\n"
     "> wick.zeros(3, 2):index_add(1, { 3, 3 }, wick.ones(2, 2))"},
    {"masked_select", call_masked_select, masked_params, 0, 0,
     "A vector of the elements of `input` where `mask` is true, as `input[mask]` gives.\n"
     "> local x = wick.tensor { 1, -2, 3 }\n"
     "> x:masked_select(x:gt(0))"},
    {"nonzero", call_nonzero, input_params, 0, 0,
     "The positions of the nonzero elements of `input`: a row for each, with a column for each "
     "dimension.\n"
     "> wick.tensor { { 0, 7 }, { 8, 0 } }:nonzero()"},
    {0},
};
