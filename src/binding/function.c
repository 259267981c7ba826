#include "binding/function.h"

#include <stdio.h>

#include "binding/arguments.h"
#include "binding/callbacks.h"
#include "binding/cycles.h"
#include "binding/results.h"
#include "graph/trace.h"
#include "ops/random.h"
#include "ops/write.h"

// Whether the first argument is a table that holds this function, as in `wick:zeros(2)`.
static bool is_called_on_its_table(lua_State *L, const BoundFunction *bound) {
  if (lua_type(L, 1) != LUA_TTABLE) return false;
  lua_pushstring(L, bound->function.name);
  int top = lua_gettop(L);
  lua_rawget(L, 1);
  bool holds_it = lua_getupvalue(L, top, 1) && lua_touserdata(L, -1) == bound;
  lua_settop(L, top - 1);
  return holds_it;
}

static int raise_failure(lua_State *L, const BoundFunction *bound, const char *message) {
  // Pushing a string may run a finalizer, which may fail in the engine with a message of its own.
  char kept[MAX_ERROR_LENGTH];
  snprintf(kept, sizeof kept, "%s", message);
  bool is_twin = bound->is_in_place && (bound->function.flags & HAS_IN_PLACE);
  const char *cause = is_called_on_its_table(L, bound) ? "call it with a dot, not a colon" : kept;
  lua_pushfstring(L, "%s%s: %s", bound->function.name, is_twin ? "_" : "", cause);
  return raise_at_user_line(L, bound->binding);
}

static inline Tensor *run(Invocation *in, int n_args) {
  in->push = NULL;
  if (!parse_arguments(in, n_args)) return NULL;
  if (!in->is_in_place) return in->function->call(in);
  Tensor *target = in->args[0].tensor;
  if (target->is_number) return fail(in->ctx, "the target must be a tensor");
  Tensor *result = in->function->call(in);
  if (result && result != target) op_assign_result(in->ctx, target, result);
  return NULL;
}

// A finalizer is no part of the function that happens to be traced.
static Tensor *run_during_trace(Invocation *in, int n_args) {
  if (in->binding->traces_in_finalizer || !is_in_finalizer(in->L)) return run(in, n_args);
  Plan *plan = trace_of(in->ctx)->plan;
  trace_set_paused(in->ctx, plan, true);
  Tensor *result = run(in, n_args);
  trace_set_paused(in->ctx, plan, false);
  return result;
}

// Gives the count of results, or -1 after the engine's error. Lua's own errors it raises.
static int attempt(lua_State *L, const BoundFunction *bound, int n_args) {
  Binding *binding = bound->binding;
  Context *ctx = &binding->ctx;
  bool gives_tensor = !bound->is_in_place && !(bound->function.flags & GIVES_VALUES);
  Handle *handle = gives_tensor ? push_handle(L, binding) : NULL;

  Invocation in;
  in.L = L;
  in.binding = binding;
  in.ctx = ctx;
  in.function = &bound->function;
  in.is_in_place = bound->is_in_place;
  enter_engine(L, binding, bound->function.name);
  Scope scope = scope_open(ctx);
  Tensor *result = ctx->tracer ? run_during_trace(&in, n_args) : run(&in, n_args);
  if (!ctx->has_failed && in.push) return push_results(&in, scope);
  if (!ctx->has_failed && result && handle) handle_set(binding, handle, result);
  scope_close(ctx, scope);
  if (ctx->has_failed) return -1;
  lua_settop(L, bound->is_in_place ? 1 : n_args + gives_tensor);
  if (handle) note_handle(L, binding, -1);
  return bound->is_in_place || result;
}

// Leaves the call to the watcher or the builder, and gives the results of that.
static int divert(lua_State *L, const BoundFunction *bound, int handler, bool flag) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, handler);
  lua_pushstring(L, bound->function.name);
  lua_pushboolean(L, flag);
  push_function(L, bound->binding, &bound->function, bound->is_in_place);
  lua_rotate(L, 1, 4);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

static int build(lua_State *L, const BoundFunction *bound) {
  bound->binding->has_met_placeholder = false;
  if (bound->is_in_place) {
    return raise_failure(L, bound,
                         "a graph of placeholders has no writes in place; use the form without _, "
                         "or eval() first");
  }
  return divert(L, bound, bound->binding->builder, bound->function.flags & DIFFERENTIATES);
}

int invoke(lua_State *L, const BoundFunction *bound) {
  Binding *binding = bound->binding;
  if (!binding->is_open) return raise_failure(L, bound, "the Lua state is closing");
  if (binding->is_watched && !(bound->function.flags & UNWATCHED)) {
    return divert(L, bound, binding->watcher, bound->is_in_place);
  }
  int n_args = lua_gettop(L);
  pace_collector(L, binding);
  int n_results = attempt(L, bound, n_args);
  if (n_results >= 0) return n_results;
  if (binding->ctx.is_out_of_memory) take_back_draws(&binding->ctx);
  if (!(bound->function.flags & NO_RETRY) && may_reclaim(L, binding)) {
    lua_settop(L, n_args);
    reclaim_memory(L, binding);
    n_results = attempt(L, bound, n_args);
  }
  if (n_results >= 0) return n_results;
  lua_settop(L, n_args);
  if (push_callback_error(L, binding)) return lua_error(L);
  if (binding->has_met_placeholder) return build(L, bound);
  return raise_failure(L, bound, binding->ctx.error);
}

void push_bound(lua_State *L, Binding *binding, const Function *function, bool is_in_place) {
  BoundFunction *bound = lua_newuserdatauv(L, sizeof *bound, 0);
  *bound = (BoundFunction){binding, *function, is_in_place || (function->flags & IN_PLACE)};
}

static int call_bound(lua_State *L) { return invoke(L, lua_touserdata(L, lua_upvalueindex(1))); }

static bool is_tensor_or_list(lua_State *L, const Binding *binding, int index) {
  if (lua_type(L, index) != LUA_TTABLE) return to_handle(L, binding, index) != NULL;
  if (lua_getmetatable(L, index)) {
    lua_pop(L, 1);
    return false;
  }
  lua_pushliteral(L, "shape");
  bool has_shape = lua_rawget(L, index) != LUA_TNIL;
  lua_pop(L, 1);
  return !has_shape;
}

static int give_one(lua_State *L, int status, lua_KContext unused) {
  (void)L, (void)status, (void)unused;
  return 1;
}

// Lua code gets the function's name and its arguments. It calls the object's methods, and a
// function that was given as the third argument, and these may yield.
static int call_on_object(lua_State *L) {
  const BoundFunction *bound = lua_touserdata(L, lua_upvalueindex(1));
  if (is_tensor_or_list(L, bound->binding, 1) && !lua_isfunction(L, 3)) return invoke(L, bound);
  lua_rawgeti(L, LUA_REGISTRYINDEX, bound->binding->object_runner);
  lua_pushstring(L, bound->function.name);
  lua_rotate(L, 1, 2);
  lua_callk(L, lua_gettop(L) - 1, 1, 0, give_one);
  return 1;
}

void push_function(lua_State *L, Binding *binding, const Function *function, bool is_in_place) {
  push_bound(L, binding, function, is_in_place);
  lua_pushcclosure(L, function->flags & TAKES_OBJECTS ? call_on_object : call_bound, 1);
}

void add_keyed_functions(lua_State *L, Binding *binding, const KeyedFunction *functions) {
  for (; functions->key; functions++) {
    push_function(L, binding, &functions->function, false);
    lua_setfield(L, -2, functions->key);
  }
}
