// wick's C interface: tensors and gradients without Lua, memory that is shared with scripts or
// through DLPack, and differentiable ops written in C. `pkg-config --cflags --libs wick` has the
// flags, and the manual's page on embedding has the examples.
//
// A call that fails gives NULL or false, and `wick_error` says why. One that is given a NULL tensor
// fails too, and leaves the message alone, so a formula needs one check, at its end.
#ifndef WICK_H
#define WICK_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define WICK_VERSION "0.1.0"

// That of the library which is running.
const char *wick_version(void);

// Engines

// An engine and its tensors are used by one thread at a time.
typedef struct wick_engine wick_engine;

// On failure it gives NULL, and `wick_error(NULL)` says why.
wick_engine *wick_open(void);

// Also frees the tensors that are left. It ignores NULL, and an engine that belongs to a Lua state.
void wick_close(wick_engine *engine);

// The message of the latest failure, or "".
const char *wick_error(const wick_engine *engine);

bool wick_set_num_threads(wick_engine *engine, int count);

// Tensors

// Every tensor that a function gives is the caller's to release.
typedef struct wick_tensor wick_tensor;

// Ignores NULL.
void wick_release(wick_tensor *tensor);

// The second releases every tensor that the engine has given since the first, but for the kept.
uint64_t wick_mark(const wick_engine *engine);
void wick_release_since(wick_engine *engine, uint64_t mark);

// Puts a tensor out of the reach of marks, and gives it back. `wick_release` must follow. That
// alone may still be done once the engine has closed, as from a Lua finalizer.
wick_tensor *wick_keep(wick_tensor *tensor);

typedef enum {
  WICK_BOOL, // bytes that are 0 or 1
  WICK_UINT8,
  WICK_INT8,
  WICK_INT16,
  WICK_INT32,
  WICK_INT64,
  WICK_FLOAT16,
  WICK_BFLOAT16,
  WICK_FLOAT32,
  WICK_FLOAT64,
} wick_dtype;

// Elements in memory.
typedef struct {
  void *data;
  wick_dtype dtype;
  int ndim;
  const int64_t *shape;
  const int64_t *strides; // in elements, and not negative; NULL stands for row-major order
} wick_array;

static inline int64_t wick_numel(const wick_array *array) {
  int64_t count = 1;
  for (int d = 0; d < array->ndim; d++) count *= array->shape[d];
  return count;
}

// A copy of the array, or zeros if its `data` is NULL.
wick_tensor *wick_new(wick_engine *engine, const wick_array *array);

// A tensor on the array's own memory. Once nothing uses that, `release(owner)` is called, perhaps
// from Lua's collector or a DLPack deleter, so it must call neither wick nor Lua. It may be NULL,
// for memory that outlasts the engine, and it is not called if this function fails.
wick_tensor *wick_wrap(wick_engine *engine, const wick_array *array, void (*release)(void *owner),
                       void *owner);

// An operand that takes the float dtype of the others, as a float in Lua does.
wick_tensor *wick_number(wick_engine *engine, double value);

// Describes the tensor's own memory, for reading and writing until the tensor is released.
bool wick_view(wick_engine *engine, wick_tensor *tensor, wick_array *array);

// Neither copies. The first takes the DLPack tensor over, unless it fails. The result of the second
// may outlive the engine, and its deleter may be called on any thread.
struct DLManagedTensor;
wick_tensor *wick_from_dlpack(wick_engine *engine, struct DLManagedTensor *managed);
struct DLManagedTensor *wick_to_dlpack(wick_engine *engine, wick_tensor *tensor);

// Computing

// Applies one of wick's functions whose arguments are all tensors: "add", "tanh", "matmul", "sum".
// With _ after its name, a pointwise one writes to the first input, as if under no_grad.
wick_tensor *wick_apply(wick_engine *engine, const char *name, int count,
                        wick_tensor *const *inputs);

// The same with the inputs loose: `wick_call(engine, "add", a, b)`.
#ifdef __cplusplus
extern "C++" template <typename... Tensors>
wick_tensor *wick_call(wick_engine *engine, const char *name, Tensors... tensors) {
  wick_tensor *const inputs[] = {tensors...};
  return wick_apply(engine, name, sizeof...(tensors), inputs);
}
#else
#define wick_call(engine, name, ...)                                                       \
  wick_apply(engine, name, sizeof((wick_tensor *[]){__VA_ARGS__}) / sizeof(wick_tensor *), \
             (wick_tensor *[]){__VA_ARGS__})
#endif

// Reshapes, permutes, reduces and repeats: "b (h:2 w) sum(c) -> w b h".
wick_tensor *wick_einops(wick_engine *engine, wick_tensor *input, const char *pattern);

wick_tensor *wick_einsum(wick_engine *engine, const char *pattern, int count,
                         wick_tensor *const *inputs);

// Has what is computed from the tensor recorded, for `wick_gradients`.
bool wick_require_grad(wick_engine *engine, wick_tensor *tensor);

// Fills `gradients` with those of the output's sum, one for each input. It uses the graph up.
bool wick_gradients(wick_engine *engine, wick_tensor *output, int count, wick_tensor *const *inputs,
                    wick_tensor **gradients);

// Ops in C

// What an op's functions work on. Every array is row-major and has the output's dtype, except that
// the op's `integer_inputs` are int64.
typedef struct {
  void *data;                    // the op's own
  const wick_array *inputs;      // not to be written
  wick_array output;             // zeros, for `forward` to write and `backward` to read
  wick_array output_grad;        // for `backward`
  const wick_array *input_grads; // for `backward` to add to; zeros, in the inputs' shapes
} wick_frame;

// Each function gives NULL, or the message of an error. None may call wick or Lua, and the results
// must depend on the inputs alone. The op must outlast the engine.
typedef struct {
  const char *name;
  int n_inputs;            // from 1 to 8
  unsigned integer_inputs; // bit i makes input i int64, and without a gradient
  bool has_float32;        // otherwise the output is always float64, and wick converts
  void *data;

  // Checks the inputs' shapes, before there are values. It may change the shape of the output, of
  // rank 16 at most, which starts as the first input's. If NULL, all inputs must have that shape.
  const char *(*shape)(const wick_frame *frame, int *ndim, int64_t *shape);
  const char *(*forward)(const wick_frame *frame);
  const char *(*backward)(const wick_frame *frame); // NULL if there is no gradient
} wick_op;

wick_tensor *wick_apply_op(wick_engine *engine, const wick_op *op, wick_tensor *const *inputs);

// Lua 5.4. Only these need its library, and they raise Lua errors, as lauxlib's functions do.

struct lua_State;

// For `luaL_requiref(L, "wick", luaopen_wick, 1)`, after `luaL_openlibs`. It reads no file.
int luaopen_wick(struct lua_State *L);

// The engine of a state, which it opens if need be. It closes with the state.
wick_engine *wick_lua_engine(struct lua_State *L);

// Pushes a tensor of that engine, which is still the caller's to release. For NULL it raises the
// engine's error. Under the script's no_grad, a computed tensor is pushed without its graph.
void wick_lua_push(struct lua_State *L, wick_tensor *tensor);

// The tensor at an index of the stack.
wick_tensor *wick_lua_check(struct lua_State *L, int index);

// Pushes an op as a Lua function of tensors and numbers.
void wick_lua_push_op(struct lua_State *L, const wick_op *op);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
