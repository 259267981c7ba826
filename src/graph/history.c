#include "graph/history.h"

#include "autodiff/tape.h"
#include "core/callbacks.h"
#include "core/loan.h"

typedef struct {
  Tensor *view; // NULL for an output that is not kept
  Link link;
  bool is_unsaved;
  bool is_stale; // it was written after it was saved
} Kept;

struct NodeModel {
  Node *current; // owned, during a call
  Call call;
  uint64_t sequence, checkpoint; // counted from the start of the trace
  const char *caller, *site;
  Callback rule, *hooks;
  Kept *kept;
};

typedef struct {
  Trace *trace;
  Tape tape;
  NodeModel **models; // by slot; NULL for a node that is not needed, or is a stand-in's
} Modeller;

static const Source *source_at(const Modeller *m, const Node *node) {
  return table_get(&m->trace->sources, key_of(node));
}

static bool link_to(Context *ctx, const Modeller *m, const Tensor *tensor, Link *link) {
  if (!tensor->requires_grad) return true;
  const Node *node = tensor->node;
  link->output = tensor->output;
  link->source = source_at(m, node);
  if (link->source) {
    return !node->ports[0].hook ||
           abandon_trace(ctx, "it hooks a tensor from outside, for a later backward pass");
  }
  NodeModel **model = &m->models[node->slot];
  if (!*model) *model = slab_take(ctx, &m->trace->plan->slab, sizeof **model);
  return (link->node = *model) != NULL;
}

static bool model_kept(Context *ctx, const Modeller *m, const Node *node, int i, Kept *kept) {
  const Tensor *tensor = node->call.inputs[i];
  kept->is_unsaved = node->versions[i] == NOT_SAVED;
  if (!tensor) return true;
  if (lift_of(tensor)) return abandon_trace(ctx, "a result's graph leads into vmap or jvp");
  kept->is_stale = tensor->storage && tensor->storage->version != node->versions[i];
  kept->view = tensor->storage ? operand_for(ctx, m->trace, tensor)
                               : operand_new(ctx, m->trace->plan, tensor, NULL);
  return kept->view && link_to(ctx, m, tensor, &kept->link);
}

static Callback lodge(Context *ctx, Callback function) {
  return function ? ctx->callbacks->lodge(ctx, function) : 0;
}

// Whether a pass through it could only fail.
static bool is_used_up(const Node *node) {
  if (!node->is_spent || node_is_leaf(node)) return false;
  bool needs_values = node_is_cut(node) || node_is_custom(node) || node->checkpoint;
  for (int i = 0; i < node->call.n_inputs; i++) {
    needs_values |= node->call.inputs[i]->requires_grad && node->call.op->reads[reads_slot(i)];
  }
  return needs_values;
}

static bool model_node(Context *ctx, const Modeller *m, const Node *node, NodeModel *model) {
  Slab *slab = &m->trace->plan->slab;
  uint64_t start = m->trace->nodes_before;
  *model = (NodeModel){.call = {node->call.op, .n_outputs = node->call.n_outputs},
                       .sequence = node->sequence - start,
                       .caller = node->caller,
                       .site = node->site};
  if (is_used_up(node)) return true;
  model->call = node->call;
  model->checkpoint = node->checkpoint ? node->checkpoint - start : 0;
  model->rule = lodge(ctx, node->rule);
  model->hooks = slab_take(ctx, slab, (size_t)node->call.n_outputs * sizeof(Callback));
  model->kept = slab_take(ctx, slab, (size_t)count_kept(node) * sizeof(Kept));
  if (node->call.attrs) {
    model->call.attrs = slab_copy(ctx, slab, node->call.attrs, node->call.attrs_size);
  }
  for (int i = 0; !ctx->has_failed && i < node->call.n_outputs; i++) {
    model->hooks[i] = lodge(ctx, node->ports[i].hook);
  }
  for (int i = 0; !ctx->has_failed && i < count_kept(node); i++) {
    model_kept(ctx, m, node, i, &model->kept[i]);
  }
  return !ctx->has_failed;
}

// The list grows meanwhile, by the gradients of results.
static bool gather_roots(Context *ctx, Modeller *m) {
  const Plan *plan = m->trace->plan;
  for (size_t i = 0; i < plan->sources.count; i++) {
    Source *source = plan->sources.items[i];
    const Node *leaf = source->same_as ? NULL : source->stand_in->node;
    if (leaf && !table_set(ctx, &m->trace->sources, key_of(leaf), source)) return false;
  }
  for (size_t i = 0; i < plan->exports.count; i++) {
    Export *export = plan->exports.items[i];
    Tensor *tensor = export->traced;
    if (export->source) continue;
    if (tensor->grad && !(export->grad = export_tensor(ctx, m->trace, tensor->grad))) return false;
    export->collects = tensor->requires_grad && tensor->node->ports[tensor->output].owner == tensor;
    if (tensor->requires_grad && !tape_add(ctx, &m->tape, tensor->node)) return false;
  }
  return tape_complete(ctx, &m->tape, 0);
}

static bool model_nodes(Context *ctx, Modeller *m) {
  Plan *plan = m->trace->plan;
  m->models = scope_zeroed(ctx, (int64_t)m->tape.count, sizeof(NodeModel *));
  bool ok = m->models != NULL;
  for (size_t i = 0; ok && i < plan->exports.count; i++) {
    Export *export = plan->exports.items[i];
    Link unused;
    ok = link_to(ctx, m, export->traced, export->source ? &unused : &export->link);
  }
  for (size_t slot = m->tape.count; ok && slot-- > 0;) {
    if (m->models[slot]) ok = model_node(ctx, m, m->tape.steps[slot].node, m->models[slot]);
  }
  for (size_t slot = 0; ok && slot < m->tape.count; slot++) {
    if (m->models[slot]) ok = list_add(ctx, &plan->history, m->models[slot]);
  }
  return ok;
}

bool model_history(Context *ctx, Trace *trace) {
  Modeller m = {.trace = trace};
  trace->plan->n_nodes = ctx->nodes_made - trace->nodes_before;
  bool ok = gather_roots(ctx, &m) && model_nodes(ctx, &m);
  tape_close(ctx, &m.tape);
  return ok;
}

static int count_modelled(const NodeModel *model) {
  return model->kept ? model->call.n_inputs + model->call.n_outputs : 0;
}

void mark_saved_buffers(const Plan *plan) {
  for (size_t n = 0; n < plan->history.count; n++) {
    const NodeModel *model = plan->history.items[n];
    for (int i = 0; i < count_modelled(model); i++) {
      const Tensor *view = model->kept[i].view;
      if (view && view->storage) buffer_of(view)->escapes = true;
    }
  }
}

static void join(Tensor *tensor, const Link *link) {
  const Tensor *outer = link->source ? link->source->current : NULL;
  if (link->node) tensor_join_graph(tensor, link->node->current, link->output);
  if (outer && outer->node) tensor_join_graph(tensor, outer->node, outer->output);
}

static bool share(Context *ctx, Callback *slot, Callback function) {
  Callback own = function ? ctx->callbacks->share(ctx, function) : 0;
  if (own) node_adopt_callback(ctx, slot, own);
  return own || !function;
}

// Values are stamped before they are read, so that a hook's later write is noticed.
static void note_versions(const NodeModel *model) {
  Node *node = model->current;
  for (int i = 0; i < count_modelled(model); i++) {
    const Tensor *saved = node->call.inputs[i];
    if (!saved || !saved->storage) continue;
    node->versions[i] = model->kept[i].is_stale ? NOT_SAVED - 1 : stamp_of(saved);
  }
}

// The plan counts its own writes as one, at its end, though they came before the node.
static void allow_own_writes(const NodeModel *model) {
  Node *node = model->current;
  for (int i = 0; i < count_modelled(model); i++) {
    const Tensor *saved = node->call.inputs[i];
    if (!saved || !saved->storage || model->kept[i].is_stale) continue;
    const Buffer *buffer = buffer_of(model->kept[i].view);
    if (!buffer->is_mutable) continue;
    bool is_counted = buffer->kind == BUFFER_OUTER && !saved->storage->loan;
    node->versions[i] = is_counted ? node->versions[i] + 1 : stamp_of(saved);
  }
}

static bool build_node(Context *ctx, NodeModel *model, uint64_t start) {
  Node *node = model->current = node_new(ctx, &model->call);
  if (!node) return false;
  node->refs = 1;
  node->sequence = start + model->sequence;
  node->checkpoint = model->checkpoint ? start + model->checkpoint : 0;
  node->caller = model->caller;
  node->site = model->site;
  node->is_orphan = node_is_leaf(node);
  node->is_spent = node_is_cut(node);
  for (int i = 0; i < count_modelled(model); i++) {
    const Kept *kept = &model->kept[i];
    if (kept->is_unsaved) node->versions[i] = NOT_SAVED;
    if (!kept->view) continue;
    Scope scope = scope_open(ctx);
    node->call.inputs[i] = tensor_retain(materialize(ctx, kept->view));
    scope_close(ctx, scope);
    if (!node->call.inputs[i]) return false;
    join(node->call.inputs[i], &kept->link);
  }
  note_versions(model);
  for (int i = 0; model->hooks && i < model->call.n_outputs; i++) {
    if (!share(ctx, &node->ports[i].hook, model->hooks[i])) return false;
  }
  return share(ctx, &node->rule, model->rule);
}

bool history_open(Context *ctx, const Plan *plan) {
  uint64_t start = ctx->nodes_made;
  if (plan->history.count > 0) ctx->nodes_made += plan->n_nodes;
  for (size_t i = 0; i < plan->history.count; i++) {
    if (!build_node(ctx, plan->history.items[i], start)) return false;
  }
  for (size_t i = 0; i < plan->exports.count; i++) {
    const Export *export = plan->exports.items[i];
    Tensor *tensor = export->current;
    join(tensor, &export->link);
    if (!export->collects) continue;
    tensor->node->ports[tensor->output].owner = tensor;
    tensor->node->is_orphan = false;
  }
  return true;
}

static uint64_t nodes_before_next_callback(const Plan *plan, size_t position) {
  while (++position < plan->instructions.count) {
    const Instruction *instruction = plan->instructions.items[position];
    if (instruction->action == RUNS_CALLBACK) return instruction->nodes_before;
  }
  return UINT64_MAX;
}

// The models are in the order of their numbers.
static size_t count_models_up_to(const Plan *plan, uint64_t sequence) {
  size_t low = 0, high = plan->history.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (((const NodeModel *)plan->history.items[middle])->sequence <= sequence) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void history_pass_callback(const Plan *plan, size_t position) {
  const Instruction *callback = plan->instructions.items[position];
  size_t end = count_models_up_to(plan, nodes_before_next_callback(plan, position));
  for (size_t n = count_models_up_to(plan, callback->nodes_before); n < end; n++) {
    note_versions(plan->history.items[n]);
  }
}

void history_close(Context *ctx, const Plan *plan) {
  for (size_t n = 0; n < plan->history.count; n++) {
    NodeModel *model = plan->history.items[n];
    if (!model->current) continue;
    allow_own_writes(model);
    node_release(ctx, model->current);
    model->current = NULL;
  }
}
