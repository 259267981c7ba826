#include "core/node.h"

#include <stdio.h>
#include <string.h>

#include "core/callbacks.h"
#include "core/loan.h"
#include "core/tracer.h"

// One block holds the node, its arrays and its attributes. The arrays start out zeroed.
Node *node_new(Context *ctx, const Call *call) {
  size_t n_outputs = (size_t)call->n_outputs;
  size_t n_tensors = (size_t)call->n_inputs + n_outputs;
  size_t arrays_size = n_tensors * (sizeof(Tensor *) + sizeof(uint64_t)) + n_outputs * sizeof(Port);
  size_t size = sizeof(Node) + arrays_size + call->attrs_size;
  Node *node = allocate(ctx, size);
  if (!node) return NULL;
  *node = (Node){.sequence = ++ctx->nodes_made,
                 .caller = ctx->caller,
                 .site = ctx->site,
                 .call = *call,
                 .size = size};
  node->versions = memset(node + 1, 0, arrays_size);
  node->call.inputs = (Tensor **)(node->versions + n_tensors);
  node->call.outputs = node->call.inputs + call->n_inputs;
  node->ports = (Port *)(node->call.outputs + n_outputs);
  if (call->attrs) {
    node->call.attrs = memcpy(node->ports + n_outputs, call->attrs, call->attrs_size);
  }
  return node;
}

// The inputs, followed by the outputs.
static Tensor **kept_tensors(const Node *node) { return node->call.inputs; }

static bool is_read(const Node *node, unsigned reads, int kept) {
  return kept < node->call.n_inputs ? reads_input(reads, kept) : reads & READS_OUTPUT;
}

void node_adopt_callback(Context *ctx, Callback *slot, Callback function) {
  *slot = function;
  ctx->n_graph_callbacks++;
}

static void drop_callback(Context *ctx, Callback *slot) {
  if (!*slot) return;
  ctx->callbacks->forget(ctx, *slot);
  ctx->n_graph_callbacks--;
  *slot = 0;
}

static void node_free(Context *ctx, Node *node) {
  for (int i = 0; i < count_kept(node); i++) tensor_release(ctx, kept_tensors(node)[i]);
  for (int i = 0; i < node->call.n_outputs; i++) drop_callback(ctx, &node->ports[i].hook);
  drop_callback(ctx, &node->rule);
  deallocate(ctx, node, node->size);
}

// Releasing a node's inputs may bring more nodes here. They wait in a list for the outermost call.
void node_release(Context *ctx, Node *node) {
  if (--node->refs > 0) return;
  node->next_dying = ctx->dying_nodes;
  ctx->dying_nodes = node;
  if (ctx->is_freeing_nodes) return;
  ctx->is_freeing_nodes = true;
  while ((node = ctx->dying_nodes)) {
    ctx->dying_nodes = node->next_dying;
    node_free(ctx, node);
  }
  ctx->is_freeing_nodes = false;
}

void tensor_join_graph(Tensor *tensor, Node *node, int output) {
  node->refs++;
  tensor->node = node;
  tensor->output = output;
  tensor->requires_grad = true;
}

void tensor_leave_graph(Context *ctx, Tensor *tensor) {
  Node *node = tensor->node;
  Port *port = &node->ports[tensor->output];
  if (port->owner == tensor) {
    port->owner = NULL;
    node->is_orphan = node_is_leaf(node);
  }
  tensor->node = NULL;
  tensor->output = 0;
  tensor->requires_grad = false;
  node_release(ctx, node);
}

Tensor *tensor_alias(Context *ctx, const Tensor *tensor) {
  Tensor *alias = tensor ? scope_adopt(ctx, tensor_copy_header(ctx, tensor)) : NULL;
  if (alias && tensor->requires_grad) tensor_join_graph(alias, tensor->node, tensor->output);
  return alias;
}

bool tensor_start_graph(Context *ctx, Tensor *tensor) {
  Node *leaf = node_new(ctx, &(Call){.n_outputs = 1});
  if (leaf) tensor_join_graph(tensor, leaf, 0);
  return leaf != NULL;
}

static uint64_t version_of(const Tensor *tensor) {
  return tensor->storage ? data_storage(tensor)->version : 0;
}

static Tensor *keep(Context *ctx, Node *node, int kept, const Tensor *tensor, bool is_checked) {
  node->versions[kept] = is_checked && tensor->storage ? stamp_of(tensor) : version_of(tensor);
  return kept_tensors(node)[kept] = tensor_copy_header(ctx, tensor);
}

void node_unsave(Context *ctx, Node *node, int kept) {
  tensor_drop_values(ctx, kept_tensors(node)[kept]);
  node->versions[kept] = NOT_SAVED;
}

// Running the op that made a tensor again would not repeat a later write to it.
static bool can_recompute(const Node *node, const Tensor *input) {
  const Node *maker = input->node;
  return maker->checkpoint == node->checkpoint &&
         has_stamp(input, maker->versions[maker->call.n_inputs + input->output]);
}

// Running statistics and the like are read and then updated, which harms no rule that does not read
// them, but would spoil running the op again. So a small constant is copied.
static bool copy_if_small(Context *ctx, Node *node, int input) {
  enum { MOST_BYTES = 1 << 14 };
  Tensor *edge = node->call.inputs[input];
  if (edge->is_number || lift_of(edge) || edge->storage->size > MOST_BYTES) return true;
  node->versions[input] = 0;
  return tensor_copy_storage(ctx, edge);
}

static bool keep_operands(Context *ctx, Node *node, const Call *call) {
  unsigned reads = 0;
  for (int i = 0; i < call->n_inputs; i++) {
    if (call->inputs[i]->requires_grad) reads |= call->op->reads[reads_slot(i)];
  }
  for (int i = 0; i < call->n_inputs; i++) {
    const Tensor *input = call->inputs[i];
    Tensor *edge = keep(ctx, node, i, input, node->checkpoint || reads_input(reads, i));
    if (!edge) return false;
    if (!input->requires_grad) {
      if (node->checkpoint && !reads_input(reads, i) && !copy_if_small(ctx, node, i)) return false;
      continue;
    }
    tensor_join_graph(edge, input->node, input->output);
    bool is_saved = node->checkpoint ? !can_recompute(node, input) : reads_input(reads, i);
    if (!is_saved && !node_is_leaf(input->node)) node_unsave(ctx, node, i);
  }
  for (int i = 0; i < call->n_outputs; i++) {
    if (node->checkpoint) {
      node->versions[call->n_inputs + i] = stamp_of(call->outputs[i]);
    } else if (reads & READS_OUTPUT) {
      if (!keep(ctx, node, call->n_inputs + i, call->outputs[i], true)) return false;
    }
  }
  return true;
}

// Values that were computed again would stand outside the graphs of the levels below, so a node
// that has those keeps its own.
static bool can_run_again(const Call *call) {
  if (call->op->id == OP_CUSTOM || call->op->id == OP_LIFT) return false;
  for (int i = 0; i < call->n_outputs; i++) {
    const Lift *lift = lift_of(call->outputs[i]);
    if (lift && (lift->value->requires_grad || (lift->tangent && lift->tangent->requires_grad))) {
      return false;
    }
  }
  return true;
}

bool node_record(Context *ctx, const Call *call) {
  Node *node = node_new(ctx, call);
  if (!node) return false;
  node->refs = 1;
  if (ctx->checkpoint && can_run_again(call)) node->checkpoint = ctx->checkpoint;
  bool ok = keep_operands(ctx, node, call);
  for (int i = 0; ok && i < call->n_outputs; i++) {
    if (dtype_is_float(call->outputs[i]->dtype)) tensor_join_graph(call->outputs[i], node, i);
  }
  node_release(ctx, node);
  return ok;
}

const char *node_op_name(const Node *node) {
  if (node_is_leaf(node)) return "a leaf";
  return node_is_custom(node) ? node->caller : node->call.op->name;
}

NodeName node_name(const Node *node) {
  const char *own = node_op_name(node);
  bool is_direct = !node->caller || node_is_leaf(node) || strcmp(node->caller, own) == 0;
  NodeName name;
  snprintf(name.text, sizeof name.text, is_direct ? "%s" : "%s (in %s)", own, node->caller);
  return name;
}

static bool refuse_released(Context *ctx, const Node *node) {
  return fail(ctx,
              "the values that %s saved were released by an earlier backward pass; give that "
              "pass { retain_graph = true } to go through a graph a second time",
              node_name(node).text);
}

bool node_check_saved(Context *ctx, const Node *node, unsigned reads) {
  if (node_is_cut(node) || (node_is_custom(node) && !node->rule)) return refuse_released(ctx, node);
  if (node->checkpoint) reads = READS_ALL;
  for (int i = 0; i < count_kept(node); i++) {
    if (!is_read(node, reads, i) || node->versions[i] == NOT_SAVED) continue;
    const Tensor *saved = kept_tensors(node)[i];
    if (!saved->storage) return refuse_released(ctx, node);
    if (!has_stamp(saved, node->versions[i])) {
      return fail(ctx,
                  "a %s tensor that %s needs %s was modified in place afterwards; "
                  "write to a clone(), or after the backward pass",
                  tensor_shape_text(saved).text, node_name(node).text,
                  node->checkpoint ? "to run again in its checkpoint" : "for its gradient");
    }
    if (ctx->tracer && !ctx->tracer->note_use(ctx, node, saved)) return false;
  }
  return true;
}

void node_drop_saved(Context *ctx, Node *node) {
  if (node->is_running || node->is_pinned) return;
  node->is_spent = true;
  for (int i = 0; i < count_kept(node); i++) {
    Tensor *saved = kept_tensors(node)[i];
    if (saved && saved->refs == 1) tensor_drop_values(ctx, saved);
  }
  drop_callback(ctx, &node->rule);
}

bool check_differentiable(Context *ctx, DType dtype) {
  return dtype_is_float(dtype) ||
         fail(ctx, "only a float tensor can require a gradient, and this one is %s",
              dtype_name(dtype));
}

bool tensor_set_requires_grad(Context *ctx, Tensor *tensor, bool requires_grad) {
  if (requires_grad == tensor->requires_grad) return true;
  if (!tensor_is_leaf(tensor)) {
    return fail(ctx, "a computed tensor cannot stop requiring a gradient; use detach()");
  }
  if (!check_differentiable(ctx, tensor->dtype)) return false;
  if (!tensor->node && !tensor_start_graph(ctx, tensor)) return false;
  // A frozen leaf keeps its node, so that earlier graphs reach it again once it is thawed.
  tensor->requires_grad = requires_grad;
  tensor->node->ports[0].owner = requires_grad ? tensor : NULL;
  return true;
}

bool tensor_retain_grad(Context *ctx, Tensor *tensor) {
  if (!tensor->requires_grad) return fail(ctx, "the tensor does not require a gradient");
  tensor->node->ports[tensor->output].owner = tensor;
  return true;
}

bool tensor_set_grad(Context *ctx, Tensor *tensor, Tensor *grad) {
  if (grad && (!tensors_same_shape(grad, tensor) || grad->dtype != tensor->dtype ||
               grad->backend != tensor->backend)) {
    return fail(ctx, "a %s %s tensor on %s cannot have a %s %s gradient on %s",
                tensor_shape_text(tensor).text, dtype_name(tensor->dtype), tensor->backend->name,
                tensor_shape_text(grad).text, dtype_name(grad->dtype), grad->backend->name);
  }
  for (const Tensor *link = grad; link; link = link->grad) {
    if (link == tensor) return fail(ctx, "a tensor cannot be its own gradient");
  }
  if (!touch_grad(ctx, tensor, false)) return false;
  tensor_replace(ctx, &tensor->grad, grad);
  return true;
}
