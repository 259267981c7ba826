// The methods that einops asks of any object, as tensors have them.
#include "ops/axes.h"

#include <inttypes.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/convert.h"

bool read_reduction_name(Invocation *in, int index, Reduction *reduction) {
  size_t length = 0;
  const char *name =
      lua_type(in->L, index) == LUA_TSTRING ? lua_tolstring(in->L, index, &length) : "";
  *reduction = reduction_named(name, length);
  return *reduction != REDUCE_NONE ||
         refuse_value(in, "the reduction", "'sum', 'mean', 'min', 'max', 'prod', 'any' or 'all'",
                      index);
}

// A list of { dimension, value }, in which each of `ndim` dimensions has one entry at most.
typedef struct {
  DimSet dims;
  int values[MAX_RANK]; // by dimension, where they are on the stack
} Entries;

static bool read_entries(Invocation *in, int index, int ndim, Entries *entries) {
  lua_State *L = in->L;
  if (!lua_istable(L, index)) return refuse_value(in, "axes", "a list of pairs", index);
  if (!lua_checkstack(L, 2 * MAX_RANK + LUA_MINSTACK)) return fail(in->ctx, "stack overflow");
  for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, index); i++) {
    if (lua_rawgeti(L, index, i) != LUA_TTABLE || lua_rawlen(L, -1) != 2) {
      return fail(in->ctx, "entry %d of axes must be a list of a dimension and one more value",
                  (int)i);
    }
    int64_t position;
    int dim;
    lua_rawgeti(L, -1, 1);
    if (!read_integer(in, "a dimension", -1, &position) ||
        !resolve_dim(in->ctx, position, ndim, &dim)) {
      return false;
    }
    if (ndim == 0) return fail(in->ctx, "a tensor of rank 0 has no dimension %" PRId64, position);
    if (has_dim(entries->dims, dim)) return fail(in->ctx, "axes names dimension %d twice", dim + 1);
    lua_pop(L, 1);
    lua_rawgeti(L, -1, 2);
    entries->dims |= dim_bit(dim);
    entries->values[dim] = lua_gettop(L);
  }
  return check_is_list(in, "axes", index);
}

static const Param reduce_params[] = {INPUT, TYPED("axes", PARAM_REQUIRED, "table[]"), END};

static Tensor *call_reduce_axes(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  Entries entries = {0};
  if (!read_entries(in, in->args[1].index, x->ndim, &entries)) return NULL;
  Reduction reductions[MAX_RANK] = {REDUCE_NONE};
  for (int d = 0; d < x->ndim; d++) {
    if (has_dim(entries.dims, d) && !read_reduction_name(in, entries.values[d], &reductions[d])) {
      return NULL;
    }
  }
  return op_reduce_axes(in->ctx, x, reductions);
}

static const Param add_params[] = {INPUT, REQUIRED("rank", ARG_INTEGER),
                                   TYPED("axes", PARAM_REQUIRED, "table[]"), END};

static Tensor *call_add_axes(Invocation *in) {
  Context *ctx = in->ctx;
  Tensor *x = in->args[0].tensor;
  int64_t rank = in->args[1].integer;
  Entries entries = {0};
  if (!check_at_least(ctx, "rank", rank, x->ndim) || !check_rank(ctx, rank) ||
      !read_entries(in, in->args[2].index, (int)rank, &entries)) {
    return NULL;
  }
  int count = __builtin_popcount(entries.dims);
  if (x->ndim + count != rank) {
    return fail(ctx, "shape %s and %d more axes do not make rank %d", tensor_shape_text(x).text,
                count, (int)rank);
  }
  Shape shape = {.ndim = (int)rank};
  for (int d = 0, own = 0; d < rank; d++) {
    if (!has_dim(entries.dims, d)) {
      shape.dims[d] = x->shape[own++];
    } else if (!read_integer(in, "an extent", entries.values[d], &shape.dims[d]) ||
               !check_at_least(ctx, "an extent", shape.dims[d], 0)) {
      return NULL;
    }
  }
  return op_add_axes(ctx, x, &shape, entries.dims);
}

// The shape that merging the permuted dimensions in groups of those lengths gives.
static bool composed_shape(Context *ctx, const Tensor *x, const int *order, const Shape *lengths,
                           Shape *shape) {
  int used = 0;
  for (shape->ndim = 0; shape->ndim < lengths->ndim; shape->ndim++) {
    int64_t length = lengths->dims[shape->ndim];
    if (length < 0 || length > x->ndim - used) break;
    shape->dims[shape->ndim] = 1;
    for (; length > 0; length--) shape->dims[shape->ndim] *= x->shape[order[used++]];
  }
  return (shape->ndim == lengths->ndim && used == x->ndim) ||
         fail(ctx, "group_lengths %s must be counts that sum to the rank of shape %s",
              shape_text(lengths).text, tensor_shape_text(x).text);
}

static const Param compose_params[] = {INPUT, REQUIRED("dims", ARG_DIMS),
                                       REQUIRED("shape", ARG_SHAPE),
                                       REQUIRED("group_lengths", ARG_SHAPE), END};

static Tensor *call_permute_and_compose(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  const Dims *dims = &in->args[1].dims;
  if (dims->count != x->ndim) {
    return fail(in->ctx, "dims must be a permutation of all %d dimensions of shape %s, but has %d",
                x->ndim, tensor_shape_text(x).text, dims->count);
  }
  Shape shape;
  if (!composed_shape(in->ctx, x, dims->order, &in->args[3].shape, &shape)) return NULL;
  if (!shapes_equal(&shape, &in->args[2].shape)) {
    return fail(in->ctx, "shape must be the products of the groups, %s, not %s",
                shape_text(&shape).text, shape_text(&in->args[2].shape).text);
  }
  return op_permute_and_compose(in->ctx, x, dims->order, &shape);
}

const Function axes_methods[] = {
    {"reduce_axes", call_reduce_axes, reduce_params, 0, 0,
     "Reduces away the dimensions that `axes` lists as `{ dim, reduction }`, from the last to "
     "the first. Einops calls this method of any object.\n"
     "> wick.ones(2, 3, 4):reduce_axes { { 1, 'max' }, { 3, 'sum' } }"},
    {"add_axes", call_add_axes, add_params, 0, 0,
     "A view with `rank` dimensions, which repeats along the new ones that `axes` lists as `{ "
     "position, extent }`. Einops calls this method of any object.\n"
     "> wick.tensor { 1, 2 }:add_axes(2, { { 2, 3 } })"},
    {"permute_and_compose", call_permute_and_compose, compose_params, 0, 0,
     "Permutes by `dims` and then merges neighbouring dimensions into `shape`, with one copy at "
     "most. `group_lengths` says how many go into each. Einops calls this method of any object "
     "that has it.\n"
     "> wick.range(1, 6):reshape(1, 2, 3):permute_and_compose({ 3, 1, 2 }, { 3, 2 }, { 1, 2 })"},
    {0},
};
