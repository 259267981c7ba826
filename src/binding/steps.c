#include "binding/steps.h"

#include "binding/results.h"

// Leaves { method = name, arguments... } at the end of the list below the arguments.
static void add_step(lua_State *L, const char *method, int n_arguments) {
  lua_createtable(L, n_arguments, 1);
  lua_insert(L, -1 - n_arguments);
  for (int i = n_arguments; i >= 1; i--) lua_rawseti(L, -1 - i, i);
  set_string_field(L, "method", method);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void push_shape(lua_State *L, const Shape *shape) {
  push_integer_list(L, shape->ndim, shape->dims);
}

static void push_shifted(lua_State *L, int count, const int *numbers, int shift) {
  int64_t shifted[MAX_RANK];
  for (int i = 0; i < count; i++) shifted[i] = numbers[i] + shift;
  push_integer_list(L, count, shifted);
}

static void push_reductions(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  for (int d = 0, count = 0; d < plan->split.ndim; d++) {
    if (plan->reductions[d] == REDUCE_NONE) continue;
    push_shifted(L, 1, &d, 1);
    lua_pushstring(L, reduction_name(plan->reductions[d]));
    lua_rawseti(L, -2, 2);
    lua_rawseti(L, -2, ++count);
  }
}

static void push_new_axes(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  for (int d = 0, count = 0; d < plan->expanded.ndim; d++) {
    if (!has_dim(plan->added, d)) continue;
    push_integer_list(L, 2, (int64_t[]){d + 1, plan->expanded.dims[d]});
    lua_rawseti(L, -2, ++count);
  }
}

void push_steps(lua_State *L, const Plan *plan) {
  lua_newtable(L);
  if (plan->steps & STEP_SPLIT) {
    push_shape(L, &plan->split);
    add_step(L, "reshape", 1);
  }
  if (plan->steps & STEP_REDUCE) {
    push_reductions(L, plan);
    add_step(L, "reduce_axes", 1);
  }
  if (plan->steps & STEP_PERMUTE) {
    push_shifted(L, plan->n_kept, plan->order, 1);
    add_step(L, "permute", 1);
  }
  if (plan->steps & STEP_PERMUTE_AND_COMPOSE) {
    push_shifted(L, plan->n_kept, plan->order, 1);
    push_shape(L, &plan->result);
    push_shifted(L, plan->result.ndim, plan->group_lengths, 0);
    add_step(L, "permute_and_compose", 3);
  }
  if (plan->steps & STEP_ADD_AXES) {
    lua_pushinteger(L, plan->expanded.ndim);
    push_new_axes(L, plan);
    add_step(L, "add_axes", 2);
  }
  if (plan->steps & STEP_MERGE) {
    push_shape(L, &plan->result);
    add_step(L, "reshape", 1);
  }
}
