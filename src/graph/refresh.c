#include "graph/refresh.h"

#include <string.h>

#include "autodiff/tape.h"
#include "graph/trace.h"

static bool is_computed(const Tensor *tensor) {
  return tensor->requires_grad && !node_is_leaf(tensor->node);
}

// The tensor of a leaf, or else the values that the edge has.
static Tensor *origin_of(Tensor *edge) {
  Tensor *owner = edge->requires_grad ? edge->node->ports[0].owner : NULL;
  return owner ? owner : edge;
}

// These find positions, pivots or a mask from their operands' values, which a graph then takes for
// constants. So do the rules of some derivatives, and batch_norm with a batch's moments.
static bool depends_on_choices(const Node *node) {
  static const char *const callers[] = {"backward", "cond",   "grad", "inv",   "matrix_power",
                                        "max",      "median", "min",  "pinv",  "quantile",
                                        "solve",    "sort",   "topk", "unique"};
  const Call *call = &node->call;
  if (call->op->id == OP_NORMALIZE) {
    return ((const NormalizeAttrs *)call->attrs)->kind >= NORM_BATCH;
  }
  bool has_choices = false;
  for (int i = 0; i < node->call.n_inputs; i++) {
    const Tensor *edge = node->call.inputs[i];
    has_choices |= !edge->is_number && !dtype_is_float(edge->dtype);
  }
  for (size_t i = 0; has_choices && node->caller && i < sizeof callers / sizeof *callers; i++) {
    if (strcmp(node->caller, callers[i]) == 0) return true;
  }
  return false;
}

static bool check_node(Context *ctx, const Node *node) {
  if (node_is_custom(node) || node->call.op->id == OP_LIFT || depends_on_choices(node)) {
    return fail(ctx,
                "a graph cannot run %s again on parameters alone; give it a placeholder, or "
                "detach() its result to keep that fixed",
                node->caller ? node->caller : node_op_name(node));
  }
  bool is_whole = !node_is_cut(node);
  for (int i = 0; i < node->call.n_inputs; i++) {
    Tensor *edge = node->call.inputs[i];
    is_whole &= is_computed(edge) || origin_of(edge)->storage;
  }
  return is_whole || fail(ctx,
                          "a graph cannot run %s again, since a backward pass has released its "
                          "operands; compute it anew, or detach() it to keep it fixed",
                          node_name(node).text);
}

static bool visit_unpinned(Context *ctx, Tape *tape, const Tensor *tensor) {
  return !is_computed(tensor) || tensor->node->is_pinned || tape_add(ctx, tape, tensor->node);
}

bool pin_graph(Context *ctx, Tensor *tensor) {
  Tape tape = {0};
  bool ok = visit_unpinned(ctx, &tape, tensor);
  for (size_t next = 0; ok && next < tape.count; next++) {
    const Node *node = tape.steps[next].node;
    ok = check_node(ctx, node);
    for (int i = 0; ok && i < node->call.n_inputs; i++) {
      ok = visit_unpinned(ctx, &tape, node->call.inputs[i]);
    }
  }
  for (size_t slot = 0; ok && slot < tape.count; slot++) tape.steps[slot].node->is_pinned = true;
  tape_close(ctx, &tape);
  return ok;
}

// `values` has the tape's outputs, as far as they are known.
static Tensor *fresh_value(Context *ctx, const Tape *tape, Tensor **values, Tensor *tensor) {
  if (!tensor->requires_grad) return tensor->is_number ? tensor : traced(ctx, tensor);
  Tensor **value = &values[tape_find(tape, tensor)->first_output + (size_t)tensor->output];
  if (!*value && !is_computed(tensor)) *value = traced(ctx, origin_of(tensor));
  return *value;
}

static bool run_again(Context *ctx, const Tape *tape, const Step *step, Tensor **values) {
  Call call = step->node->call;
  call.inputs = tensor_list_new(ctx, call.n_inputs).items;
  call.outputs = values + step->first_output;
  if (!call.inputs || !check_node(ctx, step->node)) return false;
  for (int i = 0; i < call.n_inputs; i++) {
    call.inputs[i] = fresh_value(ctx, tape, values, step->node->call.inputs[i]);
  }
  if (call.op->kind != KIND_TRANSFER) call.backend = NULL;
  if (!apply_call(ctx, &call)) return false;
  for (int i = 0; ctx->tracer && i < call.n_outputs; i++) {
    Node *again = call.outputs[i]->node;
    if (again && again->call.op == call.op) again->outer_ports = step->node->ports;
  }
  return true;
}

TensorList refresh(Context *ctx, TensorList tensors) {
  TensorList results = tensor_list_new(ctx, tensors.count);
  for (int i = 0; i < tensors.count; i++) {
    if (!tensors.items[i]->stands_in) continue;
    tensors.items[i] =
        ((Source *)table_get(&trace_of(ctx)->sources, key_of(tensors.items[i])))->original;
  }
  Tape tape;
  Tensor **values = tape_open(ctx, &tape, tensors, 0)
                        ? scope_zeroed(ctx, (int64_t)tape.n_outputs, sizeof(Tensor *))
                        : NULL;
  bool ok = results.items && values;
  for (int i = 0; ok && i < tensors.count; i++) {
    ok = is_computed(tensors.items[i]) || fresh_value(ctx, &tape, values, tensors.items[i]);
  }
  for (size_t slot = 0; ok && slot < tape.count; slot++) {
    const Step *step = &tape.steps[slot];
    ok = node_is_leaf(step->node) || run_again(ctx, &tape, step, values);
  }
  for (int i = 0; ok && i < tensors.count; i++) {
    ok = (results.items[i] = fresh_value(ctx, &tape, values, tensors.items[i])) != NULL;
  }
  tape_close(ctx, &tape);
  return ok ? results : (TensorList){0};
}
