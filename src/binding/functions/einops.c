// The functions that take patterns. Each that also runs on other objects has a private twin that
// takes their shape, for lua/wick/internal/einops.lua.
#include "einops/einops.h"

#include <inttypes.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "binding/steps.h"

#define SUBJECT REQUIRED("tensor", ARG_TENSORS)
#define SHAPE REQUIRED("the object's shape", ARG_SHAPE)
#define PATTERN REQUIRED("pattern", ARG_STRING)
#define REDUCTION \
  TYPED("reduction", PARAM_REQUIRED, "'sum'|'mean'|'min'|'max'|'prod'|'any'|'all'|function")
#define SIZES OPTIONAL("sizes", ARG_MAP)

static Text text_of(const Arg *arg) { return (Text){arg->text, arg->length}; }

// The names stay valid because the table stays on the stack.
static bool read_sizes(Invocation *in, int index, Sizes *sizes) {
  lua_State *L = in->L;
  if (lua_type(L, index) != LUA_TTABLE) {
    return refuse_value(in, "sizes", "a table such as { h = 2 }", index);
  }
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING) {
      return refuse_value(in, "each key of sizes", "an axis's name", -2);
    }
    if (sizes->count == MAX_AXES) return fail(in->ctx, "there are more than %d sizes", MAX_AXES);
    Text *name = &sizes->items[sizes->count].name;
    int64_t *extent = &sizes->items[sizes->count++].extent;
    name->bytes = lua_tolstring(L, -2, &name->length);
    if (!read_integer(in, name->bytes, lua_gettop(L), extent)) return false;
    if (*extent < 0) {
      return fail(in->ctx, "the size of '%.60s' is negative: %" PRId64, name->bytes, *extent);
    }
  }
  return true;
}

static bool read_request(Invocation *in, Request *request) {
  request->form = (Form)in->function->variant;
  request->reduction = REDUCE_NONE;
  request->pattern = text_of(&in->args[1]);
  request->sizes.count = 0;
  const Arg *sizes = &in->args[request->form == FORM_REDUCE ? 3 : 2];
  if (sizes->is_given && !read_sizes(in, sizes->index, &request->sizes)) return false;
  if (request->form != FORM_REDUCE) return true;
  int index = in->args[2].index;
  if (!lua_isfunction(in->L, index)) return read_reduction_name(in, index, &request->reduction);
  request->reduction = REDUCE_CUSTOM;
  return index == 3 || fail(in->ctx, "a reduction that is a function must be the third argument");
}

static const Param pattern_params[] = {SUBJECT, PATTERN, SIZES, END};
static const Param reduce_params[] = {SUBJECT, PATTERN, REDUCTION, SIZES, END};

static Tensor *call_einops(Invocation *in) {
  Request request;
  if (!read_request(in, &request)) return NULL;
  TensorList tensors = in->args[0].tensors;
  Tensor *x = lua_istable(in->L, 1) ? op_stack(in->ctx, tensors, 0) : tensors.items[0];
  return op_einops(in->ctx, &request, x);
}

static int push_plan(lua_State *L, const Invocation *in) {
  push_steps(L, in->elements);
  return 1;
}

static const Param plan_params[] = {SHAPE, PATTERN, SIZES, END};
static const Param plan_reduce_params[] = {SHAPE, PATTERN, REDUCTION, SIZES, END};

static Tensor *call_plan(Invocation *in) {
  Request request;
  int64_t count;
  Plan *plan = scope_allocate(in->ctx, 1, sizeof *plan);
  in->elements = plan;
  bool ok = plan && shape_count(in->ctx, &in->args[0].shape, &count) &&
            read_request(in, &request) && plan_einops(in->ctx, &request, &in->args[0].shape, plan);
  return ok ? give_pushed(in, push_plan) : NULL;
}

static int push_sizes(lua_State *L, const Invocation *in) {
  const Sizes *sizes = in->elements;
  lua_createtable(L, 0, sizes->count);
  for (int i = 0; i < sizes->count; i++) {
    lua_pushlstring(L, sizes->items[i].name.bytes, sizes->items[i].name.length);
    lua_pushinteger(L, sizes->items[i].extent);
    lua_rawset(L, -3);
  }
  return 1;
}

static const Param parse_params[] = {INPUT, PATTERN, END};
static const Param parse_shape_params[] = {SHAPE, PATTERN, END};

static Tensor *call_parse_shape(Invocation *in) {
  bool has_tensor = in->function->params == parse_params;
  Shape shape = has_tensor ? tensor_shape(in->args[0].tensor) : in->args[0].shape;
  Sizes *sizes = scope_allocate(in->ctx, 1, sizeof *sizes);
  int64_t count;
  in->elements = sizes;
  bool ok = sizes && shape_count(in->ctx, &shape, &count) &&
            parse_shape(in->ctx, text_of(&in->args[1]), &shape, sizes);
  return ok ? give_pushed(in, push_sizes) : NULL;
}

static int push_packed(lua_State *L, const Invocation *in) {
  const Shape *shapes = in->elements;
  push_tensor(L, in->binding, in->result.tensor);
  lua_createtable(L, in->args[0].tensors.count, 0);
  for (int i = 0; i < in->args[0].tensors.count; i++) {
    push_integer_list(L, shapes[i].ndim, shapes[i].dims);
    lua_rawseti(L, -2, i + 1);
  }
  return 2;
}

static const Param pack_params[] = {REQUIRED("tensors", ARG_TENSORS), PATTERN, END};

static Tensor *call_pack(Invocation *in) {
  TensorList parts = in->args[0].tensors;
  Shape *shapes = scope_allocate(in->ctx, parts.count, sizeof *shapes);
  in->elements = shapes;
  in->result.tensor = shapes ? op_pack(in->ctx, text_of(&in->args[1]), parts, shapes) : NULL;
  return give_pushed(in, push_packed);
}

static const Param unpack_params[] = {REQUIRED("tensor", ARG_TENSOR),
                                      TYPED("packed_shapes", PARAM_REQUIRED, "integer[][]"),
                                      PATTERN, END};

static Tensor *call_unpack(Invocation *in) {
  lua_State *L = in->L;
  int index = in->args[1].index;
  if (!lua_istable(L, index)) {
    return refuse_value(in, "packed_shapes", "a list of shapes", index), NULL;
  }
  int count = (int)min_int64((int64_t)lua_rawlen(L, index), MAX_LIST_LENGTH + 1);
  Shape *shapes = check_is_list(in, "packed_shapes", index)
                      ? scope_allocate(in->ctx, count, sizeof *shapes)
                      : NULL;
  for (int i = 0; shapes && i < count; i++) {
    Arg shape;
    if (lua_rawgeti(L, index, i + 1) != LUA_TTABLE) {
      return refuse_value(in, "each shape", "a list", -1), NULL;
    }
    if (!read_argument(in, &(Param)REQUIRED("each shape", ARG_SHAPE), lua_gettop(L), 0, &shape)) {
      return NULL;
    }
    shapes[i] = shape.shape;
    lua_pop(L, 1);
  }
  if (!shapes) return NULL;
  return give_list(in,
                   op_unpack(in->ctx, text_of(&in->args[2]), in->args[0].tensor, shapes, count));
}

static const Param einsum_params[] = {PATTERN, REQUIRED("the first tensor", ARG_REST), END};

// The tensors are loose or in one list, and a table of sizes may follow them.
static Tensor *call_einsum(Invocation *in) {
  Request request;
  request.form = FORM_EINSUM;
  request.reduction = REDUCE_NONE;
  request.pattern = text_of(&in->args[0]);
  request.sizes.count = 0;
  int first = in->args[1].index;
  int count = in->args[1].count;
  if (count > 1 && lua_istable(in->L, first + count - 1) &&
      !read_sizes(in, first + --count, &request.sizes)) {
    return NULL;
  }
  if (count > 1 && lua_istable(in->L, first)) {
    return fail(in->ctx, "a list must hold all the tensors");
  }
  Arg operands;
  if (!read_argument(in, &(Param)REQUIRED("the operands", ARG_TENSORS), first, count, &operands)) {
    return NULL;
  }
  return op_einsum(in->ctx, &request, operands.tensors);
}

const Function einops_functions[] = {
    {"rearrange", call_einops, pattern_params, TAKES_OBJECTS, FORM_REARRANGE,
     "Splits, reorders and merges the axes of `tensor`, as the two sides of `pattern` name "
     "them. Parentheses group axes into one dimension, and `sizes` gives the extents that the "
     "shape leaves open. A list of tensors is stacked first.\n"
     "> wick.range(1, 6):rearrange('(h w) -> w h', { h = 2 })"},
    {"reduce", call_einops, reduce_params, TAKES_OBJECTS, FORM_REDUCE,
     "As `rearrange`, and combines by `reduction` the axes that are not on the right of "
     "`pattern`. A function as the reduction gets a tensor and a list of dimensions.\n"
     "> wick.tensor { 1, 5, 4, 2 }:reduce('(n 2) -> n', 'max')"},
    {"rep", call_einops, pattern_params, TAKES_OBJECTS, FORM_REPEAT,
     "As `rearrange`, and repeats along the axes that are not on the left of `pattern`, whose "
     "extents are in `sizes`. It is the `repeat` of Python's einops.\n"
     "> wick.tensor { 1, 2 }:rep('n -> (n copies)', { copies = 3 })"},
    {"einops", call_einops, pattern_params, TAKES_OBJECTS, FORM_EINOPS,
     "Splits, reduces, permutes, repeats and merges by one `pattern`. On its left, `sum(a)`, "
     "`mean`, `min`, `max` and `prod` reduce; `name:2` sizes an axis, and `{name}` takes its "
     "size from `sizes`.\n"
     "> wick.range(1, 6):reshape(2, 3):einops 'sum(row) col -> twice:2 col'"},
    {"parse_shape", call_parse_shape, parse_params, TAKES_OBJECTS | GIVES_VALUES, 0,
     "A table of the extent of each axis that `pattern` names; `_` skips a dimension.\n"
     "@return table<string, integer>\n"
     "> wick.zeros(8, 3, 32):parse_shape('batch _ width').width"},
    {"pack", call_pack, pack_params, GIVES_VALUES, 0,
     "Joins `tensors` along the axes that the `*` in `pattern` stands for, however many each "
     "has. It also gives their shapes there, for `unpack`.\n"
     "@return wick.Tensor packed\n"
     "@return integer[][] packed_shapes\n"
     "> local packed = wick.pack({ wick.zeros(2), wick.ones(2, 3) }, 'row *')\n"
     "> packed"},
    {"unpack", call_unpack, unpack_params, GIVES_VALUES, 0,
     "Undoes `pack`: a list of the parts of `tensor`, which have `packed_shapes` at the `*` in "
     "`pattern`. One shape may hold a -1.\n"
     "@return wick.Tensor[]\n"
     "> wick.range(1, 5):unpack({ { 1 }, { 2, 2 } }, '*')[2]"},
    {"einsum", call_einsum, einsum_params, NO_OPTIONS, 0,
     "Multiplies tensors, and sums over the axes that `pattern` leaves out of its output. Axes "
     "are letters, as in `'ij,jk->ik'`, or words. The tensors may be one list, and a table of "
     "sizes may follow them.\n"
     "> wick.einsum('row k, k -> row', wick.tensor { { 1, 2 }, { 3, 4 } }, wick.ones(2))"},
    {0},
};

const KeyedFunction einops_planners[] = {
    {"plan_rearrange",
     {"rearrange", call_plan, plan_params, GIVES_VALUES, FORM_REARRANGE, "Its steps."}},
    {"plan_reduce",
     {"reduce", call_plan, plan_reduce_params, GIVES_VALUES, FORM_REDUCE, "Its steps."}},
    {"plan_rep", {"rep", call_plan, plan_params, GIVES_VALUES, FORM_REPEAT, "Its steps."}},
    {"plan_einops", {"einops", call_plan, plan_params, GIVES_VALUES, FORM_EINOPS, "Its steps."}},
    {"plan_parse_shape",
     {"parse_shape", call_parse_shape, parse_shape_params, GIVES_VALUES, 0, "Its sizes."}},
    {0},
};
