// OP_MATMUL and OP_LINEAR: BLAS's product, and then one kernel for the bias and the activation.
#include "backend/gpu/ops/kernels.h"
#include "backend/gpu/ops/product.h"
#include "backend/gpu/ops/staging.h"

static bool finish(Context *ctx, const Call *call, const Tensor *sums) {
  const Tensor *out = call->outputs[0], *bias = NULL;
  if (call->n_inputs > 2) {
    int64_t stride = broadcast_stride(call->inputs[2], 1, 0);
    bias = restrided(ctx, call->inputs[2], (Shape){1, {out->shape[out->ndim - 1]}}, &stride);
    if (!bias) return false;
  }
  const ProductAttrs *attrs = call->attrs;
  return finish_product(ctx, out, sums, bias, attrs ? attrs->activation : OP_COPY);
}

bool gpu_matmul(Context *ctx, const Call *call) {
  const Tensor *out = call->outputs[0];
  DType compute = computed_as(out->dtype);
  Shape shape = tensor_shape(out);
  const Tensor *a = converted(ctx, call->inputs[0], compute);
  const Tensor *b = converted(ctx, call->inputs[1], compute);
  const Tensor *sums = compute == out->dtype ? out : temporary_beside(ctx, out, compute, &shape);
  if (call->op->id == OP_LINEAR) b = transposed(ctx, b);
  if (!gpu_multiply(ctx, (Multiplication){sums, a, b, 1, false})) return false;
  return (sums == out && call->n_inputs == 2 && !call->attrs) || finish(ctx, call, sums);
}
