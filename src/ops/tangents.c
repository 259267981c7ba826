#include "ops/tangents.h"

#include "ops/convert.h"
#include "ops/create.h"
#include "ops/join.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"

Tensor *tangent_of(Context *ctx, const Forward *f, int input) {
  return f->tangents[input] ? f->tangents[input] : op_zeros_like(ctx, f->inputs[input]);
}

Tensor *sum_of_terms(Context *ctx, const Forward *f,
                     Tensor *(*term)(Context *ctx, const Forward *f, int input)) {
  Tensor *sum = NULL;
  for (int i = 0; i < f->call->n_inputs; i++) {
    if (!f->tangents[i]) continue;
    sum = sum ? op_add(ctx, sum, term(ctx, f, i)) : term(ctx, f, i);
    if (!sum) return NULL;
  }
  return sum;
}

Tensor *pulled_back(Context *ctx, const Forward *f, int input, Tensor *grad) {
  Backward backward = backward_of(f->call, &grad);
  backward.input = input;
  return grad ? f->call->op->vjp(ctx, &backward) : NULL;
}

Tensor *linear_tangent(Context *ctx, const Forward *f) {
  Call call = *f->call;
  call.inputs = tensor_list_new(ctx, call.n_inputs).items;
  if (!call.inputs) return NULL;
  for (int i = 0; i < call.n_inputs; i++) {
    call.inputs[i] = dtype_is_float(f->inputs[i]->dtype) ? tangent_of(ctx, f, i) : f->inputs[i];
  }
  return apply_single(ctx, call);
}

static Tensor *symmetric_term(Context *ctx, const Forward *f, int input) {
  Tensor *tangent = op_cast(ctx, f->tangents[input], f->outputs[0]->dtype);
  return pulled_back(ctx, f, input, op_expand_like(ctx, tangent, f->outputs[0]));
}

Tensor *symmetric_tangent(Context *ctx, const Forward *f) {
  return sum_of_terms(ctx, f, symmetric_term);
}

// Each element bears on one result, so a gradient of ones gives all the slopes at once.
Tensor *folded_tangent(Context *ctx, const Forward *f, DimSet dims) {
  Tensor *slopes = pulled_back(ctx, f, 0, op_full_like(ctx, f->outputs[0], 1));
  Tensor *sums = op_reduce(ctx, OP_SUM, op_mul(ctx, slopes, f->tangent), dims, false);
  return op_reshape_like(ctx, sums, f->outputs[0]);
}
