#include "ops/reduce.h"

#include <math.h>
#include <string.h>

#include "core/lift.h"
#include "core/tracer.h"
#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise.h"
#include "ops/scan.h"
#include "ops/tangents.h"
#include "ops/view.h"

int64_t count_reduced(const Tensor *x, DimSet dims) {
  int64_t count = 1;
  for (int d = 0; d < x->ndim; d++) count *= has_dim(dims, d) ? x->shape[d] : 1;
  return count;
}

Shape reduced_shape(const Tensor *x, DimSet dims, bool keepdim) {
  Shape shape = tensor_shape(x);
  for (int d = x->ndim - 1; d >= 0; d--) {
    if (!has_dim(dims, d)) continue;
    shape.dims[d] = 1;
    if (!keepdim) shape_remove(&shape, d);
  }
  return shape;
}

static bool infer_reduce(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const ReduceAttrs *attrs = call->attrs;
  const Tensor *x = call->inputs[0];
  bool needs_element = call->op->id == OP_AMAX || call->op->id == OP_AMIN;
  if (needs_element && count_reduced(x, attrs->dims) == 0) {
    return fail(ctx, "there is no element to choose along an empty dimension of shape %s",
                tensor_shape_text(x).text);
  }
  layout->dtype = attrs->dtype;
  layout->shape = reduced_shape(x, attrs->dims, attrs->keepdim);
  layout_make_row_major(layout);
  return true;
}

static DimSet dims_of(const Backward *b) { return ((const ReduceAttrs *)b->attrs)->dims; }

// A result or its gradient, shaped so that it broadcasts against the input.
static Tensor *aligned(Context *ctx, const Backward *b, Tensor *reduced) {
  if (!reduced || reduced->ndim == 0 || reduced->ndim == b->inputs[0]->ndim) return reduced;
  Shape shape = reduced_shape(b->inputs[0], dims_of(b), true);
  return op_reshape(ctx, reduced, &shape);
}

static Tensor *sum_rule(Context *ctx, const Backward *b) {
  return op_expand_like(ctx, aligned(ctx, b, b->grad), b->inputs[0]);
}

static Tensor *mean_rule(Context *ctx, const Backward *b) {
  Tensor *share = op_div(ctx, b->grad, integer(ctx, count_reduced(b->inputs[0], dims_of(b))));
  return op_expand_like(ctx, aligned(ctx, b, share), b->inputs[0]);
}

// Each element's derivative is the product of the others. It is made from the products before
// and after the element, never by division, so that it is right at zeros and to any order.
static Tensor *prod_rule(Context *ctx, const Backward *b) {
  Tensor *x = b->inputs[0];
  int places[MAX_RANK], leading[MAX_RANK];
  int count = 0;
  for (int d = 0; d < x->ndim; d++) {
    if (!has_dim(dims_of(b), d)) continue;
    places[count] = d;
    leading[count] = count;
    count++;
  }
  if (count == 0) return b->grad;
  Tensor *moved = op_movedim(ctx, op_widen(ctx, x), count, places, leading);
  Tensor *lines = op_flatten(ctx, moved, 0, count - 1);
  Tensor *others =
      op_mul(ctx, op_product_before(ctx, lines, 0, false), op_product_before(ctx, lines, 0, true));
  others = op_movedim(ctx, op_reshape_like(ctx, others, moved), count, leading, places);
  return op_mul(ctx, aligned(ctx, b, b->grad), others);
}

// Ties share the gradient evenly.
static Tensor *extreme_rule(Context *ctx, const Backward *b) {
  Tensor *is_chosen = op_same(ctx, b->inputs[0], aligned(ctx, b, b->outputs[0]));
  Tensor *share =
      op_div(ctx, aligned(ctx, b, b->grad), op_reduce(ctx, OP_SUM, is_chosen, dims_of(b), true));
  return op_where(ctx, is_chosen, share, real(ctx, 0));
}

// The softmax, except that a result of -inf has only terms of 0, and so the gradient 0.
static Tensor *logsumexp_rule(Context *ctx, const Backward *b) {
  Tensor *y = aligned(ctx, b, b->outputs[0]);
  y = op_where(ctx, op_binary(ctx, OP_EQ, y, real(ctx, -INFINITY)), real(ctx, 0), y);
  return op_mul(ctx, aligned(ctx, b, b->grad), op_unary(ctx, OP_EXP, op_sub(ctx, b->inputs[0], y)));
}

// Shifts by the maximum against overflow, unless that is infinite and would make NaN.
static bool decompose_logsumexp(Context *ctx, const Call *call) {
  const ReduceAttrs *attrs = call->attrs;
  Tensor *x = op_widen(ctx, op_cast(ctx, call->inputs[0], attrs->dtype));
  Tensor *shift = real(ctx, 0);
  if (count_reduced(call->inputs[0], attrs->dims) > 0) {
    Tensor *largest = op_reduce(ctx, OP_AMAX, x, attrs->dims, true);
    shift = op_where(ctx, op_unary(ctx, OP_ISINF, largest), shift, largest);
  }
  Tensor *sum =
      op_reduce(ctx, OP_SUM, op_unary(ctx, OP_EXP, op_sub(ctx, x, shift)), attrs->dims, true);
  Tensor *y = op_cast(ctx, op_add(ctx, op_unary(ctx, OP_LOG, sum), shift), attrs->dtype);
  call->outputs[0] = attrs->keepdim ? y : op_squeeze(ctx, y, attrs->dims);
  return call->outputs[0] != NULL;
}

static Tensor *reduce_tangent(Context *ctx, const Forward *f) {
  return folded_tangent(ctx, f, ((const ReduceAttrs *)f->call->attrs)->dims);
}

// The elements that lost are chosen away, so that an infinite tangent among them does no harm.
static Tensor *extreme_tangent(Context *ctx, const Forward *f) {
  const ReduceAttrs *attrs = f->call->attrs;
  Tensor *shares = pulled_back(ctx, f, 0, op_full_like(ctx, f->outputs[0], 1));
  Tensor *chosen = op_where(ctx, op_is_zero(ctx, shares), real(ctx, 0), f->tangent);
  return op_reduce(ctx, OP_SUM, op_mul(ctx, chosen, shares), attrs->dims, attrs->keepdim);
}

static bool batch_reduce(Context *ctx, MappedCall *b) {
  ReduceAttrs attrs = *(const ReduceAttrs *)b->call.attrs;
  attrs.dims <<= 1;
  return batch_with(ctx, b, &attrs);
}

static const Primitive reductions[] = {
    {.id = OP_SUM,
     .name = "sum",
     .infer = infer_reduce,
     .vjp = sum_rule,
     .jvp = linear_tangent,
     .batch = batch_reduce},
    {.id = OP_MEAN,
     .name = "mean",
     .infer = infer_reduce,
     .vjp = mean_rule,
     .jvp = linear_tangent,
     .batch = batch_reduce},
    {.id = OP_PROD,
     .name = "prod",
     .infer = infer_reduce,
     .vjp = prod_rule,
     .jvp = reduce_tangent,
     .batch = batch_reduce,
     .reads = {READS_FIRST}},
    {.id = OP_AMAX,
     .name = "amax",
     .infer = infer_reduce,
     .vjp = extreme_rule,
     .jvp = extreme_tangent,
     .batch = batch_reduce,
     .reads = {READS_FIRST | READS_OUTPUT}},
    {.id = OP_AMIN,
     .name = "amin",
     .infer = infer_reduce,
     .vjp = extreme_rule,
     .jvp = extreme_tangent,
     .batch = batch_reduce,
     .reads = {READS_FIRST | READS_OUTPUT}},
    {.id = OP_LOGSUMEXP,
     .name = "logsumexp",
     .infer = infer_reduce,
     .vjp = logsumexp_rule,
     .jvp = reduce_tangent,
     .batch = batch_reduce,
     .reads = {READS_FIRST | READS_OUTPUT},
     .decompose = decompose_logsumexp},
};

Tensor *op_reduce(Context *ctx, OpId id, Tensor *x, DimSet dims, bool keepdim) {
  if (!x || (id == OP_MEAN && !check_float(ctx, x))) return NULL;
  ReduceAttrs attrs = {dims & all_dims(x->ndim), keepdim, x->dtype};
  if (id == OP_SUM || id == OP_PROD) attrs.dtype = total_dtype(x->dtype);
  if (id == OP_LOGSUMEXP) attrs.dtype = float_dtype(ctx, x->dtype);
  return apply(ctx, &reductions[id - OP_SUM], 1, &x, &attrs, sizeof attrs);
}

Tensor *op_reduce_all(Context *ctx, OpId id, Tensor *x) {
  return op_reduce(ctx, id, x, all_dims(MAX_RANK), false);
}

Tensor *op_sum_to(Context *ctx, Tensor *x, const Tensor *model) {
  if (!x || tensors_same_shape(x, model)) return x;
  int added = x->ndim - model->ndim;
  DimSet stretched = 0;
  for (int d = 0; d < model->ndim; d++) {
    if (model->shape[d] != x->shape[added + d]) stretched |= dim_bit(added + d);
  }
  return op_reshape_like(ctx, op_reduce(ctx, OP_SUM, x, all_dims(added) | stretched, false), model);
}

Tensor *fit_gradient(Context *ctx, Tensor *grad, const Tensor *input) {
  return op_cast(ctx, op_sum_to(ctx, grad, input), input->dtype);
}

Tensor *op_reduce_truth(Context *ctx, OpId id, Tensor *x, DimSet dims, bool keepdim) {
  Tensor *truth = op_cast(ctx, x, DTYPE_BOOL);
  if (!truth || count_reduced(truth, dims) > 0) return op_reduce(ctx, id, truth, dims, keepdim);
  return op_cast(ctx, op_reduce(ctx, id == OP_AMAX ? OP_SUM : OP_PROD, truth, dims, keepdim),
                 DTYPE_BOOL);
}

bool read_all(Context *ctx, Tensor *x, bool *result) {
  Scalar value;
  if (!read_item(ctx, op_reduce_truth(ctx, OP_AMIN, x, all_dims(MAX_RANK), false), &value)) {
    return false;
  }
  *result = value.integer;
  return true;
}

static bool decompose_require(Context *ctx, const Call *call) {
  return require_all(ctx, call->inputs[0], call->attrs);
}

static const Primitive require_op = {
    .id = OP_REQUIRE, .name = "require", .decompose = decompose_require, .branches = true};

// Under vmap it must hold for every example. A trace leaves the check to its plan.
bool require_all(Context *ctx, Tensor *condition, const char *complaint) {
  while (condition && lift_of(condition)) condition = lift_of(condition)->value;
  if (condition && ctx->tracer) {
    condition = tensor_detach(ctx, condition);
    Call call = {&require_op,
                 &condition,
                 .n_inputs = 1,
                 .attrs = complaint,
                 .attrs_size = strlen(complaint) + 1,
                 .backend = ctx->default_backend};
    return condition && ctx->tracer->record(ctx, &call, NULL, false);
  }
  bool holds;
  return read_all(ctx, condition, &holds) && (holds || fail(ctx, "%s", complaint));
}

Tensor *op_count_nonzero(Context *ctx, Tensor *x, DimSet dims) {
  return op_reduce(ctx, OP_SUM, op_cast(ctx, x, DTYPE_BOOL), dims, false);
}
