// A Lua module that lets the specs call wick.h.
#include <dlpack/dlpack.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wick.h>

enum { MOST = 16 };

static lua_Integer n_released;

// Pushes the result of calls that began at a mark, or raises their error.
static int give(lua_State *L, uint64_t mark, wick_tensor *result) {
  if (!result) wick_release_since(wick_lua_engine(L), mark);
  wick_lua_push(L, result);
  wick_release_since(wick_lua_engine(L), mark);
  return 1;
}

static int check_tensors(lua_State *L, int first, wick_tensor **tensors) {
  int count = lua_gettop(L) - first + 1;
  luaL_argcheck(L, count <= MOST, first, "too many");
  for (int i = 0; i < count; i++) {
    tensors[i] = lua_type(L, first + i) == LUA_TNUMBER
                     ? wick_number(wick_lua_engine(L), lua_tonumber(L, first + i))
                     : wick_lua_check(L, first + i);
  }
  return count;
}

// apply(name, tensor, ...)
static int apply(lua_State *L) {
  wick_engine *e = wick_lua_engine(L);
  uint64_t mark = wick_mark(e);
  wick_tensor *inputs[MOST];
  int count = check_tensors(L, 2, inputs);
  return give(L, mark, wick_apply(e, luaL_checkstring(L, 1), count, inputs));
}

// gradient(output, input)
static int gradient(lua_State *L) {
  wick_engine *e = wick_lua_engine(L);
  uint64_t mark = wick_mark(e);
  wick_tensor *input = wick_lua_check(L, 2), *found;
  wick_gradients(e, wick_lua_check(L, 1), 1, &input, &found);
  return give(L, mark, found);
}

// poke(tensor, value) writes a float32 tensor's first element behind wick's back.
static int poke(lua_State *L) {
  wick_tensor *tensor = wick_lua_check(L, 1);
  wick_array array;
  bool ok = wick_view(wick_lua_engine(L), tensor, &array);
  if (ok && !lua_isnone(L, 2)) *(float *)array.data = (float)lua_tonumber(L, 2);
  wick_release(tensor);
  if (!ok) return luaL_error(L, "%s", wick_error(wick_lua_engine(L)));
  lua_pushlightuserdata(L, array.data);
  return 1;
}

typedef struct {
  char *pages;
  size_t size;
} Fenced;

static void release_fenced(void *owner) {
  Fenced *fenced = owner;
  munmap(fenced->pages, fenced->size);
  free(fenced);
  n_released++;
}

// fence(tensor, at_start) copies a contiguous tensor to memory that borders on an unreadable page.
static int fence(lua_State *L) {
  static const size_t sizes[] = {1, 1, 1, 2, 4, 8, 2, 2, 4, 8};
  wick_engine *e = wick_lua_engine(L);
  uint64_t mark = wick_mark(e);
  wick_array array;
  if (!wick_view(e, wick_lua_check(L, 1), &array)) return give(L, mark, NULL);
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t bytes = (size_t)wick_numel(&array) * sizes[array.dtype];
  size_t room = (bytes + page - 1) / page * page;
  Fenced *fenced = malloc(sizeof *fenced);
  if (!fenced) abort();
  fenced->size = room + 2 * page;
  fenced->pages = mmap(NULL, fenced->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mprotect(fenced->pages + page, room, PROT_READ | PROT_WRITE) != 0) abort();
  char *start = fenced->pages + page + (lua_toboolean(L, 2) ? 0 : room - bytes);
  array.data = memcpy(start, array.data, bytes);
  return give(L, mark, wick_wrap(e, &array, release_fenced, fenced));
}

static int released(lua_State *L) {
  lua_pushinteger(L, n_released);
  return 1;
}

static int let_go(lua_State *L) {
  wick_release(*(wick_tensor **)lua_touserdata(L, 1));
  return 0;
}

// Gives a userdata that holds a tensor. It may be older than the engine, and so finalized after it.
static int holder(lua_State *L) {
  wick_tensor **held = lua_newuserdatauv(L, sizeof *held, 0);
  *held = NULL;
  lua_newtable(L);
  lua_pushcfunction(L, let_go);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  *held = wick_keep(wick_new(wick_lua_engine(L), &(wick_array){.dtype = WICK_FLOAT32}));
  return 1;
}

// Gives a tensor that has gone to DLPack and back, and the code and bits of its type there.
static int through_dlpack(lua_State *L) {
  wick_engine *e = wick_lua_engine(L);
  uint64_t mark = wick_mark(e);
  DLManagedTensor *managed = wick_to_dlpack(e, wick_lua_check(L, 1));
  give(L, mark, wick_from_dlpack(e, managed));
  lua_pushinteger(L, managed->dl_tensor.dtype.code);
  lua_pushinteger(L, managed->dl_tensor.dtype.bits);
  return 3;
}

// An op whose output has a shape of its own, in either float: x[indices] * x[indices].
static const char *pick_shape(const wick_frame *frame, int *ndim, int64_t *shape) {
  const wick_array *indices = &frame->inputs[1];
  if (frame->inputs[0].ndim != 1) return "a vector, please";
  for (*ndim = 0; *ndim < indices->ndim; ++*ndim) shape[*ndim] = indices->shape[*ndim];
  return NULL;
}

static double get(const wick_array *array, int64_t i) {
  return array->dtype == WICK_FLOAT32 ? ((float *)array->data)[i] : ((double *)array->data)[i];
}

static void add(const wick_array *array, int64_t i, double value) {
  if (array->dtype == WICK_FLOAT32) {
    ((float *)array->data)[i] += (float)value;
  } else {
    ((double *)array->data)[i] += value;
  }
}

static const char *pick_forward(const wick_frame *frame) {
  const int64_t *indices = frame->inputs[1].data;
  for (int64_t i = 0; i < wick_numel(&frame->output); i++) {
    if (indices[i] < 1 || indices[i] > frame->inputs[0].shape[0]) return frame->data;
    double x = get(&frame->inputs[0], indices[i] - 1);
    add(&frame->output, i, x * x);
  }
  return NULL;
}

static const char *pick_backward(const wick_frame *frame) {
  const int64_t *indices = frame->inputs[1].data;
  for (int64_t i = 0; i < wick_numel(&frame->output); i++) {
    double slope = 2 * get(&frame->inputs[0], indices[i] - 1);
    add(&frame->input_grads[0], indices[i] - 1, slope * get(&frame->output_grad, i));
  }
  return NULL;
}

static const char *sum_forward(const wick_frame *frame) {
  for (int64_t i = 0; i < wick_numel(&frame->output); i++) {
    add(&frame->output, i, get(&frame->inputs[0], i) + get(&frame->inputs[1], i));
  }
  return NULL;
}

static const wick_op ops[] = {
    {"pick", 2, 1 << 1, true, "an index is 100% out of range", pick_shape, pick_forward,
     pick_backward},
    {.name = "plain_sum", .n_inputs = 2, .forward = sum_forward},
};

int luaopen_probe(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"apply", apply}, {"gradient", gradient}, {"poke", poke},
      {"fence", fence}, {"released", released}, {"through_dlpack", through_dlpack},
      {NULL, NULL}};
  luaL_newlib(L, functions);
  for (size_t i = 0; i < sizeof ops / sizeof *ops; i++) {
    wick_lua_push_op(L, &ops[i]);
    lua_setfield(L, -2, ops[i].name);
  }
  return 1;
}

// Opens without a call of wick's.
int luaopen_probe_idle(lua_State *L) {
  static const luaL_Reg functions[] = {{"apply", apply}, {"holder", holder}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
