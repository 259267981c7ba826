// Backends that are defined in Lua: the memory and the kernels of another, but for those listed.
#include <stdlib.h>

#include "binding/callbacks.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/device.h"
#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/write.h"

typedef struct {
  Backend backend;
  const Backend *base;
  Callback kernels[OP_COUNT];
} LuaBackend;

// What follows the tensors among a kernel's arguments.
typedef enum { TAKES_NOTHING, TAKES_DIMS, TAKES_DIM } Settings;

typedef struct {
  const char *name;
  Settings settings;
} Signature;

// Without a name for an op that Lua cannot supply.
static Signature signature_of(OpId id) {
  static const Signature others[OP_COUNT] = {
      [OP_MATMUL] = {"matmul", TAKES_NOTHING}, [OP_LINEAR] = {"linear", TAKES_NOTHING},
      [OP_SUM] = {"sum", TAKES_DIMS},          [OP_MEAN] = {"mean", TAKES_DIMS},
      [OP_PROD] = {"prod", TAKES_DIMS},        [OP_AMAX] = {"amax", TAKES_DIMS},
      [OP_AMIN] = {"amin", TAKES_DIMS},        [OP_LOGSUMEXP] = {"logsumexp", TAKES_DIMS},
      [OP_CUMSUM] = {"cumsum", TAKES_DIM},     [OP_CUMPROD] = {"cumprod", TAKES_DIM},
      [OP_SOFTMAX] = {"softmax", TAKES_DIM},   [OP_LOG_SOFTMAX] = {"log_softmax", TAKES_DIM},
  };
  if (id >= POINTWISE_OP_COUNT) return others[id];
  return (Signature){pointwise_op(id)->primitive.name, TAKES_NOTHING};
}

static Kernel find_kernel(const Call *call);

// Whether the function of the same name could make this call.
static bool is_expressible(const Call *call) {
  Settings settings = signature_of(call->op->id).settings;
  if (settings == TAKES_DIMS) return ((const ReduceAttrs *)call->attrs)->dims != 0;
  return settings == TAKES_NOTHING || !((const LineAttrs *)call->attrs)->reverse;
}

// The first backend that lists the call's op, or else the built-in one under them all.
static const Backend *provider_of(const Call *call) {
  const Backend *backend = call->backend;
  while (backend->find_kernel == find_kernel) {
    const LuaBackend *own = (const LuaBackend *)backend;
    if (own->kernels[call->op->id] && is_expressible(call)) break;
    backend = own->base;
  }
  return backend;
}

static Tensor *on_base(Context *ctx, const Call *call, Tensor *input, const Backend *base) {
  if (!input->is_number) return op_transfer(ctx, input, base);
  return op_full(ctx, &(Spec){base, ((const PointwiseAttrs *)call->attrs)->compute, {0}},
                 number_value(input));
}

// Dimensions arrive as a set of bits, which lua/wick makes a list.
static int gather_arguments(Context *ctx, const Call *call, const Backend *base, Tensor **args) {
  int count = 0;
  for (; count < call->n_inputs; count++) {
    args[count] = on_base(ctx, call, call->inputs[count], base);
  }
  Settings settings = signature_of(call->op->id).settings;
  if (settings == TAKES_DIM) {
    args[count++] = integer(ctx, ((const LineAttrs *)call->attrs)->dim + 1);
  }
  if (settings == TAKES_DIMS) {
    const ReduceAttrs *attrs = call->attrs;
    args[count++] = integer(ctx, attrs->dims);
    args[count++] = tensor_number(ctx, scalar_bool(attrs->keepdim));
  }
  return count;
}

static bool store_result(Context *ctx, const Call *call, const LuaBackend *own, Tensor *result) {
  Tensor *output = call->outputs[0];
  if (result && tensors_same_shape(result, output)) return op_assign(ctx, output, result);
  return fail(ctx, "the %s kernel of '%s' must give shape %s, not %s", call->op->name,
              own->backend.name, tensor_shape_text(output).text,
              result ? tensor_shape_text(result).text : "nothing");
}

// A kernel works on the base alone, even where a gradient check is moving all else to its backend.
static bool run_lua_kernel(Context *ctx, const Call *call) {
  const LuaBackend *own = (const LuaBackend *)provider_of(call);
  const Backend *default_backend = ctx->default_backend;
  uint64_t epoch = ctx->epoch;
  bool was_recording = set_recording(ctx, false);
  ctx->default_backend = own->base;
  ctx->epoch = 0;
  Tensor *args[3], *result;
  Exchange exchange = {args, gather_arguments(ctx, call, own->base, args), &result, 1};
  bool ok = ctx->callbacks->call(ctx, own->kernels[call->op->id], &exchange) &&
            store_result(ctx, call, own, result);
  ctx->epoch = epoch;
  ctx->default_backend = default_backend;
  set_recording(ctx, was_recording);
  return ok;
}

static Kernel find_kernel(const Call *call) {
  const Backend *provider = provider_of(call);
  return provider->find_kernel == find_kernel ? run_lua_kernel : provider->find_kernel(call);
}

static void forget_kernels(Context *ctx, const LuaBackend *own) {
  for (OpId id = 0; id < OP_COUNT; id++) ctx->callbacks->forget(ctx, own->kernels[id]);
}

// The table has the kernels by op id, from 1.
static bool keep_kernels(Invocation *in, int table, LuaBackend *own) {
  for (OpId id = 0; id < OP_COUNT && !in->ctx->has_failed; id++, lua_pop(in->L, 1)) {
    if (lua_rawgeti(in->L, table, id + 1) == LUA_TNIL || !signature_of(id).name) continue;
    own->kernels[id] = keep_function(in->binding, lua_gettop(in->L));
  }
  return !in->ctx->has_failed;
}

// Tensors may point to the backend that has the name, so it is changed where it is.
static LuaBackend *place_for(Context *ctx, const LuaBackend *wanted) {
  const char *name = wanted->backend.name;
  LuaBackend *own = (LuaBackend *)backend_named(ctx, name);
  if (own && own->backend.find_kernel != find_kernel) return fail(ctx, "'%s' is built in", name);
  if (own && own->base != wanted->base) {
    return fail(ctx, "'%s' is already registered, on the base '%s'", name, own->base->name);
  }
  if (own) return own;
  if (ctx->n_backends == MAX_BACKENDS) {
    return fail(ctx, "there can be only %d backends", MAX_BACKENDS);
  }
  own = calloc(1, sizeof *own);
  if (!own) return fail_for_memory(ctx, "cannot allocate a backend");
  ctx->backends[ctx->n_backends++] = &own->backend;
  return own;
}

static const Param register_params[] = {REQUIRED("name", ARG_ANY), REQUIRED("base", ARG_BACKEND),
                                        REQUIRED("kernels", ARG_MAP), END};

static Tensor *call_register(Invocation *in) {
  const Arg *args = in->args;
  if (!lua_istable(in->L, args[2].index)) return fail(in->ctx, "kernels must be a table");
  LuaBackend wanted = {.backend = *args[1].backend, .base = args[1].backend};
  wanted.backend.name = keep_string(in->binding, args[0].index);
  wanted.backend.find_kernel = find_kernel;
  wanted.backend.fuser = NULL;
  wanted.backend.calls_back = true;
  LuaBackend *own = keep_kernels(in, args[2].index, &wanted) ? place_for(in->ctx, &wanted) : NULL;
  forget_kernels(in->ctx, own ? own : &wanted);
  if (own && own->base) in->ctx->backend_changes++;
  if (own) *own = wanted;
  return NULL;
}

void free_lua_backends(Context *ctx) {
  while (ctx->backends[ctx->n_backends - 1]->find_kernel == find_kernel) {
    free((void *)ctx->backends[--ctx->n_backends]);
  }
}

static int push_signatures(lua_State *L, const Invocation *in) {
  (void)in;
  lua_newtable(L);
  for (OpId id = 0; id < OP_COUNT; id++) {
    if (!signature_of(id).name) continue;
    lua_newtable(L);
    set_integer_field(L, "id", id + 1);
    lua_pushboolean(L, signature_of(id).settings == TAKES_DIMS);
    lua_setfield(L, -2, "takes_dims");
    lua_setfield(L, -2, signature_of(id).name);
  }
  return 1;
}

static Tensor *call_signatures(Invocation *in) { return give_pushed(in, push_signatures); }

static const Param widest_params[] = {REQUIRED("backend", ARG_BACKEND), END};

static Tensor *call_widest_float(Invocation *in) {
  const Device *device = in->args[0].backend->device;
  return give_string(in,
                     dtype_name(!device || device->has_float64 ? DTYPE_FLOAT64 : DTYPE_FLOAT32));
}

const KeyedFunction backend_functions[] = {
    {"widest_float",
     {"to", call_widest_float, widest_params, MECHANISM, 0, "The dtype, on that backend."}},
    {"register_backend",
     {"register_backend", call_register, register_params, MECHANISM, 0,
      "Defines a backend, or gives one other kernels."}},
    {"kernel_signatures",
     {"register_backend", call_signatures, no_params, MECHANISM, 0,
      "The ops that Lua can supply, by name."}},
    {0},
};
