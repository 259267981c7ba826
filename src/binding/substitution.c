#include "binding/substitution.h"

#include "binding/callbacks.h"
#include "binding/cycles.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/lift.h"
#include "graph/trace.h"

static Tensor *known_substitute(Invocation *in, const Tensor *original) {
  push_kept(in->L, in->binding, in->binding->substitution.known);
  lua_rawgetp(in->L, -1, original);
  const Handle *handle = to_handle(in->L, in->binding, -1);
  lua_pop(in->L, 2);
  return handle ? handle->tensor : NULL;
}

static Tensor *substitute_for(Invocation *in, Tensor *original) {
  Context *ctx = in->ctx;
  if (!lua_checkstack(in->L, LUA_MINSTACK)) return fail(ctx, "stack overflow");
  Tensor *substitute = known_substitute(in, original);
  if (substitute) return scope_borrow(ctx, substitute);
  uint64_t epoch = ctx->epoch;
  ctx->epoch = 0;
  Exchange exchange = {&original, 1, &substitute, 1};
  bool ok = ctx->callbacks->call(ctx, in->binding->substitution.make, &exchange);
  ctx->epoch = epoch;
  return !ok ? NULL : substitute ? substitute : fail(ctx, "a tensor has no substitute");
}

// A tensor that has outlived its jvp becomes its value, for all purposes.
static void settle_handle(Binding *binding, Handle *handle) {
  const Lift *lift;
  while (handle->tensor && (lift = lift_of(handle->tensor)) && !lift->level.is_map &&
         !level_find(&binding->ctx, lift->level.id)) {
    handle_set(binding, handle, lift->value);
  }
}

// A finalizer is no part of the function that happens to be running.
Tensor *borrow(Invocation *in, Handle *handle) {
  if (in->binding->cycles.is_reviewed) end_review(in->binding);
  settle_handle(in->binding, handle);
  Tensor *tensor = scope_borrow(in->ctx, handle->tensor);
  if (!tensor) return NULL;
  if (tensor->storage->trace == PLACEHOLDER_TRACE) {
    in->binding->has_met_placeholder = true;
    return fail(in->ctx, "a placeholder has no values");
  }
  if (in->ctx->tracer || data_storage(tensor)->trace) return traced(in->ctx, tensor);
  bool is_older = in->ctx->epoch && tensor->storage->epoch != in->ctx->epoch;
  return is_older && !is_in_finalizer(in->L) ? substitute_for(in, tensor) : tensor;
}

static const Param substitute_params[] = {
    REQUIRED("epoch", ARG_INTEGER),  OPTIONAL("known", ARG_MAP),      OPTIONAL("make", ARG_ANY),
    OPTIONAL("backend", ARG_STRING), OPTIONAL("widens", ARG_BOOLEAN), END};

static Tensor *call_substitute(Invocation *in) {
  Context *ctx = in->ctx;
  const Arg *args = in->args;
  Substitution *current = &in->binding->substitution;
  ctx->epoch = 0;
  ctx->callbacks->forget(ctx, current->known);
  ctx->callbacks->forget(ctx, current->make);
  *current = (Substitution){.widens = args[4].boolean};
  if (!args[1].is_given || !args[2].is_given || !lua_istable(in->L, args[1].index)) return NULL;
  if (args[3].is_given) current->backend = require_backend(ctx, args[3].text);
  current->known = keep_function(in->binding, args[1].index);
  current->make = keep_function(in->binding, args[2].index);
  if (!ctx->has_failed) ctx->epoch = (uint64_t)args[0].integer;
  return NULL;
}

static const Param claim_params[] = {INPUT, REQUIRED("epoch", ARG_INTEGER), END};

static Tensor *call_claim(Invocation *in) {
  in->args[0].tensor->storage->epoch = (uint64_t)in->args[1].integer;
  return NULL;
}

static Tensor *call_version(Invocation *in) {
  return give_scalar(in, scalar_integer((int64_t)data_storage(in->args[0].tensor)->version));
}

const KeyedFunction substitution_functions[] = {
    {"substitute",
     {"gradcheck", call_substitute, substitute_params, MECHANISM, 0,
      "Starts an epoch, or with only 0 ends it. `known` has substitutes by their originals' "
      "identities, and `make` gives one that is missing."}},
    {"claim",
     {"gradcheck", call_claim, claim_params, IN_PLACE | UNWATCHED, 0,
      "Makes a tensor one of an epoch's own."}},
    {"version",
     {"gradcheck", call_version, input_params, MECHANISM, 0, "Counts the writes to its storage."}},
    {0},
};
