#include "autodiff/pass.h"

#include <string.h>

#include "autodiff/anomaly.h"
#include "autodiff/custom.h"
#include "autodiff/recompute.h"
#include "core/callbacks.h"
#include "core/event.h"
#include "core/lift.h"
#include "core/tracer.h"
#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"

// A plan cannot have the part of a pass that lies in a graph from before its call.
static bool check_within_trace(Context *ctx, const Tape *tape, uint64_t oldest) {
  for (size_t slot = 0; slot < tape->count && ctx->tracer; slot++) {
    const Node *node = tape->steps[slot].node;
    if (node->has_history && node->sequence > oldest) {
      return abandon_trace(ctx, "a gradient flows on into a graph from outside the function");
    }
  }
  return true;
}

bool pass_open(Context *ctx, Pass *pass, TensorList roots, uint64_t oldest, bool create_graph) {
  pass->grads = NULL;
  pass->n_done = 0;
  pass->callbacks_made = ctx->callbacks_made;
  pass->was_recording = set_recording(ctx, create_graph);
  if (!tape_open(ctx, &pass->tape, roots, oldest)) return false;
  if (!check_within_trace(ctx, &pass->tape, oldest)) return false;
  pass->grads = allocate(ctx, pass->tape.n_outputs * sizeof(Tensor *));
  if (pass->grads) memset(pass->grads, 0, pass->tape.n_outputs * sizeof(Tensor *));
  return pass->grads != NULL;
}

void pass_close(Context *ctx, Pass *pass) {
  for (size_t i = 0; pass->grads && i < pass->tape.n_outputs; i++) {
    tensor_release(ctx, pass->grads[i]);
  }
  deallocate(ctx, pass->grads, pass->tape.n_outputs * sizeof(Tensor *));
  for (size_t slot = 0; slot < pass->tape.count; slot++) {
    release_recomputed(ctx, &pass->tape.steps[slot]);
  }
  tape_close(ctx, &pass->tape);
  set_recording(ctx, pass->was_recording);
}

// The step that made a tensor, if a gradient for it would reach a target.
static Step *wanted_step(const Pass *pass, const Tensor *tensor) {
  Step *step = tensor->requires_grad ? tape_find(&pass->tape, tensor) : NULL;
  return step && (step->is_target || step->feeds_target) ? step : NULL;
}

bool pass_plan(Context *ctx, Pass *pass) {
  for (size_t slot = 0; slot < pass->tape.count; slot++) {
    Step *step = &pass->tape.steps[slot];
    const Call *call = &step->node->call;
    for (int i = 0; i < call->n_inputs; i++) {
      if (!wanted_step(pass, call->inputs[i])) continue;
      step->feeds_target = true;
      step->reads |= call->op->reads[reads_slot(i)];
    }
    bool needs_values = step->reads || node_is_cut(step->node);
    if (needs_values && !node_check_saved(ctx, step->node, step->reads)) return false;
  }
  return true;
}

bool pass_accumulate(Context *ctx, Pass *pass, const Tensor *tensor, Tensor *grad) {
  const Step *step = wanted_step(pass, tensor);
  if (!grad || !step) return grad != NULL;
  Tensor **total = pass_grads(pass, step) + tensor->output;
  if (ctx->detects_anomalies && !check_sum(ctx, step->node, *total, grad)) return false;
  if (*total && !ctx->is_recording && !lift_of(grad) && tensor_is_unshared(*total)) {
    return op_pointwise_into(ctx, OP_ADD, (Tensor *[]){*total, grad});
  }
  if (*total) grad = op_add(ctx, *total, grad);
  if (grad) tensor_replace(ctx, total, grad);
  return grad != NULL;
}

// A node keeps its outputs without an edge back to itself. A rule that is recorded needs one.
static Tensor *const *outputs_for_rules(Context *ctx, Node *node, Tensor *const *kept) {
  if (!ctx->is_recording || !kept[0]) return kept;
  TensorList outputs = tensor_list_new(ctx, node->call.n_outputs);
  for (int i = 0; i < outputs.count; i++) {
    outputs.items[i] = scope_adopt(ctx, tensor_copy_header(ctx, kept[i]));
    if (!outputs.items[i]) return NULL;
    if (dtype_is_float(kept[i]->dtype)) tensor_join_graph(outputs.items[i], node, i);
  }
  return outputs.items;
}

// Takes what a rule gave for one input.
static bool pass_on(Context *ctx, Pass *pass, const Node *node, const Backward *b, Tensor *grad) {
  const Tensor *input = node->call.inputs[b->input];
  grad = fit_gradient(ctx, grad, input);
  if (grad && ctx->detects_anomalies &&
      !check_no_new_nan(ctx, "the gradient of", node, grad, b->n_outputs, b->grads)) {
    return false;
  }
  if (!pass_accumulate(ctx, pass, input, grad)) return false;
  pass->next_input = b->input + 1;
  return true;
}

static bool run_own_rules(Context *ctx, Pass *pass, const Node *node, Backward *b) {
  bool ok = true;
  for (; ok && b->input < b->n_inputs; b->input++) {
    if (!wanted_step(pass, node->call.inputs[b->input])) continue;
    Scope scope = scope_open(ctx);
    Tensor *grad = node->call.op->vjp(ctx, b);
    if (!grad) extend_error(ctx, " (in the gradient of %s)", node->call.op->name);
    ok = pass_on(ctx, pass, node, b, grad);
    scope_close(ctx, scope);
  }
  return ok;
}

static bool run_joint_rule(Context *ctx, Pass *pass, const Node *node, Backward *b) {
  Tensor **grads = scope_zeroed(ctx, b->n_inputs, sizeof(Tensor *));
  bool ok = grads && node->call.op->joint_vjp(ctx, b, grads);
  if (!ok) extend_error(ctx, " (in the gradient of %s)", node->call.op->name);
  for (; ok && b->input < b->n_inputs; b->input++) {
    if (wanted_step(pass, node->call.inputs[b->input])) {
      ok = pass_on(ctx, pass, node, b, grads[b->input]);
    }
  }
  return ok;
}

static bool run_users_rule(Context *ctx, Pass *pass, const Node *node, Backward *b) {
  bool *is_wanted = scope_allocate(ctx, b->n_inputs, sizeof(bool));
  Tensor **grads = tensor_list_new(ctx, b->n_inputs).items;
  if (!is_wanted || !grads) return false;
  for (int i = 0; i < b->n_inputs; i++) is_wanted[i] = wanted_step(pass, b->inputs[i]) != NULL;
  bool ok = run_custom_rule(ctx, node, b, is_wanted, grads);
  for (; ok && b->input < b->n_inputs; b->input++) {
    if (grads[b->input]) ok = pass_on(ctx, pass, node, b, grads[b->input]);
  }
  return ok;
}

static bool run_rules(Context *ctx, Pass *pass, const Step *step) {
  Node *node = step->node;
  const Call *call = &node->call;
  Backward b = backward_of(call, pass_grads(pass, step));
  b.input = pass->next_input;
  if (step->recomputed) b.inputs = step->recomputed;
  b.outputs = outputs_for_rules(ctx, node, b.inputs + call->n_inputs);
  if (!b.outputs) return false;
  Event event;
  event_start(ctx, &event, node_op_name(node), true);
  bool was_running = node->is_running;
  node->is_running = true;
  bool ok = node_is_custom(node)
                ? run_users_rule(ctx, pass, node, &b)
                : (call->op->vjp ? run_own_rules : run_joint_rule)(ctx, pass, node, &b);
  node->is_running = was_running;
  return event_finish(ctx, &event, ok);
}

static bool run_hooks(Context *ctx, const Pass *pass, const Step *step, const Port *ports) {
  for (int i = 0; ports && i < step->node->call.n_outputs; i++) {
    Tensor **grad = pass_grads(pass, step) + i;
    if (!ports[i].hook || !*grad) continue;
    Tensor *result = run_hook(ctx, ports[i].hook, *grad);
    if (!result) return false;
    if (ctx->detects_anomalies &&
        !check_no_new_nan(ctx, "a hook on", step->node, result, 1, grad)) {
      return false;
    }
    tensor_replace(ctx, grad, result);
  }
  return true;
}

// Saved values are checked once more, since a hook may have written to them or released them.
static bool feed_inputs(Context *ctx, Pass *pass, size_t slot) {
  Step *step = &pass->tape.steps[slot];
  bool lacks_values = step->reads && step->node->checkpoint && !step->recomputed;
  if (lacks_values && !recompute_saved(ctx, &pass->tape, slot)) return false;
  bool may_be_stale = step->reads && ctx->callbacks_made != pass->callbacks_made;
  return (!may_be_stale || node_check_saved(ctx, step->node, step->reads)) &&
         run_rules(ctx, pass, step);
}

bool pass_may_retry(Context *ctx, uint64_t callbacks_made) {
  return ctx->callbacks_made == callbacks_made && ctx->callbacks && ctx->callbacks->reclaim(ctx);
}

static bool run_step(Context *ctx, Pass *pass, size_t slot) {
  Step *step = &pass->tape.steps[slot];
  if (!run_hooks(ctx, pass, step, step->node->outer_ports)) return false;
  if (!run_hooks(ctx, pass, step, step->node->ports)) return false;
  if (!step->feeds_target) return true;
  Scope scope = scope_open(ctx);
  uint64_t callbacks_made = ctx->callbacks_made;
  pass->next_input = 0;
  if (feed_inputs(ctx, pass, slot)) return true;
  scope_close(ctx, scope);
  return pass_may_retry(ctx, callbacks_made) && feed_inputs(ctx, pass, slot);
}

static bool has_gradient(const Pass *pass, const Step *step) {
  for (int i = 0; i < step->node->call.n_outputs; i++) {
    if (pass_grads(pass, step)[i]) return true;
  }
  return false;
}

bool pass_run_through(Context *ctx, Pass *pass, size_t last_slot, bool retain_graph) {
  for (size_t slot = pass->tape.count - pass->n_done; slot-- > last_slot; pass->n_done++) {
    Step *step = &pass->tape.steps[slot];
    if (!has_gradient(pass, step)) continue;
    Scope scope = scope_open(ctx);
    bool ok = run_step(ctx, pass, slot);
    scope_close(ctx, scope);
    if (!ok) return false;
    release_recomputed(ctx, step);
    if (!retain_graph && step->feeds_target) node_drop_saved(ctx, step->node);
    for (int i = 0; !step->is_target && i < step->node->call.n_outputs; i++) {
      tensor_replace(ctx, pass_grads(pass, step) + i, NULL);
    }
  }
  return true;
}

bool pass_run(Context *ctx, Pass *pass, bool retain_graph) {
  return pass_run_through(ctx, pass, 0, retain_graph);
}
