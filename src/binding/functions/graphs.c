// The mechanisms under wick.compile and placeholders. All are private.
#include "binding/callbacks.h"
#include "binding/compiled.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/lift.h"
#include "graph/enclosure.h"
#include "graph/guard.h"
#include "graph/passes/passes.h"
#include "graph/refresh.h"
#include "graph/trace.h"

#define PLAN REQUIRED("the plan", ARG_ANY)

static PlanHandle *plan_argument(Invocation *in) {
  PlanHandle *handle = to_plan(in->L, in->binding, in->args[0].index);
  return handle ? handle : fail(in->ctx, "needs a plan");
}

static bool check_tracing(Context *ctx) { return ctx->tracer || fail(ctx, "no trace is open"); }

static const Param open_params[] = {PLAN,
                                    REQUIRED("an argument", ARG_TENSORS),
                                    OPTIONAL("joins_arguments", ARG_BOOLEAN),
                                    OPTIONAL("skipped", ARG_INTEGER),
                                    OPTIONAL("prunes_hooks", ARG_BOOLEAN),
                                    END};

// The skipped passes are a set of bits.
static Tensor *call_open(Invocation *in) {
  const Arg *args = in->args;
  PlanHandle *handle = plan_argument(in);
  if (!handle) return NULL;
  Plan *plan = &handle->plan;
  if (in->ctx->tracer || plan->sources.count > 0) return fail(in->ctx, "a trace is already open");
  for (PassId id = 0; id < PASS_COUNT; id++) plan->skips[id] = args[3].integer >> id & 1;
  plan->prunes_hooks = args[4].boolean;
  in->binding->must_borrow = true;
  in->binding->traces_in_finalizer = is_in_finalizer(in->L);
  TensorList stand_ins = trace_open(in->ctx, plan, args[1].tensors, args[2].boolean);
  if (plan->trace) swap_plan_functions(in->L, in->binding, args[0].index);
  return give_list(in, stand_ins);
}

static const Param list_params[] = {PLAN, REQUIRED("tensors", ARG_TENSORS), END};

static Tensor *call_finish(Invocation *in) {
  PlanHandle *handle = plan_argument(in);
  if (!handle || !check_tracing(in->ctx) || trace_of(in->ctx) != handle->plan.trace) return NULL;
  trace_finish(in->ctx, in->args[1].tensors);
  if (!handle->plan.trace) swap_plan_functions(in->L, in->binding, in->args[0].index);
  return NULL;
}

static const Param pause_params[] = {PLAN, REQUIRED("is_paused", ARG_BOOLEAN), END};

static Tensor *call_pause(Invocation *in) {
  PlanHandle *handle = plan_argument(in);
  if (handle) trace_set_paused(in->ctx, &handle->plan, in->args[1].boolean);
  return NULL;
}

static Tensor *call_abandon(Invocation *in) {
  const char *reason = in->args[0].is_given ? keep_string(in->binding, in->args[0].index) : NULL;
  if (reason && check_tracing(in->ctx)) abandon_trace(in->ctx, reason);
  return NULL;
}

static Tensor *call_is_abandoned(Invocation *in) {
  return give_scalar(in, scalar_bool(in->ctx->tracer && in->ctx->tracer->eager_reason));
}

static const Param defer_params[] = {REQUIRED("function", ARG_ANY), REQUIRED("inputs", ARG_TENSORS),
                                     REQUIRED("models", ARG_TENSORS), END};

static Tensor *call_defer(Invocation *in) {
  Context *ctx = in->ctx;
  const Arg *args = in->args;
  if (!check_tracing(ctx)) return NULL;
  if (highest_level(args[1].tensors.count, args[1].tensors.items)) {
    return abandon_trace(ctx, "a hook runs under vmap or jvp"), NULL;
  }
  Callback pinned = keep_function(in->binding, args[0].index);
  Callback lodged = pinned ? ctx->callbacks->lodge(ctx, pinned) : 0;
  ctx->callbacks->forget(ctx, pinned);
  return lodged ? give_list(in, trace_callback(ctx, lodged, args[1].tensors, args[2].tensors))
                : NULL;
}

static const Param enclosed_params[] = {REQUIRED("results", ARG_TENSORS),
                                        REQUIRED("variables", ARG_TENSORS), END};

static Tensor *call_is_enclosed(Invocation *in) {
  const Arg *args = in->args;
  return give_scalar(in, scalar_bool(is_enclosed(in->ctx, args[0].tensors, args[1].tensors)));
}

static int push_misfit(lua_State *L, const Invocation *in) {
  lua_pushstring(L, in->elements);
  lua_pushinteger(L, in->result.integer);
  return 2;
}

static Tensor *call_misfit(Invocation *in) {
  const PlanHandle *handle = plan_argument(in);
  if (!handle) return NULL;
  const Plan *plan = &handle->plan;
  TensorList tensors = in->args[1].tensors;
  if (!plan->is_ready || plan->is_running || (size_t)tensors.count != plan->n_arguments) {
    return give_nil(in);
  }
  for (int i = 0; i < tensors.count; i++) plan_set_argument(plan, (size_t)i, tensors.items[i]);
  Misfit misfit = plan_bind(in->ctx, plan);
  in->elements = misfit.what;
  in->result.integer = misfit.source ? -1 : 0;
  for (int i = 0; i < tensors.count; i++) {
    if (plan->sources.items[i] == misfit.source) in->result.integer = i + 1;
  }
  return give_pushed(in, push_misfit);
}

static int push_pass_names(lua_State *L, const Invocation *in) {
  (void)in;
  lua_createtable(L, PASS_COUNT, 0);
  for (PassId id = 0; id < PASS_COUNT; id++) {
    lua_pushstring(L, pass_name(id));
    lua_rawseti(L, -2, id + 1);
  }
  return 1;
}

static Tensor *call_pass_names(Invocation *in) { return give_pushed(in, push_pass_names); }

static const Param pin_params[] = {INPUT, DEFAULT("pins_graph", ARG_BOOLEAN, true), END};

static Tensor *call_pin(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  if (lift_of(x)) {
    return fail(in->ctx, "a placeholder meets a tensor from under vmap or jvp; pass it to the "
                         "transformed function as an argument");
  }
  return !in->args[1].boolean || pin_graph(in->ctx, x) ? x : NULL;
}

static const Param tensors_params[] = {REQUIRED("tensors", ARG_TENSORS), END};

static int push_captured(lua_State *L, const Invocation *in) {
  const List *sources = in->elements;
  lua_newtable(L);
  for (size_t i = 0; i < sources->count; i++) {
    const Source *source = sources->items[i];
    if (!source->is_captured) continue;
    lua_pushboolean(L, true);
    lua_rawsetp(L, -2, source->original);
  }
  return 1;
}

// Reading the arguments has captured those from outside.
static Tensor *call_captured(Invocation *in) {
  if (!check_tracing(in->ctx)) return NULL;
  in->elements = &trace_of(in->ctx)->plan->sources;
  return give_pushed(in, push_captured);
}

static Tensor *call_refresh(Invocation *in) {
  return give_list(in, refresh(in->ctx, in->args[0].tensors));
}

static int push_placeholder(lua_State *L, const Invocation *in) {
  Handle *handle = push_handle_with_values(L, in->binding, 1);
  handle_set(in->binding, handle, in->result.tensor);
  lua_newtable(L);
  lua_setiuservalue(L, -2, 1);
  return 1;
}

static const Param placeholder_params[] = {REQUIRED("dtype", ARG_DTYPE),
                                           REQUIRED("backend", ARG_BACKEND), END};

// Its shape, and all else, is in its user value.
static Tensor *call_new_placeholder(Invocation *in) {
  Context *ctx = in->ctx;
  Storage *storage = allocate(ctx, sizeof *storage);
  if (!storage) return NULL;
  *storage = (Storage){.refs = 1, .backend = in->args[1].backend, .trace = PLACEHOLDER_TRACE};
  in->result.tensor =
      tensor_on(ctx, storage->backend, &(Layout){.dtype = in->args[0].dtype}, storage);
  storage_release(ctx, storage);
  in->binding->must_borrow = true;
  return give_pushed(in, push_placeholder);
}

const KeyedFunction graph_functions[] = {
    {"open_trace",
     {"compile", call_open, open_params, MECHANISM | NO_RETRY, 0, "The arguments' stand-ins."}},
    {"finish_trace",
     {"compile", call_finish, list_params, MECHANISM | NO_RETRY, 0, "Makes the plan ready."}},
    {"pause_trace", {"compile", call_pause, pause_params, MECHANISM, 0, "Lets ops run."}},
    {"abandon_trace",
     {"compile", call_abandon, value_params, MECHANISM, 0, "Raises the reason for no plan."}},
    {"is_abandoned", {"compile", call_is_abandoned, no_params, MECHANISM, 0, "The open trace."}},
    {"defer",
     {"hook", call_defer, defer_params, MECHANISM | NO_RETRY, 0,
      "Has the plan call a function, and gives its results."}},
    {"is_enclosed",
     {"hook", call_is_enclosed, enclosed_params, MECHANISM, 0,
      "Whether the results have a gradient by way of the variables alone."}},
    {"misfit",
     {"compile", call_misfit, list_params, MECHANISM, 0,
      "What keeps a plan from these arguments, and which has it: 0 for none, -1 for a captured."}},
    {"captured",
     {"compile", call_captured, tensors_params, MECHANISM, 0,
      "The identities of the tensors that the trace has captured, these included, as a set."}},
    {"pass_names", {"compile", call_pass_names, no_params, MECHANISM, 0, "In their order."}},
    {"pin",
     {"placeholder", call_pin, pin_params, UNWATCHED, 0, "A handle for a graph to compute from."}},
    {"refresh",
     {"eval", call_refresh, tensors_params, MECHANISM, 0, "The tensors, computed again."}},
    {"new_placeholder",
     {"placeholder", call_new_placeholder, placeholder_params, MECHANISM, 0,
      "A handle with a table for its user value."}},
    {0},
};
