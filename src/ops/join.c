#include "ops/join.h"

#include <inttypes.h>
#include <string.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/tangents.h"
#include "ops/view.h"
#include "ops/write.h"

static const TensorList no_list = {0};

// The attributes of both primitives: part i is [bounds[i], bounds[i + 1]) along `dim`.
typedef struct {
  int dim;
  int64_t bounds[];
} Cuts;

static size_t cuts_size(int parts) { return sizeof(Cuts) + ((size_t)parts + 1) * sizeof(int64_t); }

static Cuts *cuts_new(Context *ctx, int dim, int parts) {
  Cuts *cuts = scope_allocate(ctx, 1, cuts_size(parts));
  if (!cuts) return NULL;
  cuts->dim = dim;
  cuts->bounds[0] = 0;
  return cuts;
}

static int64_t part_length(const Cuts *cuts, int part) {
  return cuts->bounds[part + 1] - cuts->bounds[part];
}

static Tensor *part_of(Context *ctx, Tensor *whole, const Cuts *cuts, int part) {
  return op_narrow(ctx, whole, cuts->dim, cuts->bounds[part], part_length(cuts, part));
}

static bool batch_cuts(Context *ctx, MappedCall *b) {
  Cuts *cuts = scope_allocate(ctx, 1, b->call.attrs_size);
  if (!cuts) return false;
  memcpy(cuts, b->call.attrs, b->call.attrs_size);
  cuts->dim++;
  return batch_with(ctx, b, cuts);
}

static bool check_list_length(Context *ctx, int64_t count) {
  return count <= MAX_LIST_LENGTH ||
         fail(ctx, "a list holds at most %d tensors, not %" PRId64, MAX_LIST_LENGTH, count);
}

TensorList tensor_list_new(Context *ctx, int64_t count) {
  if (!check_list_length(ctx, count)) return no_list;
  Tensor **items = scope_allocate(ctx, count, sizeof(Tensor *));
  return items ? (TensorList){items, (int)count} : no_list;
}

static bool check_joinable(Context *ctx, const Call *call, int part) {
  const Tensor *first = call->inputs[0];
  const Tensor *other = call->inputs[part];
  int dim = ((const Cuts *)call->attrs)->dim;
  bool fits = first->ndim == other->ndim;
  for (int d = 0; fits && d < first->ndim; d++) {
    fits = d == dim || first->shape[d] == other->shape[d];
  }
  if (!fits) {
    return fail(ctx, "cannot join %s with %s (tensor %d) along dimension %d",
                tensor_shape_text(first).text, tensor_shape_text(other).text, part + 1, dim + 1);
  }
  if (dtype_is_float(first->dtype) != dtype_is_float(other->dtype)) {
    return fail(ctx, "cannot join %s with %s (tensor %d); convert one with to()",
                dtype_name(first->dtype), dtype_name(other->dtype), part + 1);
  }
  return true;
}

static bool infer_cat(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Cuts *cuts = call->attrs;
  tensor_layout(call->inputs[0], layout);
  for (int i = 1; i < call->n_inputs; i++) {
    if (!check_joinable(ctx, call, i)) return false;
    layout->dtype = dtype_promote(layout->dtype, call->inputs[i]->dtype);
  }
  layout->shape.dims[cuts->dim] = cuts->bounds[call->n_inputs];
  layout_make_row_major(layout);
  return true;
}

static bool decompose_cat(Context *ctx, const Call *call) {
  Layout layout;
  Tensor *whole = infer_cat(ctx, call, 0, &layout) ? tensor_new(ctx, call->backend, &layout) : NULL;
  bool ok = whole != NULL;
  for (int i = 0; ok && i < call->n_inputs; i++) {
    Scope scope = scope_open(ctx);
    ok = op_assign(ctx, part_of(ctx, whole, call->attrs, i), call->inputs[i]);
    scope_close(ctx, scope);
  }
  call->outputs[0] = whole;
  return ok;
}

static Tensor *cat_rule(Context *ctx, const Backward *b) {
  return part_of(ctx, b->grad, b->attrs, b->input);
}

static const Primitive cat_op = {.id = OP_CAT,
                                 .name = "cat",
                                 .infer = infer_cat,
                                 .vjp = cat_rule,
                                 .jvp = linear_tangent,
                                 .batch = batch_cuts,
                                 .decompose = decompose_cat};

static bool is_empty_vector(const Tensor *x) { return x && x->ndim == 1 && x->numel == 0; }

// As in PyTorch, a tensor of shape [0] joins with any, so that a result can grow from nothing.
static TensorList without_empty_vectors(Context *ctx, TensorList parts) {
  bool has_matrix = false;
  for (int i = 0; i < parts.count; i++) has_matrix |= parts.items[i] && parts.items[i]->ndim > 1;
  if (!has_matrix) return parts;
  TensorList rest = tensor_list_new(ctx, parts.count);
  rest.count = 0;
  for (int i = 0; rest.items && i < parts.count; i++) {
    if (!is_empty_vector(parts.items[i])) rest.items[rest.count++] = parts.items[i];
  }
  return rest;
}

Tensor *op_cat(Context *ctx, TensorList parts, int dim) {
  if (parts.items) parts = without_empty_vectors(ctx, parts);
  if (!parts.items) return NULL;
  if (parts.count == 0) return fail(ctx, "needs at least one tensor");
  Cuts *cuts = cuts_new(ctx, dim, parts.count);
  if (!cuts) return NULL;
  for (int i = 0; i < parts.count; i++) {
    if (!check_has_dims(ctx, parts.items[i])) return NULL;
    int64_t length = dim < parts.items[i]->ndim ? parts.items[i]->shape[dim] : 0;
    if (__builtin_add_overflow(cuts->bounds[i], length, &cuts->bounds[i + 1])) {
      return fail(ctx, "the result is too large: its size overflows");
    }
  }
  return apply(ctx, &cat_op, parts.count, parts.items, cuts, cuts_size(parts.count));
}

Tensor *op_stack(Context *ctx, TensorList parts, int dim) {
  TensorList layers = parts.items ? tensor_list_new(ctx, parts.count) : no_list;
  for (int i = 0; i < layers.count; i++) {
    if (!tensors_same_shape(parts.items[i], parts.items[0])) {
      return fail(ctx, "needs tensors of one shape, but has %s and %s (tensor %d)",
                  tensor_shape_text(parts.items[0]).text, tensor_shape_text(parts.items[i]).text,
                  i + 1);
    }
    layers.items[i] = op_unsqueeze(ctx, parts.items[i], dim);
  }
  return op_cat(ctx, layers, dim);
}

static bool infer_split(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx;
  const Cuts *cuts = call->attrs;
  tensor_layout(call->inputs[0], layout);
  layout->offset += cuts->bounds[output] * layout->strides[cuts->dim];
  layout->shape.dims[cuts->dim] = part_length(cuts, output);
  return true;
}

static Tensor *split_rule(Context *ctx, const Backward *b) {
  const Cuts *cuts = b->attrs;
  TensorList grads = tensor_list_new(ctx, b->n_outputs);
  Spec spec = spec_of(b->inputs[0]);
  for (int i = 0; i < grads.count; i++) {
    spec.shape.dims[cuts->dim] = part_length(cuts, i);
    grads.items[i] = b->grads[i] ? b->grads[i] : op_full(ctx, &spec, scalar_integer(0));
  }
  return op_cat(ctx, grads, cuts->dim);
}

static Tensor *split_tangent(Context *ctx, const Forward *f) {
  return part_of(ctx, f->tangent, f->call->attrs, f->output);
}

static const Primitive split_op = {.id = OP_SPLIT,
                                   .name = "split",
                                   .kind = KIND_VIEW,
                                   .infer = infer_split,
                                   .vjp = split_rule,
                                   .jvp = split_tangent,
                                   .batch = batch_cuts};

static TensorList split(Context *ctx, Tensor *x, const Cuts *cuts, int count) {
  TensorList parts = tensor_list_new(ctx, count);
  Call call = {.op = &split_op,
               .inputs = &x,
               .n_inputs = 1,
               .outputs = parts.items,
               .n_outputs = count,
               .attrs = cuts,
               .attrs_size = cuts_size(count)};
  return parts.items && apply_call(ctx, &call) ? parts : no_list;
}

TensorList op_split_sizes(Context *ctx, Tensor *x, int dim, const int64_t *sizes, int64_t count) {
  Cuts *cuts = check_has_dims(ctx, x) && check_list_length(ctx, count)
                   ? cuts_new(ctx, dim, (int)count)
                   : NULL;
  if (!cuts) return no_list;
  int64_t used = 0;
  for (; used < count && sizes[used] >= 0 && sizes[used] <= x->shape[dim] - cuts->bounds[used];
       used++) {
    cuts->bounds[used + 1] = cuts->bounds[used] + sizes[used];
  }
  if (used == count && cuts->bounds[count] == x->shape[dim]) return split(ctx, x, cuts, (int)count);
  record_error(ctx, "the sizes must add up to %" PRId64 ", the extent of dimension %d of %s",
               x->shape[dim], dim + 1, tensor_shape_text(x).text);
  return no_list;
}

static TensorList split_evenly(Context *ctx, Tensor *x, int dim, int64_t size, int64_t count) {
  Cuts *cuts = check_list_length(ctx, count) ? cuts_new(ctx, dim, (int)count) : NULL;
  if (!cuts) return no_list;
  for (int64_t i = 1; i <= count; i++) cuts->bounds[i] = min_int64(i * size, x->shape[dim]);
  return split(ctx, x, cuts, (int)count);
}

TensorList op_split(Context *ctx, Tensor *x, int dim, int64_t size) {
  if (!check_has_dims(ctx, x) || !check_at_least(ctx, "split_size", size, 1)) return no_list;
  return split_evenly(ctx, x, dim, size, max_int64(x->shape[dim] - 1, 0) / size + 1);
}

TensorList op_chunk(Context *ctx, Tensor *x, int dim, int64_t chunks) {
  if (!check_has_dims(ctx, x) || !check_at_least(ctx, "chunks", chunks, 1)) return no_list;
  if (x->shape[dim] == 0) return split_evenly(ctx, x, dim, 0, chunks);
  return op_split(ctx, x, dim, (x->shape[dim] - 1) / chunks + 1);
}

TensorList op_unbind(Context *ctx, Tensor *x, int dim) {
  TensorList parts = check_has_dims(ctx, x) ? split_evenly(ctx, x, dim, 1, x->shape[dim]) : no_list;
  for (int i = 0; i < parts.count; i++) {
    parts.items[i] = op_squeeze(ctx, parts.items[i], dim_bit(dim));
    if (!parts.items[i]) return no_list;
  }
  return parts;
}
