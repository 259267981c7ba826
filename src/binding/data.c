#include "binding/data.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "binding/arguments.h"
#include "binding/substitution.h"
#include "ops/convert.h"

typedef struct {
  Invocation *in;
  Shape shape;
  DType dtype;
  bool wants_whole;     // a fraction is an error, instead of being truncated
  bool is_inferred;     // the dtype came from the first element, so the others must be like it
  int64_t at[MAX_RANK]; // the positions that lead to the value on top of the stack
  char *next;
} Reader;

// "data[2][1]"
static ShapeText path_text(const Reader *reader, int depth) {
  ShapeText path = {"data"};
  for (int d = 0; d < depth; d++) {
    size_t length = strlen(path.text);
    snprintf(path.text + length, sizeof path.text - length, "[%" PRId64 "]", reader->at[d]);
  }
  return path;
}

// Follows the first elements down for the shape, and tells whether the first value is a boolean.
static bool measure(Invocation *in, int index, Shape *shape, bool *has_booleans) {
  lua_State *L = in->L;
  if (!lua_checkstack(L, MAX_RANK + LUA_MINSTACK)) return fail(in->ctx, "stack overflow");
  int top = lua_gettop(L);
  shape->ndim = 0;
  for (lua_pushvalue(L, index); lua_type(L, -1) == LUA_TTABLE; lua_rawgeti(L, -1, 1)) {
    if (shape->ndim == MAX_RANK) {
      return fail(in->ctx, "the data is nested more than %d deep, or contains itself", MAX_RANK);
    }
    shape->dims[shape->ndim++] = (int64_t)lua_rawlen(L, -1);
  }
  *has_booleans = lua_isboolean(L, -1);
  lua_settop(L, top);
  return true;
}

static bool read_value(Reader *reader, Scalar *value) {
  Invocation *in = reader->in;
  if (to_scalar(in->L, -1, value)) return true;
  Handle *handle = to_handle(in->L, in->binding, -1);
  if (handle && handle->tensor && handle->tensor->numel == 1) {
    return read_item(in->ctx, borrow(in, handle), value);
  }
  ShapeText path = path_text(reader, reader->shape.ndim);
  if (handle && !handle->tensor) {
    return fail(in->ctx, "%s is a tensor that has been freed", path.text);
  }
  if (handle) return fail(in->ctx, "%s is a tensor; to join tensors, use stack()", path.text);
  if (lua_type(in->L, -1) != LUA_TTABLE) {
    return refuse_value(in, path.text, "a number or a boolean", -1);
  }
  return fail(in->ctx, "the data is ragged: %s is a list, where a single value was expected",
              path.text);
}

static bool read_element(Reader *reader) {
  Context *ctx = reader->in->ctx;
  Scalar value;
  if (!read_value(reader, &value)) return false;
  if (reader->is_inferred && reader->dtype == DTYPE_BOOL && value.category != CATEGORY_BOOL) {
    return fail(ctx, "%s is a number among booleans", path_text(reader, reader->shape.ndim).text);
  }
  if (reader->wants_whole && (double)scalar_to_integer(value) != scalar_to_real(value)) {
    return fail(ctx, "indices and labels must be integers, not %g", scalar_to_real(value));
  }
  if (!dtype_is_float(reader->dtype) && !check_fits(ctx, value, reader->dtype)) return false;
  scalar_store(reader->next, reader->dtype, value);
  reader->next += dtype_size(reader->dtype);
  return true;
}

// Reads the value on top of the stack.
static bool read_level(Reader *reader, int depth) {
  if (depth == reader->shape.ndim) return read_element(reader);
  lua_State *L = reader->in->L;
  int64_t extent = reader->shape.dims[depth];
  if (lua_type(L, -1) != LUA_TTABLE) {
    return fail(reader->in->ctx,
                "the data is ragged: %s is a %s, where a list of %" PRId64 " was expected",
                path_text(reader, depth).text, luaL_typename(L, -1), extent);
  }
  if (!check_is_list(reader->in, "the data", lua_gettop(L))) return false;
  if ((int64_t)lua_rawlen(L, -1) != extent) {
    return fail(reader->in->ctx,
                "the data is ragged: %s has length %" PRId64 ", where the first has %" PRId64,
                path_text(reader, depth).text, (int64_t)lua_rawlen(L, -1), extent);
  }
  for (reader->at[depth] = 1; reader->at[depth] <= extent; reader->at[depth]++) {
    lua_rawgeti(L, -1, reader->at[depth]);
    if (!read_level(reader, depth + 1)) return false;
    lua_pop(L, 1);
  }
  return true;
}

// Lists that share their rows can stand for far more empty ones than could ever be visited.
static bool check_visitable(Context *ctx, const Shape *shape) {
  double lists = 1;
  for (int d = 0; d + 1 < shape->ndim; d++) lists *= (double)shape->dims[d];
  bool is_empty = shape->ndim > 0 && shape->dims[shape->ndim - 1] == 0;
  int most = is_empty ? 1 << 24 : INT32_MAX;
  return lists <= most || fail(ctx, "data of shape %s has too many lists: the limit is %d",
                               shape_text(shape).text, most);
}

static Tensor *read_into_tensor(Reader *reader, int index, const Backend *backend) {
  Context *ctx = reader->in->ctx;
  int64_t count;
  if (!shape_count(ctx, &reader->shape, &count) || !check_visitable(ctx, &reader->shape)) {
    return NULL;
  }
  char *elements = scope_allocate(ctx, count, (size_t)dtype_size(reader->dtype));
  if (!elements) return NULL;
  reader->next = elements;
  lua_pushvalue(reader->in->L, index);
  if (!read_level(reader, 0)) return NULL;
  lua_pop(reader->in->L, 1);
  return tensor_from_elements(ctx, backend, reader->dtype, &reader->shape, elements);
}

Tensor *read_data(Invocation *in, int index, DType dtype, const Backend *backend) {
  Reader reader = {.in = in, .dtype = dtype, .is_inferred = dtype == DTYPE_COUNT};
  bool has_booleans;
  if (!measure(in, index, &reader.shape, &has_booleans)) return NULL;
  if (reader.is_inferred) reader.dtype = has_booleans ? DTYPE_BOOL : in->ctx->default_dtype;
  return read_into_tensor(&reader, index, backend);
}

bool refuse_boolean_selector(Context *ctx) {
  return fail(ctx,
              "a Lua boolean cannot be a mask or an index; Lua's == and ~= give one boolean, so "
              "compare elements with :eq() or :ne()");
}

static const Backend *backend_of_first_tensor(const Invocation *in) {
  for (int index = 1; index <= lua_gettop(in->L); index++) {
    const Handle *handle = to_handle(in->L, in->binding, index);
    if (handle && handle->tensor) return backend_in_effect(in->binding, handle->tensor->backend);
  }
  return in->ctx->default_backend;
}

Tensor *read_selector(Invocation *in, const Param *param, int index) {
  int type = lua_type(in->L, index);
  if (type == LUA_TBOOLEAN) return refuse_boolean_selector(in->ctx), NULL;
  if (type != LUA_TTABLE && (type != LUA_TNUMBER || param->kind == ARG_MASK)) {
    return refuse_value(in, param->name, "a tensor or a list", index), NULL;
  }
  Reader reader = {.in = in, .wants_whole = true, .is_inferred = true};
  bool has_booleans;
  if (!measure(in, index, &reader.shape, &has_booleans)) return NULL;
  reader.dtype = has_booleans || param->kind == ARG_MASK ? DTYPE_BOOL : DTYPE_INT64;
  return read_into_tensor(&reader, index, backend_of_first_tensor(in));
}
