// A compiled function: it finds the plan that fits its arguments, and runs it, all without Lua
// code. lua/wick/internal/graph/compile.lua makes the plans, and has the layout of what is read
// here.
#ifndef WICK_BINDING_COMPILED_H
#define WICK_BINDING_COMPILED_H

#include "binding/binding.h"
#include "graph/plan.h"

// A userdata. Its user value is the list of the plan's lodged functions; while it is traced, the
// list that was in use before.
typedef struct {
  Binding *binding;
  Plan plan;
} PlanHandle;

static inline PlanHandle *to_plan(lua_State *L, const Binding *binding, int index) {
  PlanHandle *handle = lua_touserdata(L, index);
  if (!handle || lua_rawlen(L, index) != sizeof *handle) return NULL;
  return handle->binding == binding ? handle : NULL;
}

// For the plan at an index, when its trace opens and again when that closes.
void swap_plan_functions(lua_State *L, const Binding *binding, int index);

// Adds `new_plan`, `free_plan` and `compiled` to the table on top of the stack.
void add_compiled_functions(lua_State *L, Binding *binding);

#endif
