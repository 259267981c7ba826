// The gradient is a fused op too, without rules of its own: for a higher order, its decomposition
// is recorded instead. So both decompositions find a batch's moments anew, as functions of it.
#include "ops/nn/standardize.h"

#include "ops/pointwise.h"
#include "ops/reduce.h"

static Tensor *means(Context *ctx, Tensor *x, NormKind kind) {
  return op_reduce(ctx, OP_MEAN, x, dim_bit(kind == NORM_BATCH ? 0 : 1), true);
}

typedef struct {
  Tensor *values, *scale;
} Standard;

static Standard standardize(Context *ctx, Tensor *const *inputs, const NormalizeAttrs *attrs) {
  Tensor *x = inputs[NORM_INPUT], *variance;
  if (attrs->kind == NORM_RUNNING) {
    x = op_sub(ctx, x, inputs[NORM_MEAN]);
    variance = inputs[NORM_VARIANCE];
  } else {
    if (attrs->kind != NORM_RMS) x = op_sub(ctx, x, means(ctx, x, attrs->kind));
    variance = means(ctx, op_unary(ctx, OP_SQUARE, x), attrs->kind);
  }
  Tensor *scale = op_unary(ctx, OP_RSQRT, op_shift(ctx, variance, attrs->eps));
  return (Standard){op_mul(ctx, x, scale), scale};
}

static bool decompose_normalize(Context *ctx, const Call *call) {
  Tensor **inputs = call->inputs;
  Tensor *values = standardize(ctx, inputs, call->attrs).values;
  call->outputs[0] = op_add(ctx, op_mul(ctx, values, inputs[NORM_WEIGHT]), inputs[NORM_BIAS]);
  return call->outputs[0] != NULL;
}

static Tensor *column_sums(Context *ctx, Tensor *x) {
  return op_reduce(ctx, OP_SUM, x, dim_bit(0), false);
}

static bool decompose_backward(Context *ctx, const Call *call) {
  NormKind kind = ((const NormalizeAttrs *)call->attrs)->kind;
  Tensor *grad = call->inputs[0], **inputs = call->inputs + 1;
  Standard standard = standardize(ctx, inputs, call->attrs);
  Tensor *pull = op_mul(ctx, grad, inputs[NORM_WEIGHT]), *free = pull;
  if (kind != NORM_RUNNING) {
    Tensor *along = means(ctx, op_mul(ctx, pull, standard.values), kind);
    free = op_sub(ctx, pull, op_mul(ctx, standard.values, along));
    if (kind != NORM_RMS) free = op_sub(ctx, free, means(ctx, pull, kind));
  }
  call->outputs[NORM_INPUT] = op_mul(ctx, free, standard.scale);
  call->outputs[NORM_WEIGHT] = column_sums(ctx, op_mul(ctx, grad, standard.values));
  call->outputs[NORM_BIAS] = column_sums(ctx, grad);
  return !ctx->has_failed;
}

static bool row_major_like(const Tensor *model, Layout *layout) {
  tensor_layout(model, layout);
  layout_make_row_major(layout);
  return true;
}

static bool infer_like_first(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  return row_major_like(call->inputs[0], layout);
}

static bool infer_like_later(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx;
  return row_major_like(call->inputs[1 + output], layout);
}

static const Primitive backward_op = {.id = OP_NORMALIZE_BACKWARD,
                                      .name = "normalize_backward",
                                      .infer = infer_like_later,
                                      .decompose = decompose_backward};

static bool normalize_rule(Context *ctx, const Backward *b, Tensor **grads) {
  return apply_backward_op(ctx, &backward_op, b, sizeof(NormalizeAttrs), 3, grads);
}

static const Primitive normalize_op = {.id = OP_NORMALIZE,
                                       .name = "normalize",
                                       .infer = infer_like_first,
                                       .joint_vjp = normalize_rule,
                                       .reads = {READS_ALL, READS_ALL, READS_ALL},
                                       .decompose = decompose_normalize};

Tensor *op_standardize(Context *ctx, Tensor **inputs, NormalizeAttrs attrs) {
  if (!(attrs.eps >= 0)) return fail(ctx, "eps cannot be negative, but is %g", attrs.eps);
  if (attrs.kind == NORM_LAYER || attrs.kind == NORM_RMS) {
    return apply(ctx, &normalize_op, NORM_MEAN, inputs, &attrs, sizeof attrs);
  }
  if (ctx->has_failed) return NULL;
  if (needs_derivative(ctx, 2, inputs + NORM_MEAN)) { // which the fused rule does not give
    Tensor *y;
    decompose_normalize(ctx, &(Call){.inputs = inputs, .outputs = &y, .attrs = &attrs});
    return y;
  }
  return apply(ctx, &normalize_op, MAX_NORM_INPUTS, inputs, &attrs, sizeof attrs);
}

static bool decompose_variance(Context *ctx, const Call *call) {
  Tensor *squares = op_unary(ctx, OP_SQUARE, op_sub(ctx, call->inputs[0], call->inputs[1]));
  call->outputs[0] = op_reduce(ctx, OP_MEAN, squares, dim_bit(0), false);
  return call->outputs[0] != NULL;
}

static const Primitive variance_op = {.id = OP_COLUMN_VARIANCE,
                                      .name = "column_variance",
                                      .infer = infer_like_later,
                                      .decompose = decompose_variance};

Tensor *op_column_variance(Context *ctx, Tensor *x, Tensor *mean) {
  return apply(ctx, &variance_op, 2, (Tensor *[]){x, mean}, NULL, 0);
}
