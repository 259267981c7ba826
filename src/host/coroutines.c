#include "host/coroutines.h"

#include <lauxlib.h>

#include "host/protect.h"

// Lua's own two, which use no upvalues.
static lua_CFunction stock_resume, stock_close;

static lua_State *check_coroutine(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTHREAD);
  return lua_tothread(L, 1);
}

static bool has_failed(lua_State *coroutine) {
  return lua_status(coroutine) != LUA_OK && lua_status(coroutine) != LUA_YIELD;
}

static bool is_active(lua_State *coroutine) {
  lua_Debug frame;
  return lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &frame);
}

// With a coroutine that is not active, neither of Lua's functions raises.
static int switch_to(lua_State *L, lua_State *coroutine, lua_CFunction stock) {
  if (is_active(coroutine)) return stock(L);
  set_running(coroutine);
  int n_results = stock(L);
  set_running(L);
  return n_results;
}

static int close_coroutine(lua_State *L) { return switch_to(L, check_coroutine(L), stock_close); }

// Closes the variables of the coroutine at index 1, whose error is on top of the stack. They get
// that error, and may replace it.
static void unwind(lua_State *L, lua_State *coroutine) {
  lua_xmove(L, coroutine, 1);
  close_coroutine(L);
  lua_remove(L, -2);
}

// A coroutine that Ctrl-C has ended is unwound, or a trace or a level in it would stay open.
static int resume_coroutine(lua_State *L) {
  lua_State *coroutine = check_coroutine(L);
  bool had_failed = has_failed(coroutine);
  int n_results = switch_to(L, coroutine, stock_resume);
  if (was_interrupted() && !had_failed && has_failed(coroutine)) unwind(L, coroutine);
  return n_results;
}

static int call_wrapped(lua_State *L) {
  lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  int n_results = switch_to(L, coroutine, stock_resume);
  if (lua_toboolean(L, -n_results)) return n_results - 1;
  bool is_out_of_memory = lua_status(coroutine) == LUA_ERRMEM;
  if (has_failed(coroutine)) unwind(L, coroutine);
  if (!is_out_of_memory && lua_type(L, -1) == LUA_TSTRING) {
    luaL_where(L, 1);
    lua_insert(L, -2);
    lua_concat(L, 2);
  }
  return lua_error(L);
}

static int wrap(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_State *coroutine = lua_newthread(L);
  lua_pushvalue(L, 1);
  lua_xmove(L, coroutine, 1);
  lua_pushcclosure(L, call_wrapped, 1);
  return 1;
}

void track_coroutines(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"resume", resume_coroutine}, {"close", close_coroutine}, {"wrap", wrap}, {NULL, NULL}};
  lua_getglobal(L, "coroutine");
  lua_getfield(L, -1, "resume");
  lua_getfield(L, -2, "close");
  stock_resume = lua_tocfunction(L, -2);
  stock_close = lua_tocfunction(L, -1);
  lua_pop(L, 2);
  luaL_setfuncs(L, functions, 0);
  lua_pop(L, 1);
}
