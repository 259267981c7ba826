#include "ops/line.h"

#include "ops/batching.h"
#include "ops/view.h"

bool infer_line(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const LineAttrs *attrs = call->attrs;
  layout->dtype = attrs->dtype;
  layout->shape = tensor_shape(call->inputs[0]);
  layout->shape.dims[attrs->dim] = attrs->length;
  layout_make_row_major(layout);
  return true;
}

bool batch_line(Context *ctx, MappedCall *b) {
  LineAttrs attrs = *(const LineAttrs *)b->call.attrs;
  attrs.dim++;
  return batch_with(ctx, b, &attrs);
}

Tensor *apply_line(Context *ctx, const Primitive *op, Tensor *x, LineAttrs attrs) {
  if (x->ndim > 0) return apply(ctx, op, 1, &x, &attrs, sizeof attrs);
  Tensor *line = op_flatten_all(ctx, x);
  return op_squeeze(ctx, apply(ctx, op, 1, &line, &attrs, sizeof attrs), dim_bit(0));
}
