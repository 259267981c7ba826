// Which value on the stack belongs to which parameter.
#include "binding/arguments.h"

#include <stdio.h>
#include <string.h>

#include "binding/spelling.h"
#include "binding/substitution.h"

// Where each parameter's value is on the stack; 0 where it has none.
typedef struct {
  int indices[MAX_PARAMS];
  int n_params;
  int loose_param, n_loose;
} Matches;

static bool takes_list(ArgKind kind) {
  return kind == ARG_MASK || kind == ARG_INDEX || kind == ARG_TENSORS || kind == ARG_SHAPE ||
         kind == ARG_DIMS || kind == ARG_ANY;
}

static bool is_loose_at(lua_State *L, const Param *param, int index) {
  int item_type = param->kind == ARG_TENSORS ? LUA_TUSERDATA : LUA_TNUMBER;
  return param->kind == ARG_REST || (param->may_be_loose && lua_type(L, index) == item_type);
}

// The parameter that takes the argument at a position, unless that is part of a loose list.
static const Param *param_at(lua_State *L, const Param *params, int index) {
  for (int i = 1; params->name && !params->is_named_only; i++, params++) {
    if (i == index) return params;
    if (is_loose_at(L, params, i)) break;
  }
  return NULL;
}

// An empty table is a list where a list can stand, and otherwise a lack of options.
static bool ends_in_options(lua_State *L, const Param *params, int n_args) {
  if (n_args == 0 || lua_type(L, n_args) != LUA_TTABLE || lua_rawlen(L, n_args) > 0) return false;
  const Param *param = param_at(L, params, n_args);
  if (param && param->kind == ARG_MAP) return false;
  lua_pushnil(L);
  if (!lua_next(L, n_args)) return !param || !takes_list(param->kind);
  bool has_name = lua_type(L, -2) == LUA_TSTRING;
  lua_pop(L, 2);
  // The first argument never goes by name.
  return has_name && n_args > 1;
}

static bool match_positions(Invocation *in, int n_args, Matches *matches) {
  const Param *params = in->function->params;
  int index = 1;
  int p = 0;
  for (; params[p].name; p++) {
    matches->indices[p] = 0;
    if (index > n_args || params[p].is_named_only) continue;
    if (!lua_isnil(in->L, index)) matches->indices[p] = index;
    if (is_loose_at(in->L, &params[p], index)) {
      matches->loose_param = p;
      matches->n_loose = n_args - index + 1;
      index = n_args;
    }
    index++;
  }
  matches->n_params = p;
  if (index > n_args) return true;
  const char *next_name = index - 1 < p ? params[index - 1].name : NULL;
  const char *noun = index - 1 == 1 ? "argument" : "arguments";
  if (!next_name) return fail(in->ctx, "takes at most %d %s, but has %d", index - 1, noun, n_args);
  return fail(
      in->ctx,
      "takes at most %d %s by position, but has %d; the others go by name, as in { %s = ... }",
      index - 1, noun, n_args, next_name);
}

static bool refuse_name(Invocation *in, const char *name, int n_params) {
  if (n_params < 2) return fail(in->ctx, "takes no arguments by name, but has '%.40s'", name);
  const char *names[MAX_PARAMS];
  char listed[256] = "";
  for (int p = 1; p < n_params; p++) {
    names[p - 1] = in->function->params[p].name;
    size_t length = strlen(listed);
    snprintf(listed + length, sizeof listed - length, "%s%s", p > 1 ? ", " : "", names[p - 1]);
  }
  return fail(in->ctx, "no argument is named '%.40s'; did you mean '%s'? (the names are: %s)", name,
              names[nearest_name(name, names, n_params - 1)], listed);
}

static bool is_called(const Param *param, const char *name) {
  return strcmp(param->name, name) == 0 || (param->alias && strcmp(param->alias, name) == 0);
}

// The values stay on the stack, above the arguments.
static bool match_names(Invocation *in, int options, Matches *matches) {
  lua_State *L = in->L;
  if (!lua_checkstack(L, MAX_PARAMS + LUA_MINSTACK)) return fail(in->ctx, "stack overflow");
  for (lua_pushnil(L); lua_next(L, options); lua_insert(L, -2)) {
    if (lua_type(L, -2) != LUA_TSTRING) {
      return refuse_value(in, "an argument's name", "a string", -2);
    }
    const char *name = lua_tostring(L, -2);
    int p = 1;
    while (p < matches->n_params && !is_called(&in->function->params[p], name)) p++;
    if (p >= matches->n_params) return refuse_name(in, name, matches->n_params);
    if (matches->indices[p]) return fail(in->ctx, "%s is given twice", name);
    matches->indices[p] = lua_gettop(L) - 1;
  }
  return true;
}

static bool read_absent(Invocation *in, const Param *param, Arg *arg) {
  if (param->presence == PARAM_REQUIRED) {
    bool is_first = param == in->function->params && param->kind == ARG_TENSOR;
    return fail(in->ctx, "%s is missing or nil%s", param->name, is_first ? "; " METHOD_ADVICE : "");
  }
  arg->tensors = (TensorList){0};
  if (param->presence == PARAM_OPTIONAL) return true;
  if (param->kind == ARG_BOOLEAN) {
    arg->boolean = param->fallback != 0;
    return true;
  }
  int64_t whole = (int64_t)param->fallback;
  if ((double)whole == param->fallback) {
    lua_pushinteger(in->L, whole);
  } else {
    lua_pushnumber(in->L, param->fallback);
  }
  bool ok = read_argument(in, param, lua_gettop(in->L), 0, arg);
  lua_pop(in->L, 1);
  return ok;
}

// The commonest call has only operands, by position, and needs no matching.
static bool take_operands(Invocation *in, int n_args) {
  for (int p = 0; p < n_args; p++) {
    const Param *param = &in->function->params[p];
    if (!param->name || param->is_named_only) return false;
    if (param->kind != ARG_TENSOR && param->kind != ARG_OPERAND) return false;
    Arg *arg = &in->args[p];
    Handle *handle = to_handle(in->L, in->binding, p + 1);
    Scalar value;
    if (handle) {
      arg->tensor = in->binding->must_borrow ? borrow(in, handle) : handle->tensor;
    } else if (param->kind == ARG_OPERAND && to_scalar(in->L, p + 1, &value)) {
      arg->tensor = tensor_number(in->ctx, value);
    } else {
      return false;
    }
    if (!arg->tensor) return false;
    arg->is_given = true;
  }
  return true;
}

static bool read_all_absent(Invocation *in, int first) {
  for (int p = first; in->function->params[p].name; p++) {
    in->args[p].is_given = false;
    if (!read_absent(in, &in->function->params[p], &in->args[p])) return false;
  }
  return true;
}

bool parse_arguments(Invocation *in, int n_args) {
  if (take_operands(in, n_args)) return read_all_absent(in, n_args);
  const Param *params = in->function->params;
  while (n_args > 0 && lua_isnil(in->L, n_args)) n_args--;
  bool has_options = !(in->function->flags & NO_OPTIONS) && ends_in_options(in->L, params, n_args);
  Matches matches;
  matches.loose_param = -1;
  matches.n_loose = 0;
  if (!match_positions(in, n_args - has_options, &matches)) return false;
  if (has_options && !match_names(in, n_args, &matches)) return false;
  for (int p = 0; p < matches.n_params; p++) {
    int index = matches.indices[p];
    int n_loose = p == matches.loose_param ? matches.n_loose : 0;
    in->args[p].is_given = index != 0;
    bool ok = index ? read_argument(in, &params[p], index, n_loose, &in->args[p])
                    : read_absent(in, &params[p], &in->args[p]);
    if (!ok) return false;
  }
  return true;
}
