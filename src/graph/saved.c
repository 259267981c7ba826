#include "graph/saved.h"

#include "core/lift.h"

// From the making of a node to the use of its value. Nodes and callbacks count from the trace's
// start.
struct Wait {
  uint64_t first_node;
  uint64_t nodes_at_end;
  size_t callbacks_at_end;
  const char *caller;
  Wait *earlier;
};

bool note_saved_use(Context *ctx, const Node *node, const Tensor *saved) {
  Trace *trace = trace_of(ctx);
  const Storage *storage = data_storage(saved);
  Buffer *buffer = storage->trace == trace->tracer.id ? storage->data : NULL;
  if (!buffer || buffer->kind != BUFFER_OUTER || trace->n_callbacks == 0) return true;
  uint64_t made = node->sequence - trace->nodes_before;
  Wait *wait = buffer->waits;
  if (!wait || made > wait->nodes_at_end) {
    wait = slab_take(ctx, &trace->plan->slab, sizeof *wait);
    if (!wait || (!buffer->waits && !list_add(ctx, &trace->plan->awaited, buffer))) return false;
    *wait = (Wait){.first_node = made, .caller = node->caller, .earlier = buffer->waits};
    buffer->waits = wait;
  }
  if (made < wait->first_node) wait->first_node = made;
  wait->nodes_at_end = ctx->nodes_made - trace->nodes_before;
  wait->callbacks_at_end = trace->n_callbacks;
  return true;
}

void watch_saved(const Plan *plan) {
  for (size_t i = 0; i < plan->awaited.count; i++) {
    Buffer *buffer = plan->awaited.items[i];
    buffer->watched_version = buffer->real->version;
  }
}

bool check_saved_unwritten(Context *ctx, const Plan *plan, const Instruction *callback) {
  for (size_t i = 0; i < plan->awaited.count; i++) {
    const Buffer *buffer = plan->awaited.items[i];
    if (buffer->real->version == buffer->watched_version) continue;
    for (const Wait *wait = buffer->waits; wait; wait = wait->earlier) {
      if (callback->nodes_before < wait->first_node) continue;
      if (callback->callbacks_before >= wait->callbacks_at_end) break;
      return fail(
          ctx,
          "a tensor that %s needs for its gradient was modified in place by a hook; write to "
          "a clone(), or after the backward pass",
          wait->caller ? wait->caller : "an op");
    }
  }
  return true;
}
