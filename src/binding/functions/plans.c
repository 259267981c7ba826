// A plan as Lua tables, for wick.explain. It is private.
#include "binding/compiled.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/pointwise.h"

static void append_string(lua_State *L, const char *text) {
  lua_pushstring(L, text);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void append_ops(lua_State *L, const Call *call) {
  append_string(L, call->op->name);
  if (call->op->id != OP_MATMUL && call->op->id != OP_LINEAR) return;
  if (call->n_inputs > 2) append_string(L, "bias");
  if (call->attrs) {
    append_string(L, pointwise_op(((const ProductAttrs *)call->attrs)->activation)->primitive.name);
  }
}

static void push_step(lua_State *L, const Instruction *instruction) {
  static const char *const kinds[] = {"kernel", "decomposition", "fused", "hook", "", "backup"};
  const Call *call = &instruction->call;
  lua_newtable(L);
  set_string_field(L, "kind", kinds[instruction->action]);
  set_string_field(L, "caller", instruction->caller);
  int64_t bytes = 0;
  for (int i = 0; i < call->n_outputs; i++) {
    bytes += call->outputs[i]->numel * dtype_size(call->outputs[i]->dtype);
  }
  set_integer_field(L, "bytes", bytes);
  lua_newtable(L);
  if (call->op) append_ops(L, call);
  for (int i = 0; instruction->action == RUNS_REGION && i < instruction->n_parts; i++) {
    append_ops(L, call = &instruction->parts[i]->call);
  }
  lua_setfield(L, -2, "ops");
  if (call->n_outputs == 0) return;
  push_integer_list(L, call->outputs[0]->ndim, call->outputs[0]->shape);
  lua_setfield(L, -2, "shape");
  set_string_field(L, "dtype", dtype_name(call->outputs[0]->dtype));
}

static void set_byte_counts(lua_State *L, const Plan *plan) {
  int64_t arenas = 0, parts = 0, results = 0, constants = 0;
  for (size_t i = 0; i < plan->buffers.count; i++) {
    const Buffer *buffer = plan->buffers.items[i];
    if (buffer->kind == BUFFER_CONSTANT && buffer->real) constants += (int64_t)buffer->storage.size;
    if (buffer->arena) parts += (int64_t)buffer->storage.size;
  }
  for (size_t i = 0; i < plan->fresh.count; i++) {
    const Buffer *buffer = plan->fresh.items[i];
    *(buffer->escapes ? &results : &arenas) += (int64_t)buffer->storage.size;
  }
  set_integer_field(L, "temporary_bytes", arenas);
  set_integer_field(L, "unshared_bytes", parts);
  set_integer_field(L, "result_bytes", results);
  set_integer_field(L, "constant_bytes", constants);
}

static int push_plan(lua_State *L, const Invocation *in) {
  const Plan *plan = in->elements;
  lua_newtable(L);
  set_string_field(L, "eager_reason", plan->eager_reason);
  if (plan->eager_reason) return 1;
  set_integer_field(L, "traced", (int64_t)plan->n_traced);
  set_byte_counts(L, plan);
  push_integer_list(L, PASS_BUFFER_REUSE, plan->savings);
  lua_setfield(L, -2, "savings");
  lua_newtable(L);
  lua_Integer count = 0;
  for (size_t i = 0; i < plan->instructions.count; i++) {
    const Instruction *instruction = plan->instructions.items[i];
    if (instruction->action == BINDS_GRAD) continue;
    push_step(L, instruction);
    lua_rawseti(L, -2, ++count);
  }
  lua_setfield(L, -2, "steps");
  return 1;
}

static Tensor *call_describe(Invocation *in) {
  const PlanHandle *handle =
      in->args[0].is_given ? to_plan(in->L, in->binding, in->args[0].index) : NULL;
  if (!handle || !handle->plan.is_ready) return fail(in->ctx, "needs a plan");
  in->elements = &handle->plan;
  return give_pushed(in, push_plan);
}

const KeyedFunction plan_functions[] = {
    {"describe_plan",
     {"explain", call_describe, value_params, MECHANISM, 0, "Its steps and bytes."}},
    {0},
};
