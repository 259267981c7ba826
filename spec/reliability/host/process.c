// What belongs to the process as a whole.
#include <fenv.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host.h"

// fork(fn): calls the function in a child process, and gives whether that ended well.
static int run_in_child(lua_State *L) {
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    int status = lua_pcall(L, 0, 0, 0);
    if (status != LUA_OK) fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    fflush(NULL);
    _exit(status);
  }
  int status = -1;
  lua_pushboolean(L, child > 0 && waitpid(child, &status, 0) == child && status == 0);
  return 1;
}

static void describe_signals(lua_State *L, luaL_Buffer *text) {
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, NULL, &blocked);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0) continue; // the C library's own
    lua_pushfstring(L, "signal %d: %p, flags %d, blocked %d\n", number, (void *)action.sa_handler,
                    action.sa_flags, sigismember(&blocked, number));
    luaL_addvalue(text);
  }
}

// As text: the signals' handlers and mask, the floating-point mode, and the locale.
static int settings(lua_State *L) {
  volatile double least = 0x1p-1074;
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  describe_signals(L, &text);
  lua_pushfstring(L, "rounding %d, traps %d, subnormals %d\nlocale %s, of the thread %p",
                  fegetround(), fegetexcept(), least * 2 > 0, setlocale(LC_ALL, NULL),
                  (void *)uselocale((locale_t)0));
  luaL_addvalue(&text);
  luaL_pushresult(&text);
  return 1;
}

// round("nearest" | "upward"): sets this thread's rounding.
static int set_rounding(lua_State *L) {
  static const char *const names[] = {"nearest", "upward", NULL};
  fesetround(luaL_checkoption(L, 1, NULL, names) ? FE_UPWARD : FE_TONEAREST);
  return 0;
}

// The bytes that malloc has handed out. Under a sanitizer, which has a malloc of its own, it is 0.
static int heap_bytes(lua_State *L) {
  struct mallinfo2 info = mallinfo2();
  lua_pushinteger(L, (lua_Integer)info.uordblks + (lua_Integer)info.hblkhd);
  return 1;
}

const luaL_Reg process_functions[] = {{"fork", run_in_child},
                                      {"settings", settings},
                                      {"round", set_rounding},
                                      {"heap_bytes", heap_bytes},
                                      {NULL, NULL}};
