// Forward mode: an op computes its outputs' tangents along with their values, and keeps nothing.
#include "autodiff/levels.h"
#include "autodiff/reverse.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/reduce.h"
#include "ops/view.h"

static bool is_float(const Tensor *tensor) { return dtype_is_float(tensor->dtype); }

static bool tangents_by_rule(Context *ctx, const Call *call, Tensor **tangents, Tensor **results) {
  Forward forward = {.call = call,
                     .inputs = call->inputs,
                     .outputs = call->outputs,
                     .tangents = tangents,
                     .tangent = tangents[0]};
  for (; forward.output < call->n_outputs; forward.output++) {
    const Tensor *output = call->outputs[forward.output];
    if (!is_float(output)) continue;
    Scope scope = scope_open(ctx);
    Tensor *tangent =
        op_expand_like(ctx, op_cast(ctx, call->op->jvp(ctx, &forward), output->dtype), output);
    if (!(results[forward.output] = scope_return(ctx, scope, tangent))) return false;
  }
  return true;
}

static void append(TensorList *list, Tensor *tensor) { list->items[list->count++] = tensor; }

static TensorList empty_list(Context *ctx, int capacity) {
  return (TensorList){tensor_list_new(ctx, capacity).items, 0};
}

// The rule of reverse mode is linear in the outputs' gradients. So its own gradient by those, with
// the tangents for weights, applies the Jacobian itself.
static bool transpose_rule(Context *ctx, const Call *call, Tensor **tangents, Tensor **results,
                           bool create_graph) {
  TensorList grads = empty_list(ctx, call->n_outputs), pulled = empty_list(ctx, call->n_inputs);
  TensorList weights = empty_list(ctx, call->n_inputs);
  if (ctx->has_failed) return false;
  for (int i = 0; i < call->n_outputs; i++) {
    if (!is_float(call->outputs[i])) continue;
    results[i] = op_variable(ctx, op_zeros_like(ctx, call->outputs[i]));
    append(&grads, results[i]);
  }
  Backward backward = backward_of(call, results);
  for (; !ctx->has_failed && backward.input < call->n_inputs; backward.input++) {
    const Tensor *input = call->inputs[backward.input];
    if (!tangents[backward.input]) continue;
    append(&pulled, fit_gradient(ctx, call->op->vjp(ctx, &backward), input));
    append(&weights, tangents[backward.input]);
  }
  if (ctx->has_failed) return false;
  ReverseOptions options = {
      .retain_graph = true, .create_graph = create_graph, .allow_unused = true};
  TensorList found = gradients_of(ctx, pulled, grads, weights, options);
  for (int i = 0, next = 0; found.items && i < call->n_outputs; i++) {
    if (results[i]) results[i] = found.items[next++];
  }
  return found.items != NULL;
}

static bool tangents_by_transposing(Context *ctx, const Call *call, Tensor **tangents,
                                    Tensor **results) {
  bool create_graph = needs_gradient(ctx, call->n_inputs, call->inputs);
  for (int i = 0; i < call->n_inputs; i++) {
    create_graph |= tangents[i] && needs_gradient(ctx, 1, &tangents[i]);
  }
  bool was_recording = set_recording(ctx, true);
  bool ok = transpose_rule(ctx, call, tangents, results, create_graph);
  set_recording(ctx, was_recording);
  return ok;
}

static bool check_tangents_known(Context *ctx, const Call *call, const Level *level) {
  for (int i = 0; i < call->n_inputs; i++) {
    const Lift *lift = lift_at(call->inputs[i], level);
    if (!lift || lift->tangent) continue;
    return fail(ctx,
                "a second derivative cannot go through a tensor in the ctx of %s that is neither "
                "an input nor an output; compute it from those in the rule",
                lift->source ? lift->source : "a custom op");
  }
  return true;
}

static bool lift_outputs(Context *ctx, const Call *call, const Level *level, Tensor **tangents) {
  Tensor **results = scope_zeroed(ctx, call->n_outputs, sizeof(Tensor *));
  if (!results) return false;
  if (!(call->op->jvp ? tangents_by_rule : tangents_by_transposing)(ctx, call, tangents, results)) {
    extend_error(ctx, " (in the tangent of %s)", call->op->name);
    return false;
  }
  for (int i = 0; i < call->n_outputs; i++) {
    if (results[i]) call->outputs[i] = tensor_lift(ctx, level, call->outputs[i], results[i]);
    if (!call->outputs[i]) return false;
  }
  return true;
}

bool run_with_tangents(Context *ctx, const Call *call, const Level *level) {
  Call lower = *call;
  lower.inputs = tensor_list_new(ctx, call->n_inputs).items;
  Tensor **tangents = tensor_list_new(ctx, call->n_inputs).items;
  if (!lower.inputs || !tangents) return false;
  for (int i = 0; i < call->n_inputs; i++) {
    const Lift *lift = lift_at(call->inputs[i], level);
    lower.inputs[i] = lift ? lift->value : call->inputs[i];
    tangents[i] = lift ? lift->tangent : NULL;
  }
  if (!apply_call(ctx, &lower)) return false;
  return !has_float_output(call) ||
         (check_tangents_known(ctx, call, level) && lift_outputs(ctx, &lower, level, tangents));
}
