#include "binding/callbacks.h"

#include <stdio.h>
#include <stdlib.h>

#include "binding/results.h"
#include "binding/stack.h"
#include "core/event.h"

// The keeper is a thread whose stack has room at any time, even inside a finalizer. It holds these.
// A function's number is its reference among the pinned, where false stands in for one that is not.
enum { PINNED = 1, STRINGS, UNPINNED, LODGED, ERROR, KEEPER_SLOTS = ERROR };

// Lua limits the count of nested C calls, not their bytes, and the engine's frames are large.
enum { SHALLOW_NESTING = 3 };

static Binding *owner_of(Context *ctx) { return (Binding *)ctx; }

static void push_from_keeper(lua_State *L, const Binding *binding, int index) {
  lua_pushvalue(binding->keeper, index);
  lua_xmove(binding->keeper, L, 1);
}

// A lodged function's number is the negative of its position in the list.
void push_kept(lua_State *L, const Binding *binding, Callback function) {
  lua_rawgeti(binding->keeper, function < 0 ? LODGED : PINNED, abs(function));
  lua_xmove(binding->keeper, L, 1);
}

void swap_lodged(lua_State *L, const Binding *binding) {
  lua_pushvalue(binding->keeper, LODGED);
  lua_xmove(L, binding->keeper, 1);
  lua_replace(binding->keeper, LODGED);
  lua_xmove(binding->keeper, L, 1);
}

bool push_callback_error(lua_State *L, Binding *binding) {
  if (!binding->has_callback_error) return false;
  binding->has_callback_error = false;
  lua_xmove(binding->keeper, L, 1);
  lua_pushnil(binding->keeper);
  return true;
}

// Storing under a key that a table already has allocates nothing, and so cannot raise.
void unpin_functions(lua_State *L, Binding *binding) {
  lua_State *keeper = binding->keeper;
  lua_xmove(L, keeper, 1);
  lua_replace(keeper, UNPINNED);
  for (lua_pushnil(keeper); lua_next(keeper, UNPINNED);) {
    lua_pushboolean(keeper, false);
    lua_rawset(keeper, PINNED);
  }
}

// Some may have been forgotten since, and their numbers used again.
void pin_functions(Binding *binding) {
  lua_State *keeper = binding->keeper;
  if (lua_isnil(keeper, UNPINNED)) return;
  for (lua_pushnil(keeper); lua_next(keeper, UNPINNED); lua_pop(keeper, 2)) {
    lua_Integer function = lua_tointeger(keeper, -1);
    if (lua_rawgeti(keeper, PINNED, function) != LUA_TBOOLEAN) continue;
    lua_pushvalue(keeper, -3);
    lua_rawseti(keeper, PINNED, function);
  }
  lua_pushnil(keeper);
  lua_replace(keeper, UNPINNED);
}

static void forget(Context *ctx, Callback function) {
  if (function) luaL_unref(owner_of(ctx)->keeper, PINNED, function);
}

// What a call into the engine sets for itself, and so what a call within it would overwrite.
typedef struct {
  const char *caller, *site;
  bool is_recording, is_mapping;
  uint64_t checkpoint;
} Frame;

// Calls `step(data, the value at index)`, or `step(data)` if the index is 0.
static bool run_protected(Binding *binding, lua_CFunction step, void *data, int index) {
  Context *ctx = &binding->ctx;
  lua_State *L = binding->running;
  if (ctx->has_failed) return false;
  if (!lua_checkstack(L, LUA_MINSTACK)) return fail(ctx, "stack overflow");
  if (binding->n_running_callbacks >= SHALLOW_NESTING && is_stack_low()) {
    return fail(ctx,
                "stack overflow: hooks, rules or kernels are nested too deeply for this thread");
  }
  Frame frame = {ctx->caller, ctx->site, ctx->is_recording, ctx->is_mapping, ctx->checkpoint};
  lua_pushcfunction(L, step);
  lua_pushlightuserdata(L, data);
  if (index) lua_pushvalue(L, index);
  ctx->callbacks_made++;
  binding->n_running_callbacks++;
  int status = lua_pcall(L, index ? 2 : 1, 0, 0);
  binding->n_running_callbacks--;
  binding->running = L;
  ctx->caller = frame.caller;
  ctx->site = frame.site;
  ctx->is_recording = frame.is_recording;
  ctx->is_mapping = frame.is_mapping;
  ctx->checkpoint = frame.checkpoint;
  clear_error(ctx);
  if (status == LUA_OK) return true;
  lua_xmove(L, binding->keeper, 1);
  lua_replace(binding->keeper, ERROR);
  binding->has_callback_error = true;
  return fail(ctx, "a Lua function failed");
}

typedef struct {
  Binding *binding;
  Callback function;
  bool is_recording;
  const char *text;
  const Exchange *exchange;
  const Event *event;
} Errand;

static int store_function(lua_State *L) {
  Errand *errand = lua_touserdata(L, 1);
  push_from_keeper(L, errand->binding, PINNED);
  lua_pushvalue(L, 2);
  errand->function = luaL_ref(L, 3);
  return 0;
}

Callback keep_function(Binding *binding, int index) {
  Errand errand = {.binding = binding};
  binding->must_borrow = true;
  return run_protected(binding, store_function, &errand, index) ? errand.function : 0;
}

static int store_again(lua_State *L) {
  const Errand *errand = lua_touserdata(L, 1);
  push_kept(L, errand->binding, errand->function);
  return store_function(L);
}

static Callback share(Context *ctx, Callback function) {
  Errand errand = {.binding = owner_of(ctx), .function = function};
  return run_protected(errand.binding, store_again, &errand, 0) ? errand.function : 0;
}

static int store_in_lodging(lua_State *L) {
  Errand *errand = lua_touserdata(L, 1);
  push_from_keeper(L, errand->binding, LODGED);
  push_kept(L, errand->binding, errand->function);
  errand->function = -(Callback)lua_rawlen(L, 2) - 1;
  lua_rawseti(L, 2, -errand->function);
  return 0;
}

static Callback lodge(Context *ctx, Callback function) {
  Errand errand = {.binding = owner_of(ctx), .function = function};
  return run_protected(errand.binding, store_in_lodging, &errand, 0) ? errand.function : 0;
}

static void locate(Context *ctx, char *text, size_t size) {
  const Binding *binding = owner_of(ctx);
  lua_Debug frame;
  if (lua_checkstack(binding->running, 1) && find_user_frame(binding->running, binding, &frame)) {
    snprintf(text, size, "%s:%d", frame.short_src, frame.currentline);
  }
}

// Long strings that are equal may be several objects, so the one that was stored first is used.
static int store_string(lua_State *L) {
  Errand *errand = lua_touserdata(L, 1);
  luaL_checktype(L, 2, LUA_TSTRING);
  push_from_keeper(L, errand->binding, STRINGS);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, 3) == LUA_TNIL) {
    for (int copies = 0; copies < 3; copies++) lua_pushvalue(L, 2);
    lua_rawset(L, 3);
  }
  errand->text = lua_tostring(L, -1);
  return 0;
}

const char *keep_string(Binding *binding, int index) {
  Errand errand = {.binding = binding};
  return run_protected(binding, store_string, &errand, index) ? errand.text : NULL;
}

static void push_argument(lua_State *L, Binding *binding, Tensor *tensor) {
  if (tensor->is_number) {
    push_scalar_value(L, number_value(tensor));
  } else {
    push_tensor(L, binding, tensor);
  }
}

// Nothing allocates in Lua once the results are being taken, so none is freed meanwhile.
static int exchange_tensors(lua_State *L) {
  const Errand *errand = lua_touserdata(L, 1);
  const Exchange *exchange = errand->exchange;
  push_kept(L, errand->binding, errand->function);
  lua_pushboolean(L, errand->is_recording);
  lua_createtable(L, exchange->n_args, 0);
  for (int i = 0; i < exchange->n_args; i++) {
    if (!exchange->args[i]) continue;
    push_argument(L, errand->binding, exchange->args[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_call(L, 2, 1);
  luaL_checktype(L, -1, LUA_TTABLE);
  for (int i = 0; i < exchange->n_results; i++, lua_pop(L, 1)) {
    exchange->results[i] = NULL;
    if (lua_rawgeti(L, -1, i + 1) == LUA_TNIL) continue;
    const Handle *handle = to_handle(L, errand->binding, -1);
    if (handle) exchange->results[i] = scope_borrow(&errand->binding->ctx, handle->tensor);
    if (!exchange->results[i]) {
      return luaL_error(L, "a rule or a hook gave a tensor that has been freed");
    }
  }
  return 0;
}

static bool call(Context *ctx, Callback function, const Exchange *exchange) {
  Errand errand = {owner_of(ctx), function, ctx->is_recording, .exchange = exchange};
  return run_protected(errand.binding, exchange_tensors, &errand, 0);
}

static int report_event(lua_State *L) {
  const Errand *errand = lua_touserdata(L, 1);
  const Event *event = errand->event;
  push_kept(L, errand->binding, errand->function);
  lua_pushstring(L, event->name);
  lua_pushboolean(L, event->is_backward);
  lua_pushnumber(L, event->start);
  lua_pushnumber(L, event->seconds);
  lua_pushinteger(L, (lua_Integer)event->bytes);
  lua_pushnumber(L, event->flops);
  lua_pushboolean(L, event->is_decomposed);
  lua_pushstring(L, errand->text);
  lua_pushinteger(L, (lua_Integer)event->n_fallbacks);
  lua_call(L, lua_gettop(L) - 2, 0);
  return 0;
}

static bool report(Context *ctx, Callback observer, const Event *event) {
  Errand errand = {owner_of(ctx), observer, .text = ctx->caller, .event = event};
  return run_protected(errand.binding, report_event, &errand, 0);
}

static int collect_garbage(lua_State *L) {
  reclaim_memory(L, lua_touserdata(L, 1));
  return 0;
}

static bool reclaim(Context *ctx) {
  Binding *binding = owner_of(ctx);
  if (!may_reclaim(binding->running, binding)) return false;
  clear_error(ctx);
  return run_protected(binding, collect_garbage, binding, 0);
}

void open_callbacks(lua_State *L, Binding *binding) {
  static const Callbacks callbacks = {call, report, lodge, share, reclaim, locate, forget};
  _Static_assert(offsetof(Binding, ctx) == 0, "a context is taken for its binding");
  binding->keeper = lua_newthread(L);
  luaL_ref(L, LUA_REGISTRYINDEX);
  lua_newtable(L);
  lua_newtable(L);
  lua_xmove(L, binding->keeper, 2);
  lua_settop(binding->keeper, KEEPER_SLOTS);
  binding->ctx.callbacks = &callbacks;
}
