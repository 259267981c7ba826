// The engine inside one Lua state.
//
// Lua's errors longjmp, and any allocation in Lua may run finalizers. So a call first does all that
// may raise, then reads its arguments and runs the engine without allocating in Lua, and raises
// only once its scope is closed.
#ifndef WICK_BINDING_BINDING_H
#define WICK_BINDING_BINDING_H

#include <lauxlib.h>
#include <lua.h>

#include "core/tensor.h"

typedef struct {
  size_t threshold; // the load at which garbage is next collected
  size_t allowance; // how far the load may rise from its lowest point before that
} Pacer;

// A userdata that the registry holds. It is finalized after every tensor.
typedef struct {
  Context ctx;
  bool is_open;
  Pacer pacer;
  size_t n_handles;
  size_t n_unrecorded; // coroutines inside no_grad
  // References in the registry.
  int tensor_metatable;
  int unrecorded;     // a weak set of those coroutines
  int library_source; // how the chunk names of wick's own Lua files begin
  int formatter;      // the Lua function that turns a tensor into text
  int object_runner;  // the Lua function that runs einops on other objects
} Binding;

// The userdata that Lua code calls a tensor. Several may stand for one tensor.
typedef struct {
  const Binding *binding; // tells a handle from other userdata, whatever their metatables
  Tensor *tensor;         // NULL once freed
} Handle;

// Pushes a handle without a tensor. It may raise.
Handle *push_handle(lua_State *L, Binding *binding);
void handle_set(Binding *binding, Handle *handle, Tensor *tensor);

static inline Handle *to_handle(lua_State *L, const Binding *binding, int index) {
  Handle *handle = lua_touserdata(L, index); // a light one has the length 0
  if (!handle || lua_rawlen(L, index) != sizeof *handle) return NULL;
  return handle->binding == binding ? handle : NULL;
}

// Raises the message on top of the stack, at the nearest line of the user's own code.
int raise_at_user_line(lua_State *L, const Binding *binding);

// The grad mode of the running coroutine. Setting it may raise.
bool is_grad_enabled(lua_State *L, const Binding *binding);
void set_grad_enabled(lua_State *L, Binding *binding, bool is_enabled);

// Collects garbage if the engine's memory has grown enough since the last time. Neither raises.
void pace_collector(lua_State *L, Binding *binding);

// Gives false if the collector may not run now.
bool collect_everything(lua_State *L, Binding *binding);

#endif
