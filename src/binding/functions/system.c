// Settings and measurements of the engine as a whole.
#include "api/engine.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/device.h"
#include "core/event.h"

static int push_backends(lua_State *L, const Invocation *in) {
  const char *names[MAX_BACKENDS + MAX_DEVICES];
  int count = engine_usable_backends(in->ctx, names);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushstring(L, names[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static Tensor *call_backends(Invocation *in) { return give_pushed(in, push_backends); }

static const Param backend_params[] = {REQUIRED("name", ARG_BACKEND), END};

static Tensor *call_set_backend(Invocation *in) {
  in->ctx->default_backend = in->args[0].backend;
  return NULL;
}

static Tensor *call_get_backend(Invocation *in) {
  return give_string(in, in->ctx->default_backend->name);
}

static const Param dtype_params[] = {REQUIRED("dtype", ARG_DTYPE), END};

static Tensor *call_set_dtype(Invocation *in) {
  DType dtype = in->args[0].dtype;
  if (!dtype_is_float(dtype)) {
    return fail(in->ctx, "the default must be a float dtype, not %s", dtype_name(dtype));
  }
  in->ctx->default_dtype = dtype;
  return NULL;
}

static Tensor *call_get_dtype(Invocation *in) {
  return give_string(in, dtype_name(in->ctx->default_dtype));
}

static const Param threads_params[] = {REQUIRED("n", ARG_INTEGER), END};

static Tensor *call_set_threads(Invocation *in) {
  engine_set_threads(in->ctx, in->args[0].integer);
  return NULL;
}

static Tensor *call_get_threads(Invocation *in) {
  return give_scalar(in, scalar_integer(in->ctx->n_threads));
}

static int push_memory(lua_State *L, const Invocation *in) {
  lua_createtable(L, 0, 2);
  set_integer_field(L, "live", (int64_t)in->ctx->allocator.live);
  set_integer_field(L, "peak", (int64_t)in->ctx->allocator.peak);
  return 1;
}

static Tensor *call_memory(Invocation *in) { return give_pushed(in, push_memory); }

static Tensor *call_reset_peak(Invocation *in) {
  in->ctx->allocator.peak = in->ctx->allocator.live;
  return NULL;
}

static Tensor *call_clock(Invocation *in) { return give_scalar(in, scalar_real(wall_time())); }

static Tensor *call_synchronize(Invocation *in) {
  synchronize_devices(in->ctx);
  return NULL;
}

static Tensor *call_is_tensor(Invocation *in) {
  return give_scalar(
      in, scalar_bool(in->args[0].is_given && to_handle(in->L, in->binding, in->args[0].index)));
}

static Tensor *call_is_grad_enabled(Invocation *in) {
  return give_scalar(in, scalar_bool(in->ctx->is_recording));
}

const Function system_functions[] = {
    {"backends", call_backends, no_params, GIVES_VALUES, 0,
     "A list of the names of the backends that are usable here. It opens the GPUs to find out.\n"
     "@return string[]\n"
     "@varies\n"
     "> table.concat(wick.backends(), ', ')"},
    {"set_default_backend", call_set_backend, backend_params, GIVES_VALUES, 0,
     "Has constructors make their tensors on the backend of that `name`, unless they are told "
     "another.\n"
     "> wick.set_default_backend 'reference'\n"
     "> print(wick.ones(2).backend)\n"
     "> wick.set_default_backend 'cpu'"},
    {"get_default_backend", call_get_backend, no_params, GIVES_VALUES, 0,
     "The name of the backend on which constructors make tensors: at first `'cpu'`, or the "
     "variable `WICK_BACKEND`.\n"
     "@return string\n"
     "> wick.get_default_backend()"},
    {"set_default_dtype", call_set_dtype, dtype_params, GIVES_VALUES, 0,
     "Sets the float `dtype` that constructors, layers and Lua's numbers give unless they are "
     "told another.\n"
     "> wick.set_default_dtype 'float64'\n"
     "> print(wick.ones(2))\n"
     "> wick.set_default_dtype 'float32'"},
    {"get_default_dtype", call_get_dtype, no_params, GIVES_VALUES, 0,
     "The dtype that constructors, layers and Lua's numbers give: at first `'float32'`.\n"
     "@return wick.DType\n"
     "> wick.get_default_dtype()"},
    {"set_num_threads", call_set_threads, threads_params, GIVES_VALUES, 0,
     "Lets each op use up to `n` threads, from 1 to 256.\n"
     "> wick.set_num_threads(1)"},
    {"get_num_threads", call_get_threads, no_params, GIVES_VALUES, 0,
     "How many threads an op may use: at first, the processors that are open to the process.\n"
     "@return integer\n"
     "@varies\n"
     "> wick.get_num_threads()"},
    {"memory", call_memory, no_params, GIVES_VALUES, 0,
     "The bytes that tensors and graphs hold now, as `live`, and the most that they have held, "
     "as `peak`.\n"
     "@return { live: integer, peak: integer }\n"
     "@varies\n"
     "> wick.memory().live"},
    {"reset_peak_memory", call_reset_peak, no_params, GIVES_VALUES, 0,
     "Restarts the `peak` of `wick.memory()` from what is live now.\n"
     "@varies\n"
     "> wick.reset_peak_memory()\n"
     "> wick.randn(100, 100):sum()\n"
     "> wick.memory().peak"},
    {"synchronize", call_synchronize, no_params, GIVES_VALUES, 0,
     "Waits until the GPUs have done all that they were given, as reading a value does. It raises "
     "the error of a bad index that one of them has met.\n"
     "> wick.synchronize()"},
    {"clock", call_clock, no_params, GIVES_VALUES, 0,
     "The wall time in seconds, from an arbitrary start. `os.clock` would add up the time of "
     "all threads.\n"
     "@return number\n"
     "@varies\n"
     "> local start = wick.clock()\n"
     "> wick.randn(100, 100):sum()\n"
     "> wick.clock() - start"},
    {"is_tensor", call_is_tensor, value_params, GIVES_VALUES | UNWATCHED, 0,
     "Whether `value` is a tensor.\n"
     "@return boolean\n"
     "> wick.is_tensor(wick.ones(2)), wick.is_tensor { 1, 1 }"},
    {"is_grad_enabled", call_is_grad_enabled, no_params, GIVES_VALUES | UNWATCHED, 0,
     "Whether ops are being recorded for gradients: false inside `no_grad`.\n"
     "@return boolean\n"
     "> wick.is_grad_enabled(), wick.no_grad(wick.is_grad_enabled)"},
    {0},
};
