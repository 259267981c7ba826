// Views of a part of a tensor. The gradient of each is its transpose, which sets the part into
// zeros; and the gradient of that is the view again.
#include <stdlib.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/tangents.h"
#include "ops/view.h"
#include "ops/write.h"

typedef struct {
  int64_t offset;
  int dim1, dim2;
} Diagonal;

// The attributes of a transpose.
typedef struct {
  Shape whole;
  union {
    Slice slice;
    Diagonal diagonal;
  };
} Embedding;

static const Primitive unslice_op, undiagonal_op;

static bool infer_slice(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Slice *slice = call->attrs;
  tensor_layout(call->inputs[0], layout);
  layout->offset += slice->start * layout->strides[slice->dim];
  layout->shape.dims[slice->dim] = slice->length;
  if (slice->length > 1) layout->strides[slice->dim] *= slice->step;
  if (slice->drops_dim) layout_remove_dim(layout, slice->dim);
  return true;
}

static Tensor *slice_rule(Context *ctx, const Backward *b) {
  Embedding attrs = {.whole = tensor_shape(b->inputs[0]), .slice = *(const Slice *)b->attrs};
  return apply(ctx, &unslice_op, 1, (Tensor *[]){b->grad}, &attrs, sizeof attrs);
}

static bool batch_slice(Context *ctx, MappedCall *b) {
  Slice slice = *(const Slice *)b->call.attrs;
  slice.dim++;
  return batch_with(ctx, b, &slice);
}

static const Primitive slice_op = {.id = OP_SLICE,
                                   .name = "slice",
                                   .kind = KIND_VIEW,
                                   .infer = infer_slice,
                                   .vjp = slice_rule,
                                   .jvp = linear_tangent,
                                   .batch = batch_slice};

Tensor *op_slice(Context *ctx, Tensor *x, Slice slice) {
  return apply(ctx, &slice_op, 1, &x, &slice, sizeof slice);
}

Tensor *op_flip(Context *ctx, Tensor *x, DimSet dims) {
  Tensor *flipped = x;
  for (int d = 0; x && d < x->ndim; d++) {
    if (!has_dim(dims, d)) continue;
    flipped = op_slice(ctx, flipped, (Slice){d, x->shape[d] - 1, x->shape[d], -1, false});
  }
  return op_clone(ctx, flipped);
}

static bool infer_diagonal(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Diagonal *diagonal = call->attrs;
  const Tensor *x = call->inputs[0];
  int rows = diagonal->dim1, columns = diagonal->dim2;
  if (rows == columns) {
    return fail(ctx, "needs two different dimensions of shape %s", tensor_shape_text(x).text);
  }
  int64_t first_row = -max_int64(min_int64(diagonal->offset, 0), -x->shape[rows]);
  int64_t first_column = min_int64(max_int64(diagonal->offset, 0), x->shape[columns]);
  tensor_layout(x, layout);
  layout->offset += first_row * x->strides[rows] + first_column * x->strides[columns];
  layout_remove_dim(layout, rows > columns ? rows : columns);
  layout_remove_dim(layout, rows > columns ? columns : rows);
  int last = layout->shape.ndim++;
  layout->shape.dims[last] =
      min_int64(x->shape[rows] - first_row, x->shape[columns] - first_column);
  layout->strides[last] = x->strides[rows] + x->strides[columns];
  return true;
}

static Tensor *diagonal_rule(Context *ctx, const Backward *b) {
  Embedding attrs = {.whole = tensor_shape(b->inputs[0]), .diagonal = *(const Diagonal *)b->attrs};
  return apply(ctx, &undiagonal_op, 1, (Tensor *[]){b->grad}, &attrs, sizeof attrs);
}

static Diagonal past_batch(Diagonal diagonal) {
  return (Diagonal){diagonal.offset, diagonal.dim1 + 1, diagonal.dim2 + 1};
}

static bool batch_diagonal(Context *ctx, MappedCall *b) {
  Diagonal diagonal = past_batch(*(const Diagonal *)b->call.attrs);
  return batch_with(ctx, b, &diagonal);
}

static const Primitive diagonal_op = {.id = OP_DIAGONAL,
                                      .name = "diagonal",
                                      .kind = KIND_VIEW,
                                      .infer = infer_diagonal,
                                      .vjp = diagonal_rule,
                                      .jvp = linear_tangent,
                                      .batch = batch_diagonal};

Tensor *op_diagonal(Context *ctx, Tensor *x, int64_t offset, int dim1, int dim2) {
  Diagonal diagonal = {offset, dim1, dim2};
  return apply(ctx, &diagonal_op, 1, &x, &diagonal, sizeof diagonal);
}

Tensor *op_diag_embed(Context *ctx, Tensor *x, int64_t offset, int dim1, int dim2) {
  if (!check_has_dims(ctx, x)) return NULL;
  if (dim1 == dim2) return fail(ctx, "dim1 and dim2 are both dimension %d", dim1 + 1);
  if (offset < -INT32_MAX || offset > INT32_MAX) {
    return fail(ctx, "the result is too large: its size overflows");
  }
  int64_t side = x->shape[x->ndim - 1] + llabs(offset);
  Embedding attrs = {.whole = shape_of(x->ndim - 1, x->shape), .diagonal = {offset, dim1, dim2}};
  bool fits = shape_insert(ctx, &attrs.whole, dim1 < dim2 ? dim1 : dim2, side) &&
              shape_insert(ctx, &attrs.whole, dim1 < dim2 ? dim2 : dim1, side);
  return fits ? apply(ctx, &undiagonal_op, 1, &x, &attrs, sizeof attrs) : NULL;
}

static bool infer_embedding(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  layout->dtype = call->inputs[0]->dtype;
  layout->shape = ((const Embedding *)call->attrs)->whole;
  layout_make_row_major(layout);
  return true;
}

static Tensor *part_of(Context *ctx, Tensor *whole, OpId id, const Embedding *attrs) {
  if (id == OP_UNSLICE) return op_slice(ctx, whole, attrs->slice);
  return op_diagonal(ctx, whole, attrs->diagonal.offset, attrs->diagonal.dim1,
                     attrs->diagonal.dim2);
}

static bool decompose_embedding(Context *ctx, const Call *call) {
  const Embedding *attrs = call->attrs;
  Tensor *part = call->inputs[0];
  Tensor *whole =
      op_full(ctx, &(Spec){part->backend, part->dtype, attrs->whole}, scalar_integer(0));
  call->outputs[0] = whole;
  return op_assign(ctx, part_of(ctx, whole, call->op->id, attrs), part);
}

static Tensor *unslice_rule(Context *ctx, const Backward *b) {
  return part_of(ctx, b->grad, OP_UNSLICE, b->attrs);
}

static Tensor *undiagonal_rule(Context *ctx, const Backward *b) {
  return part_of(ctx, b->grad, OP_UNDIAGONAL, b->attrs);
}

static bool batch_embedding(Context *ctx, MappedCall *b) {
  Embedding attrs = *(const Embedding *)b->call.attrs;
  if (b->call.op->id == OP_UNSLICE) {
    attrs.slice.dim++;
  } else {
    attrs.diagonal = past_batch(attrs.diagonal);
  }
  return shape_insert(ctx, &attrs.whole, 0, b->size) && batch_with(ctx, b, &attrs);
}

static const Primitive unslice_op = {.id = OP_UNSLICE,
                                     .name = "slice_backward",
                                     .infer = infer_embedding,
                                     .vjp = unslice_rule,
                                     .jvp = linear_tangent,
                                     .batch = batch_embedding,
                                     .decompose = decompose_embedding};

static const Primitive undiagonal_op = {.id = OP_UNDIAGONAL,
                                        .name = "diag_embed",
                                        .infer = infer_embedding,
                                        .vjp = undiagonal_rule,
                                        .jvp = linear_tangent,
                                        .batch = batch_embedding,
                                        .decompose = decompose_embedding};
