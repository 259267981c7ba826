#include "core/hook.h"

#include "core/callbacks.h"

bool hook_attach(Context *ctx, const Tensor *tensor, Callback function, const void *handle) {
  Hook *hook = allocate(ctx, sizeof *hook);
  if (!hook) return false;
  *hook = (Hook){.function = function, .is_pinned = true, .handle = handle, .tensor = tensor};
  tensor->node->ports[tensor->output].hook = hook;
  return true;
}

void hook_free(Context *ctx, Hook *hook) {
  ctx->callbacks->forget(ctx, hook->function);
  deallocate(ctx, hook, sizeof *hook);
}

void hook_drop_handle(const Tensor *tensor, const void *handle) {
  Hook *hook = tensor_hook(tensor);
  if (!hook || hook->handle != handle) return;
  hook->handle = NULL;
  hook->tensor = NULL;
}

void hook_review(Context *ctx, const Port *port) {
  Hook *hook = port->hook;
  bool needs_pin = !hook->tensor || hook->tensor->refs > 1 || port->n_tensors > 1;
  if (needs_pin == hook->is_pinned) return;
  hook->is_pinned = needs_pin;
  ctx->callbacks->pin(ctx, hook->function, needs_pin);
}
