#include "core/node.h"

#include <stdio.h>
#include <string.h>

// One block holds the node, its arrays and its attributes. The arrays start out zeroed.
static Node *node_new(Context *ctx, const Call *call) {
  size_t n_outputs = (size_t)call->n_outputs;
  size_t n_tensors = (size_t)call->n_inputs + n_outputs;
  size_t arrays_size = (n_tensors + n_outputs) * sizeof(Tensor *) + n_tensors * sizeof(uint64_t);
  size_t size = sizeof(Node) + arrays_size + call->attrs_size;
  Node *node = allocate(ctx, size);
  if (!node) return NULL;
  *node = (Node){.sequence = ++ctx->nodes_made, .caller = ctx->caller, .call = *call, .size = size};
  node->versions = memset(node + 1, 0, arrays_size);
  node->call.inputs = (Tensor **)(node->versions + n_tensors);
  node->call.outputs = node->call.inputs + call->n_inputs;
  node->owners = node->call.outputs + n_outputs;
  if (call->attrs) {
    node->call.attrs = memcpy(node->owners + n_outputs, call->attrs, call->attrs_size);
  }
  return node;
}

// The inputs, followed by the outputs.
static Tensor **kept_tensors(const Node *node) { return node->call.inputs; }
static int count_kept(const Node *node) { return node->call.n_inputs + node->call.n_outputs; }

static bool is_read(const Node *node, unsigned reads, int kept) {
  return kept < node->call.n_inputs ? reads_input(reads, kept) : reads & READS_OUTPUT;
}

// Releasing a node's inputs may bring more nodes here. They wait in a list for the outermost call.
static void node_release(Context *ctx, Node *node) {
  if (--node->refs > 0) return;
  node->next_dying = ctx->dying_nodes;
  ctx->dying_nodes = node;
  if (ctx->is_freeing_nodes) return;
  ctx->is_freeing_nodes = true;
  while ((node = ctx->dying_nodes)) {
    ctx->dying_nodes = node->next_dying;
    for (int i = 0; i < count_kept(node); i++) tensor_release(ctx, kept_tensors(node)[i]);
    deallocate(ctx, node, node->size);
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
  if (node->owners[tensor->output] == tensor) node->owners[tensor->output] = NULL;
  tensor->node = NULL;
  tensor->output = 0;
  tensor->requires_grad = false;
  node_release(ctx, node);
}

static Tensor *keep(Context *ctx, Node *node, int kept, const Tensor *tensor) {
  if (tensor->storage) node->versions[kept] = tensor->storage->version;
  return kept_tensors(node)[kept] = tensor_copy_header(ctx, tensor);
}

static bool keep_operands(Context *ctx, Node *node, const Call *call) {
  unsigned reads = 0;
  for (int i = 0; i < call->n_inputs; i++) {
    if (call->inputs[i]->requires_grad) reads |= call->op->reads[reads_slot(i)];
  }
  for (int i = 0; i < call->n_inputs; i++) {
    const Tensor *input = call->inputs[i];
    Tensor *edge = keep(ctx, node, i, input);
    if (!edge) return false;
    if (!input->requires_grad) continue;
    tensor_join_graph(edge, input->node, input->output);
    if (!reads_input(reads, i)) tensor_drop_values(ctx, edge);
  }
  for (int i = 0; i < call->n_outputs && (reads & READS_OUTPUT); i++) {
    if (!keep(ctx, node, call->n_inputs + i, call->outputs[i])) return false;
  }
  return true;
}

bool node_record(Context *ctx, const Call *call) {
  Node *node = node_new(ctx, call);
  if (!node) return false;
  node->refs = 1;
  bool ok = keep_operands(ctx, node, call);
  for (int i = 0; ok && i < call->n_outputs; i++) {
    if (dtype_is_float(call->outputs[i]->dtype)) tensor_join_graph(call->outputs[i], node, i);
  }
  node_release(ctx, node);
  return ok;
}

typedef struct {
  char text[96];
} NodeName;

// "mul", or "square (in mse_loss)" where the user called something else.
static NodeName node_name(const Node *node) {
  const char *own = node->call.op->name;
  bool is_direct = !node->caller || strcmp(node->caller, own) == 0;
  NodeName name;
  snprintf(name.text, sizeof name.text, is_direct ? "%s" : "%s (in %s)", own, node->caller);
  return name;
}

bool node_check_saved(Context *ctx, const Node *node, unsigned reads) {
  for (int i = 0; i < count_kept(node); i++) {
    if (!is_read(node, reads, i)) continue;
    const Tensor *saved = kept_tensors(node)[i];
    if (!saved->storage) {
      return fail(ctx,
                  "the values that %s saved were released by an earlier backward pass; give that "
                  "pass { retain_graph = true } to go through a graph a second time",
                  node_name(node).text);
    }
    if (saved->storage->version != node->versions[i]) {
      return fail(ctx,
                  "a %s tensor that %s needs for its gradient was modified in place afterwards; "
                  "write to a clone(), or after the backward pass",
                  tensor_shape_text(saved).text, node_name(node).text);
    }
  }
  return true;
}

void node_drop_saved(Context *ctx, Node *node) {
  for (int i = 0; i < count_kept(node); i++) {
    Tensor *saved = kept_tensors(node)[i];
    if (saved && saved->refs == 1) tensor_drop_values(ctx, saved);
  }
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
  if (!tensor->node) {
    Node *leaf = node_new(ctx, &(Call){.n_outputs = 1});
    if (!leaf) return false;
    tensor_join_graph(tensor, leaf, 0);
  }
  // A frozen leaf keeps its node, so that earlier graphs reach it again once it is thawed.
  tensor->requires_grad = requires_grad;
  tensor->node->owners[0] = requires_grad ? tensor : NULL;
  return true;
}

bool tensor_retain_grad(Context *ctx, Tensor *tensor) {
  if (!tensor->requires_grad) return fail(ctx, "the tensor does not require a gradient");
  tensor->node->owners[tensor->output] = tensor;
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
  tensor_replace(ctx, &tensor->grad, grad);
  return true;
}
