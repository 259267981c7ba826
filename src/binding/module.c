// Builds "wick.core": the tables `wick`, `functional`, `autograd`, `linalg` and `private`.
#include "binding/module.h"

#include <string.h>

#include "api/engine.h"
#include "binding/callbacks.h"
#include "binding/compiled.h"
#include "binding/embedding.h"
#include "binding/functions/families.h"
#include "binding/functions/functions.h"
#include "binding/metatable.h"
#include "binding/respellings.h"
#include "ops/pointwise.h"

static const char *const registry_key = "wick.core";

// The stack while the module is built.
enum { BINDING = 1, MODULE, MEMBERS };

static bool takes_tensor_first(const Function *function) {
  ArgKind kind = function->params[0].kind;
  return function->params[0].name &&
         (kind == ARG_TENSOR || kind == ARG_OPERAND || kind == ARG_MASK ||
          (function->flags & TAKES_OBJECTS) || kind == ARG_INDEX);
}

// Adds a function to the table on top of the stack, and, if asked and it suits, to the methods.
static void add_function(lua_State *L, const Function *function, bool with_method) {
  Binding *binding = lua_touserdata(L, BINDING);
  push_function(L, binding, function, false);
  if (with_method && takes_tensor_first(function)) {
    lua_pushvalue(L, -1);
    lua_setfield(L, MEMBERS, function->name);
  }
  lua_setfield(L, -2, function->name);
  if (function->flags & HAS_IN_PLACE) {
    lua_pushfstring(L, "%s_", function->name);
    push_function(L, binding, function, true);
    lua_rawset(L, MEMBERS);
  }
}

static void add_family(lua_State *L, const Family *family) {
  if (family->home) {
    luaL_getsubtable(L, MODULE, family->home);
  } else {
    lua_pushvalue(L, MEMBERS);
  }
  bool with_methods = family->home && strcmp(family->home, "wick") == 0;
  for (const Function *row = family->functions; row->name; row++) {
    add_function(L, row, with_methods);
  }
  lua_pop(L, 1);
}

static void add_public_functions(lua_State *L) {
  for (const Family *family = families; family->name; family++) add_family(L, family);
  lua_getfield(L, MODULE, "wick");
  for (OpId id = 0; id < POINTWISE_OP_COUNT; id++) {
    Function function = plain_pointwise_function(id);
    if (function.help) add_function(L, &function, true);
  }
  lua_pop(L, 1);
}

static void add_private_functions(lua_State *L, Binding *binding) {
  static const KeyedFunction *const lists[] = {
      private_functions,      einops_planners,         transform_functions, diagnostic_functions,
      substitution_functions, backend_functions,       graph_functions,     plan_functions,
      file_functions,         private_layer_functions, family_functions};
  lua_newtable(L);
  for (size_t i = 0; i < sizeof lists / sizeof(KeyedFunction *); i++) {
    add_keyed_functions(L, binding, lists[i]);
  }
  add_state_functions(L, binding, MEMBERS);
  add_compiled_functions(L, binding);
  lua_setfield(L, MODULE, "private");
}

static int close_binding(lua_State *L) {
  Binding *binding = lua_touserdata(L, 1);
  if (binding->is_open) {
    finalize_late_objects(L, binding);
    recall_tensors(&binding->engine);
    engine_close(&binding->ctx);
    free_lua_backends(&binding->ctx);
  }
  binding->is_open = false;
  return 0;
}

static Binding *push_binding(lua_State *L) {
  Binding *binding = lua_newuserdatauv(L, sizeof *binding, 1);
  *binding = (Binding){.watcher = LUA_REFNIL,
                       .builder = LUA_REFNIL,
                       .library_source = LUA_REFNIL,
                       .formatter = LUA_REFNIL,
                       .object_runner = LUA_REFNIL};
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, close_binding);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, BINDING);
  binding->is_open = true;
  if (!engine_open(&binding->ctx)) luaL_error(L, "wick: %s", binding->ctx.error);
  push_weak_table(L, "k");
  binding->modes = luaL_ref(L, LUA_REGISTRYINDEX);
  push_weak_table(L, "k");
  binding->late_objects = luaL_ref(L, LUA_REGISTRYINDEX);
  open_callbacks(L, binding);
  open_embedding(L, binding);
  return binding;
}

Binding *find_binding(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, registry_key);
  Binding *binding = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return binding;
}

// A state has one engine, however often a test runner unloads and requires the module.
int open_core(lua_State *L) {
  luaL_checkversion(L);
  lua_settop(L, 0);
  if (lua_getfield(L, LUA_REGISTRYINDEX, registry_key) == LUA_TUSERDATA) {
    lua_getiuservalue(L, -1, 1);
    return 1;
  }
  lua_pop(L, 1);
  Binding *binding = push_binding(L);
  lua_newtable(L);
  lua_newtable(L);
  add_public_functions(L);
  add_private_functions(L, binding);
  push_respellings(L, MEMBERS);
  lua_setfield(L, MODULE, "respellings");
  lua_pushliteral(L, WICK_VERSION);
  lua_setfield(L, MODULE, "version");
  push_tensor_metatable(L, binding, MEMBERS);
  binding->tensor_metatable = luaL_ref(L, LUA_REGISTRYINDEX);

  lua_pushvalue(L, MODULE);
  lua_setiuservalue(L, BINDING, 1);
  lua_pushvalue(L, BINDING);
  lua_setfield(L, LUA_REGISTRYINDEX, registry_key);
  lua_settop(L, MODULE);
  return 1;
}
