#include "binding/cycles.h"

#include "binding/callbacks.h"
#include "core/census.h"
#include "core/lift.h"

// The stack during a review. An object's anchor is a table that holds all the functions which the
// object leads to, in part by way of other anchors. Known handles are weak keys to theirs.
enum { REVIEW = 1, KNOWN, ANCHORS, UNPINNED, ANCHOR };

enum { CHEAP_CENSUS = 4096 };

typedef struct {
  Binding *binding;
  Census census;
} Review;

static void append(lua_State *L, int list) {
  lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

// Adds the value on top of the stack to the anchor, which is nil at first. One that would only hold
// another anchor is that other one.
static void add_to_anchor(lua_State *L, bool *is_own) {
  if (lua_rawequal(L, -1, ANCHOR)) {
    lua_pop(L, 1);
  } else if (lua_isnil(L, ANCHOR) && lua_istable(L, -1)) {
    lua_replace(L, ANCHOR);
  } else if (*is_own) {
    append(L, ANCHOR);
  } else {
    lua_newtable(L);
    lua_rotate(L, ANCHOR, 1);
    while (lua_gettop(L) > ANCHOR) append(L, ANCHOR);
    *is_own = true;
  }
}

static void anchor_function(lua_State *L, const Binding *binding, Callback function, bool *is_own) {
  if (!function) return;
  push_kept(L, binding, function);
  lua_pushvalue(L, -1);
  lua_pushinteger(L, function);
  lua_rawset(L, UNPINNED);
  add_to_anchor(L, is_own);
}

static void make_anchor(lua_State *L, const Binding *binding, Counted holder) {
  bool is_own = false;
  lua_pushnil(L);
  for (int i = 0; i < count_references(holder); i++) {
    if (lua_rawgetp(L, ANCHORS, reference_at(holder, i).object) == LUA_TNIL) {
      lua_pop(L, 1);
    } else {
      add_to_anchor(L, &is_own);
    }
  }
  const Node *node = holder.kind == COUNTED_NODE ? holder.object : NULL;
  if (node) anchor_function(L, binding, node->rule, &is_own);
  for (int i = 0; node && i < node->call.n_outputs; i++) {
    anchor_function(L, binding, node->ports[i].hook, &is_own);
  }
  lua_rawsetp(L, ANCHORS, holder.object);
}

static bool take_census(lua_State *L, Review *review) {
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, KNOWN); lua_pop(L, 1)) count++;
  Tensor **tensors = lua_newuserdatauv(L, count * sizeof(Tensor *), 0);
  count = 0;
  for (lua_pushnil(L); lua_next(L, KNOWN); lua_pop(L, 1)) {
    const Handle *handle = lua_touserdata(L, -2);
    if (handle->tensor) tensors[count++] = handle->tensor;
  }
  bool ok = census_take(&review->binding->ctx, &review->census, count, tensors);
  lua_pop(L, 1);
  return ok;
}

// Nothing is unpinned until all that may raise is done.
static int run_review(lua_State *L) {
  Review *review = lua_touserdata(L, REVIEW);
  Binding *binding = review->binding;
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->cycles.known);
  if (!take_census(L, review)) return 0;
  lua_newtable(L);
  push_weak_table(L, "k");
  for (size_t i = review->census.count; i-- > 0;) make_anchor(L, binding, review->census.items[i]);
  for (lua_pushnil(L); lua_next(L, KNOWN);) {
    const Handle *handle = lua_touserdata(L, -2);
    lua_copy(L, -2, -1);
    if (lua_rawgetp(L, ANCHORS, handle->tensor) == LUA_TNIL) {
      lua_pop(L, 1);
      lua_pushboolean(L, true);
    }
    lua_rawset(L, KNOWN);
  }
  unpin_functions(L, binding);
  return 0;
}

// The collector is held still, since a finalizer could free what the census points to.
void review_cycles(lua_State *L, Binding *binding) {
  Context *ctx = &binding->ctx;
  Cycles *cycles = &binding->cycles;
  bool is_in_call = binding->n_running_callbacks > 0 || ctx->n_temporaries > 0;
  if (!cycles->known || cycles->is_reviewed || is_in_call || !lua_checkstack(L, 2)) return;
  bool was_collecting = lua_gc(L, LUA_GCISRUNNING) == 1;
  bool had_failed = ctx->has_failed;
  size_t peak = ctx->allocator.peak;
  if (was_collecting) lua_gc(L, LUA_GCSTOP);
  Review review = {.binding = binding};
  ctx->has_failed = false;
  lua_pushcfunction(L, run_review);
  lua_pushlightuserdata(L, &review);
  if (lua_pcall(L, 1, 0, 0) != LUA_OK) lua_pop(L, 1);
  cycles->is_reviewed = true;
  cycles->next_review =
      ctx->nodes_made + (review.census.count > CHEAP_CENSUS ? review.census.count : 0);
  census_free(ctx, &review.census);
  ctx->has_failed = had_failed;
  ctx->allocator.peak = peak;
  if (was_collecting) lua_gc(L, LUA_GCRESTART);
}

void end_review(Binding *binding) {
  binding->cycles.is_reviewed = false;
  pin_functions(binding);
}

// The finalizer of an object that dies in every cycle of Lua's collector, and is replaced here. A
// large graph is reviewed once as many nodes again have been made, or when the program is at rest.
static int after_collection(lua_State *L) {
  Binding *binding = lua_touserdata(L, lua_upvalueindex(1));
  Cycles *cycles = &binding->cycles;
  if (!binding->is_open) return 0;
  uint64_t made = binding->ctx.nodes_made;
  if (made >= cycles->next_review || made == cycles->made_at_last_cycle) review_cycles(L, binding);
  cycles->made_at_last_cycle = made;
  if (binding->ctx.n_graph_callbacks == 0) {
    luaL_unref(L, LUA_REGISTRYINDEX, cycles->known);
    cycles->known = 0;
    return 0;
  }
  lua_newuserdatauv(L, 0, 0);
  lua_getmetatable(L, 1);
  lua_setmetatable(L, -2);
  return 0;
}

static void start_knowing(lua_State *L, Binding *binding) {
  lua_newuserdatauv(L, 0, 0);
  lua_createtable(L, 0, 1);
  lua_pushlightuserdata(L, binding);
  lua_pushcclosure(L, after_collection, 1);
  lua_setfield(L, -2, "__gc");
  push_weak_table(L, "k");
  if (binding->cycles.known) { // a finalizer has been here meanwhile
    lua_pop(L, 3);
    return;
  }
  binding->cycles.known = luaL_ref(L, LUA_REGISTRYINDEX);
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
}

void enlist_handle(lua_State *L, Binding *binding, int index) {
  const Handle *handle = to_handle(L, binding, index);
  if (!handle || !handle->tensor || !(handle->tensor->node || lift_of(handle->tensor))) return;
  index = lua_absindex(L, index);
  if (!binding->cycles.known) start_knowing(L, binding);
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->cycles.known);
  lua_pushvalue(L, index);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}
