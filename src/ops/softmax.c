// Softmax and its logarithm. Their gradients are fused ops too, without rules of their own: for a
// higher order, their decompositions are recorded instead.
#include "ops/softmax.h"

#include "ops/convert.h"
#include "ops/line.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/tangents.h"

static Tensor *line_sums(Context *ctx, const Call *call, Tensor *x) {
  return op_reduce(ctx, OP_SUM, x, dim_bit(((const LineAttrs *)call->attrs)->dim), true);
}

static bool deliver(Context *ctx, const Call *call, Tensor *result) {
  call->outputs[0] = op_like(ctx, result, call->inputs[0]);
  return call->outputs[0] != NULL;
}

static Tensor *less_largest(Context *ctx, const Call *call) {
  Tensor *x = op_widen(ctx, call->inputs[0]);
  if (!x || x->numel == 0) return x;
  return op_sub(ctx, x,
                op_reduce(ctx, OP_AMAX, x, dim_bit(((const LineAttrs *)call->attrs)->dim), true));
}

static bool decompose_softmax(Context *ctx, const Call *call) {
  Tensor *terms = op_unary(ctx, OP_EXP, less_largest(ctx, call));
  return deliver(ctx, call, op_div(ctx, terms, line_sums(ctx, call, terms)));
}

static bool decompose_log_softmax(Context *ctx, const Call *call) {
  Tensor *shifted = less_largest(ctx, call);
  Tensor *sums = line_sums(ctx, call, op_unary(ctx, OP_EXP, shifted));
  return deliver(ctx, call, op_sub(ctx, shifted, op_unary(ctx, OP_LOG, sums)));
}

static bool decompose_softmax_backward(Context *ctx, const Call *call) {
  Tensor *grad = op_widen(ctx, call->inputs[0]);
  Tensor *y = call->inputs[1];
  return deliver(ctx, call,
                 op_mul(ctx, y, op_sub(ctx, grad, line_sums(ctx, call, op_mul(ctx, grad, y)))));
}

static bool decompose_log_softmax_backward(Context *ctx, const Call *call) {
  Tensor *grad = op_widen(ctx, call->inputs[0]);
  Tensor *softmax = op_unary(ctx, OP_EXP, op_widen(ctx, call->inputs[1]));
  return deliver(ctx, call, op_sub(ctx, grad, op_mul(ctx, softmax, line_sums(ctx, call, grad))));
}

static const Primitive softmax_backward_op = {.id = OP_SOFTMAX_BACKWARD,
                                              .name = "softmax_backward",
                                              .infer = infer_line,
                                              .batch = batch_line,
                                              .decompose = decompose_softmax_backward};

static const Primitive log_softmax_backward_op = {.id = OP_LOG_SOFTMAX_BACKWARD,
                                                  .name = "log_softmax_backward",
                                                  .infer = infer_line,
                                                  .batch = batch_line,
                                                  .decompose = decompose_log_softmax_backward};

static Tensor *apply_backward(Context *ctx, const Primitive *op, const Backward *b) {
  return apply(ctx, op, 2, (Tensor *[]){b->grad, b->outputs[0]}, b->attrs, sizeof(LineAttrs));
}

static Tensor *softmax_rule(Context *ctx, const Backward *b) {
  return apply_backward(ctx, &softmax_backward_op, b);
}

static Tensor *log_softmax_rule(Context *ctx, const Backward *b) {
  return apply_backward(ctx, &log_softmax_backward_op, b);
}

static Tensor *log_softmax_tangent(Context *ctx, const Forward *f) {
  Tensor *softmax = op_unary(ctx, OP_EXP, op_widen(ctx, f->outputs[0]));
  return op_sub(ctx, f->tangent, line_sums(ctx, f->call, op_mul(ctx, softmax, f->tangent)));
}

static const Primitive softmax_op = {.id = OP_SOFTMAX,
                                     .name = "softmax",
                                     .infer = infer_line,
                                     .vjp = softmax_rule,
                                     .jvp = symmetric_tangent,
                                     .batch = batch_line,
                                     .reads = {READS_OUTPUT},
                                     .decompose = decompose_softmax};

static const Primitive log_softmax_op = {.id = OP_LOG_SOFTMAX,
                                         .name = "log_softmax",
                                         .infer = infer_line,
                                         .vjp = log_softmax_rule,
                                         .jvp = log_softmax_tangent,
                                         .batch = batch_line,
                                         .reads = {READS_OUTPUT},
                                         .decompose = decompose_log_softmax};

static Tensor *normalize(Context *ctx, const Primitive *op, Tensor *x, int dim) {
  return check_float(ctx, x) ? apply_line(ctx, op, x, whole_line(x, dim, false, x->dtype)) : NULL;
}

Tensor *op_softmax(Context *ctx, Tensor *x, int dim) { return normalize(ctx, &softmax_op, x, dim); }
Tensor *op_log_softmax(Context *ctx, Tensor *x, int dim) {
  return normalize(ctx, &log_softmax_op, x, dim);
}
