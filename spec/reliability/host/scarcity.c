// Refusing memory and threads. This program's malloc stands before the C library's, so it sees the
// allocations of the engine, of Lua and of every library, with no help from any of them.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/context.h"
#include "host.h"

// The thread's allocations are numbered from 1, and those from `first` to `last` are refused.
static _Thread_local struct {
  lua_State *L;
  lua_Integer made, first, last;
} allocations;

// A sanitizer allocates as it starts, before checked code can run.
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))

// Lua never again calls a finalizer for whose frame it had no memory, so that is not refused.
UNCHECKED static bool is_refused(void) {
  if (allocations.last == 0 || lua_gc(allocations.L, LUA_GCISRUNNING) < 0) return false;
  allocations.made++;
  if (allocations.made < allocations.first || allocations.made > allocations.last) return false;
  errno = ENOMEM;
  return true;
}

UNCHECKED void *malloc(size_t size) {
  static void *(*next)(size_t);
  if (!next) next = dlsym(RTLD_NEXT, "malloc");
  return is_refused() ? NULL : next(size);
}

UNCHECKED void *calloc(size_t nmemb, size_t size) {
  static void *(*next)(size_t, size_t);
  if (!next) next = dlsym(RTLD_NEXT, "calloc");
  return is_refused() ? NULL : next(nmemb, size);
}

UNCHECKED void *realloc(void *ptr, size_t size) {
  static void *(*next)(void *, size_t);
  if (!next) next = dlsym(RTLD_NEXT, "realloc");
  return size > 0 && is_refused() ? NULL : next(ptr, size);
}

UNCHECKED void *aligned_alloc(size_t alignment, size_t size) {
  static void *(*next)(size_t, size_t);
  if (!next) next = dlsym(RTLD_NEXT, "aligned_alloc");
  return is_refused() ? NULL : next(alignment, size);
}

UNCHECKED int posix_memalign(void **memptr, size_t alignment, size_t size) {
  static int (*next)(void **, size_t, size_t);
  if (!next) next = dlsym(RTLD_NEXT, "posix_memalign");
  return is_refused() ? ENOMEM : next(memptr, alignment, size);
}

// Has the engine of this state give each block back, so that it asks malloc for each.
static int stop_caching(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, "wick.core");
  Context *ctx = lua_touserdata(L, -1);
  if (!ctx) return luaL_error(L, "wick is not loaded");
  ctx->allocator.ceiling = 0;
  return 0;
}

// refuse(first, count, fn): calls the function while `count` allocations are refused, from its
// `first` on. Gives how many it asked for, and then what pcall would.
static int refuse(lua_State *L) {
  lua_Integer first = luaL_checkinteger(L, 1), count = luaL_checkinteger(L, 2);
  lua_settop(L, 3);
  allocations.L = L;
  allocations.made = 0;
  allocations.first = first;
  allocations.last = first + count - 1;
  int status = lua_pcall(L, 0, 1, 0);
  allocations.last = 0;
  lua_pushinteger(L, allocations.made);
  lua_pushboolean(L, status == LUA_OK);
  lua_pushvalue(L, 3);
  return 3;
}

static bool are_threads_refused;

int pthread_create(pthread_t *newthread, const pthread_attr_t *attr, void *(*start_routine)(void *),
                   void *arg) {
  __typeof__(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
  return are_threads_refused ? EAGAIN : next(newthread, attr, start_routine, arg);
}

// From now on, no thread can start.
static int refuse_threads(lua_State *L) {
  (void)L;
  are_threads_refused = true;
  return 0;
}

const luaL_Reg scarcity_functions[] = {{"stop_caching", stop_caching},
                                       {"refuse", refuse},
                                       {"refuse_threads", refuse_threads},
                                       {NULL, NULL}};
