#include "graph/plan.h"

#include "graph/trace.h"

Buffer *buffer_new(Context *ctx, Plan *plan, BufferKind kind, const Backend *backend, size_t size) {
  Buffer *buffer = slab_take(ctx, &plan->slab, sizeof *buffer);
  if (!list_add(ctx, &plan->buffers, buffer)) return NULL;
  // The reference is never given up, so a kernel may make and release views.
  buffer->storage = (Storage){.refs = 1, .backend = backend, .size = size};
  buffer->kind = kind;
  return buffer;
}

Tensor *operand_new(Context *ctx, Plan *plan, const Tensor *like, Buffer *buffer) {
  Tensor *operand = slab_copy(ctx, &plan->slab, like, header_size(like->ndim));
  if (!operand) return NULL;
  tensor_reset_header(operand);
  operand->storage = buffer ? &buffer->storage : NULL;
  return operand;
}

Instruction *instruction_new(Context *ctx, Plan *plan, Action action, int n_inputs, int n_outputs) {
  size_t operands_size = ((size_t)n_inputs + (size_t)n_outputs) * sizeof(Tensor *);
  Instruction *instruction = slab_take(ctx, &plan->slab, sizeof *instruction + operands_size);
  if (!instruction) return NULL;
  Tensor **operands = (Tensor **)(instruction + 1);
  instruction->action = action;
  instruction->call = (Call){.inputs = operands,
                             .n_inputs = n_inputs,
                             .outputs = operands + n_inputs,
                             .n_outputs = n_outputs};
  return instruction;
}

bool buffer_bind(Buffer *buffer, Storage *real) {
  buffer->real = real;
  if (real) buffer->storage.data = (char *)real->data + buffer->offset;
  return real != NULL;
}

Tensor *materialize(Context *ctx, const Tensor *operand) {
  const Buffer *buffer = buffer_of(operand);
  Layout layout;
  tensor_layout(operand, &layout);
  if (buffer) layout.offset += buffer->offset / dtype_size(operand->dtype);
  Tensor *tensor = tensor_on(ctx, operand->backend, &layout, buffer ? buffer->real : NULL);
  if (tensor) tensor->is_number = operand->is_number;
  return tensor;
}

void plan_free(Context *ctx, Plan *plan) {
  trace_close(ctx, plan);
  if (plan->recording) plan->device->forget_replay(plan->device, plan->recording);
  for (size_t i = 0; i < plan->buffers.count; i++) {
    const Buffer *buffer = plan->buffers.items[i];
    if (buffer->kind == BUFFER_CONSTANT) storage_release(ctx, buffer->real);
  }
  for (size_t i = 0; i < plan->sources.count; i++) {
    tensor_release(ctx, ((Source *)plan->sources.items[i])->original);
  }
  for (size_t i = 0; i < plan->regions.count; i++) {
    const Instruction *region = plan->regions.items[i];
    deallocate(ctx, region->prepared, region->prepared_size);
  }
  List *lists[] = {&plan->instructions, &plan->buffers, &plan->sources, &plan->exports,
                   &plan->results,      &plan->history, &plan->outer,   &plan->fresh,
                   &plan->placed,       &plan->regions, &plan->awaited};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) list_free(ctx, lists[i]);
  slab_free(ctx, &plan->slab);
  *plan = (Plan){0};
}
