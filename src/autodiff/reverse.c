#include "autodiff/reverse.h"

#include "autodiff/anomaly.h"
#include "autodiff/pass.h"
#include "core/event.h"
#include "core/lift.h"
#include "core/tracer.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise.h"

static bool check_seed(Context *ctx, const Tensor *output, const Tensor *gradient) {
  if (!gradient || (tensors_same_shape(output, gradient) && output->backend == gradient->backend)) {
    return true;
  }
  return fail(ctx, "an output of shape %s on %s cannot have a gradient of shape %s on %s",
              tensor_shape_text(output).text, output->backend->name,
              tensor_shape_text(gradient).text, gradient->backend->name);
}

static bool seed(Context *ctx, Pass *pass, const Tensor *output, Tensor *gradient) {
  Scope scope = scope_open(ctx);
  Event event;
  event_start(ctx, &event, "seed_grad", true);
  gradient = gradient ? op_like(ctx, gradient, output) : op_full_like(ctx, output, 1);
  bool ok = pass_accumulate(ctx, pass, output, gradient);
  scope_close(ctx, scope);
  return event_finish(ctx, &event, ok);
}

// Makes a gradient of the pass fit to hand out: with storage of its own, and laid out as its
// tensor is, which lets optimizers walk both as flat arrays. Most already are.
static bool make_private(Context *ctx, Tensor **grad, const Tensor *tensor) {
  // A leaf may have been moved or converted since the graph was recorded.
  Tensor *own = op_transfer(ctx, op_cast(ctx, *grad, tensor->dtype), tensor->backend);
  if (!own) return false;
  bool is_laid_out =
      tensor_is_dense(tensor) ? tensors_same_strides(own, tensor) : own->is_contiguous;
  if (!is_laid_out || !tensor_is_unshared(own)) own = op_clone_like(ctx, own, tensor);
  if (own) tensor_replace(ctx, grad, own);
  return own != NULL;
}

static bool adds_in_place(const Context *ctx, const Tensor *old, const Tensor *grad) {
  if (!old || lift_of(old) || lift_of(grad)) return false;
  return !ctx->is_recording && !old->requires_grad && !tensor_overlaps_itself(old);
}

// All that can fail in adding a gradient to `.grad`.
static bool prepare_deposit(Context *ctx, Tensor *owner, Tensor **grad) {
  if (!make_private(ctx, grad, owner)) return false;
  if (lift_of(*grad) && !lift_of(owner)) {
    return fail(ctx, "a gradient from under vmap or jvp cannot go into the .grad of a tensor from "
                     "outside; use wick.grad there");
  }
  if (ctx->detects_anomalies && !check_sum(ctx, owner->node, owner->grad, *grad)) return false;
  if (!owner->grad || adds_in_place(ctx, owner->grad, *grad)) return true;
  Tensor *sum = op_add(ctx, *grad, owner->grad);
  if (sum) tensor_replace(ctx, grad, sum);
  return sum != NULL;
}

static bool deposit(Context *ctx, Tensor *owner, Tensor **grad) {
  if (adds_in_place(ctx, owner->grad, *grad)) {
    return op_pointwise_into(ctx, OP_ADD, (Tensor *[]){owner->grad, *grad});
  }
  tensor_replace(ctx, &owner->grad, *grad);
  return true;
}

// A kernel that the program supplies could free either.
static bool borrow_with_grad(Context *ctx, Tensor *owner) {
  return touch_grad(ctx, owner, true) && scope_borrow(ctx, owner) &&
         (!owner->grad || scope_borrow(ctx, owner->grad));
}

typedef bool (*Action)(Context *ctx, Tensor *owner, Tensor **grad);

static bool act_on_owner(Context *ctx, Action action, const Port *port, Tensor **grad) {
  Tensor *owner = port->owner;
  if (!owner || !*grad) return true;
  Scope scope = scope_open(ctx);
  bool ok = borrow_with_grad(ctx, owner) && action(ctx, owner, grad);
  scope_close(ctx, scope);
  return ok;
}

static bool for_each_owner(Context *ctx, const Pass *pass, Action action) {
  bool ok = true;
  for (size_t slot = 0; ok && slot < pass->tape.count; slot++) {
    const Step *step = &pass->tape.steps[slot];
    Tensor **grads = pass_grads(pass, step);
    for (int i = 0; ok && step->is_target && i < step->node->call.n_outputs; i++) {
      const Port *port = &step->node->ports[i];
      uint64_t callbacks_made = ctx->callbacks_made;
      ok = act_on_owner(ctx, action, port, &grads[i]) ||
           (pass_may_retry(ctx, callbacks_made) && act_on_owner(ctx, action, port, &grads[i]));
    }
  }
  return ok;
}

static bool deposit_all(Context *ctx, const Pass *pass) {
  Event event;
  event_start(ctx, &event, "accumulate_grad", true);
  bool ok = for_each_owner(ctx, pass, prepare_deposit) && for_each_owner(ctx, pass, deposit);
  return event_finish(ctx, &event, ok);
}

// A leaf that has been collected needs no gradient. But whether hooks and custom rules on the way
// to it run must not depend on when that happened.
static void target_owners(const Context *ctx, Tape *tape) {
  bool calls_back = false;
  for (size_t slot = 0; slot < tape->count && ctx->n_graph_callbacks > 0; slot++) {
    calls_back |= node_calls_back(tape->steps[slot].node);
  }
  for (size_t slot = 0; slot < tape->count; slot++) {
    Step *step = &tape->steps[slot];
    step->is_target = calls_back && step->node->is_orphan;
    for (int i = 0; i < step->node->call.n_outputs; i++) {
      step->is_target |= step->node->ports[i].owner != NULL;
    }
  }
}

bool backward(Context *ctx, Tensor *output, Tensor *gradient, ReverseOptions options) {
  if (!output->requires_grad) {
    return fail(ctx,
                "the tensor does not depend on one that requires a gradient; set requires_grad "
                "on its inputs, and compute it outside no_grad");
  }
  if (!gradient && output->numel != 1) {
    return fail(ctx,
                "a tensor of shape %s needs a gradient argument; or reduce it with sum() first",
                tensor_shape_text(output).text);
  }
  // A finalizer may run during the pass, and free the tensor that holds its graph.
  if (!check_seed(ctx, output, gradient) || !scope_borrow(ctx, output)) return false;
  Pass pass;
  bool ok = pass_open(ctx, &pass, (TensorList){&output, 1}, 0, options.create_graph);
  if (ok) target_owners(ctx, &pass.tape);
  ok = ok && pass_plan(ctx, &pass) && seed(ctx, &pass, output, gradient);
  if (ok) {
    ok = options.claimant ? pass_run_with_claims(ctx, &pass, options.claimant, options.retain_graph)
                          : pass_run(ctx, &pass, options.retain_graph);
    ok = ok && deposit_all(ctx, &pass);
    forbid_retry(ctx);
  }
  pass_close(ctx, &pass);
  return ok;
}

static bool check_request(Context *ctx, TensorList outputs, TensorList inputs,
                          TensorList grad_outputs) {
  if (grad_outputs.items && grad_outputs.count != outputs.count) {
    return fail(ctx, "there are %d outputs but %d grad_outputs", outputs.count, grad_outputs.count);
  }
  for (int i = 0; grad_outputs.items && i < grad_outputs.count; i++) {
    if (!check_seed(ctx, outputs.items[i], grad_outputs.items[i])) return false;
  }
  for (int i = 0; i < inputs.count; i++) {
    if (!inputs.items[i]->requires_grad) {
      return fail(
          ctx,
          "input %d does not require a gradient; set its requires_grad before computing with it",
          i + 1);
    }
  }
  return true;
}

static void mark_used(const Tape *tape, bool *is_used, int count, Tensor *const *tensors) {
  for (int i = 0; i < count; i++) {
    const Step *step = tensors[i]->requires_grad ? tape_find(tape, tensors[i]) : NULL;
    if (step) is_used[step->first_output + (size_t)tensors[i]->output] = true;
  }
}

// A node may be on the tape for the sake of another of its outputs, so use is told by output.
static bool target_inputs(Context *ctx, Tape *tape, TensorList outputs, TensorList inputs,
                          bool allow_unused) {
  bool *is_used = scope_zeroed(ctx, (int64_t)tape->n_outputs, sizeof(bool));
  if (!is_used) return false;
  mark_used(tape, is_used, outputs.count, outputs.items);
  for (size_t slot = 0; slot < tape->count; slot++) {
    const Call *call = &tape->steps[slot].node->call;
    mark_used(tape, is_used, call->n_inputs, call->inputs);
  }
  for (int i = 0; i < inputs.count; i++) {
    Step *step = tape_find(tape, inputs.items[i]);
    if (step && is_used[step->first_output + (size_t)inputs.items[i]->output]) {
      step->is_target = true;
    } else if (!allow_unused) {
      return fail(
          ctx, "the outputs do not depend on input %d; pass { allow_unused = true } to get zeros",
          i + 1);
    }
  }
  return true;
}

static Tensor *gradient_of(Context *ctx, const Pass *pass, const Tensor *input) {
  const Step *step = tape_find(&pass->tape, input);
  Tensor **grad = step ? pass_grads(pass, step) + input->output : NULL;
  if (!grad || !*grad) return op_zeros_like(ctx, input);
  Scope scope = scope_open(ctx);
  return scope_return(ctx, scope, make_private(ctx, grad, input) ? *grad : NULL);
}

static bool collect(Context *ctx, const Pass *pass, TensorList inputs, TensorList results) {
  for (int i = 0; i < inputs.count; i++) {
    uint64_t callbacks_made = ctx->callbacks_made;
    results.items[i] = gradient_of(ctx, pass, inputs.items[i]);
    if (!results.items[i] && pass_may_retry(ctx, callbacks_made)) {
      results.items[i] = gradient_of(ctx, pass, inputs.items[i]);
    }
    if (!results.items[i]) return false;
  }
  return true;
}

TensorList gradients_of(Context *ctx, TensorList outputs, TensorList inputs,
                        TensorList grad_outputs, ReverseOptions options) {
  TensorList results = tensor_list_new(ctx, inputs.count);
  if (!results.items || !check_request(ctx, outputs, inputs, grad_outputs)) return (TensorList){0};
  Pass pass;
  bool ok = pass_open(ctx, &pass, outputs, oldest_sequence(inputs), options.create_graph) &&
            target_inputs(ctx, &pass.tape, outputs, inputs, options.allow_unused) &&
            pass_plan(ctx, &pass);
  for (int i = 0; ok && i < outputs.count; i++) {
    ok = seed(ctx, &pass, outputs.items[i], grad_outputs.items ? grad_outputs.items[i] : NULL);
  }
  if (ok) {
    ok = pass_run(ctx, &pass, options.retain_graph) && collect(ctx, &pass, inputs, results);
    forbid_retry(ctx);
  }
  pass_close(ctx, &pass);
  return ok ? results : (TensorList){0};
}
