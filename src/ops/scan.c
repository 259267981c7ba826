#include "ops/scan.h"

#include "ops/create.h"
#include "ops/join.h"
#include "ops/line.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/tangents.h"
#include "ops/view.h"

static const Primitive cumsum_op, cumprod_op, recurrence_op;

static Tensor *scan(Context *ctx, const Primitive *op, Tensor *x, int dim, bool reverse) {
  return x ? apply_line(ctx, op, x, whole_line(x, dim, reverse, total_dtype(x->dtype))) : NULL;
}

// Each element's predecessor in the scan's direction; the first has `filler`.
static Tensor *previous(Context *ctx, Tensor *x, int dim, bool reverse, double filler) {
  if (!x || x->shape[dim] == 0) return x;
  Tensor *edge = op_full_like(ctx, op_narrow(ctx, x, dim, 0, 1), filler);
  Tensor *rest = op_narrow(ctx, x, dim, reverse, x->shape[dim] - 1);
  return op_cat(ctx, (TensorList){(Tensor *[]){reverse ? rest : edge, reverse ? edge : rest}, 2},
                dim);
}

// What reaches each step of a recurrence with these factors from the gradients of it and of all
// later steps. That is again a recurrence, run the other way.
static Tensor *carried_back(Context *ctx, const Backward *b, Tensor *factors) {
  LineAttrs attrs = *(const LineAttrs *)b->attrs;
  attrs.reverse = !attrs.reverse;
  Tensor *inputs[] = {previous(ctx, factors, attrs.dim, attrs.reverse, 0), b->grad};
  return apply(ctx, &recurrence_op, 2, inputs, &attrs, sizeof attrs);
}

static Tensor *cumsum_rule(Context *ctx, const Backward *b) {
  const LineAttrs *attrs = b->attrs;
  return scan(ctx, &cumsum_op, b->grad, attrs->dim, !attrs->reverse);
}

static const Primitive cumsum_op = {.id = OP_CUMSUM,
                                    .name = "cumsum",
                                    .infer = infer_line,
                                    .vjp = cumsum_rule,
                                    .jvp = linear_tangent,
                                    .batch = batch_line};

// Without division, so that it is right at zeros.
static Tensor *cumprod_rule(Context *ctx, const Backward *b) {
  const LineAttrs *attrs = b->attrs;
  return op_mul(ctx, carried_back(ctx, b, b->inputs[0]),
                previous(ctx, b->outputs[0], attrs->dim, attrs->reverse, 1));
}

// A change in a factor counts times the result before it, and is carried on by the later factors.
static Tensor *carried_on(Context *ctx, const Forward *f, double first_result, Tensor *added) {
  const LineAttrs *attrs = f->call->attrs;
  if (f->tangent) {
    Tensor *before = previous(ctx, f->outputs[0], attrs->dim, attrs->reverse, first_result);
    added = op_add(ctx, added, op_mul(ctx, f->tangent, before));
  }
  return apply(ctx, &recurrence_op, 2, (Tensor *[]){f->inputs[0], added}, attrs, sizeof *attrs);
}

static Tensor *cumprod_tangent(Context *ctx, const Forward *f) {
  return carried_on(ctx, f, 1, real(ctx, 0));
}

static const Primitive cumprod_op = {.id = OP_CUMPROD,
                                     .name = "cumprod",
                                     .infer = infer_line,
                                     .vjp = cumprod_rule,
                                     .jvp = cumprod_tangent,
                                     .batch = batch_line,
                                     .reads = {READS_FIRST | READS_OUTPUT}};

static Tensor *recurrence_rule(Context *ctx, const Backward *b) {
  const LineAttrs *attrs = b->attrs;
  Tensor *carried = carried_back(ctx, b, b->inputs[0]);
  if (b->input == 1) return carried;
  return op_mul(ctx, carried, previous(ctx, b->outputs[0], attrs->dim, attrs->reverse, 0));
}

static Tensor *recurrence_tangent(Context *ctx, const Forward *f) {
  return carried_on(ctx, f, 0, tangent_of(ctx, f, 1));
}

static const Primitive recurrence_op = {.id = OP_RECURRENCE,
                                        .name = "cumprod_backward",
                                        .infer = infer_line,
                                        .vjp = recurrence_rule,
                                        .jvp = recurrence_tangent,
                                        .batch = batch_line,
                                        .reads = {READS_FIRST | READS_OUTPUT, READS_FIRST}};

Tensor *op_cumsum(Context *ctx, Tensor *x, int dim) { return scan(ctx, &cumsum_op, x, dim, false); }
Tensor *op_cumprod(Context *ctx, Tensor *x, int dim) {
  return scan(ctx, &cumprod_op, x, dim, false);
}

Tensor *op_product_before(Context *ctx, Tensor *x, int dim, bool reverse) {
  return scan(ctx, &cumprod_op, previous(ctx, x, dim, reverse, 1), dim, reverse);
}
