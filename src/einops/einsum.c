// Runs an einsum plan: diagonals and sums within each operand, then one product after another.
#include "einops/einsum.h"

#include <stddef.h>
#include <stdlib.h>

#include "einops/cache.h"
#include "ops/convert.h"
#include "ops/matmul.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"

// A tensor with a label for each dimension. The tensor is NULL after a failure.
typedef struct {
  Tensor *tensor;
  Labels labels;
} Operand;

static int place_of_label(const Labels *labels, int label) {
  int place = 0;
  while (place < labels->count && labels->items[place] != label) place++;
  return place;
}

// Appends those of `order` that are in `wanted` and not there yet.
static void append_labels(Labels *labels, const Labels *order, LabelSet wanted) {
  wanted &= ~set_of_labels(labels);
  for (int i = 0; i < order->count; i++) {
    if (wanted & label_bit(order->items[i])) labels->items[labels->count++] = order->items[i];
  }
}

static Labels labels_among(const Labels *order, LabelSet wanted) {
  Labels labels = {0};
  append_labels(&labels, order, wanted);
  return labels;
}

static Shape shape_of_labels(const EinsumPlan *plan, const Labels *labels) {
  Shape shape = {.ndim = labels->count};
  for (int d = 0; d < shape.ndim; d++) shape.dims[d] = plan->extents[labels->items[d]];
  return shape;
}

static Tensor *reshaped(Context *ctx, Tensor *x, Shape shape) {
  return x && tensor_has_shape(x, shape.ndim, shape.dims) ? x : op_reshape(ctx, x, &shape);
}

// The operand with its dimensions in the order that they have among `order`.
static Tensor *permuted(Context *ctx, const Operand *operand, const Labels *order) {
  Labels own = labels_among(order, set_of_labels(&operand->labels));
  int dims[MAX_RANK];
  bool moves = false;
  for (int d = 0; d < own.count; d++) {
    dims[d] = place_of_label(&operand->labels, own.items[d]);
    moves |= dims[d] != d;
  }
  return moves ? op_permute(ctx, operand->tensor, dims) : operand->tensor;
}

static void take_diagonals(Context *ctx, Operand *operand) {
  for (int d = 1; d < operand->labels.count;) {
    Labels old = operand->labels;
    int first = place_of_label(&old, old.items[d]);
    if (first == d) {
      d++;
      continue;
    }
    operand->tensor = op_diagonal(ctx, operand->tensor, 0, first, d);
    operand->labels.count = 0;
    for (int i = 0; i < old.count; i++) {
      if (i != first && i != d) operand->labels.items[operand->labels.count++] = old.items[i];
    }
    operand->labels.items[operand->labels.count++] = old.items[d];
    d = 1;
  }
}

static void sum_all_but(Context *ctx, Operand *operand, LabelSet kept) {
  DimSet dims = 0;
  for (int d = 0; d < operand->labels.count; d++) {
    if (!(kept & label_bit(operand->labels.items[d]))) dims |= dim_bit(d);
  }
  if (dims) operand->tensor = op_reduce(ctx, OP_SUM, operand->tensor, dims, false);
  operand->labels = labels_among(&operand->labels, kept);
}

static Operand prepare(Context *ctx, const EinsumPlan *plan, int i, Tensor *x) {
  Operand operand = {.labels = plan->operands[i].labels};
  operand.tensor = reshaped(ctx, x, shape_of_labels(plan, &operand.labels));
  take_diagonals(ctx, &operand);
  sum_all_but(ctx, &operand, plan->operands[i].kept);
  return operand;
}

// Outermost first. Dimensions that merge in this order need no copy, if they do in any.
static Labels in_memory_order(const Operand *operand) {
  const int64_t *strides = operand->tensor->strides;
  Labels labels = operand->labels;
  for (int d = 0; d < labels.count; d++) {
    int place = 0;
    for (int other = 0; other < labels.count; other++) {
      int64_t lead = llabs(strides[other]) - llabs(strides[d]);
      place += lead > 0 || (lead == 0 && other < d);
    }
    labels.items[place] = operand->labels.items[d];
  }
  return labels;
}

// Labels go in the output's order where that is free, so that the result lies as it is asked for.
static Labels ordered_for_output(const EinsumPlan *plan, const Operand *a, const Operand *b,
                                 LabelSet wanted) {
  Labels labels = labels_among(&plan->output, wanted);
  append_labels(&labels, &a->labels, wanted);
  append_labels(&labels, &b->labels, wanted);
  return labels;
}

static Tensor *spread_over(Context *ctx, const EinsumPlan *plan, const Operand *operand,
                           const Labels *all) {
  Shape shape = shape_of_labels(plan, all);
  LabelSet own = set_of_labels(&operand->labels);
  for (int d = 0; d < shape.ndim; d++) {
    shape.dims[d] = own & label_bit(all->items[d]) ? shape.dims[d] : 1;
  }
  return reshaped(ctx, permuted(ctx, operand, all), shape);
}

static Operand multiply_elements(Context *ctx, const EinsumPlan *plan, const Operand *a,
                                 const Operand *b, LabelSet kept) {
  Labels labels = ordered_for_output(plan, a, b, kept);
  return (Operand){
      op_mul(ctx, spread_over(ctx, plan, a, &labels), spread_over(ctx, plan, b, &labels)), labels};
}

// The batch keeps its dimensions, which matmul walks at any strides, as far as there is room.
static Tensor *as_matrices(Context *ctx, const EinsumPlan *plan, const Operand *operand,
                           Labels batch, const Labels sides[2]) {
  Shape shape = shape_of_labels(plan, &batch);
  while (shape.ndim > MAX_RANK - 2) {
    shape.dims[1] *= shape.dims[0];
    shape_remove(&shape, 0);
  }
  for (int side = 0; side < 2; side++) {
    Shape merged = shape_of_labels(plan, &sides[side]);
    int64_t extent;
    if (!shape_count(ctx, &merged, &extent) || !shape_insert(ctx, &shape, shape.ndim, extent)) {
      return NULL;
    }
    append_labels(&batch, &sides[side], ~(LabelSet)0);
  }
  return reshaped(ctx, permuted(ctx, operand, &batch), shape);
}

static Operand multiply_matrices(Context *ctx, const EinsumPlan *plan, const Operand *a,
                                 const Operand *b, LabelSet kept) {
  LabelSet shared = set_of_labels(&a->labels) & set_of_labels(&b->labels);
  Labels of_a = in_memory_order(a);
  Labels of_b = in_memory_order(b);
  Labels batch = ordered_for_output(plan, a, b, shared & kept);
  Labels summed = labels_among(a->tensor->numel >= b->tensor->numel ? &of_a : &of_b, ~kept);
  Tensor *left = as_matrices(ctx, plan, a, batch, (Labels[]){labels_among(&of_a, ~shared), summed});
  Tensor *right =
      as_matrices(ctx, plan, b, batch, (Labels[]){summed, labels_among(&of_b, ~shared)});
  Operand product = {.labels = batch};
  append_labels(&product.labels, &of_a, ~shared);
  append_labels(&product.labels, &of_b, ~shared);
  product.tensor =
      reshaped(ctx, op_matmul(ctx, left, right), shape_of_labels(plan, &product.labels));
  return product;
}

// Whether the innermost axis in memory is one that is summed over.
static bool sums_along_lines(const Operand *operand, LabelSet kept) {
  Labels labels = in_memory_order(operand);
  return !(kept & label_bit(labels.items[labels.count - 1]));
}

// For operands with the same labels. As dot products, these would each stride through memory.
static Operand sum_of_products(Context *ctx, const Operand *a, const Operand *b, LabelSet kept) {
  Operand product = {op_mul(ctx, op_widen(ctx, a->tensor), permuted(ctx, b, &a->labels)),
                     a->labels};
  sum_all_but(ctx, &product, kept);
  product.tensor = op_like(ctx, product.tensor, a->tensor);
  return product;
}

static Operand contract(Context *ctx, const EinsumPlan *plan, const Operand *a, const Operand *b,
                        LabelSet kept) {
  if (!a->tensor || !b->tensor || !check_rank(ctx, __builtin_popcountll(kept))) return (Operand){0};
  LabelSet of_a = set_of_labels(&a->labels);
  LabelSet of_b = set_of_labels(&b->labels);
  if ((of_a | of_b) == kept) return multiply_elements(ctx, plan, a, b, kept);
  if (of_a == of_b && !sums_along_lines(a, kept)) return sum_of_products(ctx, a, b, kept);
  // The operand whose own axes come first in the output gives the rows.
  Labels own = labels_among(&plan->output, of_a ^ of_b);
  bool swaps = own.count > 0 && (of_b & label_bit(own.items[0])) && (of_a & ~of_b);
  return multiply_matrices(ctx, plan, swaps ? b : a, swaps ? a : b, kept);
}

// Frees all that the scope has made, but for the operands' own tensors.
static void keep_only(Context *ctx, Scope scope, Operand *operands, int count) {
  for (int i = 0; i < count; i++) tensor_retain(operands[i].tensor);
  scope_close(ctx, scope);
  for (int i = 0; i < count; i++) operands[i].tensor = scope_adopt(ctx, operands[i].tensor);
}

static bool plan_einsum(Context *ctx, const Request *request, TensorList operands,
                        EinsumPlan *plan) {
  size_t size = offsetof(EinsumPlan, operands) + (size_t)operands.count * sizeof *plan->operands;
  Key key;
  key_start(&key, request);
  for (int i = 0; i < operands.count; i++) {
    key_add_shape(&key, operands.items[i]->ndim, operands.items[i]->shape);
  }
  if (cache_get(ctx, &key, plan, size)) return true;
  if (!label_axes(ctx, request, operands, plan)) return false;
  order_contractions(plan);
  cache_put(ctx, &key, plan, size);
  return true;
}

Tensor *op_einsum(Context *ctx, const Request *request, TensorList tensors) {
  if (tensors.count < 1 || tensors.count > MAX_EINSUM_OPERANDS) {
    return fail(ctx, "needs from 1 to %d tensors, not %d", MAX_EINSUM_OPERANDS, tensors.count);
  }
  EinsumPlan plan;
  if (!plan_einsum(ctx, request, tensors, &plan)) return NULL;
  DType dtype = DTYPE_BOOL;
  for (int i = 0; i < tensors.count; i++) dtype = dtype_promote(dtype, tensors.items[i]->dtype);
  if (tensors.count == 1 && plan.n_summed > 0 && !dtype_is_float(dtype)) dtype = DTYPE_INT64;
  Scope scope = scope_open(ctx);
  Operand operands[MAX_EINSUM_OPERANDS];
  for (int i = 0; i < tensors.count; i++) {
    operands[i] = prepare(ctx, &plan, i, op_cast(ctx, tensors.items[i], dtype));
    operands[i].tensor = op_cast(ctx, operands[i].tensor, dtype);
  }
  for (int i = 0; i < tensors.count - 1; i++) {
    Contraction step = plan.operands[i].contraction;
    operands[step.into] =
        contract(ctx, &plan, &operands[step.into], &operands[step.from], step.kept);
    operands[step.from].tensor = NULL;
    keep_only(ctx, scope, operands, tensors.count);
  }
  if (ctx->has_failed) return NULL;
  return op_reshape(ctx, permuted(ctx, &operands[0], &plan.output), &plan.result);
}
