#include "autodiff/custom.h"

#include "core/callbacks.h"
#include "ops/convert.h"
#include "ops/view.h"

static const Primitive custom_op = {
    .id = OP_CUSTOM,
    .name = "custom_op",
    .reads = {READS_ALL | READS_OUTPUT, READS_ALL | READS_OUTPUT, READS_ALL | READS_OUTPUT}};

// NULL without an error if there is nothing to record.
static Node *record_call(Context *ctx, const CustomCall *custom, TensorList results) {
  for (int i = 0; i < results.count; i++) {
    results.items[i] = scope_adopt(ctx, tensor_copy_header(ctx, custom->outputs.items[i]));
    if (!results.items[i]) return NULL;
  }
  Call call = {.op = &custom_op,
               .inputs = custom->inputs.items,
               .n_inputs = custom->inputs.count,
               .outputs = results.items,
               .n_outputs = results.count};
  if (!needs_gradient(ctx, call.n_inputs, call.inputs) || !node_record(ctx, &call)) return NULL;
  for (int i = 0; i < results.count; i++) {
    if (results.items[i]->node) return results.items[i]->node;
  }
  return NULL;
}

TensorList record_custom(Context *ctx, const CustomCall *custom) {
  TensorList results = tensor_list_new(ctx, custom->outputs.count);
  Node *node = results.items ? record_call(ctx, custom, results) : NULL;
  if (!node) {
    ctx->callbacks->forget(ctx, custom->rule);
    return ctx->has_failed ? (TensorList){0} : results;
  }
  node->caller = custom->name;
  node_adopt_callback(ctx, &node->rule, custom->rule);
  for (int i = 0; i < custom->inputs.count + custom->outputs.count; i++) {
    if (!custom->is_saved[i]) node_unsave(ctx, node, i);
  }
  return results;
}

// A gradient from the program, fit for a pass to work with.
static Tensor *accept(Context *ctx, const char *source, Tensor *grad, const Tensor *like) {
  if (!tensors_same_shape(grad, like) || grad->backend != like->backend ||
      !dtype_is_float(grad->dtype)) {
    return fail(ctx, "%s gave a %s %s gradient on %s for a %s %s tensor on %s", source,
                tensor_shape_text(grad).text, dtype_name(grad->dtype), grad->backend->name,
                tensor_shape_text(like).text, dtype_name(like->dtype), like->backend->name);
  }
  return op_cast(ctx, op_identity(ctx, grad), like->dtype);
}

static Tensor *if_saved(Context *ctx, const Tensor *kept) {
  return kept->storage ? tensor_alias(ctx, kept) : NULL;
}

bool run_custom_rule(Context *ctx, const Node *node, const Backward *backward,
                     const bool *is_wanted, Tensor **grads) {
  int n_inputs = backward->n_inputs, n_outputs = backward->n_outputs;
  TensorList args = tensor_list_new(ctx, 2 * ((int64_t)n_inputs + n_outputs));
  Tensor **next = args.items;
  if (!next) return false;
  for (int i = 0; i < n_inputs; i++) *next++ = if_saved(ctx, backward->inputs[i]);
  for (int i = 0; i < n_outputs; i++) *next++ = if_saved(ctx, backward->outputs[i]);
  // Gradients share memory within a pass, and the rule might write to its own.
  for (int i = 0; i < n_outputs; i++) *next++ = op_clone(ctx, backward->grads[i]);
  for (int i = 0; i < n_inputs; i++) *next++ = tensor_number(ctx, scalar_bool(is_wanted[i]));
  Exchange exchange = {args.items, args.count, grads, n_inputs};
  if (ctx->has_failed || !ctx->callbacks->call(ctx, node->rule, &exchange)) return false;
  for (int i = 0; i < n_inputs; i++) {
    bool is_used = is_wanted[i] && grads[i];
    grads[i] = is_used ? accept(ctx, node->caller, grads[i], backward->inputs[i]) : NULL;
  }
  return !ctx->has_failed;
}

Tensor *run_hook(Context *ctx, Callback hook, Tensor *grad) {
  Tensor *result;
  if (!ctx->callbacks->call(ctx, hook, &(Exchange){&grad, 1, &result, 1})) return NULL;
  return result ? accept(ctx, "a hook", result, grad) : grad;
}
