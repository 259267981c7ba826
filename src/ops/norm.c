#include "ops/norm.h"

#include <math.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/tangents.h"
#include "ops/view.h"

typedef struct {
  double p;
  DimSet dims;
} NormAttrs;

static bool infer_norm(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const NormAttrs *attrs = call->attrs;
  const Tensor *x = call->inputs[0];
  if (attrs->p < 0 && count_reduced(x, attrs->dims) == 0) {
    return fail(ctx, "there is no norm of order %g along an empty dimension of shape %s", attrs->p,
                tensor_shape_text(x).text);
  }
  layout->dtype = x->dtype;
  layout->shape = reduced_shape(x, attrs->dims, true);
  layout_make_row_major(layout);
  return true;
}

static Tensor *sum(Context *ctx, Tensor *x, DimSet dims) {
  return op_reduce(ctx, OP_SUM, x, dims, true);
}

// Powers of high order soon overflow or vanish, so they are taken of shares of the deciding size.
static Tensor *general_norm(Context *ctx, Tensor *sizes, double p, DimSet dims) {
  Tensor *scale = op_reduce(ctx, p > 0 ? OP_AMAX : OP_AMIN, sizes, dims, true);
  if (isinf(p)) return scale;
  Tensor *is_extreme = op_or(ctx, op_is_zero(ctx, scale), op_unary(ctx, OP_ISINF, scale));
  scale = op_where(ctx, is_extreme, real(ctx, 1), scale);
  Tensor *powers = op_pow(ctx, op_div(ctx, sizes, scale), real(ctx, p));
  return op_mul(ctx, op_pow(ctx, sum(ctx, powers, dims), real(ctx, 1 / p)), scale);
}

static Tensor *compute_norm(Context *ctx, Tensor *x, double p, DimSet dims) {
  if (!x) return NULL;
  if (p == 0) return sum(ctx, op_cast(ctx, x, DTYPE_BOOL), dims);
  if (p == 2) return op_unary(ctx, OP_SQRT, sum(ctx, op_unary(ctx, OP_SQUARE, x), dims));
  Tensor *sizes = op_unary(ctx, OP_ABS, x);
  if (p == 1 || x->numel == 0) return sum(ctx, sizes, dims);
  return general_norm(ctx, sizes, p, dims);
}

static bool decompose_norm(Context *ctx, const Call *call) {
  const NormAttrs *attrs = call->attrs;
  Tensor *x = call->inputs[0];
  call->outputs[0] = op_like(ctx, compute_norm(ctx, op_widen(ctx, x), attrs->p, attrs->dims), x);
  return call->outputs[0] != NULL;
}

// Zeros are replaced before they are divided by or raised to a power, and not only after, so that
// the next derivative meets no NaN either.
Tensor *norm_slope(Context *ctx, Tensor *x, Tensor *norm, double p, DimSet dims) {
  Tensor *zero = real(ctx, 0);
  if (p == 0) return op_mul(ctx, op_cast(ctx, x, DTYPE_BOOL), zero);
  if (p == 1) return op_unary(ctx, OP_SIGN, x);
  if (isinf(p)) {
    Tensor *is_chosen = op_same(ctx, op_unary(ctx, OP_ABS, x), norm);
    Tensor *share = op_div(ctx, op_unary(ctx, OP_SIGN, x), sum(ctx, is_chosen, dims));
    return op_where(ctx, is_chosen, share, zero);
  }
  Tensor *is_flat = op_is_zero(ctx, norm);
  Tensor *ratio = op_div(ctx, x, op_where(ctx, is_flat, real(ctx, INFINITY), norm));
  if (p == 2) return ratio;
  Tensor *size = op_where(ctx, op_is_zero(ctx, ratio), real(ctx, 1), op_unary(ctx, OP_ABS, ratio));
  return op_mul(ctx, op_unary(ctx, OP_SIGN, ratio), op_pow(ctx, size, real(ctx, p - 1)));
}

static Tensor *norm_rule(Context *ctx, const Backward *b) {
  const NormAttrs *attrs = b->attrs;
  Tensor *x = op_widen(ctx, b->inputs[0]);
  return op_mul(ctx, b->grad, norm_slope(ctx, x, b->outputs[0], attrs->p, attrs->dims));
}

static Tensor *norm_tangent(Context *ctx, const Forward *f) {
  return folded_tangent(ctx, f, ((const NormAttrs *)f->call->attrs)->dims);
}

static bool batch_norm_dims(Context *ctx, MappedCall *b) {
  const NormAttrs *own = b->call.attrs;
  return batch_with(ctx, b, &(NormAttrs){own->p, own->dims << 1});
}

static const Primitive norm_op = {.id = OP_NORM,
                                  .name = "norm",
                                  .infer = infer_norm,
                                  .vjp = norm_rule,
                                  .jvp = norm_tangent,
                                  .batch = batch_norm_dims,
                                  .reads = {READS_FIRST | READS_OUTPUT},
                                  .decompose = decompose_norm};

Tensor *op_norm(Context *ctx, Tensor *x, double p, DimSet dims, bool keepdim) {
  if (!check_float(ctx, x)) return NULL;
  if (isnan(p)) return fail(ctx, "the order of a norm cannot be NaN");
  NormAttrs attrs = {p, dims & all_dims(x->ndim)};
  Tensor *norm = apply(ctx, &norm_op, 1, &x, &attrs, sizeof attrs);
  return keepdim ? norm : op_squeeze(ctx, norm, attrs.dims);
}
