#include "binding/results.h"

#include <limits.h>
#include <string.h>

#include "binding/cycles.h"
#include "core/interrupt.h"
#include "ops/convert.h"

Tensor *give_pushed(Invocation *in, int (*push)(lua_State *L, const Invocation *in)) {
  in->push = push;
  return NULL;
}

static int push_scalar(lua_State *L, const Invocation *in) {
  push_scalar_value(L, in->result.scalar);
  return 1;
}

Tensor *give_scalar(Invocation *in, Scalar value) {
  in->result.scalar = value;
  return give_pushed(in, push_scalar);
}

static int push_nil(lua_State *L, const Invocation *in) {
  (void)in;
  lua_pushnil(L);
  return 1;
}

Tensor *give_nil(Invocation *in) { return give_pushed(in, push_nil); }

static int push_bytes(lua_State *L, const Invocation *in) {
  lua_pushlstring(L, in->result.text, in->result.length);
  return 1;
}

Tensor *give_bytes(Invocation *in, const void *bytes, size_t length) {
  in->result.text = bytes;
  in->result.length = length;
  return give_pushed(in, push_bytes);
}

Tensor *give_string(Invocation *in, const char *text) { return give_bytes(in, text, strlen(text)); }

void push_integer_list(lua_State *L, int count, const int64_t *integers) {
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushinteger(L, integers[i]);
    lua_rawseti(L, -2, i + 1);
  }
}

static int push_integers(lua_State *L, const Invocation *in) {
  push_integer_list(L, in->result.shape.ndim, in->result.shape.dims);
  return 1;
}

Tensor *give_integers(Invocation *in, int count, const int64_t *integers) {
  in->result.shape = shape_of(count, integers);
  return give_pushed(in, push_integers);
}

void set_integer_field(lua_State *L, const char *key, int64_t value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

void set_string_field(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

void push_tensor(lua_State *L, Binding *binding, Tensor *tensor) {
  handle_set(binding, push_handle(L, binding), tensor);
  note_handle(L, binding, -1);
}

// The scope owns these tensors, so no finalizer that runs meanwhile can free them.
static int push_list(lua_State *L, const Invocation *in) {
  lua_createtable(L, in->result.tensors.count, 0);
  for (int i = 0; i < in->result.tensors.count; i++) {
    push_tensor(L, in->binding, in->result.tensors.items[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

Tensor *give_list(Invocation *in, TensorList list) {
  in->result.tensors = list;
  return give_pushed(in, push_list);
}

static int push_several(lua_State *L, const Invocation *in) {
  for (int i = 0; i < in->result.tensors.count; i++) {
    push_tensor(L, in->binding, in->result.tensors.items[i]);
  }
  return in->result.tensors.count;
}

Tensor *give_several(Invocation *in, int count, Tensor *const *tensors) {
  in->result.tensors = tensor_list_new(in->ctx, count);
  if (!in->result.tensors.items) return NULL;
  for (int i = 0; i < count; i++) in->result.tensors.items[i] = tensors[i];
  return give_pushed(in, push_several);
}

Tensor *give_picked(Invocation *in, Picked picked) {
  return give_several(in, 2, (Tensor *[]){picked.values, picked.indices});
}

// Gives the element after the last that it pushed.
static const char *push_level(lua_State *L, const Invocation *in, int dim, const char *element) {
  const Tensor *tensor = in->result.tensor;
  if (take_interrupt(in->ctx)) luaL_error(L, "%s", in->ctx->error);
  if (dim == tensor->ndim) {
    push_scalar_value(L, scalar_load(element, tensor->dtype));
    return element + dtype_size(tensor->dtype);
  }
  lua_createtable(L, (int)tensor->shape[dim], 0);
  for (int64_t i = 1; i <= tensor->shape[dim]; i++) {
    element = push_level(L, in, dim + 1, element);
    lua_rawseti(L, -2, i);
  }
  return element;
}

static int push_table(lua_State *L, const Invocation *in) {
  _Static_assert(MAX_RANK < LUA_MINSTACK, "each level takes one slot of the stack");
  push_level(L, in, 0, in->elements);
  return 1;
}

Tensor *give_table(Invocation *in, Tensor *tensor) {
  int64_t entries = 1;
  for (int d = 0; d < tensor->ndim && tensor->shape[d] > 0; d++) entries *= tensor->shape[d];
  if (entries > INT_MAX) {
    return fail(in->ctx, "shape %s is too large for Lua's tables", tensor_shape_text(tensor).text);
  }
  in->result.tensor = tensor_detach(in->ctx, tensor);
  in->elements = read_elements(in->ctx, tensor);
  return give_pushed(in, push_table);
}

static int push_protected(lua_State *L) {
  const Invocation *in = lua_touserdata(L, 1);
  return in->push(L, in);
}

int push_results(const Invocation *in, Scope scope) {
  lua_State *L = in->L;
  int top = lua_gettop(L);
  int status = LUA_OK;
  if (in->push == push_scalar || in->push == push_nil) {
    in->push(L, in); // these cannot raise
  } else {
    lua_pushcfunction(L, push_protected);
    lua_pushlightuserdata(L, (void *)in);
    status = lua_pcall(L, 1, LUA_MULTRET, 0);
  }
  scope_close(in->ctx, scope);
  if (status == LUA_OK) return lua_gettop(L) - top;
  // These two can be large, and come from functions that change nothing.
  bool may_retry = in->push == push_table || in->push == push_bytes;
  if (status != LUA_ERRMEM || !may_retry) return lua_error(L);
  clear_error(in->ctx);
  (void)fail_for_memory(in->ctx, "Lua has no room for the result");
  return -1;
}
