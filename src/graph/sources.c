// The tensors that enter and leave a trace.
#include "core/lift.h"
#include "graph/guard.h"
#include "graph/trace.h"

static Storage *symbol_for(Context *ctx, Trace *trace, const Storage *real, bool is_apart) {
  Storage *symbol = is_apart ? NULL : table_get(&trace->symbols, key_of(real));
  if (symbol) return storage_retain(symbol);
  Buffer *buffer = buffer_new(ctx, trace->plan, BUFFER_OUTER, real->backend, real->size);
  if (!list_add(ctx, &trace->plan->outer, buffer)) return NULL;
  symbol = storage_new(ctx, real->backend, real->size);
  if (symbol) symbol->data = buffer;
  return symbol;
}

// A leaf, but as old as the original's node, so that it lies outside any transform in the trace.
static bool take_place_in_graph(Context *ctx, const Source *source) {
  const Tensor *original = source->original;
  if (!original->requires_grad) return true;
  if (!tensor_start_graph(ctx, source->stand_in)) return false;
  Node *leaf = source->stand_in->node;
  leaf->sequence = original->node->sequence;
  leaf->outer_ports = &original->node->ports[original->output];
  leaf->has_history = source->standing.has_history;
  leaf->ports[0].owner = source->standing.collects ? source->stand_in : NULL;
  return true;
}

static bool make_stand_in(Context *ctx, Trace *trace, Source *source, bool is_apart) {
  const Tensor *original = source->original;
  Storage *symbol = symbol_for(ctx, trace, original->storage, is_apart);
  if (!symbol) return false;
  Layout layout;
  tensor_layout(original, &layout);
  source->stand_in = tensor_retain(tensor_on(ctx, original->backend, &layout, symbol));
  storage_release(ctx, symbol);
  if (!source->stand_in) return false;
  source->stand_in->stands_in = true;
  source->stand_in->is_parameter = original->is_parameter;
  source->standing = standing_of(original);
  source->view = operand_for(ctx, trace, source->stand_in);
  uint64_t place = mix_key(key_of(symbol), (uint64_t)original->offset);
  source->sibling = table_get(&trace->siblings, place);
  return source->view && take_place_in_graph(ctx, source) &&
         (is_apart || table_set(ctx, &trace->symbols, key_of(original->storage), symbol)) &&
         table_set(ctx, &trace->siblings, place, source) &&
         table_set(ctx, &trace->sources, key_of(source->stand_in), source) &&
         table_set(ctx, &trace->sources, key_of(original), source);
}

// A trace that has lost a source cannot go on, even if its function catches the error.
Source *add_source(Context *ctx, Trace *trace, Tensor *original, bool is_apart) {
  Source *source = slab_take(ctx, &trace->plan->slab, sizeof *source);
  if (!list_add(ctx, &trace->plan->sources, source)) return NULL;
  source->original = tensor_retain(original);
  source->same_as = table_get(&trace->sources, key_of(original));
  if (source->same_as) {
    source->stand_in = tensor_retain(source->same_as->stand_in);
  } else if (lift_of(original) || !make_stand_in(ctx, trace, source, is_apart)) {
    trace->is_broken = true;
    forbid_retry(ctx);
    return fail(ctx, "a tensor from inside vmap or jvp is used after that has returned");
  }
  return source;
}

Tensor *traced(Context *ctx, Tensor *tensor) {
  Trace *trace = trace_of(ctx);
  uint32_t id = data_storage(tensor)->trace;
  if (id && (!trace || id != trace->tracer.id)) {
    return fail(ctx, "a tensor has escaped from a trace of wick.compile, and has no values; have "
                     "the function return it, or copy_() it into a tensor from outside");
  }
  if (id || !trace || lift_of(tensor)) return tensor;
  Source *source = table_get(&trace->sources, key_of(tensor));
  if (!source) source = add_source(ctx, trace, tensor, false);
  if (!source) return NULL;
  source->is_captured = true;
  return source->stand_in;
}

// A `.grad` that is overwritten before it is read makes no difference to the plan.
bool touch_source_grad(Context *ctx, Tensor *stand_in, bool is_read) {
  Trace *trace = trace_of(ctx);
  Source *source = table_get(&trace->sources, key_of(stand_in));
  if (!source->awaits_binding) source->awaits_binding = list_add(ctx, &trace->grad_users, source);
  if (source->touches_grad || !source->awaits_binding) return source->awaits_binding;
  if (is_read && source->original->grad) {
    Source *grad = add_source(ctx, trace, source->original->grad, false);
    if (!grad) return false;
    grad->grad_of = source;
    if (!(source->bound = export_tensor(ctx, trace, grad->stand_in))) return false;
    tensor_replace(ctx, &stand_in->grad, grad->stand_in);
    source->had_grad = true;
  }
  source->reads_grad = is_read;
  source->touches_grad = true;
  return true;
}

// A tensor that has been written since its last export lies in another buffer, and is another.
Export *export_tensor(Context *ctx, Trace *trace, Tensor *tensor) {
  if (!(tensor = tensor_settle(ctx, tensor))) return NULL;
  if (lift_of(tensor)) return abandon_trace(ctx, "a .grad is from under vmap or jvp"), NULL;
  Export *export = table_get(&trace->exports, key_of(tensor));
  if (export && buffer_of(export->view) == tensor->storage->data) return export;
  export = slab_take(ctx, &trace->plan->slab, sizeof *export);
  if (!export || !(export->view = operand_for(ctx, trace, tensor))) return NULL;
  if (!list_add(ctx, &trace->plan->exports, export)) return NULL;
  export->traced = tensor_retain(tensor);
  export->view->is_parameter = tensor->is_parameter;
  if (tensor->stands_in) export->source = table_get(&trace->sources, key_of(tensor));
  return table_set(ctx, &trace->exports, key_of(tensor), export) ? export : NULL;
}

// The gradient then stays in its buffer through any write, so it needs no new binding until `.grad`
// itself is touched again.
static bool bind_grad(Context *ctx, Trace *trace, Source *source) {
  Tensor *grad = source->stand_in->grad;
  Export *export = grad ? export_tensor(ctx, trace, grad) : NULL;
  if (grad && !export) return false;
  if (export) buffer_of(export->view)->escapes = true;
  if (export == source->bound && (source->reads_grad || source->binds_grad)) return true;
  Instruction *binding = instruction_new(ctx, trace->plan, BINDS_GRAD, 0, 0);
  if (!list_add(ctx, &trace->plan->instructions, binding)) return false;
  binding->owner = source;
  binding->grad = source->bound = export;
  source->binds_grad = true;
  return true;
}

bool bind_grads(Context *ctx, Trace *trace) {
  for (List *users = &trace->grad_users; users->count > 0; users->count--) {
    Source *source = users->items[users->count - 1];
    if (!bind_grad(ctx, trace, source)) return false;
    source->awaits_binding = false;
  }
  return true;
}
