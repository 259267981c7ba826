#include "binding/embedding.h"

#include <stdio.h>

#include "api/foreign.h"
#include "binding/callbacks.h"
#include "binding/cycles.h"
#include "binding/function.h"
#include "binding/module.h"
#include "binding/results.h"
#include "core/lift.h"
#include "core/node.h"
#include "ops/convert.h"

static Binding *binding_with(Context *ctx) { return (Binding *)ctx; }

// The coroutine that called last may be dead by now, so hooks run on a thread of their own.
static void before_call(Context *ctx) {
  Binding *binding = binding_with(ctx);
  binding->running = binding->guest;
  if (binding->cycles.is_reviewed) end_review(binding);
}

static void after_failure(Context *ctx, char *text, size_t size) {
  lua_State *L = binding_with(ctx)->guest;
  if (!lua_checkstack(L, 1) || !push_callback_error(L, binding_with(ctx))) return;
  if (lua_type(L, -1) == LUA_TSTRING) snprintf(text, size, "%s", lua_tostring(L, -1));
  lua_pop(L, 1);
}

static const Owner lua_owner = {before_call, after_failure};

void open_embedding(lua_State *L, Binding *binding) {
  binding->engine = (wick_engine){.ctx = &binding->ctx, .owner = &lua_owner};
  binding->guest = lua_newthread(L);
  luaL_ref(L, LUA_REGISTRYINDEX);
}

// Ops and backends are known by their addresses, so two copies of the library cannot share tensors.
static Binding *require_binding(lua_State *L) {
  luaL_checkstack(L, 3, NULL);
  if (!find_binding(L)) {
    lua_pushcfunction(L, luaopen_wick);
    lua_call(L, 0, 0);
  }
  Binding *binding = find_binding(L);
  if (!binding || !binding->is_open) {
    luaL_error(L, "wick: the engine of this Lua state is closed");
  } else if (binding->engine.owner != &lua_owner) {
    luaL_error(L, "wick: this Lua state has another copy of wick than libwick " WICK_VERSION
                  "; call luaopen_wick before a script loads that");
  }
  return binding;
}

wick_engine *wick_lua_engine(lua_State *L) { return &require_binding(L)->engine; }

static void push_given(lua_State *L, Binding *binding, const wick_tensor *tensor) {
  pace_collector(L, binding);
  if (binding->cycles.is_reviewed) end_review(binding);
  push_tensor(L, binding, tensor->tensor);
}

// C code always records, since it does not say which coroutine it works for until it pushes.
static void push_detached(lua_State *L, Binding *binding, const wick_tensor *tensor) {
  Visit visit = visit_open(&binding->engine, "wick_lua_push");
  wick_tensor *detached = visit_return(&visit, tensor_detach(visit.ctx, tensor->tensor));
  if (!detached) {
    luaL_error(L, "%s", binding->engine.error);
    return;
  }
  push_given(L, binding, detached);
  wick_release(detached);
}

void wick_lua_push(lua_State *L, wick_tensor *tensor) {
  Binding *binding = require_binding(L);
  if (!tensor) {
    luaL_error(L, "%s", binding->engine.error);
  } else if (tensor->engine != &binding->engine) {
    luaL_error(L, "wick_lua_push: the tensor belongs to another engine");
  } else if (tensor->tensor->is_number) {
    push_scalar_value(L, number_value(tensor->tensor));
  } else if ((get_mode(L, binding) & MODE_NO_GRAD) && !tensor_is_leaf(tensor->tensor)) {
    push_detached(L, binding, tensor);
  } else {
    push_given(L, binding, tensor);
  }
}

static Tensor *with_values(Context *ctx, Tensor *tensor) {
  if (!tensor) return fail(ctx, "the tensor has been freed");
  tensor = tensor_settle(ctx, tensor);
  if (!tensor) return NULL;
  if (lift_of(tensor) || tensor->storage->trace) {
    return fail(ctx, "a tensor has no values of its own in a trace, a graph, vmap or jvp; an op "
                     "from wick_lua_push_op works there");
  }
  bool has_substitute = ctx->epoch && tensor->storage->epoch != ctx->epoch;
  return !has_substitute || check_can_compute(ctx) ? tensor : NULL;
}

// In a script's C function the error is that of an argument.
wick_tensor *wick_lua_check(lua_State *L, int index) {
  index = lua_absindex(L, index);
  Binding *binding = require_binding(L);
  const Handle *handle = to_handle(L, binding, index);
  if (!handle) return luaL_typeerror(L, index, "tensor"), NULL;
  Visit visit = visit_open(&binding->engine, "wick_lua_check");
  wick_tensor *given = visit_return(&visit, with_values(visit.ctx, handle->tensor));
  if (!given) luaL_argerror(L, index, binding->engine.error);
  return given;
}

// The function's variant is a reference to its op.
static Tensor *call_op(Invocation *in) {
  lua_rawgeti(in->L, LUA_REGISTRYINDEX, in->function->variant);
  const wick_op *op = lua_touserdata(in->L, -1);
  lua_pop(in->L, 1);
  Tensor *inputs[MAX_FOREIGN_INPUTS];
  for (int i = 0; i < op->n_inputs; i++) inputs[i] = in->args[i].tensor;
  return op_foreign(in->ctx, op, inputs);
}

// They last as long as the state.
static const Param *new_params(lua_State *L, int count) {
  static const char *const names[MAX_FOREIGN_INPUTS] = {"input 1", "input 2", "input 3", "input 4",
                                                        "input 5", "input 6", "input 7", "input 8"};
  Param *params = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *params, 0);
  for (int i = 0; i < count; i++) params[i] = (Param)REQUIRED(names[i], ARG_OPERAND);
  params[count] = (Param)END;
  luaL_ref(L, LUA_REGISTRYINDEX);
  return params;
}

void wick_lua_push_op(lua_State *L, const wick_op *op) {
  Binding *binding = require_binding(L);
  Visit visit = visit_open(&binding->engine, "wick_lua_push_op");
  if (!visit_close(&visit, check_foreign(visit.ctx, op))) {
    luaL_error(L, "%s", binding->engine.error);
  }
  Function function = {.name = op->name,
                       .call = call_op,
                       .params = new_params(L, op->n_inputs),
                       .flags = NO_OPTIONS};
  lua_pushlightuserdata(L, (void *)op);
  function.variant = luaL_ref(L, LUA_REGISTRYINDEX);
  push_function(L, binding, &function, false);
}
