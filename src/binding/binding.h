// The engine inside one Lua state.
//
// Lua's errors longjmp, and any allocation in Lua may run finalizers. So a call first does all that
// may raise, then reads its arguments and runs the engine without allocating in Lua, and raises
// only once its scope is closed. The exception is a Lua function that the engine calls: see
// callbacks.h.
#ifndef WICK_BINDING_BINDING_H
#define WICK_BINDING_BINDING_H

#include "api/visit.h"
#include "autodiff/claims.h"
#include "binding/lua_api.h"
#include "core/tensor.h"

typedef struct {
  size_t threshold; // the load at which garbage is next collected
  size_t allowance; // how far the load may rise from its lowest point before that
  size_t calls_before_step;
  int n_steps; // since the last full collection
  bool is_tight;
  bool has_spared_cycles; // the last collection ran inside a hook, where there is no review
} Pacer;

// See cycles.h.
typedef struct {
  int known; // a reference to the handles that may lead to functions, or 0
  bool is_reviewed;
  uint64_t next_review, made_at_last_cycle; // in nodes made
} Cycles;

// See substitution.h.
typedef struct {
  Callback known, make;   // a table of substitutes, and the function that adds to it
  const Backend *backend; // or NULL, for each tensor's own
  bool widens;            // every float is float64
} Substitution;

// A userdata that the registry holds. It is finalized after every tensor.
typedef struct {
  Context ctx;
  wick_engine engine; // as C programs see it
  bool is_open;
  Pacer pacer;
  size_t n_handles;
  size_t n_modes; // coroutines whose mode is not the usual one

  lua_State *running; // the coroutine that made the present call
  lua_State *guest;   // stands in for that, in a call from a C program
  lua_State *keeper;  // holds the functions that the engine may call
  bool must_borrow;   // a function has ever been kept, or a level opened; see `borrow`
  bool has_callback_error;
  int n_running_callbacks;
  lua_Integer plans_used;   // counts calls, to tell which plan has been idle longest
  bool has_met_placeholder; // in the present call, which is then left to the builder
  Cycles cycles;
  Substitution substitution;
  Claimant claimant;        // all 0 until there is one
  bool traces_in_finalizer; // the open trace began in one
  bool is_watched;          // calls go through the watcher

  // References in the registry.
  int tensor_metatable;
  int modes;          // of those coroutines; weak
  int late_objects;   // see `note_if_late`; weak
  int watcher;        // a Lua function that takes (name, is_in_place, function, arguments...)
  int builder;        // the same, with DIFFERENTIATES for its flag; it records the call
  int library_source; // how the chunk names of wick's own Lua files begin
  int formatter;      // the Lua function that turns a tensor into text
  int object_runner;  // the Lua function that runs einops on other objects
} Binding;

// The userdata that Lua code calls a tensor. Several may stand for one tensor.
typedef struct {
  const Binding *binding; // tells a handle from other userdata, whatever their metatables
  Tensor *tensor;         // NULL once freed
} Handle;

// Pushes a handle without a tensor. It may raise. Only a placeholder has a user value.
Handle *push_handle_with_values(lua_State *L, Binding *binding, int n_user_values);
static inline Handle *push_handle(lua_State *L, Binding *binding) {
  return push_handle_with_values(L, binding, 0);
}
void handle_set(Binding *binding, Handle *handle, Tensor *tensor);

static inline Handle *to_handle(lua_State *L, const Binding *binding, int index) {
  Handle *handle = lua_touserdata(L, index); // a light one has the length 0
  if (!handle || lua_rawlen(L, index) != sizeof *handle) return NULL;
  return handle->binding == binding ? handle : NULL;
}

// Raises the message on top of the stack, at the nearest line of the user's own code.
int raise_at_user_line(lua_State *L, const Binding *binding);

// Pushes "file:line" for that line, or gives false if there is none.
bool push_user_line(lua_State *L, const Binding *binding);

// Finds that line's frame, without allocating.
bool find_user_frame(lua_State *L, const Binding *binding, lua_Debug *frame);

// The mode of a coroutine is usually 0. Above these bits, it has the context's `checkpoint`.
enum { MODE_NO_GRAD = 1, MODE_MAPPING = 2, MODE_BITS = 2 };

// That of the running coroutine. Setting it may raise.
lua_Integer look_up_mode(lua_State *L, const Binding *binding);
static inline lua_Integer get_mode(lua_State *L, const Binding *binding) {
  return binding->n_modes == 0 ? 0 : look_up_mode(L, binding);
}
void set_mode(lua_State *L, Binding *binding, lua_Integer mode);

// Readies the context for a call from the running coroutine.
static inline void enter_engine(lua_State *L, Binding *binding, const char *caller) {
  Context *ctx = &binding->ctx;
  clear_error(ctx);
  ctx->caller = caller;
  binding->running = L;
  lua_Integer mode = get_mode(L, binding);
  ctx->is_recording = !(mode & MODE_NO_GRAD);
  ctx->is_mapping = mode & MODE_MAPPING;
  ctx->checkpoint = (uint64_t)mode >> MODE_BITS;
}

// There lua_gc gives -1 for every request.
static inline bool is_in_finalizer(lua_State *L) { return lua_gc(L, LUA_GCISRUNNING) < 0; }

// Lua does not finalize what a finalizer makes while the state closes, and nothing tells that time
// from others. So the binding lists the userdata on top of the stack if any finalizer has made it,
// and finalizes the list as it closes. The first may raise.
void note_if_late(lua_State *L, const Binding *binding);
void finalize_late_objects(lua_State *L, const Binding *binding);

// Both may raise.
void push_weak_table(lua_State *L, const char *weakness);
void push_scalar_value(lua_State *L, Scalar value);

// Collects garbage if the engine's memory has grown enough since the last time. Neither raises.
void pace_collector(lua_State *L, Binding *binding);

// Has garbage collected sooner, for a program that has asked to spend time to save memory.
void tighten_pace(lua_State *L, Binding *binding, bool is_tight);

// Collects garbage if more has been allocated, since so many bytes were live, than that costs.
void collect_growth(lua_State *L, Binding *binding, size_t earlier_live);

// Gives false if the collector may not run now.
bool collect_everything(lua_State *L, Binding *binding);

// Whether the present call ran out of memory, and may be tried again after `reclaim_memory`.
bool may_reclaim(lua_State *L, const Binding *binding);
void reclaim_memory(lua_State *L, Binding *binding);

#endif
