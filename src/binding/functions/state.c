// The private functions that work on the Lua state, and do not run the engine.
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "binding/cycles.h"
#include "binding/functions/functions.h"
#include "binding/spelling.h"
#include "core/interrupt.h"
#include "core/lift.h"
#include "core/tracer.h"

static Binding *binding_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

// Moves the value on top of the stack into a reference.
static void replace_reference(lua_State *L, int *reference) {
  int old = *reference;
  *reference = luaL_ref(L, LUA_REGISTRYINDEX);
  luaL_unref(L, LUA_REGISTRYINDEX, old);
}

// adopt(source, formatter, object_runner, builder): what the binding keeps of wick's Lua code.
static int adopt(lua_State *L) {
  Binding *binding = binding_of(L);
  luaL_checkstring(L, 1);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  luaL_checktype(L, 3, LUA_TFUNCTION);
  luaL_checktype(L, 4, LUA_TFUNCTION);
  lua_settop(L, 4);
  replace_reference(L, &binding->builder);
  replace_reference(L, &binding->object_runner);
  replace_reference(L, &binding->formatter);
  replace_reference(L, &binding->library_source);
  return 0;
}

// A pending interrupt takes the message's place: it is the cause, if it has ended a child process.
static int raise_message(lua_State *L) {
  Binding *binding = binding_of(L);
  luaL_checkstring(L, 1);
  lua_settop(L, 1);
  if (take_interrupt(&binding->ctx)) lua_pushstring(L, binding->ctx.error);
  return raise_at_user_line(L, binding);
}

static int user_line(lua_State *L) { return push_user_line(L, binding_of(L)); }

// Sets some bits of the running coroutine's mode, and gives what they were.
static lua_Integer switch_mode(lua_State *L, lua_Integer mask, lua_Integer bits) {
  lua_Integer mode = get_mode(L, binding_of(L));
  set_mode(L, binding_of(L), (mode & ~mask) | bits);
  return mode & mask;
}

// Each of the next four gives the earlier setting.

static int switch_grad_mode(lua_State *L) {
  lua_pushboolean(L, !switch_mode(L, MODE_NO_GRAD, lua_toboolean(L, 1) ? 0 : MODE_NO_GRAD));
  return 1;
}

static int switch_mapping(lua_State *L) {
  lua_pushboolean(L, switch_mode(L, MODE_MAPPING, lua_toboolean(L, 1) ? MODE_MAPPING : 0) != 0);
  return 1;
}

// Takes what it gave before, or nothing to begin a checkpoint.
static int switch_checkpoint(lua_State *L) {
  lua_Integer mask = -(1 << MODE_BITS);
  lua_Integer fresh = (lua_Integer)++binding_of(L)->ctx.nodes_made << MODE_BITS;
  lua_Integer bits = luaL_optinteger(L, 1, fresh) & mask;
  tighten_pace(L, binding_of(L), bits != 0);
  lua_pushinteger(L, switch_mode(L, mask, bits));
  return 1;
}

// Takes whether to watch, and perhaps a new watcher.
static int switch_watching(lua_State *L) {
  Binding *binding = binding_of(L);
  lua_settop(L, 2);
  if (!lua_isnil(L, 2)) replace_reference(L, &binding->watcher);
  lua_pushboolean(L, binding->is_watched);
  binding->is_watched = lua_toboolean(L, 1);
  return 1;
}

static int give_all(lua_State *L, int status, lua_KContext unused) {
  (void)unused;
  return status == LUA_OK || status == LUA_YIELD ? lua_gettop(L) : lua_error(L);
}

// A coroutine that dies of an error closes none of its variables, and so would leave to the others
// whatever they guard. There the error is caught and raised again, at the cost of its traceback.
static int call_closing(lua_State *L, lua_KFunction after_yield) {
  luaL_checkany(L, 1);
  bool is_main = lua_pushthread(L);
  lua_pop(L, 1);
  int n_args = lua_gettop(L) - 1;
  if (!is_main) return give_all(L, lua_pcallk(L, n_args, LUA_MULTRET, 0, 0, after_yield), 0);
  lua_call(L, n_args, LUA_MULTRET);
  return lua_gettop(L);
}

// Both call a function, and see that its variables are closed however it ends.
static int call_and_close(lua_State *L) { return call_closing(L, give_all); }
static int call_without_yield(lua_State *L) { return call_closing(L, NULL); }

static int call_upvalue(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, give_all);
  return lua_gettop(L);
}

// The same function, but in C. A tail call of a Lua function would take the frame of the user's
// line, which messages name.
static int with_frame(lua_State *L) {
  lua_settop(L, 1);
  lua_pushcclosure(L, call_upvalue, 1);
  return 1;
}

// With a count of bytes, only if so many fewer were live that it pays.
static int collect(lua_State *L) {
  if (lua_isnoneornil(L, 1)) {
    collect_everything(L, binding_of(L));
  } else {
    collect_growth(L, binding_of(L), (size_t)luaL_checkinteger(L, 1));
  }
  return 0;
}

// Makes a handle that is older than any hook known to the collection of cycles.
static int enlist(lua_State *L) {
  if (binding_of(L)->cycles.is_reviewed) end_review(binding_of(L));
  enlist_handle(L, binding_of(L), 1);
  return 0;
}

// add_method(name, function)
static int add_method(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_settop(L, 2);
  lua_setfield(L, lua_upvalueindex(2), luaL_checkstring(L, 1));
  return 0;
}

// For a live tensor: a table key that all of its handles share, and whether it is a parameter.
static int identify(lua_State *L) {
  const Handle *handle = to_handle(L, binding_of(L), 1);
  if (!handle || !handle->tensor || !binding_of(L)->is_open) return 0;
  lua_pushlightuserdata(L, handle->tensor);
  lua_pushboolean(L, handle->tensor->is_parameter);
  return 2;
}

// The table that a placeholder, or what is computed from one, carries. Nil for any other value.
static int symbol_of(lua_State *L) {
  if (!to_handle(L, binding_of(L), 1)) {
    lua_pushnil(L);
  } else {
    lua_getiuservalue(L, 1, 1);
  }
  return 1;
}

// Whether a value is a tensor from a trace that has ended.
static int has_escaped(lua_State *L) {
  const Binding *binding = binding_of(L);
  const Handle *handle = to_handle(L, binding, 1);
  uint32_t id =
      handle && handle->tensor && binding->is_open ? data_storage(handle->tensor)->trace : 0;
  const Tracer *tracer = binding->ctx.tracer;
  lua_pushboolean(L, id && id != PLACEHOLDER_TRACE && (!tracer || id != tracer->id));
  return 1;
}

// nearest(word, name, ...)
static int nearest(lua_State *L) {
  const char *names[LUA_MINSTACK];
  int count = (int)min_int64(max_int64(lua_gettop(L) - 1, 1), LUA_MINSTACK);
  for (int i = 0; i < count; i++) names[i] = luaL_checkstring(L, i + 2);
  lua_pushstring(L, names[nearest_name(luaL_checkstring(L, 1), names, count)]);
  return 1;
}

// The columns and rows of the terminal that a Lua file is, or nil if it is none.
static int terminal_width(lua_State *L) {
  const luaL_Stream *stream = luaL_testudata(L, 1, LUA_FILEHANDLE);
  struct winsize size;
  if (!stream || !stream->closef || ioctl(fileno(stream->f), TIOCGWINSZ, &size) != 0) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
  lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
  return 2;
}

static int end_hold(lua_State *L) {
  (void)L;
  release_interrupts();
  return 0;
}

// Gives a value for a `<close>` variable, until whose end Ctrl-C waits.
static int begin_hold(lua_State *L) {
  hold_interrupts();
  lua_pushvalue(L, lua_upvalueindex(1));
  return 1;
}

static void add_hold(lua_State *L) {
  lua_newtable(L);
  lua_newtable(L);
  lua_pushcfunction(L, end_hold);
  lua_setfield(L, -2, "__close");
  lua_setmetatable(L, -2);
  lua_pushcclosure(L, begin_hold, 1);
  lua_setfield(L, -2, "hold_interrupts");
}

void add_state_functions(lua_State *L, Binding *binding, int members) {
  static const luaL_Reg functions[] = {{"adopt", adopt},
                                       {"raise", raise_message},
                                       {"user_line", user_line},
                                       {"switch_grad_mode", switch_grad_mode},
                                       {"switch_mapping", switch_mapping},
                                       {"switch_checkpoint", switch_checkpoint},
                                       {"switch_watching", switch_watching},
                                       {"call_and_close", call_and_close},
                                       {"call_without_yield", call_without_yield},
                                       {"with_frame", with_frame},
                                       {"collect", collect},
                                       {"enlist", enlist},
                                       {"add_method", add_method},
                                       {"identify", identify},
                                       {"symbol_of", symbol_of},
                                       {"has_escaped", has_escaped},
                                       {"nearest", nearest},
                                       {"terminal_width", terminal_width},
                                       {NULL, NULL}};
  lua_pushlightuserdata(L, binding);
  lua_pushvalue(L, members);
  luaL_setfuncs(L, functions, 2);
  add_hold(L);
}
