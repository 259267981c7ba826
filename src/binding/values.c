// How each kind of argument is read.
#include <stdio.h>
#include <string.h>

#include "binding/arguments.h"
#include "binding/data.h"
#include "binding/substitution.h"

bool refuse_value(Invocation *in, const char *name, const char *wanted, int index) {
  lua_State *L = in->L;
  Context *ctx = in->ctx;
  if (lua_type(L, index) == LUA_TNUMBER) {
    return fail(ctx, "%s must be %s, not the number %.15g", name, wanted, lua_tonumber(L, index));
  }
  if (lua_type(L, index) == LUA_TSTRING) {
    return fail(ctx, "%s must be %s, not the string '%.40s'", name, wanted, lua_tostring(L, index));
  }
  if (lua_isnil(L, index)) return fail(ctx, "%s must be %s, not nil", name, wanted);
  const char *type = to_handle(L, in->binding, index) ? "tensor" : luaL_typename(L, index);
  return fail(ctx, "%s must be %s, not a %s", name, wanted, type);
}

bool check_is_list(Invocation *in, const char *name, int index) {
  lua_State *L = in->L;
  lua_Integer length = (lua_Integer)lua_rawlen(L, index);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_type(L, -2) == LUA_TSTRING) {
      return fail(in->ctx,
                  "%s must be a list, but has the key '%.40s'; names go in a table of their own, "
                  "at the end",
                  name, lua_tostring(L, -2));
    }
    lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
    if (key < 1 || key > length) {
      return fail(in->ctx, "%s must be a list that starts at 1 and has no gaps", name);
    }
  }
  return true;
}

bool to_scalar(lua_State *L, int index, Scalar *value) {
  int type = lua_type(L, index);
  if (type == LUA_TBOOLEAN) *value = scalar_bool(lua_toboolean(L, index));
  if (type != LUA_TNUMBER) return type == LUA_TBOOLEAN;
  *value = lua_isinteger(L, index) ? scalar_integer(lua_tointeger(L, index))
                                   : scalar_real(lua_tonumber(L, index));
  return true;
}

bool read_integer(Invocation *in, const char *name, int index, int64_t *value) {
  int is_whole = 0;
  *value = lua_type(in->L, index) == LUA_TNUMBER ? lua_tointegerx(in->L, index, &is_whole) : 0;
  return is_whole || refuse_value(in, name, "an integer", index);
}

static bool read_list_items(Invocation *in, const char *name, int index, int64_t *items,
                            int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    lua_rawgeti(in->L, index, i + 1);
    int is_whole = 0;
    items[i] = lua_type(in->L, -1) == LUA_TNUMBER ? lua_tointegerx(in->L, -1, &is_whole) : 0;
    if (!is_whole) return refuse_value(in, name, "made of integers", -1);
    lua_pop(in->L, 1);
  }
  return check_is_list(in, name, index);
}

const int64_t *read_integer_list(Invocation *in, const char *name, int index, int64_t *count) {
  *count = (int64_t)lua_rawlen(in->L, index);
  int64_t *items = scope_allocate(in->ctx, *count, sizeof *items);
  return items && read_list_items(in, name, index, items, *count) ? items : NULL;
}

static bool read_shape(Invocation *in, const char *name, int index, int n_loose, Shape *shape) {
  bool is_list = lua_type(in->L, index) == LUA_TTABLE;
  if (!is_list && lua_type(in->L, index) != LUA_TNUMBER) {
    return refuse_value(in, name, "an integer or a list of them", index);
  }
  int64_t count = is_list ? (int64_t)lua_rawlen(in->L, index) : max_int64(n_loose, 1);
  if (!check_rank(in->ctx, count)) return false;
  shape->ndim = (int)count;
  if (is_list) return read_list_items(in, name, index, shape->dims, count);
  for (int d = 0; d < shape->ndim; d++) {
    if (!read_integer(in, name, index + d, &shape->dims[d])) return false;
  }
  return true;
}

bool read_dims(Invocation *in, const char *name, int index, int n_loose, int ndim, Dims *dims) {
  Shape written;
  if (!read_shape(in, name, index, n_loose, &written)) return false;
  dims->set = 0;
  dims->count = written.ndim;
  for (int i = 0; i < written.ndim; i++) {
    if (!resolve_dim(in->ctx, written.dims[i], ndim, &dims->order[i])) return false;
    if (has_dim(dims->set, dims->order[i])) {
      return fail(in->ctx, "%s names dimension %d twice", name, dims->order[i] + 1);
    }
    dims->set |= dim_bit(dims->order[i]);
  }
  return true;
}

static int subject_rank(const Invocation *in) {
  const Arg *subject = &in->args[0];
  if (in->function->params[0].kind != ARG_TENSORS) return subject->tensor->ndim;
  int rank = 0;
  for (int i = 0; i < subject->tensors.count; i++) {
    if (subject->tensors.items[i]->ndim > rank) rank = subject->tensors.items[i]->ndim;
  }
  return subject->tensors.count > 0 ? rank : MAX_RANK;
}

static bool read_dim(Invocation *in, const Param *param, int index, int *dim) {
  int64_t position;
  return read_integer(in, param->name, index, &position) &&
         resolve_dim(in->ctx, position, subject_rank(in) + (param->kind == ARG_NEW_DIM), dim);
}

static Tensor *tensor_of(Invocation *in, const char *name, Handle *handle) {
  return handle->tensor ? borrow(in, handle)
                        : fail(in->ctx, "%s is a tensor that has been freed", name);
}

static bool refuse_tensor(Invocation *in, const Param *param, int index) {
  lua_State *L = in->L;
  const char *wanted = param->kind == ARG_OPERAND ? "a tensor or a number" : "a tensor";
  if (lua_type(L, index) == LUA_TTABLE && lua_rawlen(L, index) > 0) {
    return fail(in->ctx, "%s must be %s, not a table; wick.tensor() makes one of a list",
                param->name, wanted);
  }
  // `x.sum(2)` leaves the tensor out.
  if (lua_type(L, index) == LUA_TNUMBER && param == in->function->params) {
    return fail(in->ctx, "%s must be %s, not the number %.15g; " METHOD_ADVICE, param->name, wanted,
                lua_tonumber(L, index));
  }
  return refuse_value(in, param->name, wanted, index);
}

// What may stand for a tensor depends on the kind of parameter.
static Tensor *read_tensor(Invocation *in, const Param *param, int index) {
  Handle *handle = to_handle(in->L, in->binding, index);
  if (handle) return tensor_of(in, param->name, handle);
  Scalar value;
  if (param->kind == ARG_OPERAND && to_scalar(in->L, index, &value)) {
    return tensor_number(in->ctx, value);
  }
  if (param->kind == ARG_MASK || param->kind == ARG_INDEX) return read_selector(in, param, index);
  refuse_tensor(in, param, index);
  return NULL;
}

static bool read_tensors(Invocation *in, const char *name, int index, int n_loose,
                         TensorList *list) {
  lua_State *L = in->L;
  bool is_list = lua_type(L, index) == LUA_TTABLE;
  *list = tensor_list_new(in->ctx, is_list ? (int64_t)lua_rawlen(L, index) : max_int64(n_loose, 1));
  for (int i = 0; i < list->count; i++) {
    if (is_list) {
      lua_rawgeti(L, index, i + 1);
    } else {
      lua_pushvalue(L, index + i);
    }
    Handle *handle = to_handle(L, in->binding, -1);
    if (!handle) return refuse_value(in, name, "made of tensors", -1);
    if (!handle->tensor) return fail(in->ctx, "%s holds a tensor that has been freed", name);
    if (!(list->items[i] = borrow(in, handle))) return false;
    lua_pop(L, 1);
  }
  return list->items && (!is_list || check_is_list(in, name, index));
}

static bool read_dtype(Invocation *in, const char *text, DType *dtype) {
  if (dtype_from_name(text, dtype)) {
    *dtype = dtype_in_effect(in->binding, *dtype);
    return true;
  }
  return fail(in->ctx,
              "there is no dtype '%.40s'; the dtypes are float32, float64, float16, bfloat16, "
              "int64, int32, int16, int8, uint8 and bool",
              text);
}

static bool read_text(Invocation *in, const Param *param, int index, Arg *arg) {
  if (lua_type(in->L, index) != LUA_TSTRING) {
    return refuse_value(in, param->name, "a string", index);
  }
  size_t length;
  const char *text = lua_tolstring(in->L, index, &length);
  if (param->kind == ARG_DTYPE) return read_dtype(in, text, &arg->dtype);
  if (param->kind == ARG_BACKEND) {
    arg->backend = backend_in_effect(in->binding, require_backend(in->ctx, text));
    return arg->backend != NULL;
  }
  arg->text = text;
  arg->length = length;
  return true;
}

bool read_choice(Invocation *in, int param, int *choice) {
  const char *const *choices = in->function->params[param].choices;
  const Arg *arg = &in->args[param];
  char listed[128] = "";
  for (*choice = 0; choices[*choice]; ++*choice) {
    const char *name = choices[*choice];
    if (!arg->is_given || (arg->length == strlen(name) && strcmp(arg->text, name) == 0)) {
      return true;
    }
    const char *joint = choices[*choice + 1] ? ", " : " or ";
    size_t length = strlen(listed);
    snprintf(listed + length, sizeof listed - length, "%s'%s'", length ? joint : "", name);
  }
  return fail(in->ctx, "%s must be %s, not '%.40s'", in->function->params[param].name, listed,
              arg->text);
}

bool read_argument(Invocation *in, const Param *param, int index, int n_loose, Arg *arg) {
  lua_State *L = in->L;
  const char *name = param->name;
  switch (param->kind) {
  case ARG_TENSOR:
  case ARG_OPERAND:
  case ARG_MASK:
  case ARG_INDEX: return (arg->tensor = read_tensor(in, param, index)) != NULL;
  case ARG_TENSORS: return read_tensors(in, name, index, n_loose, &arg->tensors);
  case ARG_INTEGER: return read_integer(in, name, index, &arg->integer);
  case ARG_REAL:
    arg->real = lua_tonumber(L, index);
    return lua_type(L, index) == LUA_TNUMBER || refuse_value(in, name, "a number", index);
  case ARG_SCALAR:
    return to_scalar(L, index, &arg->scalar) || refuse_value(in, name, "a number", index);
  case ARG_BOOLEAN:
    arg->boolean = lua_toboolean(L, index);
    return lua_isboolean(L, index) || refuse_value(in, name, "true or false", index);
  case ARG_STRING:
  case ARG_DTYPE:
  case ARG_BACKEND: return read_text(in, param, index, arg);
  case ARG_SHAPE: return read_shape(in, name, index, n_loose, &arg->shape);
  case ARG_DIM:
  case ARG_NEW_DIM: return read_dim(in, param, index, &arg->dim);
  case ARG_DIMS: return read_dims(in, name, index, n_loose, subject_rank(in), &arg->dims);
  default:
    arg->index = index;
    arg->count = n_loose;
    return true;
  }
}
