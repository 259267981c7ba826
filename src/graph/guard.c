#include "graph/guard.h"

Setting setting_of(const Context *ctx) {
  return (Setting){ctx->is_recording, ctx->default_dtype, ctx->default_backend,
                   ctx->backend_changes};
}

Standing standing_of(const Tensor *tensor) {
  if (!tensor->requires_grad) return (Standing){0};
  const Port *port = &tensor->node->ports[tensor->output];
  bool collects = port->owner == tensor;
  return (Standing){true, collects, !tensor_is_leaf(tensor) || (port->owner && !collects),
                    port->hook};
}

static const char *compare_settings(Setting now, Setting then) {
  if (now.is_recording != then.is_recording) return "the grad mode";
  if (now.default_dtype != then.default_dtype) return "the default dtype";
  if (now.default_backend != then.default_backend) return "the default backend";
  return now.backend_changes != then.backend_changes ? "the kernels of a backend" : NULL;
}

static const char *compare_tensors(const Source *source, const Tensor *tensor) {
  const Tensor *view = source->view;
  if (tensor->storage->trace || tensor->storage->lift) return "the kind";
  if (!tensors_same_strides(tensor, view)) {
    return tensors_same_shape(tensor, view) ? "the strides" : "the shape";
  }
  if (tensor->dtype != view->dtype) return "the dtype";
  if (tensor->backend != view->backend) return "the backend";
  Standing now = standing_of(tensor), then = source->standing;
  if (now.requires_grad != then.requires_grad) return "requires_grad";
  if (now.collects != then.collects || now.has_history != then.has_history) return "the graph";
  if (now.hook != then.hook) return "the hooks";
  return source->reads_grad && source->had_grad != (tensor->grad != NULL) ? "the .grad" : NULL;
}

// The views of one buffer may all lie elsewhere in another call, but by the same amount.
static bool bind_buffer(const Source *source) {
  Buffer *buffer = buffer_of(source->view);
  const Tensor *tensor = source->current;
  int64_t offset = (tensor->offset - source->view->offset) * dtype_size(tensor->dtype);
  for (const Source *other = source->sibling; other; other = other->sibling) {
    if (other->current == tensor) return false;
  }
  if (buffer->real) return buffer->real == tensor->storage && buffer->offset == offset;
  buffer->offset = offset;
  return buffer_bind(buffer, tensor->storage);
}

static const char *bind_source(Source *source, bool is_argument) {
  if (source->grad_of) {
    source->current = source->grad_of->current->grad;
  } else if (!is_argument) {
    source->current = source->original;
  }
  if (source->same_as) return source->current != source->same_as->current ? "the aliasing" : NULL;
  if (source->is_captured && source->current != source->original) return "the aliasing";
  const char *difference = compare_tensors(source, source->current);
  return difference || bind_buffer(source) ? difference : "the aliasing";
}

static bool are_buffers_apart(const List *outer) {
  for (size_t i = 0; i < outer->count; i++) {
    const Buffer *buffer = outer->items[i];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each is some source's, and so is bound
    const Buffer *first = buffer->real->slot < i ? outer->items[buffer->real->slot] : NULL;
    if (!first || first->real != buffer->real) {
      buffer->real->slot = (uint32_t)i;
    } else if (first->is_exclusive || buffer->is_exclusive) {
      return false;
    }
  }
  return true;
}

Misfit plan_bind(const Context *ctx, const Plan *plan) {
  const char *difference = compare_settings(setting_of(ctx), plan->setting);
  if (difference) return (Misfit){difference, NULL};
  for (size_t i = 0; i < plan->outer.count; i++) ((Buffer *)plan->outer.items[i])->real = NULL;
  for (size_t i = 0; i < plan->sources.count; i++) {
    difference = bind_source(plan->sources.items[i], i < plan->n_arguments);
    if (difference) return (Misfit){difference, plan->sources.items[i]};
  }
  return (Misfit){are_buffers_apart(&plan->outer) ? NULL : "the storage that tensors share", NULL};
}
