// Settings and measurements of the engine as a whole.
#include <inttypes.h>

#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/event.h"

static int push_backends(lua_State *L, const Invocation *in) {
  lua_createtable(L, in->ctx->n_backends, 0);
  for (int i = 0; i < in->ctx->n_backends; i++) {
    lua_pushstring(L, in->ctx->backends[i]->name);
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
  int64_t n = in->args[0].integer;
  if (n < 1 || n > MAX_THREADS) {
    return fail(in->ctx, "n must be from 1 to %d, not %" PRId64, MAX_THREADS, n);
  }
  in->ctx->n_threads = (int)n;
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

static Tensor *call_is_tensor(Invocation *in) {
  return give_scalar(
      in, scalar_bool(in->args[0].is_given && to_handle(in->L, in->binding, in->args[0].index)));
}

static Tensor *call_is_grad_enabled(Invocation *in) {
  return give_scalar(in, scalar_bool(in->ctx->is_recording));
}

const Function system_functions[] = {
    {"backends", call_backends, no_params, GIVES_VALUES, 0,
     "The names of the backends usable here."},
    {"set_default_backend", call_set_backend, backend_params, GIVES_VALUES, 0,
     "Sets where tensors are made."},
    {"get_default_backend", call_get_backend, no_params, GIVES_VALUES, 0,
     "Where tensors are made."},
    {"set_default_dtype", call_set_dtype, dtype_params, GIVES_VALUES, 0,
     "Sets the dtype for Lua's numbers."},
    {"get_default_dtype", call_get_dtype, no_params, GIVES_VALUES, 0,
     "The dtype for Lua's numbers."},
    {"set_num_threads", call_set_threads, threads_params, GIVES_VALUES, 0,
     "Sets the threads an op may use."},
    {"get_num_threads", call_get_threads, no_params, GIVES_VALUES, 0, "The threads an op may use."},
    {"memory", call_memory, no_params, GIVES_VALUES, 0, "The engine's live and peak bytes."},
    {"reset_peak_memory", call_reset_peak, no_params, GIVES_VALUES, 0,
     "Restarts the peak from now."},
    {"clock", call_clock, no_params, GIVES_VALUES, 0,
     "Wall time in seconds, from an arbitrary start."},
    {"is_tensor", call_is_tensor, value_params, GIVES_VALUES | UNWATCHED, 0,
     "Whether a value is a tensor."},
    {"is_grad_enabled", call_is_grad_enabled, no_params, GIVES_VALUES | UNWATCHED, 0,
     "False inside no_grad."},
    {0},
};
