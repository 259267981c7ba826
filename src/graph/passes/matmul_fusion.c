// Moves a bias, and then an activation, into the matrix product whose only use they are.
#include "graph/passes/passes.h"

static int64_t last_extent(const Tensor *x) { return x->ndim > 0 ? x->shape[x->ndim - 1] : 1; }

// The position of the product that a pointwise call takes whole as an input, or 0.
static size_t product_behind(const Plan *plan, const Call *call, int input) {
  const Tensor *x = call->inputs[input], *y = call->outputs[0];
  const Buffer *buffer = buffer_of(x);
  if (!is_private_value(buffer) || buffer->notes.n_reads != 1 || !buffer->notes.first_write) {
    return 0;
  }
  const Instruction *product = plan->instructions.items[buffer->notes.first_write - 1];
  if (!product || product->action != RUNS_KERNEL || !product->call.backend->fuser) return 0;
  if (product->call.op->id != OP_MATMUL && product->call.op->id != OP_LINEAR) return 0;
  const Tensor *c = product->call.outputs[0];
  bool is_whole = x->is_contiguous && y->is_contiguous && tensors_same_shape(x, y) &&
                  x->numel == c->numel && last_extent(x) == last_extent(c);
  bool keeps_dtype = dtype_is_float(c->dtype) && y->dtype == c->dtype &&
                     ((const PointwiseAttrs *)call->attrs)->compute == c->dtype;
  bool has_activation = product->call.attrs != NULL;
  return is_whole && keeps_dtype && !has_activation ? buffer->notes.first_write : 0;
}

// It will be read earlier than it was.
static bool is_bias(const Tensor *bias, const Call *product, size_t position,
                    size_t last_callback) {
  const Tensor *c = product->outputs[0];
  const Buffer *buffer = buffer_of(bias);
  return product->n_inputs == 2 && !bias->is_number && bias->dtype == c->dtype &&
         bias->is_contiguous && bias->numel == last_extent(c) && last_extent(bias) == bias->numel &&
         buffer->notes.last_write < position && (!is_exposed(buffer) || last_callback < position);
}

static bool add_bias(Context *ctx, Plan *plan, Call *product, Tensor *bias) {
  Tensor *operands[] = {product->inputs[0], product->inputs[1], bias, product->outputs[0]};
  Tensor **own = slab_copy(ctx, &plan->slab, operands, sizeof operands);
  if (!own) return false;
  product->inputs = own;
  product->n_inputs = 3;
  product->outputs = own + 3;
  return true;
}

static bool add_activation(Context *ctx, Plan *plan, Call *product, OpId id) {
  product->attrs = slab_copy(ctx, &plan->slab, &(ProductAttrs){id}, sizeof(ProductAttrs));
  product->attrs_size = sizeof(ProductAttrs);
  return product->attrs != NULL;
}

// Gives whether the product now does the call's work.
static bool absorb(Context *ctx, Plan *plan, const Call *call, int input, size_t last_callback) {
  OpId id = call->op->id;
  if (id != OP_ADD && id != OP_TANH && (id < OP_SIGMOID || id > OP_SILU)) return false;
  Buffer *result = buffer_of(call->outputs[0]);
  size_t position = result->is_mutable ? 0 : product_behind(plan, call, input);
  if (!position) return false;
  Call *product = &((Instruction *)plan->instructions.items[position - 1])->call;
  if (id == OP_ADD) {
    Tensor *bias = call->inputs[!input];
    if (!is_bias(bias, product, position, last_callback)) return false;
    if (!add_bias(ctx, plan, product, bias)) return false;
  } else if (!add_activation(ctx, plan, product, id)) {
    return false;
  }
  product->outputs[0]->storage = &result->storage;
  result->notes.first_write = position;
  return true;
}

bool fuse_into_products(Context *ctx, Plan *plan) {
  size_t last_callback = 0;
  for (size_t position = 1; position <= plan->instructions.count; position++) {
    const Instruction *instruction = plan->instructions.items[position - 1];
    const Call *call = &instruction->call;
    if (instruction->action == RUNS_CALLBACK) last_callback = position;
    for (int i = 0; instruction->action == RUNS_KERNEL && i < call->n_inputs; i++) {
      if (!absorb(ctx, plan, call, i, last_callback)) continue;
      plan->instructions.items[position - 1] = NULL;
      break;
    }
    for (int i = 0; i < call->n_outputs; i++) {
      buffer_of(call->outputs[i])->notes.last_write = position;
    }
  }
  return !ctx->has_failed;
}
