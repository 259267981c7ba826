// Turns max_pool(relu(x)) into relu(max_pool(x)), and the gradient likewise. The values are the
// same, since relu keeps their order, but it then meets only the pixel that each window keeps.
#include "graph/passes/passes.h"

// The positions of two instructions, of which the second takes what the first gives.
typedef struct {
  size_t first, second;
} Pair;

static Call *call_at(const Plan *plan, size_t position) {
  return &((Instruction *)plan->instructions.items[position - 1])->call;
}

static bool runs_op(const Plan *plan, size_t position, OpId id) {
  const Instruction *instruction = position ? plan->instructions.items[position - 1] : NULL;
  return instruction && instruction->action == RUNS_KERNEL && instruction->call.op->id == id &&
         instruction->call.backend->fuser;
}

static bool is_read_only_so_often(const Tensor *operand, int64_t n_reads) {
  return is_private_value(buffer_of(operand)) && buffer_of(operand)->notes.n_reads == n_reads;
}

static bool lie_alike(const Tensor *a, const Tensor *b) {
  return a->dtype == b->dtype && tensors_same_strides(a, b);
}

// Whether `backward` is max_pool_backward and then relu_backward, on just what this pooling saw.
static bool undoes(const Plan *plan, Pair backward, const Call *pool) {
  if (!runs_op(plan, backward.first, OP_MAX_POOL_BACKWARD)) return false;
  const Call *unpool = call_at(plan, backward.first), *gate = call_at(plan, backward.second);
  const Tensor *images = pool->inputs[0], *spread = unpool->outputs[0], *result = gate->outputs[0];
  bool gates_by_address = gate->inputs[1]->storage == images->storage &&
                          result->numel == spread->numel && images->offset == 0 &&
                          lie_alike(images, spread);
  for (int i = 0; i < gate->n_inputs; i++) {
    gates_by_address &= gate->inputs[i]->offset == 0 && lie_alike(gate->inputs[i], result);
  }
  return gates_by_address && result->offset == 0 && !buffer_of(result)->is_mutable &&
         tensors_same_view(unpool->inputs[1], pool->outputs[1]) && is_read_only_so_often(spread, 1);
}

static Tensor *temporary_like(Context *ctx, Plan *plan, const Tensor *like) {
  size_t size = (size_t)(like->numel * dtype_size(like->dtype));
  Buffer *buffer = buffer_new(ctx, plan, BUFFER_TEMPORARY, like->backend, size);
  return buffer ? operand_new(ctx, plan, like, buffer) : NULL;
}

static void exchange(const Plan *plan, Pair pair) {
  void **items = plan->instructions.items, *first = items[pair.first - 1];
  items[pair.first - 1] = items[pair.second - 1];
  items[pair.second - 1] = first;
}

// Gives what the pooling now writes.
static Tensor *pool_first(Context *ctx, Plan *plan, Pair forward) {
  Call *relu = call_at(plan, forward.first), *pool = call_at(plan, forward.second);
  Tensor *largest = temporary_like(ctx, plan, pool->outputs[0]);
  Tensor *read = largest ? operand_new(ctx, plan, largest, buffer_of(largest)) : NULL;
  if (!read) return NULL;
  pool->inputs[0]->storage = relu->inputs[0]->storage;
  pool->inputs[0]->offset += relu->inputs[0]->offset;
  relu->inputs[0] = read;
  relu->outputs[0] = pool->outputs[0];
  pool->outputs[0] = largest;
  exchange(plan, forward);
  return largest;
}

static bool gate_first(Context *ctx, Plan *plan, Pair backward, const Tensor *largest) {
  Call *unpool = call_at(plan, backward.first), *gate = call_at(plan, backward.second);
  unpool->outputs[0]->storage = gate->outputs[0]->storage;
  gate->inputs[0] = unpool->inputs[0];
  gate->inputs[1] = operand_new(ctx, plan, largest, buffer_of(largest));
  gate->outputs[0] = temporary_like(ctx, plan, largest);
  if (ctx->has_failed) return false;
  unpool->inputs[0] = operand_new(ctx, plan, gate->outputs[0], buffer_of(gate->outputs[0]));
  exchange(plan, backward);
  return unpool->inputs[0] != NULL;
}

static bool move_relu_behind(Context *ctx, Plan *plan, size_t position) {
  const Call *pool = call_at(plan, position);
  const Notes *notes = &buffer_of(pool->inputs[0])->notes;
  Pair forward = {notes->first_write, position}, backward = {0, notes->last_use};
  if (!runs_op(plan, forward.first, OP_RELU)) return true;
  const Call *relu = call_at(plan, forward.first);
  bool has_gradient = runs_op(plan, backward.second, OP_RELU_BACKWARD);
  if (has_gradient) {
    backward.first = buffer_of(call_at(plan, backward.second)->inputs[0])->notes.first_write;
  }
  bool may_move = lie_alike(relu->inputs[0], relu->outputs[0]) &&
                  is_read_only_so_often(pool->inputs[0], 1 + has_gradient) &&
                  is_read_only_so_often(pool->outputs[1], has_gradient) &&
                  (!has_gradient || undoes(plan, backward, pool));
  if (!may_move) return true;
  const Tensor *largest = pool_first(ctx, plan, forward);
  return largest && (!has_gradient || gate_first(ctx, plan, backward, largest));
}

bool fuse_into_pooling(Context *ctx, Plan *plan) {
  for (size_t position = 1; position <= plan->instructions.count; position++) {
    if (runs_op(plan, position, OP_MAX_POOL) && !move_relu_behind(ctx, plan, position)) {
      return false;
    }
  }
  return true;
}
