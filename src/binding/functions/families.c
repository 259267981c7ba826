// The list of the families, and their rows as Lua tables, from which the reference is made.
#include "binding/functions/families.h"

#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/op_id.h"

const Family families[] = {
    {"create", "wick", create_functions},
    {"random", "wick", random_functions},
    {"random", NULL, random_methods},
    {"pointwise", "wick", pointwise_functions},
    {"reduce", "wick", reduce_functions},
    {"shape", "wick", shape_functions},
    {"index", "wick", index_functions},
    {"arrange", "wick", arrange_functions},
    {"statistics", "wick", statistics_functions},
    {"matmul", "wick", matmul_functions},
    {"einops", "wick", einops_functions},
    {"axes", NULL, axes_methods},
    {"tensor", "wick", tensor_functions},
    {"tensor", NULL, tensor_methods},
    {"system", "wick", system_functions},
    {"autograd", NULL, autograd_methods},
    {"autograd", "autograd", autograd_functions},
    {"activations", "functional", activation_functions},
    {"layers", "functional", layer_functions},
    {"losses", "functional", loss_functions},
    {"normalizations", "functional", normalization_functions},
    {"windows", "functional", window_functions},
    {"linalg", "linalg", linalg_functions},
    {"norm", "linalg", norm_functions},
    {0},
};

// In LuaCATS.
static const char *const types[] = {
    [ARG_TENSOR] = "wick.Tensor",
    [ARG_OPERAND] = "wick.Tensor|number|boolean",
    [ARG_MASK] = "wick.Tensor|table",
    [ARG_INDEX] = "wick.Tensor|integer|table",
    [ARG_TENSORS] = "wick.Tensor|wick.Tensor[]",
    [ARG_INTEGER] = "integer",
    [ARG_REAL] = "number",
    [ARG_SCALAR] = "number|boolean",
    [ARG_BOOLEAN] = "boolean",
    [ARG_STRING] = "string",
    [ARG_DTYPE] = "wick.DType",
    [ARG_BACKEND] = "string",
    [ARG_SHAPE] = "integer|integer[]",
    [ARG_DIM] = "integer",
    [ARG_NEW_DIM] = "integer",
    [ARG_DIMS] = "integer|integer[]",
    [ARG_ANY] = "any",
    [ARG_MAP] = "table<string, integer>",
    [ARG_REST] = "any",
};

static void set_boolean_field(lua_State *L, const char *key, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, key);
}

static void append(lua_State *L) { lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1); }

static void push_param(lua_State *L, const Param *param) {
  lua_newtable(L);
  set_string_field(L, "name", param->name);
  if (param->alias) set_string_field(L, "alias", param->alias);
  set_string_field(L, "type", param->type ? param->type : types[param->kind]);
  set_boolean_field(L, "optional", param->presence != PARAM_REQUIRED);
  set_boolean_field(L, "is_named_only", param->is_named_only);
  set_boolean_field(L, "may_be_loose", param->may_be_loose);
  set_boolean_field(L, "is_rest", param->kind == ARG_REST);
  set_boolean_field(L, "is_map", param->kind == ARG_MAP);
  if (param->presence == PARAM_DEFAULTED && param->kind == ARG_BOOLEAN) {
    set_boolean_field(L, "default", param->fallback != 0);
  } else if (param->presence == PARAM_DEFAULTED) {
    lua_pushnumber(L, param->fallback);
    lua_setfield(L, -2, "default");
  }
  if (!param->choices) return;
  lua_newtable(L);
  for (const char *const *choice = param->choices; *choice; choice++) {
    lua_pushstring(L, *choice);
    append(L);
  }
  lua_setfield(L, -2, "choices");
}

static void add_row(lua_State *L, const Family *family, const Function *function) {
  lua_newtable(L);
  set_string_field(L, "family", family->name);
  if (family->home) set_string_field(L, "home", family->home);
  set_string_field(L, "name", function->name);
  if (function->help) set_string_field(L, "help", function->help);
  set_boolean_field(L, "gives_values", function->flags & GIVES_VALUES);
  set_boolean_field(L, "has_in_place", function->flags & HAS_IN_PLACE);
  set_boolean_field(L, "takes_objects", function->flags & TAKES_OBJECTS);
  lua_newtable(L);
  for (const Param *param = function->params; param->name; param++) {
    push_param(L, param);
    append(L);
  }
  lua_setfield(L, -2, "params");
  append(L);
}

static void add_rows(lua_State *L, const Family *family) {
  for (const Function *row = family->functions; row->name; row++) add_row(L, family, row);
}

static int push_rows(lua_State *L, const Invocation *in) {
  (void)in;
  lua_newtable(L);
  add_rows(L, &(Family){"fields", NULL, tensor_getters});
  for (const Family *family = families; family->name; family++) add_rows(L, family);
  for (OpId id = 0; id < POINTWISE_OP_COUNT; id++) {
    Function function = plain_pointwise_function(id);
    const char *name = pointwise_arity(id) == 1 ? "unary" : "binary";
    if (function.help) add_row(L, &(Family){name, "wick", NULL}, &function);
  }
  return 1;
}

static Tensor *call_rows(Invocation *in) { return give_pushed(in, push_rows); }

const KeyedFunction family_functions[] = {
    {"rows", {"rows", call_rows, no_params, MECHANISM, 0, "Every public row, as a table."}},
    {0},
};
