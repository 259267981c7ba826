#include "autodiff/pass.h"

#include <stdio.h>
#include <string.h>

#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"

bool pass_open(Context *ctx, Pass *pass, TensorList roots, uint64_t oldest, bool create_graph) {
  pass->grads = NULL;
  pass->was_recording = set_recording(ctx, create_graph);
  if (!tape_open(ctx, &pass->tape, roots, oldest)) return false;
  pass->grads = allocate(ctx, pass->tape.n_outputs * sizeof(Tensor *));
  if (pass->grads) memset(pass->grads, 0, pass->tape.n_outputs * sizeof(Tensor *));
  return pass->grads != NULL;
}

void pass_close(Context *ctx, Pass *pass) {
  for (size_t i = 0; pass->grads && i < pass->tape.n_outputs; i++) {
    tensor_release(ctx, pass->grads[i]);
  }
  deallocate(ctx, pass->grads, pass->tape.n_outputs * sizeof(Tensor *));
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
    unsigned reads = 0;
    for (int i = 0; i < call->n_inputs; i++) {
      if (!wanted_step(pass, call->inputs[i])) continue;
      step->feeds_target = true;
      reads |= call->op->reads[reads_slot(i)];
    }
    if (reads && !node_check_saved(ctx, step->node, reads)) return false;
  }
  return true;
}

bool pass_accumulate(Context *ctx, Pass *pass, const Tensor *tensor, Tensor *grad) {
  const Step *step = wanted_step(pass, tensor);
  if (!grad || !step) return grad != NULL;
  Tensor **total = pass_grads(pass, step) + tensor->output;
  if (*total && !ctx->is_recording && tensor_is_unshared(*total)) {
    return op_pointwise_into(ctx, OP_ADD, (Tensor *[]){*total, grad});
  }
  if (*total) grad = op_add(ctx, *total, grad);
  if (grad) tensor_replace(ctx, total, grad);
  return grad != NULL;
}

// A node keeps its outputs without an edge back to itself. A rule that is recorded needs one.
static Tensor *const *outputs_for_rules(Context *ctx, Node *node) {
  const Call *call = &node->call;
  if (!ctx->is_recording || !call->outputs[0]) return call->outputs;
  TensorList outputs = tensor_list_new(ctx, call->n_outputs);
  for (int i = 0; i < outputs.count; i++) {
    outputs.items[i] = tensor_detach(ctx, call->outputs[i]);
    if (!outputs.items[i]) return NULL;
    if (dtype_is_float(outputs.items[i]->dtype)) tensor_join_graph(outputs.items[i], node, i);
  }
  return outputs.items;
}

static Tensor *run_rule(Context *ctx, const Primitive *op, const Backward *backward) {
  Tensor *grad = op->vjp(ctx, backward);
  if (grad) return grad;
  size_t length = strlen(ctx->error);
  snprintf(ctx->error + length, sizeof ctx->error - length, " (in the gradient of %s)", op->name);
  return NULL;
}

static bool run_rules(Context *ctx, Pass *pass, const Step *step) {
  const Call *call = &step->node->call;
  Tensor **grads = pass_grads(pass, step);
  Backward backward = {.inputs = call->inputs,
                       .n_inputs = call->n_inputs,
                       .outputs = outputs_for_rules(ctx, step->node),
                       .n_outputs = call->n_outputs,
                       .attrs = call->attrs,
                       .grads = grads,
                       .grad = grads[0]};
  bool ok = backward.outputs != NULL;
  for (; ok && backward.input < call->n_inputs; backward.input++) {
    const Tensor *input = call->inputs[backward.input];
    if (!wanted_step(pass, input)) continue;
    Scope scope = scope_open(ctx);
    Tensor *grad = op_sum_to(ctx, run_rule(ctx, call->op, &backward), input);
    ok = pass_accumulate(ctx, pass, input, op_cast(ctx, grad, input->dtype));
    scope_close(ctx, scope);
  }
  return ok;
}

static bool has_gradient(const Pass *pass, const Step *step) {
  for (int i = 0; i < step->node->call.n_outputs; i++) {
    if (pass_grads(pass, step)[i]) return true;
  }
  return false;
}

bool pass_run(Context *ctx, Pass *pass, bool retain_graph) {
  for (size_t slot = pass->tape.count; slot-- > 0;) {
    const Step *step = &pass->tape.steps[slot];
    if (!step->feeds_target || !has_gradient(pass, step)) continue;
    Scope scope = scope_open(ctx);
    bool ok = run_rules(ctx, pass, step);
    scope_close(ctx, scope);
    if (!ok) return false;
    if (!retain_graph) node_drop_saved(ctx, step->node);
    for (int i = 0; !step->is_target && i < step->node->call.n_outputs; i++) {
      tensor_replace(ctx, pass_grads(pass, step) + i, NULL);
    }
  }
  return true;
}
