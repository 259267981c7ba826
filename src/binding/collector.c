// Lua's collector sees a tensor as a few dozen bytes, so left alone it lets gigabytes of them die
// unnoticed. The binding therefore watches the engine's own count, and collects when that has
// risen by an allowance. A small allowance keeps memory low and reused blocks in the cache; but a
// collection takes time in proportion to Lua's heap, so the allowance grows with that.
#include "binding/cycles.h"

enum {
  LEAST_ALLOWANCE = 4 << 20,
  ALLOWANCE_PER_HEAP_BYTE = 8,
  TIGHT_ALLOWANCE_PER_HEAP_BYTE = 3,
  USUAL_MOST_ALLOWANCE = 128 << 20, // exceeded only to keep up with a larger heap than that
  HANDLE_SIZE = 48,                 // in Lua's heap
  HEAP_BYTES_PER_YOUNG_HANDLE = 16 * HANDLE_SIZE,
  STEPS_PER_FULL_COLLECTION = 512,
};

static size_t load_of(const Binding *binding) {
  return binding->ctx.allocator.live + binding->n_handles * HANDLE_SIZE;
}

static size_t heap_size(lua_State *L) { return (size_t)lua_gc(L, LUA_GCCOUNT) * 1024; }

static size_t allowance_for(const Pacer *pacer, size_t heap) {
  size_t allowance = pacer->is_tight ? TIGHT_ALLOWANCE_PER_HEAP_BYTE * heap
                                     : LEAST_ALLOWANCE + ALLOWANCE_PER_HEAP_BYTE * heap;
  size_t most = heap > USUAL_MOST_ALLOWANCE ? heap : USUAL_MOST_ALLOWANCE;
  return allowance < most ? allowance : most;
}

// The handles that were just finalized stay in the heap for one more cycle, and must not count:
// a larger allowance would leave more of them next time, and so on.
static void reset_pacer(lua_State *L, Binding *binding, size_t earlier_handles) {
  size_t heap = heap_size(L);
  size_t finalized =
      earlier_handles > binding->n_handles ? earlier_handles - binding->n_handles : 0;
  heap -= finalized * HANDLE_SIZE < heap ? finalized * HANDLE_SIZE : heap;
  binding->pacer.allowance = allowance_for(&binding->pacer, heap);
  binding->pacer.threshold = load_of(binding) + binding->pacer.allowance;
}

// Inside a finalizer, lua_gc gives -1 for every request.
static bool may_collect(lua_State *L) { return lua_gc(L, LUA_GCISRUNNING) == 1; }

bool collect_everything(lua_State *L, Binding *binding) {
  if (!may_collect(L)) return false;
  size_t handles = binding->n_handles;
  review_cycles(L, binding);
  binding->pacer.has_spared_cycles = binding->cycles.known && binding->n_running_callbacks > 0;
  if (binding->pacer.has_spared_cycles) binding->pacer.calls_before_step = 0;
  lua_gc(L, LUA_GCCOLLECT);
  binding->pacer.n_steps = 0;
  reset_pacer(L, binding, handles);
  return true;
}

bool may_reclaim(lua_State *L, const Binding *binding) {
  return binding->ctx.is_out_of_memory && may_collect(L);
}

// What a finalizer or a graph's function held goes in the second collection.
void reclaim_memory(lua_State *L, Binding *binding) {
  collect_everything(L, binding);
  collect_everything(L, binding);
  allocator_empty_cache(&binding->ctx.allocator);
}

void tighten_pace(lua_State *L, Binding *binding, bool is_tight) {
  binding->pacer.is_tight = is_tight;
  if (may_collect(L)) binding->pacer.allowance = allowance_for(&binding->pacer, heap_size(L));
}

void collect_growth(lua_State *L, Binding *binding, size_t earlier_live) {
  if (!may_collect(L)) return;
  size_t heap = heap_size(L);
  if (binding->ctx.allocator.live > earlier_live + heap / 2) collect_everything(L, binding);
}

// Small tensors are cheapest if they are collected while they are still in the cache. Lua's own
// minor collections would see to that, but after a major one Lua 5.4.4 makes only major ones.
// Steps that are asked for are never major, and they forestall Lua's own. So what dies old would
// stay for ever, without a full collection now and then.
static void collect_young(lua_State *L, Binding *binding) {
  if (!may_collect(L)) return;
  if (++binding->pacer.n_steps < STEPS_PER_FULL_COLLECTION) {
    lua_gc(L, LUA_GCSTEP, 0);
  } else {
    collect_everything(L, binding);
  }
  binding->pacer.calls_before_step = heap_size(L) / HEAP_BYTES_PER_YOUNG_HANDLE;
}

// In generational mode a step is a minor collection, which is cheap and often enough. It misses
// handles that have grown old, so the threshold stays put until a full collection has been made.
void pace_collector(lua_State *L, Binding *binding) {
  Pacer *pacer = &binding->pacer;
  bool is_step_due = pacer->calls_before_step == 0 || --pacer->calls_before_step == 0;
  // While graphs hold functions, each step brings a review of cycles, and memory peaks higher.
  if (is_step_due && !binding->cycles.known) {
    collect_young(L, binding);
  } else if (is_step_due && pacer->has_spared_cycles && binding->n_running_callbacks == 0) {
    collect_everything(L, binding);
  }
  size_t load = load_of(binding);
  if (load < pacer->threshold) {
    if (load + pacer->allowance < pacer->threshold) pacer->threshold = load + pacer->allowance;
    return;
  }
  collect_young(L, binding);
  if (load_of(binding) + pacer->allowance / 2 >= pacer->threshold) collect_everything(L, binding);
}
