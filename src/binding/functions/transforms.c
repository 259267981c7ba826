// The mechanisms under the transforms, custom ops and hooks of lua/wick. All are private.
#include "autodiff/custom.h"
#include "autodiff/levels.h"
#include "autodiff/outline.h"
#include "binding/callbacks.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/view.h"

static const Param open_params[] = {OPTIONAL("the batch's size", ARG_INTEGER), END};

static Tensor *call_open_level(Invocation *in) {
  bool is_map = in->args[0].is_given;
  in->binding->must_borrow = true;
  Level level = {.is_map = is_map,
                 .batch_size = in->args[0].integer,
                 .run = is_map ? run_mapped : run_with_tangents};
  return level_open(in->ctx, &level) ? give_scalar(in, scalar_integer((int64_t)level.id)) : NULL;
}

#define LEVEL REQUIRED("the level", ARG_INTEGER)

static const Param close_params[] = {LEVEL, END};

static Tensor *call_close_level(Invocation *in) {
  level_close(in->ctx, (uint64_t)in->args[0].integer);
  return NULL;
}

static const Param lift_params[] = {LEVEL, INPUT, OPTIONAL("the tangent", ARG_TENSOR),
                                    OPTIONAL("the source", ARG_ANY), END};

static Tensor *call_lift(Invocation *in) {
  const Arg *args = in->args;
  const char *source = args[3].is_given ? keep_string(in->binding, args[3].index) : NULL;
  const Level *level = level_find(in->ctx, (uint64_t)args[0].integer);
  if (!level) return fail(in->ctx, "the transform has returned");
  Tensor *lifted = op_lift(in->ctx, level, args[1].tensor, args[2].tensor);
  if (lifted) lift_of(lifted)->source = source;
  return lifted;
}

static int push_level(lua_State *L, const Invocation *in) {
  const Lift *lift = lift_of(in->result.tensor);
  lua_pushinteger(L, (lua_Integer)lift->level.id);
  if (lift->level.is_map) lua_pushinteger(L, lift->level.batch_size);
  return lift->level.is_map ? 2 : 1;
}

static Tensor *call_level_of(Invocation *in) {
  Tensor *x = in->result.tensor = tensor_settle(in->ctx, in->args[0].tensor);
  return x && lift_of(x) ? give_pushed(in, push_level) : give_nil(in);
}

static const Param lower_params[] = {LEVEL, INPUT, END};

static Tensor *call_lower(Invocation *in) {
  Context *ctx = in->ctx;
  uint64_t id = (uint64_t)in->args[0].integer;
  Tensor *x = tensor_settle(ctx, in->args[1].tensor);
  const Lift *lift = x ? lift_of(x) : NULL;
  if (!lift || lift->level.id < id) return give_nil(in);
  if (lift->level.id > id) return fail(ctx, "a tensor is from a transform that has not returned");
  Tensor *parts[] = {tensor_alias(ctx, lift->value), tensor_alias(ctx, lift->tangent)};
  return give_several(in, lift->tangent ? 2 : 1, parts);
}

static Tensor *call_identity(Invocation *in) { return op_identity(in->ctx, in->args[0].tensor); }
static Tensor *call_variable(Invocation *in) { return op_variable(in->ctx, in->args[0].tensor); }

static int push_outline(lua_State *L, const Invocation *in) {
  const Outline *outline = in->elements;
  lua_pushboolean(L, outline->reaches_outside);
  lua_pushboolean(L, outline->has_callbacks);
  lua_pushinteger(L, outline->largest);
  return 3;
}

static const Param outline_params[] = {REQUIRED("results", ARG_TENSORS),
                                       REQUIRED("variables", ARG_TENSORS), END};

static Tensor *call_outline(Invocation *in) {
  Outline *outline = scope_allocate(in->ctx, 1, sizeof *outline);
  in->elements = outline;
  bool ok = outline && outline_graph(in->ctx, in->args[0].tensors, in->args[1].tensors, outline);
  return ok ? give_pushed(in, push_outline) : NULL;
}

static const Param record_params[] = {
    REQUIRED("name", ARG_ANY),        REQUIRED("rule", ARG_ANY),
    REQUIRED("inputs", ARG_TENSORS),  REQUIRED("outputs", ARG_TENSORS),
    REQUIRED("is_saved", ARG_STRING), END};

// The last argument has a "1" for each input and output that the rule reads.
static Tensor *call_record(Invocation *in) {
  const Arg *args = in->args;
  CustomCall custom = {.inputs = args[2].tensors, .outputs = args[3].tensors};
  int count = custom.inputs.count + custom.outputs.count;
  bool *is_saved = scope_allocate(in->ctx, count, sizeof(bool));
  for (int i = 0; is_saved && i < count; i++) {
    is_saved[i] = (size_t)i < args[4].length && args[4].text[i] == '1';
  }
  custom.is_saved = is_saved;
  custom.name = keep_string(in->binding, args[0].index);
  custom.rule = keep_function(in->binding, args[1].index);
  return custom.rule ? give_list(in, record_custom(in->ctx, &custom)) : NULL;
}

static Callback *hook_of(const Tensor *x) { return &x->node->ports[x->output].hook; }

static int push_hook(lua_State *L, const Invocation *in) {
  push_kept(L, in->binding, *hook_of(in->args[0].tensor));
  return 1;
}

static const Param hook_params[] = {INPUT, REQUIRED("hook", ARG_ANY), END};

static Tensor *call_attach_hook(Invocation *in) {
  const Tensor *x = in->args[0].tensor;
  if (!x->requires_grad) return fail(in->ctx, "the tensor does not require a gradient");
  Callback function = keep_function(in->binding, in->args[1].index);
  if (!function) return NULL;
  if (*hook_of(x)) {
    in->ctx->callbacks->forget(in->ctx, function);
  } else {
    node_adopt_callback(in->ctx, hook_of(x), function);
  }
  return give_pushed(in, push_hook);
}

static Tensor *call_same_view(Invocation *in) {
  const Tensor *a = in->args[0].tensor, *b = in->args[1].tensor;
  return give_scalar(in, scalar_bool(data_storage(a) == data_storage(b) && a->offset == b->offset &&
                                     tensors_same_strides(a, b)));
}

const KeyedFunction transform_functions[] = {
    {"open_level",
     {"vmap", call_open_level, open_params, MECHANISM, 0, "Of vmap, or without a size of jvp."}},
    {"close_level", {"vmap", call_close_level, close_params, MECHANISM, 0, "Ends a transform."}},
    {"lift", {"transform", call_lift, lift_params, UNWATCHED, 0, "A tensor of a level."}},
    {"lower",
     {"transform", call_lower, lower_params, MECHANISM, 0,
      "Its parts, or nil for another tensor."}},
    {"level_of",
     {"transform", call_level_of, input_params, MECHANISM, 0, "Its level and batch size, if any."}},
    {"identity",
     {"transform", call_identity, input_params, UNWATCHED, 0,
      "The same, at a new node or at none."}},
    {"variable",
     {"grad", call_variable, input_params, UNWATCHED, 0, "The same, to differentiate by."}},
    {"outline", {"grad", call_outline, outline_params, MECHANISM, 0, "The fields of an Outline."}},
    {"same_view",
     {"functional_call", call_same_view, pair_params, MECHANISM, 0, "Whether two are one view."}},
    {"record",
     {"custom_op", call_record, record_params, MECHANISM | NO_RETRY, 0,
      "The outputs, in a graph."}},
    {"attach_hook",
     {"grad_hook", call_attach_hook, hook_params, MECHANISM, 0,
      "The hook that the tensor now has."}},
    {0},
};
