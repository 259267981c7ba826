// Ctrl-C leaves an interrupt pending. The engine takes it if a kernel comes first, and otherwise a
// hook does, once the user's own code runs. wick's Lua code is thus stopped only by a call that
// fails, which it has to allow for anyway, and never between a change and the guard that undoes it.
//
// Code may catch the error. In a script a second Ctrl-C then ends the process, as in stock Lua. At
// the prompt a timer allows some time for cleaning up, and then the hook raises at every step.
#include "host/protect.h"

#include <lauxlib.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#include "core/interrupt.h"

enum { TICK_MICROSECONDS = 100000, TICKS_TO_CLEAN_UP = 4 };

// After so many lines without a good place for the error, any will do. That is a fraction of a
// second.
enum { MOST_LINES_WAITED = 1000000 };

typedef struct {
  lua_Hook function;
  int mask, count;
} Hook;

static struct {
  _Atomic(lua_State *) running;
  bool is_at_prompt;
  atomic_bool was_pressed;
  atomic_int ticks; // since the error was raised
  int lines_waited;
  Hook users_hook; // between protected calls
} state;

static bool is_insisting(void) { return state.ticks >= TICKS_TO_CLEAN_UP; }

// Whether the next line is the user's, or a C function is returning to one.
static bool is_in_users_code(lua_State *L, lua_Debug *frame) {
  static const char library[] = "@[wick]/";
  lua_getinfo(L, "S", frame);
  if (frame->event == LUA_HOOKRET &&
      !(*frame->what == 'C' && lua_getstack(L, 1, frame) && lua_getinfo(L, "S", frame))) {
    return false;
  }
  return *frame->what != 'C' && strncmp(frame->source, library, sizeof library - 1) != 0;
}

static void try_to_stop(lua_State *L, lua_Debug *frame) {
  if (!interrupts.is_pending && !is_insisting()) {
    lua_sethook(L, NULL, 0, 0);
    return;
  }
  bool is_users = is_in_users_code(L, frame), is_held = interrupts.n_holds > 0;
  bool is_overdue = state.lines_waited == MOST_LINES_WAITED;
  state.lines_waited += !is_overdue;
  if (is_overdue ? !is_users && is_held : !is_users || is_held) return;
  state.lines_waited = 0;
  interrupts.is_pending = false;
  lua_pushliteral(L, "interrupted!");
  lua_error(L);
}

// Lua allows this in a signal handler.
static void set_hook(void) {
  lua_sethook(state.running, try_to_stop, LUA_MASKLINE | LUA_MASKRET, 0);
}

static void set_timer(int microseconds) {
  setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

// The signal also cuts short a read that began after the last one.
static void on_tick(int signal) {
  (void)signal;
  if (!interrupts.is_pending && !is_insisting()) state.ticks++;
  if (!is_insisting()) return;
  interrupts.is_pending = true;
  set_hook();
}

static void on_ctrl_c(int signal) {
  (void)signal;
  if (state.was_pressed) return;
  state.was_pressed = true;
  interrupts.is_pending = true;
  set_hook();
  if (!state.is_at_prompt) return;
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick}, NULL);
  set_timer(TICK_MICROSECONDS);
}

void set_running(lua_State *L) {
  state.running = L;
  if (interrupts.is_pending || is_insisting()) set_hook();
}

bool was_interrupted(void) { return state.was_pressed; }

// A hook that the user has set acts only on the user's code, and one that may have failed is
// dropped.
static void take_back_hook(lua_State *L, bool keeps) {
  state.users_hook = (Hook){0};
  if (keeps && lua_gethook(L) != try_to_stop) {
    state.users_hook = (Hook){lua_gethook(L), lua_gethookmask(L), lua_gethookcount(L)};
  }
  lua_sethook(L, NULL, 0, 0);
}

// protect(is_at_prompt, handler, fn, ...) gives whether Ctrl-C was pressed, and then what xpcall
// does. It does not nest. At the prompt, it returns with Ctrl-C ignored.
static int protect(lua_State *L) {
  enum { IS_AT_PROMPT = 1, HANDLER, FUNCTION };
  state.is_at_prompt = lua_toboolean(L, IS_AT_PROMPT);
  state.running = L;
  lua_sethook(L, state.users_hook.function, state.users_hook.mask, state.users_hook.count);
  int flags = state.is_at_prompt ? 0 : SA_RESETHAND;
  struct sigaction earlier;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_ctrl_c, .sa_flags = flags}, &earlier);

  int status = lua_pcall(L, lua_gettop(L) - FUNCTION, LUA_MULTRET, HANDLER);

  sigaction(SIGINT, state.is_at_prompt ? &(struct sigaction){.sa_handler = SIG_IGN} : &earlier,
            NULL);
  if (state.was_pressed) set_timer(0);
  take_back_hook(L, status == LUA_OK);
  bool was_pressed = atomic_exchange(&state.was_pressed, false);
  interrupts.is_pending = false;
  interrupts.n_holds = state.lines_waited = 0;
  state.ticks = 0;
  luaL_checkstack(L, 1, "too many results");
  lua_pushboolean(L, was_pressed);
  lua_replace(L, IS_AT_PROMPT);
  lua_pushboolean(L, status == LUA_OK);
  lua_replace(L, HANDLER);
  return lua_gettop(L);
}

// While system() waits, only its command gets the signal.
static int execute(lua_State *L) {
  int n_results = lua_tocfunction(L, lua_upvalueindex(1))(L);
  bool was_stopped = n_results == 3 && strcmp(lua_tostring(L, -2), "signal") == 0 &&
                     lua_tointeger(L, -1) == SIGINT;
  if (was_stopped && state.is_at_prompt) raise(SIGINT);
  return n_results;
}

void open_protect(lua_State *L) {
  interrupts.are_enabled = true;
  lua_pushcfunction(L, protect);
  lua_setfield(L, -2, "protect");
  lua_getglobal(L, "os");
  lua_getfield(L, -1, "execute");
  lua_pushcclosure(L, execute, 1);
  lua_setfield(L, -2, "execute");
  lua_pop(L, 1);
}
