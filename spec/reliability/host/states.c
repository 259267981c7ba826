// Other Lua states, on this thread and on others.
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

typedef struct {
  const char *code;
  bool ok;
  char *result; // what the code returned, or its error, as text
  pthread_t thread;
} Run;

static void *run_in_new_state(void *opaque) {
  Run *run = opaque;
  lua_State *L = open_state();
  run->ok = luaL_loadstring(L, run->code) == LUA_OK && lua_pcall(L, 0, 1, 0) == LUA_OK;
  run->result = strdup(luaL_tolstring(L, -1, NULL));
  lua_close(L);
  return NULL;
}

static int give_result(lua_State *L, Run *run) {
  lua_pushstring(L, run->result);
  free(run->result);
  return run->ok ? 1 : lua_error(L);
}

// run(code): opens a state, runs the code there, and closes it. Gives the result as text.
static int run_here(lua_State *L) {
  Run run = {.code = luaL_checkstring(L, 1)};
  run_in_new_state(&run);
  return give_result(L, &run);
}

static int join(lua_State *L) {
  Run *run = lua_touserdata(L, lua_upvalueindex(1));
  pthread_join(run->thread, NULL);
  return give_result(L, run);
}

// start(code, stack_bytes): the same on a new thread. Gives a function that must be called once,
// and waits for the result.
static int start(lua_State *L) {
  const char *code = luaL_checkstring(L, 1);
  size_t stack_bytes = (size_t)luaL_optinteger(L, 2, 8 << 20);
  Run *run = lua_newuserdatauv(L, sizeof *run, 0);
  *run = (Run){.code = code};
  lua_pushvalue(L, 1);
  lua_pushcclosure(L, join, 2);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  int problem = pthread_create(&run->thread, &attributes, run_in_new_state, run);
  pthread_attr_destroy(&attributes);
  return problem ? luaL_error(L, "cannot start a thread: %s", strerror(problem)) : 1;
}

// userdata(size): another library's object, filled with ones. Without a size, a light userdata.
static int new_userdata(lua_State *L) {
  if (lua_isnone(L, 1)) {
    lua_pushlightuserdata(L, L);
  } else {
    size_t size = (size_t)luaL_checkinteger(L, 1);
    memset(lua_newuserdatauv(L, size, 0), 0xff, size);
  }
  return 1;
}

const luaL_Reg state_functions[] = {
    {"run", run_here}, {"start", start}, {"userdata", new_userdata}, {NULL, NULL}};
