#include "ops/index.h"

#include <inttypes.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/tangents.h"
#include "ops/view.h"
#include "ops/write.h"

bool check_index_dtype(Context *ctx, const Tensor *index) {
  if (!index || dtype_category(index->dtype) == CATEGORY_INTEGER) return index != NULL;
  return fail(ctx,
              "indices and labels must be integers, not %s; make them with { dtype = \"int64\" }, "
              "or give a plain list",
              dtype_name(index->dtype));
}

bool selection_add_index(Context *ctx, Selection *selection, int dim, Tensor *index,
                         int first_dim) {
  if (!check_index_dtype(ctx, index)) return false;
  Shape aligned = selection->attrs.selection;
  for (int d = 0; d < aligned.ndim; d++) {
    int own = d - first_dim;
    aligned.dims[d] = own >= 0 && own < index->ndim ? index->shape[own] : 1;
  }
  index = op_cast(ctx, index, DTYPE_INT64);
  if (index && index->ndim != aligned.ndim) index = op_reshape(ctx, index, &aligned);
  selection->attrs.indexed[selection->n_indices] = dim;
  selection->indices[selection->n_indices++] = index;
  return index != NULL;
}

// The selection of a recorded call, whose indices follow `first_index` other inputs.
static Selection selection_of(const Backward *b, int first_index) {
  Selection selection = {.attrs = *(const IndexAttrs *)b->attrs,
                         .n_indices = b->n_inputs - first_index};
  for (int k = 0; k < selection.n_indices; k++) selection.indices[k] = b->inputs[first_index + k];
  return selection;
}

static bool infer_take(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  layout->dtype = call->inputs[0]->dtype;
  layout->shape = ((const IndexAttrs *)call->attrs)->selection;
  layout_make_row_major(layout);
  return true;
}

static Tensor *take_rule(Context *ctx, const Backward *b) {
  Selection selection = selection_of(b, 1);
  selection.attrs.accumulates = true;
  return op_put(ctx, op_widen(ctx, op_zeros_like(ctx, b->inputs[0])), &selection, b->grad);
}

// The selection gains the batch as its first dimension, and walks that of the tensor if it has one.
static bool select_per_example(Context *ctx, const MappedCall *b, int first_index, bool walks_batch,
                               Selection *selection) {
  const IndexAttrs *own = b->call.attrs;
  *selection = (Selection){.attrs = *own, .n_indices = b->call.n_inputs - first_index};
  if (!shape_insert(ctx, &selection->attrs.selection, 0, b->size)) return false;
  selection->attrs.walked[0] = walks_batch ? 0 : -1;
  for (int d = 0; d < own->selection.ndim; d++) {
    selection->attrs.walked[d + 1] = own->walked[d] < 0 ? -1 : own->walked[d] + walks_batch;
  }
  for (int k = 0; k < selection->n_indices; k++) {
    Tensor *index = b->call.inputs[first_index + k];
    selection->indices[k] = b->is_mapped[first_index + k] ? index : op_unsqueeze(ctx, index, 0);
    selection->attrs.indexed[k] += walks_batch;
  }
  return true;
}

static bool batch_take(Context *ctx, MappedCall *b) {
  Selection selection;
  return select_per_example(ctx, b, 1, b->is_mapped[0], &selection) &&
         batch_gives(b, op_take(ctx, b->call.inputs[0], &selection));
}

static const Primitive take_op = {.id = OP_TAKE,
                                  .name = "index",
                                  .infer = infer_take,
                                  .vjp = take_rule,
                                  .jvp = linear_tangent,
                                  .batch = batch_take,
                                  .reads = {READS_SECOND | READS_REST}};

Tensor *op_take(Context *ctx, Tensor *x, const Selection *selection) {
  Tensor *inputs[1 + MAX_RANK] = {x};
  for (int k = 0; k < selection->n_indices; k++) inputs[1 + k] = selection->indices[k];
  return apply(ctx, &take_op, 1 + selection->n_indices, inputs, &selection->attrs,
               sizeof selection->attrs);
}

static bool infer_put(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Tensor *x = call->inputs[0];
  // No kernel runs on an empty tensor, so none would notice.
  if (x->numel == 0 && call->inputs[1]->numel > 0) {
    return fail(ctx, "every index is out of range for shape %s", tensor_shape_text(x).text);
  }
  tensor_layout(x, layout);
  layout_make_row_major(layout);
  return true;
}

// False where a value was overwritten by a later one for the same element.
static Tensor *survivors(Context *ctx, const Tensor *x, const Tensor *values,
                         const Selection *selection) {
  Tensor *order = op_reshape_like(ctx, op_positions(ctx, x->backend, values->numel), values);
  Tensor *last = op_full(ctx, &(Spec){x->backend, DTYPE_INT64, tensor_shape(x)}, scalar_integer(0));
  last = op_put(ctx, last, selection, order);
  return op_binary(ctx, OP_EQ, op_take(ctx, last, selection), order);
}

static Tensor *put_rule(Context *ctx, const Backward *b) {
  Selection selection = selection_of(b, 2);
  bool accumulates = selection.attrs.accumulates;
  if (b->input == 0) {
    return accumulates ? b->grad : op_put(ctx, b->grad, &selection, integer(ctx, 0));
  }
  Tensor *grad = op_take(ctx, b->grad, &selection);
  if (accumulates) return grad;
  return op_where(ctx, survivors(ctx, b->inputs[0], b->inputs[1], &selection), grad, real(ctx, 0));
}

static bool batch_put(Context *ctx, MappedCall *b) {
  Selection selection;
  return select_per_example(ctx, b, 2, true, &selection) &&
         batch_gives(b, op_put(ctx, batch_input(ctx, b, 0), &selection, b->call.inputs[1]));
}

static const Primitive put_op = {.id = OP_PUT,
                                 .name = "scatter",
                                 .infer = infer_put,
                                 .vjp = put_rule,
                                 .jvp = linear_tangent,
                                 .batch = batch_put,
                                 .reads = {READS_REST, READS_REST}};

static Call put_call(Context *ctx, Tensor **inputs, Tensor *x, const Selection *selection,
                     Tensor *values) {
  inputs[0] = x;
  inputs[1] = op_fit(ctx, op_like(ctx, values, x), &selection->attrs.selection);
  for (int k = 0; k < selection->n_indices; k++) inputs[2 + k] = selection->indices[k];
  return (Call){.op = &put_op,
                .inputs = inputs,
                .n_inputs = 2 + selection->n_indices,
                .attrs = &selection->attrs,
                .attrs_size = sizeof selection->attrs};
}

Tensor *op_put(Context *ctx, Tensor *x, const Selection *selection, Tensor *values) {
  Tensor *inputs[2 + MAX_RANK];
  return apply_single(ctx, put_call(ctx, inputs, x, selection, values));
}

bool op_put_into(Context *ctx, Tensor *x, const Selection *selection, Tensor *values) {
  if (!check_writable(ctx, x, 1, &values)) return false;
  Tensor *inputs[2 + MAX_RANK];
  Call call = put_call(ctx, inputs, x, selection, values);
  call.outputs = &x;
  call.n_outputs = 1;
  return write_results(ctx, &call);
}

// A selection that walks every dimension of its tensor but one.
static Selection selection_along(Shape shape, int dim, PositionKind positions) {
  Selection selection = {.attrs = {.selection = shape, .positions = positions}};
  for (int d = 0; d < shape.ndim; d++) selection.attrs.walked[d] = d == dim ? -1 : d;
  return selection;
}

static Tensor *at_least_vector(Context *ctx, Tensor *x) {
  return x && x->ndim == 0 && !x->is_number ? op_flatten_all(ctx, x) : x;
}

Tensor *op_index_select(Context *ctx, Tensor *x, int dim, Tensor *index) {
  if (!x || !index) return NULL;
  if (x->ndim == 0) {
    return op_reshape_like(ctx, op_index_select(ctx, op_flatten_all(ctx, x), 0, index), x);
  }
  if (index->ndim > 1) {
    return fail(ctx, "the index must be a vector, not shape %s", tensor_shape_text(index).text);
  }
  Selection selection = selection_along(tensor_shape(x), dim, POSITION_INDEX);
  selection.attrs.selection.dims[dim] = index->numel;
  return selection_add_index(ctx, &selection, dim, index, dim) ? op_take(ctx, x, &selection) : NULL;
}

Tensor *op_take_rows(Context *ctx, Tensor *x, Tensor *index, PositionKind positions) {
  if (!x || !index) return NULL;
  Selection selection = {.attrs = {.selection = tensor_shape(index), .positions = positions}};
  for (int d = 0; d < index->ndim; d++) selection.attrs.walked[d] = -1;
  for (int d = 1; d < x->ndim; d++) {
    int last = selection.attrs.selection.ndim;
    if (!shape_insert(ctx, &selection.attrs.selection, last, x->shape[d])) return NULL;
    selection.attrs.walked[last] = d;
  }
  return selection_add_index(ctx, &selection, 0, index, 0) ? op_take(ctx, x, &selection) : NULL;
}

// An index must lie within `tensor` along every dimension but `free_dim`.
static bool check_index_within(Context *ctx, const Tensor *index, const Tensor *tensor,
                               int free_dim) {
  bool fits = index->ndim == tensor->ndim;
  for (int d = 0; fits && d < index->ndim; d++) {
    fits = d == free_dim || index->shape[d] <= tensor->shape[d];
  }
  return fits || fail(ctx, "an index of shape %s does not fit a tensor of shape %s",
                      tensor_shape_text(index).text, tensor_shape_text(tensor).text);
}

static bool select_per_element(Context *ctx, const Tensor *x, int dim, Tensor *index,
                               PositionKind positions, Selection *selection) {
  if (!x || !index || !check_index_within(ctx, index, x, dim)) return false;
  *selection = selection_along(tensor_shape(index), dim, positions);
  return selection_add_index(ctx, selection, dim, index, 0);
}

static Tensor *gather(Context *ctx, Tensor *x, int dim, Tensor *index, PositionKind positions) {
  Selection selection;
  x = at_least_vector(ctx, x);
  if (!select_per_element(ctx, x, dim, at_least_vector(ctx, index), positions, &selection)) {
    return NULL;
  }
  return op_reshape_like(ctx, op_take(ctx, x, &selection), index);
}

Tensor *op_gather(Context *ctx, Tensor *x, int dim, Tensor *index) {
  return gather(ctx, x, dim, index, POSITION_INDEX);
}

Tensor *op_gather_labels(Context *ctx, Tensor *x, int dim, Tensor *labels) {
  return gather(ctx, x, dim, labels, POSITION_LABEL);
}

// Finds where a scatter writes, and gives the part of the source that goes there.
static Tensor *plan_scatter(Context *ctx, const Tensor *target, const Scatter *scatter,
                            Selection *selection) {
  Tensor *index = at_least_vector(ctx, scatter->index);
  Tensor *source = scatter->source;
  if (!source || !select_per_element(ctx, target, scatter->dim, index, POSITION_INDEX, selection)) {
    return NULL;
  }
  selection->attrs.accumulates = scatter->accumulates;
  if (!source->is_number && !check_result_dtype(ctx, target, source->dtype)) return NULL;
  if (source->ndim == 0) return source;
  if (!check_index_within(ctx, index, source, -1)) return NULL;
  for (int d = 0; source && d < index->ndim; d++) {
    if (source->shape[d] > index->shape[d]) source = op_narrow(ctx, source, d, 0, index->shape[d]);
  }
  return source;
}

// Sums of 16-bit floats are made in float32, or they would soon stop growing.
Tensor *op_scatter(Context *ctx, Tensor *x, const Scatter *scatter) {
  Selection selection;
  Tensor *target = at_least_vector(ctx, scatter->accumulates ? op_widen(ctx, x) : x);
  Tensor *values = plan_scatter(ctx, target, scatter, &selection);
  if (!values) return NULL;
  return op_reshape_like(ctx, op_like(ctx, op_put(ctx, target, &selection, values), x), x);
}

bool op_scatter_into(Context *ctx, Tensor *x, const Scatter *scatter) {
  if (x && scatter->accumulates && dtype_is_half(x->dtype)) {
    return op_assign(ctx, x, op_scatter(ctx, x, scatter));
  }
  Selection selection;
  Tensor *target = at_least_vector(ctx, x);
  Tensor *values = plan_scatter(ctx, target, scatter, &selection);
  return values && op_put_into(ctx, target, &selection, values);
}

Tensor *op_index_per_slice(Context *ctx, const Tensor *x, int dim, Tensor *index,
                           const Tensor *source) {
  if (!x || !source || !check_index_dtype(ctx, index)) return NULL;
  if (index->ndim > 1) {
    return fail(ctx, "the index must be a vector, not shape %s", tensor_shape_text(index).text);
  }
  Shape wanted = x->ndim > 0 ? tensor_shape(x) : (Shape){1, {1}};
  wanted.dims[dim] = index->numel;
  Shape given = source->ndim > 0 ? tensor_shape(source) : (Shape){1, {1}};
  if (!shapes_equal(&wanted, &given)) {
    return fail(ctx, "the source must have shape %s, a slice of %s for each index, not %s",
                shape_text(&wanted).text, tensor_shape_text(x).text,
                tensor_shape_text(source).text);
  }
  Shape line = wanted;
  for (int d = 0; d < line.ndim; d++) line.dims[d] = d == dim ? index->numel : 1;
  return op_expand(ctx, op_reshape(ctx, op_cast(ctx, index, DTYPE_INT64), &line), &wanted);
}

static bool infer_nonzero(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  layout->dtype = DTYPE_INT64;
  layout->shape = (Shape){2, {((const NonzeroAttrs *)call->attrs)->count, call->inputs[0]->ndim}};
  layout_make_row_major(layout);
  return true;
}

static const Primitive nonzero_op = {.id = OP_NONZERO, .name = "nonzero", .infer = infer_nonzero};

Tensor *op_nonzero(Context *ctx, Tensor *x) {
  Tensor *mask = op_cast(ctx, x, DTYPE_BOOL);
  Scalar count;
  if (!mask || !read_item(ctx, op_count_nonzero(ctx, mask, all_dims(mask->ndim)), &count)) {
    return NULL;
  }
  NonzeroAttrs attrs = {count.integer};
  return apply(ctx, &nonzero_op, 1, &mask, &attrs, sizeof attrs);
}

Tensor *op_masked_select(Context *ctx, Tensor *x, Tensor *mask) {
  if (!x || !check_mask(ctx, mask)) return NULL;
  Shape shape = tensor_shape(x);
  if (!shape_broadcast(ctx, &shape, mask->ndim, mask->shape)) return NULL;
  Tensor *positions = op_nonzero(ctx, op_flatten_all(ctx, op_expand(ctx, mask, &shape)));
  return op_index_select(ctx, op_flatten_all(ctx, op_expand(ctx, x, &shape)), 0,
                         op_flatten_all(ctx, positions));
}
