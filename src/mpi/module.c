// "wick.internal.mpi": MPI for lua/wick/internal/distributed. It sees the engine through wick.h
// alone, and works in place on row-major tensors in host memory. Ranks count from 1.
//
// A function checks its arguments, and only then takes the lock, under which nothing raises.
#include <lauxlib.h>
#include <string.h>

#include "mpi/job.h"
#include "mpi/sums.h"
#include "wick.h"

static const Job *job_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static MPI_Datatype summable_type(DLDataType type) {
  if (type.code == kDLFloat && type.bits == 32) return MPI_FLOAT;
  if (type.code == kDLFloat && type.bits == 64) return MPI_DOUBLE;
  if (type.code == kDLInt && type.bits == 32) return MPI_INT32_T;
  if (type.code == kDLInt && type.bits == 64) return MPI_INT64_T;
  return MPI_DATATYPE_NULL;
}

// The count of a row-major tensor's elements, or -1 for any other.
static int64_t count_if_row_major(const DLTensor *tensor) {
  int64_t count = 1;
  bool is_row_major = true;
  for (int d = tensor->ndim; d-- > 0; count *= tensor->shape[d]) {
    if (tensor->shape[d] == 0) return 0;
    is_row_major &= tensor->shape[d] == 1 || tensor->strides[d] == count;
  }
  return is_row_major ? count : -1;
}

// The hold that a function has on the memory of a tensor, until it returns or raises.
typedef struct {
  DLManagedTensor *owner;
  Elements elements;
} Held;

static int release_held(lua_State *L) {
  Held *held = luaL_checkudata(L, 1, "wick.mpi.held");
  if (held->owner) held->owner->deleter(held->owner);
  held->owner = NULL;
  return 0;
}

static Held *hold(lua_State *L, int index) {
  luaL_checkany(L, index);
  Held *held = lua_newuserdatauv(L, sizeof *held, 0);
  held->owner = NULL;
  luaL_setmetatable(L, "wick.mpi.held");
  lua_toclose(L, -1);
  wick_engine *engine = wick_lua_engine(L);
  wick_tensor *given = wick_lua_check(L, index);
  held->owner = wick_to_dlpack(engine, given);
  wick_release(given);
  if (!held->owner) return luaL_argerror(L, index, wick_error(engine)), NULL;
  const DLTensor *tensor = &held->owner->dl_tensor;
  held->elements = (Elements){tensor->data, count_if_row_major(tensor),
                              summable_type(tensor->dtype), tensor->dtype.bits / 8};
  luaL_argcheck(L, held->elements.count >= 0, index, "must be contiguous");
  return held;
}

static Held *hold_summable(lua_State *L, int index) {
  Held *held = hold(L, index);
  luaL_argcheck(L, held->elements.type != MPI_DATATYPE_NULL, index, "must have 32 or 64 bits");
  return held;
}

static Elements hold_bytes(lua_State *L, int index) {
  Elements elements = hold(L, index)->elements;
  return (Elements){elements.data, elements.count * elements.element_size, MPI_BYTE, 1};
}

// disagreement(intent) gives nothing if all ranks have the same, and otherwise a list of them.
static int find_disagreement(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  int size = job_of(L)->size;
  Intent *intents = lua_touserdata(L, lua_upvalueindex(2));
  job_lock();
  bool is_agreed = ranks_agree(text, length, intents);
  job_unlock();
  if (is_agreed) return 0;
  lua_createtable(L, size, 0);
  for (int rank = 0; rank < size; rank++) {
    lua_pushstring(L, intents[rank].text);
    lua_rawseti(L, -2, rank + 1);
  }
  return 1;
}

// all_reduce(tensor, op)
static int all_reduce(lua_State *L) {
  static const char *const names[] = {"sum", "prod", "min", "max", NULL};
  MPI_Op op = (MPI_Op[]){MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX}[luaL_checkoption(L, 2, NULL, names)];
  Elements elements = hold_summable(L, 1)->elements;
  job_lock();
  reduce_among_ranks(elements, op);
  job_unlock();
  return 0;
}

// broadcast(tensor, source)
static int broadcast(lua_State *L) {
  lua_Integer source = luaL_checkinteger(L, 2);
  luaL_argcheck(L, source >= 1 && source <= job_of(L)->size, 2, "is no rank");
  Elements bytes = hold_bytes(L, 1);
  job_lock();
  broadcast_from((int)source - 1, bytes);
  job_unlock();
  return 0;
}

// all_gather(tensor), which has a row for each rank
static int all_gather(lua_State *L) {
  Elements bytes = hold_bytes(L, 1);
  luaL_argcheck(L, bytes.count % job_of(L)->size == 0, 1, "must have a row for each rank");
  job_lock();
  gather_rows(bytes);
  job_unlock();
  return 0;
}

// start_sum(terms, total)
static int start_sum(lua_State *L) {
  lua_settop(L, 2);
  Held *terms = hold_summable(L, 1), *total = hold_summable(L, 2);
  bool are_alike = terms->elements.count == total->elements.count &&
                   terms->elements.type == total->elements.type;
  luaL_argcheck(L, are_alike, 2, "must be like the terms");
  job_lock();
  bool ok = sum_start(terms->elements, total->elements,
                      (DLManagedTensor *[]){terms->owner, total->owner});
  job_unlock();
  if (!ok) return luaL_error(L, "not enough memory");
  terms->owner = total->owner = NULL;
  return 0;
}

static int finish_sums(lua_State *L) {
  (void)L;
  job_lock();
  sums_finish();
  job_unlock();
  return 0;
}

static void set_field(lua_State *L, const char *name, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, name);
}

// Loading it joins the job.
__attribute__((visibility("default"))) int luaopen_wick_internal_mpi(lua_State *L) {
  static const luaL_Reg functions[] = {{"disagreement", find_disagreement},
                                       {"all_reduce", all_reduce},
                                       {"broadcast", broadcast},
                                       {"all_gather", all_gather},
                                       {"start_sum", start_sum},
                                       {"finish_sums", finish_sums},
                                       {NULL, NULL}};
  if (strcmp(wick_version(), WICK_VERSION) != 0) {
    return luaL_error(L, "it was built for wick " WICK_VERSION ", not %s", wick_version());
  }
  const Job *job = job_join();
  if (!job) return luaL_error(L, "the program has already started MPI");
  luaL_newmetatable(L, "wick.mpi.held");
  lua_pushcfunction(L, release_held);
  lua_setfield(L, -2, "__close");
  luaL_newlibtable(L, functions);
  lua_pushlightuserdata(L, (void *)job);
  lua_newuserdatauv(L, (size_t)job->size * sizeof(Intent), 0);
  luaL_setfuncs(L, functions, 2);
  set_field(L, "rank", job->rank + 1);
  set_field(L, "size", job->size);
  set_field(L, "n_neighbours", job->n_neighbours);
  lua_pushnumber(L, job->processors);
  lua_setfield(L, -2, "processors");
  return 1;
}
