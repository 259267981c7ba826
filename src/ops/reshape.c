// Views that keep every element: reshaping, permuting and expanding.
#include <inttypes.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/tangents.h"
#include "ops/view.h"

bool check_has_dims(Context *ctx, const Tensor *x) {
  return x && (x->ndim > 0 || fail(ctx, "needs a tensor with at least one dimension, not rank 0"));
}

static bool infer_identity(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  tensor_layout(call->inputs[0], layout);
  return true;
}

static Tensor *same_gradient(Context *ctx, const Backward *b) {
  (void)ctx;
  return b->grad;
}

static const Primitive identity_op = {.id = OP_IDENTITY,
                                      .name = "identity",
                                      .kind = KIND_VIEW,
                                      .infer = infer_identity,
                                      .vjp = same_gradient,
                                      .jvp = linear_tangent,
                                      .batch = batch_leading};

Tensor *op_identity(Context *ctx, Tensor *x) { return apply(ctx, &identity_op, 1, &x, NULL, 0); }

// Finds the strides under which `x` has the layout's shape, if there are any. Working outward,
// each stretch of x that is evenly spaced in memory must split into whole new dimensions.
static bool find_view_strides(const Tensor *x, Layout *layout) {
  layout_make_row_major(layout);
  layout->offset = x->offset;
  if (x->is_contiguous) return true;
  int old = x->ndim - 1;
  int64_t stride = 1;
  int64_t left = 1; // elements of the present stretch that no new dimension has taken
  for (int d = layout->shape.ndim - 1; d >= 0; d--) {
    int64_t extent = layout->shape.dims[d];
    for (; left % extent != 0; old--) {
      if (x->shape[old] == 1) continue;
      if (left == 1) stride = x->strides[old];
      if (x->strides[old] != stride * left) return false;
      left *= x->shape[old];
    }
    layout->strides[d] = stride;
    stride *= extent;
    left /= extent;
  }
  return true;
}

static bool infer_reshape(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  layout->dtype = call->inputs[0]->dtype;
  layout->shape = *(const Shape *)call->attrs;
  return find_view_strides(call->inputs[0], layout) || fail(ctx, "the new shape needs a copy");
}

static Tensor *reshape_rule(Context *ctx, const Backward *b) {
  return op_reshape_like(ctx, b->grad, b->inputs[0]);
}

static Tensor *reshape_tangent(Context *ctx, const Forward *f) {
  return op_reshape_like(ctx, f->tangent, f->outputs[0]);
}

static bool batch_reshape(Context *ctx, MappedCall *b) {
  Shape shape = *(const Shape *)b->call.attrs;
  return shape_insert(ctx, &shape, 0, b->size) &&
         batch_gives(b, op_reshape(ctx, b->call.inputs[0], &shape));
}

static const Primitive reshape_op = {.id = OP_RESHAPE,
                                     .name = "reshape",
                                     .kind = KIND_VIEW,
                                     .infer = infer_reshape,
                                     .vjp = reshape_rule,
                                     .jvp = reshape_tangent,
                                     .batch = batch_reshape};

// Fills in an extent of -1 so that the shape has as many elements as `old` does, and checks that.
static bool complete_shape(Context *ctx, const Shape *old, const Shape *written, Shape *shape) {
  *shape = *written;
  int free_dim = -1;
  for (int d = 0; d < shape->ndim; d++) {
    if (shape->dims[d] != -1) continue;
    if (free_dim >= 0) return fail(ctx, "only one size in %s may be -1", shape_text(written).text);
    free_dim = d;
    shape->dims[d] = 1;
  }
  int64_t wanted, known;
  if (!shape_count(ctx, old, &wanted) || !shape_count(ctx, shape, &known)) return false;
  if (free_dim >= 0 && known == 0) {
    return fail(ctx, "the -1 in %s could be any size", shape_text(written).text);
  }
  if (free_dim >= 0 ? wanted % known != 0 : wanted != known) {
    return fail(ctx, "cannot reshape %s, which has %" PRId64 " elements, to %s",
                shape_text(old).text, wanted, shape_text(written).text);
  }
  if (free_dim >= 0) shape->dims[free_dim] = wanted / known;
  return true;
}

Tensor *op_reshape(Context *ctx, Tensor *x, const Shape *shape) {
  if (!x) return NULL;
  Shape old = tensor_shape(x);
  Layout layout;
  if (!complete_shape(ctx, &old, shape, &layout.shape)) return NULL;
  if (!x->is_contiguous && !find_view_strides(x, &layout)) x = op_contiguous(ctx, x);
  return apply(ctx, &reshape_op, 1, &x, &layout.shape, sizeof layout.shape);
}

Tensor *op_reshape_like(Context *ctx, Tensor *x, const Tensor *model) {
  if (!x || !model) return NULL;
  Shape shape = tensor_shape(model);
  return tensors_same_shape(x, model) ? x : op_reshape(ctx, x, &shape);
}

Tensor *op_flatten(Context *ctx, Tensor *x, int first_dim, int last_dim) {
  if (!x) return NULL;
  if (first_dim > last_dim) {
    return fail(ctx, "start_dim %d comes after end_dim %d", first_dim + 1, last_dim + 1);
  }
  Shape shape = x->ndim > 0 ? tensor_shape(x) : (Shape){1, {1}};
  for (int d = last_dim; d > first_dim; d--) {
    shape.dims[first_dim] *= shape.dims[d];
    shape_remove(&shape, d);
  }
  return op_reshape(ctx, x, &shape);
}

Tensor *op_flatten_all(Context *ctx, Tensor *x) {
  return x ? op_reshape(ctx, x, &(Shape){1, {x->numel}}) : NULL;
}

Tensor *op_unflatten(Context *ctx, Tensor *x, int dim, const Shape *sizes) {
  if (!check_has_dims(ctx, x)) return NULL;
  Shape parts;
  if (!complete_shape(ctx, &(Shape){1, {x->shape[dim]}}, sizes, &parts)) return NULL;
  Shape shape = tensor_shape(x);
  shape_remove(&shape, dim);
  for (int i = 0; i < parts.ndim; i++) {
    if (!shape_insert(ctx, &shape, dim + i, parts.dims[i])) return NULL;
  }
  return op_reshape(ctx, x, &shape);
}

Tensor *op_squeeze(Context *ctx, Tensor *x, DimSet dims) {
  if (!x) return NULL;
  Shape shape = tensor_shape(x);
  for (int d = x->ndim - 1; d >= 0; d--) {
    if (has_dim(dims, d) && shape.dims[d] == 1) shape_remove(&shape, d);
  }
  return op_reshape(ctx, x, &shape);
}

Tensor *op_unsqueeze(Context *ctx, Tensor *x, int dim) {
  if (!x) return NULL;
  Shape shape = tensor_shape(x);
  return shape_insert(ctx, &shape, dim, 1) ? op_reshape(ctx, x, &shape) : NULL;
}

static bool infer_permute(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const int *order = call->attrs;
  const Tensor *x = call->inputs[0];
  tensor_layout(x, layout);
  for (int d = 0; d < x->ndim; d++) {
    layout->shape.dims[d] = x->shape[order[d]];
    layout->strides[d] = x->strides[order[d]];
  }
  return true;
}

static Tensor *permute_rule(Context *ctx, const Backward *b) {
  const int *order = b->attrs;
  int inverse[MAX_RANK];
  for (int d = 0; d < b->grad->ndim; d++) inverse[order[d]] = d;
  return op_permute(ctx, b->grad, inverse);
}

static bool batch_permute(Context *ctx, MappedCall *b) {
  const int *own = b->call.attrs;
  int order[MAX_RANK] = {0};
  for (int d = 1; d < b->call.inputs[0]->ndim; d++) order[d] = own[d - 1] + 1;
  return batch_gives(b, op_permute(ctx, b->call.inputs[0], order));
}

static const Primitive permute_op = {.id = OP_PERMUTE,
                                     .name = "permute",
                                     .kind = KIND_VIEW,
                                     .infer = infer_permute,
                                     .vjp = permute_rule,
                                     .jvp = linear_tangent,
                                     .batch = batch_permute};

Tensor *op_permute(Context *ctx, Tensor *x, const int *order) {
  return x ? apply(ctx, &permute_op, 1, &x, order, (size_t)x->ndim * sizeof *order) : NULL;
}

Tensor *op_transpose(Context *ctx, Tensor *x, int dim, int other) {
  int order[MAX_RANK];
  for (int d = 0; d < MAX_RANK; d++) order[d] = d;
  order[dim] = other;
  order[other] = dim;
  return op_permute(ctx, x, order);
}

Tensor *op_matrix_transpose(Context *ctx, Tensor *x) {
  if (!x) return NULL;
  if (x->ndim < 2) {
    return fail(ctx, "needs at least two dimensions, not shape %s", tensor_shape_text(x).text);
  }
  return op_transpose(ctx, x, x->ndim - 2, x->ndim - 1);
}

Tensor *op_movedim(Context *ctx, Tensor *x, int count, const int *from, const int *to) {
  int order[MAX_RANK];
  DimSet moved = 0, filled = 0;
  for (int i = 0; i < count; i++) {
    order[to[i]] = from[i];
    moved |= dim_bit(from[i]);
    filled |= dim_bit(to[i]);
  }
  for (int d = 0, next = 0; d < MAX_RANK; d++) {
    if (has_dim(filled, d)) continue;
    while (has_dim(moved, next)) next++;
    order[d] = next++;
  }
  return op_permute(ctx, x, order);
}

static bool infer_expand(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Shape *wanted = call->attrs;
  const Tensor *x = call->inputs[0];
  int added = wanted->ndim - x->ndim;
  bool fits = added >= 0;
  *layout = (Layout){.dtype = x->dtype, .shape = *wanted, .offset = x->offset};
  for (int d = 0; fits && d < x->ndim; d++) {
    int64_t *extent = &layout->shape.dims[added + d];
    if (*extent == -1) *extent = x->shape[d];
    fits = x->shape[d] == *extent || x->shape[d] == 1;
    layout->strides[added + d] = x->shape[d] == *extent ? x->strides[d] : 0;
  }
  return fits ||
         fail(ctx, "cannot broadcast %s to %s", tensor_shape_text(x).text, shape_text(wanted).text);
}

static bool batch_expand(Context *ctx, MappedCall *b) {
  Shape shape = *(const Shape *)b->call.attrs;
  Tensor *x = b->call.inputs[0];
  if (!shape_insert(ctx, &shape, 0, b->size)) return false;
  while (x && x->ndim < shape.ndim) x = op_unsqueeze(ctx, x, 1);
  return batch_gives(b, op_expand(ctx, x, &shape));
}

static const Primitive expand_op = {.id = OP_EXPAND,
                                    .name = "expand",
                                    .kind = KIND_VIEW,
                                    .infer = infer_expand,
                                    .vjp = same_gradient,
                                    .jvp = linear_tangent,
                                    .batch = batch_expand};

Tensor *op_expand(Context *ctx, Tensor *x, const Shape *shape) {
  return apply(ctx, &expand_op, 1, &x, shape, sizeof *shape);
}

Tensor *op_expand_like(Context *ctx, Tensor *x, const Tensor *model) {
  if (!x || !model) return NULL;
  Shape shape = tensor_shape(model);
  return tensors_same_shape(x, model) ? x : op_expand(ctx, x, &shape);
}

Tensor *op_fit(Context *ctx, Tensor *x, const Shape *shape) {
  if (!x || tensor_has_shape(x, shape->ndim, shape->dims)) return x;
  if (x->ndim > shape->ndim) x = op_squeeze(ctx, x, all_dims(x->ndim - shape->ndim));
  return op_expand(ctx, x, shape);
}
