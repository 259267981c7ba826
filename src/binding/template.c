#include "binding/template.h"

#include <math.h>

#include "binding/results.h"
#include "graph/guard.h"

enum { IS_VALUE, IS_TENSOR, IS_TABLE };
enum { KEY = 1, KIND, CONTENT, TRIPLE = CONTENT };

bool are_same_value(lua_State *L, int a, int b) {
  if (lua_type(L, a) != LUA_TNUMBER || lua_type(L, b) != LUA_TNUMBER) return lua_rawequal(L, a, b);
  if (lua_isinteger(L, a) != lua_isinteger(L, b)) return false;
  double x = lua_tonumber(L, a), y = lua_tonumber(L, b);
  return isnan(x) ? isnan(y) : lua_rawequal(L, a, b) && !signbit(x) == !signbit(y);
}

static lua_Integer count_triples(lua_State *L, int template) {
  return (lua_Integer)lua_rawlen(L, template) / TRIPLE;
}

// Pushes the content of a triple, counted from 0, and gives its kind. Nil is written as the
// template itself, which keeps the list free of gaps.
static lua_Integer push_content(lua_State *L, int template, lua_Integer triple) {
  lua_rawgeti(L, template, triple * TRIPLE + KIND);
  lua_Integer kind = lua_tointeger(L, -1);
  lua_pop(L, 1);
  if (lua_rawgeti(L, template, triple * TRIPLE + CONTENT) == LUA_TTABLE &&
      lua_rawequal(L, -1, template)) {
    lua_pop(L, 1);
    lua_pushnil(L);
  }
  return kind;
}

typedef struct {
  lua_State *L;
  const Binding *binding;
  const Plan *plan;
} Matcher;

static bool match_table(const Matcher *m, int template, int table);

// This and the next leave values on the stack.
static bool match_value(const Matcher *m, int template, lua_Integer triple, int value) {
  lua_State *L = m->L;
  lua_Integer kind = push_content(L, template, triple);
  if (kind == IS_VALUE) return are_same_value(L, -1, value);
  if (kind == IS_TABLE) return match_table(m, lua_gettop(L), value);
  const Handle *handle = to_handle(L, m->binding, value);
  if (!handle || !handle->tensor) return false;
  plan_set_argument(m->plan, (size_t)lua_tointeger(L, -1) - 1, handle->tensor);
  return true;
}

static bool match_table(const Matcher *m, int template, int table) {
  lua_State *L = m->L;
  if (!lua_istable(L, table) || !lua_checkstack(L, LUA_MINSTACK) || lua_getmetatable(L, table)) {
    return false;
  }
  int top = lua_gettop(L);
  lua_Integer count = count_triples(L, template);
  for (lua_Integer triple = 0; triple < count; triple++, lua_settop(L, top)) {
    lua_rawgeti(L, template, triple * TRIPLE + KEY);
    lua_rawget(L, table);
    if (!match_value(m, template, triple, top + 1)) return false;
  }
  for (lua_pushnil(L); count >= 0 && lua_next(L, table); lua_pop(L, 1)) count--;
  return count == 0;
}

bool match_arguments(lua_State *L, const Binding *binding, int n_args, const Plan *plan) {
  Matcher m = {L, binding, plan};
  int template = lua_gettop(L);
  bool fits = count_triples(L, template) == n_args;
  for (int i = 0; fits && i < n_args; i++) {
    fits = match_value(&m, template, i, i + 1);
    lua_settop(L, template);
  }
  return fits;
}

static void push_value(lua_State *L, Binding *binding, int template, lua_Integer triple,
                       TensorList tensors) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_Integer kind = push_content(L, template, triple);
  int content = lua_gettop(L);
  if (kind == IS_VALUE) return;
  if (kind == IS_TENSOR) {
    push_tensor(L, binding, tensors.items[lua_tointeger(L, content) - 1]);
  } else {
    lua_newtable(L);
    for (lua_Integer i = 0; i < count_triples(L, content); i++) {
      lua_rawgeti(L, content, i * TRIPLE + KEY);
      push_value(L, binding, content, i, tensors);
      lua_rawset(L, -3);
    }
  }
  lua_replace(L, content);
}

int push_from_template(lua_State *L, Binding *binding, int template, TensorList tensors) {
  int count = (int)count_triples(L, template);
  for (int i = 0; i < count; i++) push_value(L, binding, template, i, tensors);
  return count;
}
