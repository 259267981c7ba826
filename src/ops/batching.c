#include "ops/batching.h"

#include "core/lift.h"
#include "ops/convert.h"
#include "ops/view.h"

Tensor *op_repeated_view(Context *ctx, Tensor *x, int64_t size) {
  if (!x) return NULL;
  Shape shape = tensor_shape(x);
  return shape_insert(ctx, &shape, 0, size) ? op_expand(ctx, x, &shape) : NULL;
}

Tensor *op_mapped_like(Context *ctx, Tensor *x, const Tensor *model) {
  const Lift *lift = lift_of(model);
  if (!lift) return x;
  if (!lift->level.is_map) return op_mapped_like(ctx, x, lift->value);
  Tensor *batch = op_clone_like(ctx, op_repeated_view(ctx, x, lift->level.batch_size), NULL);
  return tensor_lift(ctx, &lift->level, op_mapped_like(ctx, batch, lift->value), NULL);
}

Tensor *batch_input(Context *ctx, const MappedCall *b, int input) {
  Tensor *x = b->call.inputs[input];
  return b->is_mapped[input] ? x : op_repeated_view(ctx, x, b->size);
}

bool batch_with(Context *ctx, MappedCall *b, const void *attrs) {
  for (int i = 0; i < b->call.n_inputs; i++) b->call.inputs[i] = batch_input(ctx, b, i);
  b->call.attrs = attrs;
  return apply_call(ctx, &b->call);
}

bool batch_leading(Context *ctx, MappedCall *b) { return batch_with(ctx, b, b->call.attrs); }

bool batch_merged(Context *ctx, MappedCall *b) {
  Shape leading = {2, {b->size, b->call.inputs[0]->shape[b->is_mapped[0]]}};
  for (int i = 0; i < b->call.n_inputs; i++) {
    b->call.inputs[i] = op_flatten(ctx, batch_input(ctx, b, i), 0, 1);
  }
  bool ok = apply_call(ctx, &b->call);
  for (int i = 0; ok && i < b->call.n_outputs; i++) {
    b->call.outputs[i] = op_unflatten(ctx, b->call.outputs[i], 0, &leading);
    ok = b->call.outputs[i] != NULL;
  }
  return ok;
}

// The dimensions that broadcast, without the batch.
static int outer_rank(const MappedCall *b, int input, bool has_matrices) {
  const Tensor *x = b->call.inputs[input];
  int inner = has_matrices ? 1 + dtype_is_float(x->dtype) : 0;
  return x->ndim - b->is_mapped[input] - inner;
}

// Broadcasting aligns the last dimensions, so a batch has to stand clear of all the other inputs'.
static bool batch_broadcasting(Context *ctx, MappedCall *b, bool has_matrices) {
  int64_t rank = 0;
  for (int i = 0; i < b->call.n_inputs; i++) rank = max_int64(rank, outer_rank(b, i, has_matrices));
  for (int i = 0; i < b->call.n_inputs; i++) {
    if (!b->is_mapped[i] || outer_rank(b, i, has_matrices) == rank) continue;
    Shape shape = tensor_shape(b->call.inputs[i]);
    for (int own = outer_rank(b, i, has_matrices); own < rank; own++) {
      if (!shape_insert(ctx, &shape, 1, 1)) return false;
    }
    b->call.inputs[i] = op_reshape(ctx, b->call.inputs[i], &shape);
  }
  return apply_call(ctx, &b->call);
}

bool batch_pointwise(Context *ctx, MappedCall *b) { return batch_broadcasting(ctx, b, false); }
bool batch_matrices(Context *ctx, MappedCall *b) { return batch_broadcasting(ctx, b, true); }
