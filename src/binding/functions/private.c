// What wick's own Lua code needs from C. None of it is promised to users.
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "api/engine.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "binding/spelling.h"
#include "core/node.h"
#include "io/idx.h"
#include "ops/update.h"

#define UPDATE_PARAMS                                                      \
  REQUIRED("tensors", ARG_TENSORS), REQUIRED("the gradient", ARG_TENSOR),  \
      REQUIRED("the step count", ARG_TENSOR), REQUIRED("lr", ARG_OPERAND), \
      REQUIRED("weight_decay", ARG_REAL), REQUIRED("maximize", ARG_BOOLEAN)

static Tensor *update(Invocation *in, OpId id, UpdateAttrs attrs) {
  const Arg *args = in->args;
  attrs.weight_decay = args[4].real;
  attrs.maximize = args[5].boolean;
  op_update(in->ctx, id, args[0].tensors, args[1].tensor, args[2].tensor, args[3].tensor, &attrs);
  return NULL;
}

static const Param sgd_params[] = {UPDATE_PARAMS, REQUIRED("momentum", ARG_REAL),
                                   REQUIRED("dampening", ARG_REAL),
                                   REQUIRED("nesterov", ARG_BOOLEAN), END};

static Tensor *call_sgd(Invocation *in) {
  const Arg *args = in->args;
  return update(in, OP_SGD,
                (UpdateAttrs){.momentum = args[6].real,
                              .dampening = args[7].real,
                              .nesterov = args[8].boolean});
}

static const Param adam_params[] = {UPDATE_PARAMS, REQUIRED("betas[1]", ARG_REAL),
                                    REQUIRED("betas[2]", ARG_REAL), REQUIRED("eps", ARG_REAL), END};

static Tensor *call_adam(Invocation *in) {
  const Arg *args = in->args;
  return update(in, OP_ADAM,
                (UpdateAttrs){.beta1 = args[6].real, .beta2 = args[7].real, .eps = args[8].real});
}

static const Param replace_params[] = {INPUT, REQUIRED("values", ARG_TENSOR), END};

// A leaf stays in the graphs that were recorded before, and a computed tensor leaves its own.
static Tensor *call_replace_values(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  const Tensor *values = in->args[1].tensor;
  if (!tensors_same_shape(x, values) || dtype_is_float(x->dtype) != dtype_is_float(values->dtype)) {
    return fail(in->ctx, "the new values are of another shape or kind");
  }
  if (x == values) return NULL;
  if (!tensor_is_leaf(x)) tensor_leave_graph(in->ctx, x);
  tensor_replace(in->ctx, &x->grad, NULL);
  tensor_adopt_values(in->ctx, x, values);
  return NULL;
}

static Tensor *call_mark_parameter(Invocation *in) {
  in->args[0].tensor->is_parameter = true;
  return NULL;
}

static const Param path_params[] = {REQUIRED("path", ARG_STRING), END};

static Tensor *call_read_idx(Invocation *in) {
  if (strlen(in->args[0].text) != in->args[0].length) {
    return fail(in->ctx, "the path contains a zero byte");
  }
  return read_idx(in->ctx, in->args[0].text);
}

static Tensor *call_instruction_set(Invocation *in) {
  return give_string(in, engine_instruction_set());
}

// Each is named for the public function whose errors it raises.
const KeyedFunction private_functions[] = {
    {"sgd_update", {"step", call_sgd, sgd_params, GIVES_VALUES | NO_RETRY, 0, "One step of SGD."}},
    {"adam_update",
     {"step", call_adam, adam_params, GIVES_VALUES | NO_RETRY, 0, "One step of Adam."}},
    {"replace_values",
     {"to", call_replace_values, replace_params, GIVES_VALUES | NO_RETRY, 0,
      "Moves a leaf, and keeps its identity."}},
    {"mark_parameter",
     {"Parameter", call_mark_parameter, input_params, IN_PLACE, 0, "Makes a tensor a parameter."}},
    {"read_idx", {"load", call_read_idx, path_params, 0, 0, "Reads an IDX file."}},
    {"instruction_set",
     {"instruction_set", call_instruction_set, no_params, GIVES_VALUES, 0, "The cpu backend's."}},
    {0},
};

static Binding *binding_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

// Moves the value on top of the stack into a reference.
static void replace_reference(lua_State *L, int *reference) {
  int old = *reference;
  *reference = luaL_ref(L, LUA_REGISTRYINDEX);
  luaL_unref(L, LUA_REGISTRYINDEX, old);
}

// adopt(source, formatter, object_runner): what the binding keeps of wick's Lua code.
static int adopt(lua_State *L) {
  Binding *binding = binding_of(L);
  luaL_checkstring(L, 1);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  luaL_checktype(L, 3, LUA_TFUNCTION);
  lua_settop(L, 3);
  replace_reference(L, &binding->object_runner);
  replace_reference(L, &binding->formatter);
  replace_reference(L, &binding->library_source);
  return 0;
}

static int raise_message(lua_State *L) {
  luaL_checkstring(L, 1);
  lua_settop(L, 1);
  return raise_at_user_line(L, binding_of(L));
}

// Gives the earlier mode.
static int switch_grad_mode(lua_State *L) {
  lua_settop(L, 1);
  lua_pushboolean(L, is_grad_enabled(L, binding_of(L)));
  set_grad_enabled(L, binding_of(L), lua_toboolean(L, 1));
  return 1;
}

// For a live tensor: a table key that all of its handles share, and whether it is a parameter.
static int identify(lua_State *L) {
  const Handle *handle = to_handle(L, binding_of(L), 1);
  if (!handle || !handle->tensor || !binding_of(L)->is_open) return 0;
  lua_pushlightuserdata(L, handle->tensor);
  lua_pushboolean(L, handle->tensor->is_parameter);
  return 2;
}

// nearest(word, name, ...)
static int nearest(lua_State *L) {
  const char *names[LUA_MINSTACK];
  int count = (int)min_int64(max_int64(lua_gettop(L) - 1, 1), LUA_MINSTACK);
  for (int i = 0; i < count; i++) names[i] = luaL_checkstring(L, i + 2);
  lua_pushstring(L, names[nearest_name(luaL_checkstring(L, 1), names, count)]);
  return 1;
}

// The columns of the terminal that a Lua file is, or nil if it is none.
static int terminal_width(lua_State *L) {
  const luaL_Stream *stream = luaL_testudata(L, 1, LUA_FILEHANDLE);
  struct winsize size;
  if (!stream || !stream->closef || ioctl(fileno(stream->f), TIOCGWINSZ, &size) != 0) {
    lua_pushnil(L);
  } else {
    lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
  }
  return 1;
}

void add_state_functions(lua_State *L, Binding *binding) {
  static const luaL_Reg functions[] = {{"adopt", adopt},
                                       {"raise", raise_message},
                                       {"switch_grad_mode", switch_grad_mode},
                                       {"identify", identify},
                                       {"nearest", nearest},
                                       {"terminal_width", terminal_width},
                                       {NULL, NULL}};
  lua_pushlightuserdata(L, binding);
  luaL_setfuncs(L, functions, 1);
}
