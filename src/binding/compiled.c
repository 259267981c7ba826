#include "binding/compiled.h"

#include <stdio.h>

#include "binding/callbacks.h"
#include "binding/cycles.h"
#include "binding/template.h"
#include "graph/guard.h"
#include "graph/replay.h"

// A compiled function's upvalues, and the fields of an entry in its list.
enum { BINDING = 1, ENTRIES, FUNCTION, ADD_ENTRY };
enum { PLAN = 1, ARGUMENTS, RESULTS, GUARDS, FOLLOWED, ASSIGNMENTS, LAST_USE };

// Guards, followed numbers and assignments are lists of triples: a table, a key, and a value.
enum { TRIPLE = 3 };

void swap_plan_functions(lua_State *L, const Binding *binding, int index) {
  lua_getiuservalue(L, index, 1);
  swap_lodged(L, binding);
  lua_setiuservalue(L, index, 1);
}

// Pushes the table, the key and the value of a triple of the list on top of the stack.
static bool push_triple(lua_State *L, lua_Integer triple) {
  if (lua_rawgeti(L, -1, triple * TRIPLE + 1) != LUA_TTABLE) return false;
  lua_rawgeti(L, -2, triple * TRIPLE + 2);
  lua_rawgeti(L, -3, triple * TRIPLE + 3);
  return true;
}

// Pushes what the table has under the key, above such a triple.
static int push_present(lua_State *L) {
  lua_pushvalue(L, -2);
  return lua_rawget(L, -4);
}

// The next few functions leave values on the stack.
static bool do_guards_hold(lua_State *L, int entry) {
  lua_rawgeti(L, entry, GUARDS);
  for (lua_Integer i = 0; push_triple(L, i); i++, lua_pop(L, TRIPLE + 1)) {
    push_present(L);
    if (!are_same_value(L, -1, -2)) return false;
  }
  return true;
}

// Each has a tensor for its value, which the plan has captured.
static bool load_followed(lua_State *L, Binding *binding, int entry) {
  lua_rawgeti(L, entry, FOLLOWED);
  for (lua_Integer i = 0; push_triple(L, i); i++, lua_pop(L, TRIPLE + 1)) {
    if (push_present(L) != LUA_TNUMBER) return false;
    const Tensor *tensor = to_handle(L, binding, -2)->tensor;
    if (!tensor) return false;
    Element value;
    scalar_store(&value, tensor->dtype, scalar_real(lua_tonumber(L, -1)));
    size_t size = (size_t)dtype_size(tensor->dtype);
    if (!tensor->backend->upload(&binding->ctx, tensor->storage, 0, &value, size)) return false;
  }
  return true;
}

static Plan *plan_if_fitting(lua_State *L, Binding *binding, int entry, int n_args) {
  lua_rawgeti(L, entry, PLAN);
  PlanHandle *handle = to_plan(L, binding, -1);
  if (!handle) return NULL;
  Plan *plan = &handle->plan;
  lua_rawgeti(L, entry, ARGUMENTS);
  bool fits = plan->is_ready && !plan->is_running && match_arguments(L, binding, n_args, plan) &&
              !plan_bind(&binding->ctx, plan).what && do_guards_hold(L, entry) &&
              load_followed(L, binding, entry);
  return fits ? plan : NULL;
}

// Leaves the plan's entry above the arguments.
static Plan *find_plan(lua_State *L, Binding *binding, int n_args) {
  enter_engine(L, binding, "compile");
  if (binding->cycles.is_reviewed) end_review(binding);
  for (lua_Integer i = 1;; i++) {
    lua_settop(L, n_args);
    if (lua_rawgeti(L, lua_upvalueindex(ENTRIES), i) != LUA_TTABLE) return NULL;
    Plan *plan = plan_if_fitting(L, binding, n_args + 1, n_args);
    if (!plan) continue;
    lua_settop(L, n_args + 1);
    lua_pushinteger(L, ++binding->plans_used);
    lua_rawseti(L, n_args + 1, LAST_USE);
    return plan;
  }
}

static TensorList run_plan(lua_State *L, Binding *binding, Plan *plan, int entry) {
  lua_rawgeti(L, entry, PLAN);
  lua_getiuservalue(L, -1, 1);
  swap_lodged(L, binding);
  // A hook would take the plan's own buffers for garbage, and collect in vain in every call.
  size_t threshold = binding->pacer.threshold;
  for (size_t i = 0; plan->calls_back && i < plan->fresh.count; i++) {
    binding->pacer.threshold += ((const Buffer *)plan->fresh.items[i])->storage.size;
  }
  TensorList results = plan_run(&binding->ctx, plan);
  if (binding->pacer.threshold > threshold) binding->pacer.threshold = threshold;
  swap_lodged(L, binding);
  return results;
}

// Takes the binding, the results and the entry.
static int deliver(lua_State *L) {
  enum { ENTRY = 3 };
  lua_rawgeti(L, ENTRY, ASSIGNMENTS);
  for (lua_Integer i = 0; push_triple(L, i); i++, lua_pop(L, 1)) lua_rawset(L, -3);
  lua_rawgeti(L, ENTRY, RESULTS);
  return push_from_template(L, lua_touserdata(L, 1), lua_gettop(L),
                            *(const TensorList *)lua_touserdata(L, 2));
}

// The error is the one that eager code would have raised, at the line where the op was traced.
static int raise_failure(lua_State *L, Binding *binding, const Instruction *failed) {
  if (push_callback_error(L, binding)) return lua_error(L);
  const char *site = failed ? failed->site : NULL;
  char message[2 * MAX_ERROR_LENGTH];
  snprintf(message, sizeof message, "%s%s%s: %s", site ? site : "", site ? ": " : "",
           failed && failed->caller ? failed->caller : "compile", binding->ctx.error);
  lua_pushstring(L, message);
  return site ? lua_error(L) : raise_at_user_line(L, binding);
}

// Gives the count of results, or -1 after the engine's error.
static int replay(lua_State *L, Binding *binding, Plan *plan, int entry) {
  Context *ctx = &binding->ctx;
  Scope scope = scope_open(ctx);
  TensorList results = run_plan(L, binding, plan, entry);
  int status = LUA_OK;
  lua_settop(L, entry);
  if (results.items) {
    lua_pushcfunction(L, deliver);
    lua_pushlightuserdata(L, binding);
    lua_pushlightuserdata(L, &results);
    lua_pushvalue(L, entry);
    status = lua_pcall(L, 3, LUA_MULTRET, 0);
  }
  scope_close(ctx, scope);
  if (status != LUA_OK) return lua_error(L);
  return results.items ? lua_gettop(L) - entry : -1;
}

// Whoever looks at each op, or changes what ops mean, needs the function itself to run.
static bool can_replay(lua_State *L, const Binding *binding) {
  const Context *ctx = &binding->ctx;
  return binding->is_open && !ctx->tracer && !ctx->epoch && ctx->n_levels == 0 &&
         !binding->is_watched && (get_mode(L, binding) & ~MODE_NO_GRAD) == 0;
}

static bool add_entry(lua_State *L, int n_args) {
  luaL_checkstack(L, n_args + LUA_MINSTACK, NULL);
  lua_pushvalue(L, lua_upvalueindex(ADD_ENTRY));
  for (int i = 1; i <= n_args; i++) lua_pushvalue(L, i);
  lua_call(L, n_args, 1);
  return lua_toboolean(L, -1);
}

static int give_all(lua_State *L, int status, lua_KContext unused) {
  (void)status, (void)unused;
  return lua_gettop(L);
}

static int call_compiled(lua_State *L) {
  Binding *binding = lua_touserdata(L, lua_upvalueindex(BINDING));
  int n_args = lua_gettop(L);
  Plan *plan = NULL;
  if (can_replay(L, binding)) {
    pace_collector(L, binding);
    plan = find_plan(L, binding, n_args);
    if (!plan && add_entry(L, n_args)) plan = find_plan(L, binding, n_args);
  }
  for (bool may_retry = true; plan && !plan->eager_reason; may_retry = false) {
    int n_results = replay(L, binding, plan, n_args + 1);
    if (n_results >= 0) return n_results;
    bool may_have_called_back = plan->calls_back && plan->failed;
    if (!may_retry || may_have_called_back || !may_reclaim(L, binding)) {
      return raise_failure(L, binding, plan->failed);
    }
    reclaim_memory(L, binding);
    plan = find_plan(L, binding, n_args);
  }
  lua_settop(L, n_args);
  lua_pushvalue(L, lua_upvalueindex(FUNCTION));
  lua_insert(L, 1);
  lua_callk(L, n_args, LUA_MULTRET, 0, give_all);
  return lua_gettop(L);
}

// compiled(entries, f, add_entry)
static int make_compiled(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 3);
  lua_pushvalue(L, lua_upvalueindex(BINDING));
  lua_insert(L, 1);
  lua_pushcclosure(L, call_compiled, ADD_ENTRY);
  return 1;
}

static int free_plan(lua_State *L) {
  Binding *binding = lua_touserdata(L, lua_upvalueindex(BINDING));
  PlanHandle *handle = to_plan(L, binding, 1);
  if (!handle || !binding->is_open || handle->plan.is_running) return 0;
  if (handle->plan.trace) swap_plan_functions(L, binding, 1);
  plan_free(&binding->ctx, &handle->plan);
  return 0;
}

static int new_plan(lua_State *L) {
  PlanHandle *handle = lua_newuserdatauv(L, sizeof *handle, 1);
  *handle = (PlanHandle){.binding = lua_touserdata(L, lua_upvalueindex(BINDING))};
  lua_newtable(L);
  lua_setiuservalue(L, -2, 1);
  lua_pushvalue(L, lua_upvalueindex(2));
  lua_setmetatable(L, -2);
  note_if_late(L, handle->binding);
  return 1;
}

void add_compiled_functions(lua_State *L, Binding *binding) {
  static const luaL_Reg events[] = {{"__gc", free_plan}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"new_plan", new_plan}, {"compiled", make_compiled}, {"free_plan", free_plan}, {NULL, NULL}};
  lua_pushlightuserdata(L, binding);
  lua_newtable(L);
  lua_pushlightuserdata(L, binding);
  luaL_setfuncs(L, events, 1);
  luaL_setfuncs(L, functions, 2);
}
