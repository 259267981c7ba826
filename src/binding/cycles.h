// Collects hooks and custom rules that refer to tensors of their own graphs.
//
// A function in a graph is pinned, so Lua's collector can neither free it nor the handles that it
// captures. A review finds the functions that only known handles lead to, has those handles hold
// them instead, and unpins them. That stays true only until a tensor is next used, which pins them
// all again. So a review comes right before wick's own collections, and after each of Lua's.
#ifndef WICK_BINDING_CYCLES_H
#define WICK_BINDING_CYCLES_H

#include "binding/binding.h"

// Makes the handle at an index known, if it has a graph. It may raise.
void enlist_handle(lua_State *L, Binding *binding, int index);

// The same for a new handle, which matters only while some graph has a function.
static inline void note_handle(lua_State *L, Binding *binding, int index) {
  if (binding->ctx.n_graph_callbacks > 0) enlist_handle(L, binding, index);
}

// Neither raises.
void review_cycles(lua_State *L, Binding *binding);
void end_review(Binding *binding);

#endif
