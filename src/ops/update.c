#include "ops/update.h"

#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/write.h"

enum { PARAMETER, MOMENTUM };
enum { AVERAGE = 1, SQUARE_AVERAGE, LARGEST_SQUARE_AVERAGE };
enum { RMS_SQUARE_AVERAGE = 1, RMS_MOMENTUM };

static Tensor *extra_input(const Call *call, int which) {
  return call->inputs[call->n_outputs + which];
}

static bool infer_update(Context *ctx, const Call *call, int output, Layout *layout) {
  const Tensor *parameter = call->inputs[PARAMETER];
  for (int i = 1; i <= call->n_outputs + UPDATE_GRADIENT; i++) {
    const Tensor *other = call->inputs[i];
    if (tensors_same_shape(other, parameter) && other->dtype == parameter->dtype) continue;
    return fail(ctx, "a %s %s parameter has a gradient or state that is %s %s",
                tensor_shape_text(parameter).text, dtype_name(parameter->dtype),
                tensor_shape_text(other).text, dtype_name(other->dtype));
  }
  if (extra_input(call, UPDATE_STEPS)->ndim > 0 || extra_input(call, UPDATE_LR)->ndim > 0) {
    return fail(ctx, "the step count and the learning rate must be single values");
  }
  tensor_layout(call->inputs[output], layout);
  layout_make_dense_like(layout, parameter->strides);
  return check_float(ctx, parameter);
}

static Tensor *blend(Context *ctx, Tensor *a, double a_share, Tensor *b, double b_share) {
  return op_add(ctx, op_scale(ctx, op_widen(ctx, a), a_share), op_scale(ctx, b, b_share));
}

static Tensor *sgd_direction(Context *ctx, const Call *call, Tensor *gradient) {
  const UpdateAttrs *attrs = call->attrs;
  if (call->n_outputs <= MOMENTUM) return gradient;
  Tensor *later =
      blend(ctx, call->inputs[MOMENTUM], attrs->momentum, gradient, 1 - attrs->dampening);
  Tensor *velocity =
      op_where(ctx, op_is_zero(ctx, extra_input(call, UPDATE_STEPS)), gradient, later);
  call->outputs[MOMENTUM] = velocity;
  return attrs->nesterov ? blend(ctx, gradient, 1, velocity, attrs->momentum) : velocity;
}

// An average that started from 0, without that bias.
static Tensor *unbiased(Context *ctx, const Call *call, Tensor *average, double beta) {
  Tensor *step =
      op_add(ctx, op_cast(ctx, extra_input(call, UPDATE_STEPS), DTYPE_FLOAT64), real(ctx, 1));
  return op_div(ctx, average, op_sub(ctx, real(ctx, 1), op_pow(ctx, real(ctx, beta), step)));
}

static Tensor *adam_direction(Context *ctx, const Call *call, Tensor *gradient) {
  const UpdateAttrs *attrs = call->attrs;
  Tensor *square = op_unary(ctx, OP_SQUARE, gradient);
  Tensor *first = blend(ctx, call->inputs[AVERAGE], attrs->beta1, gradient, 1 - attrs->beta1);
  Tensor *second = blend(ctx, call->inputs[SQUARE_AVERAGE], attrs->beta2, square, 1 - attrs->beta2);
  call->outputs[AVERAGE] = first;
  call->outputs[SQUARE_AVERAGE] = second;
  if (attrs->amsgrad) {
    second = op_binary(ctx, OP_MAXIMUM, second, call->inputs[LARGEST_SQUARE_AVERAGE]);
    call->outputs[LARGEST_SQUARE_AVERAGE] = second;
  }
  Tensor *spread = op_unary(ctx, OP_SQRT, unbiased(ctx, call, second, attrs->beta2));
  return op_div(ctx, unbiased(ctx, call, first, attrs->beta1),
                op_add(ctx, spread, real(ctx, attrs->eps)));
}

static Tensor *rmsprop_direction(Context *ctx, const Call *call, Tensor *gradient) {
  const UpdateAttrs *attrs = call->attrs;
  double alpha = attrs->beta2;
  Tensor *square = op_unary(ctx, OP_SQUARE, gradient);
  Tensor *spread = blend(ctx, call->inputs[RMS_SQUARE_AVERAGE], alpha, square, 1 - alpha);
  call->outputs[RMS_SQUARE_AVERAGE] = spread;
  if (attrs->centered) {
    int last = call->n_outputs - 1;
    call->outputs[last] = blend(ctx, call->inputs[last], alpha, gradient, 1 - alpha);
    spread = op_sub(ctx, spread, op_unary(ctx, OP_SQUARE, call->outputs[last]));
    spread = op_binary(ctx, OP_MAXIMUM, spread, real(ctx, 0)); // rounding may take it below
  }
  Tensor *direction =
      op_div(ctx, gradient, op_add(ctx, op_unary(ctx, OP_SQRT, spread), real(ctx, attrs->eps)));
  if (attrs->momentum == 0) return direction;
  direction = blend(ctx, call->inputs[RMS_MOMENTUM], attrs->momentum, direction, 1);
  call->outputs[RMS_MOMENTUM] = direction;
  return direction;
}

static Tensor *direction_of(Context *ctx, const Call *call, Tensor *gradient) {
  if (call->op->id == OP_SGD) return sgd_direction(ctx, call, gradient);
  if (call->op->id == OP_ADAM) return adam_direction(ctx, call, gradient);
  return rmsprop_direction(ctx, call, gradient);
}

static Tensor *with_decay(Context *ctx, const Call *call, Tensor *values) {
  const UpdateAttrs *attrs = call->attrs;
  if (attrs->weight_decay == 0) return values;
  return blend(ctx, call->inputs[PARAMETER], attrs->weight_decay, values, 1);
}

static bool decompose_update(Context *ctx, const Call *call) {
  const UpdateAttrs *attrs = call->attrs;
  Tensor *parameter = call->inputs[PARAMETER];
  Tensor *gradient = op_widen(ctx, extra_input(call, UPDATE_GRADIENT));
  if (attrs->maximize) gradient = op_neg(ctx, gradient);
  Tensor *direction = attrs->decouples_decay
                          ? with_decay(ctx, call, direction_of(ctx, call, gradient))
                          : direction_of(ctx, call, with_decay(ctx, call, gradient));
  call->outputs[PARAMETER] =
      op_sub(ctx, parameter, op_mul(ctx, direction, extra_input(call, UPDATE_LR)));
  for (int i = 0; i < call->n_outputs; i++) {
    call->outputs[i] = op_like(ctx, call->outputs[i], parameter);
    if (!call->outputs[i]) return false;
  }
  return true;
}

// In the order of their ids.
static const Primitive update_ops[] = {
    {.id = OP_SGD, .name = "sgd", .infer = infer_update, .decompose = decompose_update},
    {.id = OP_ADAM, .name = "adam", .infer = infer_update, .decompose = decompose_update},
    {.id = OP_RMSPROP, .name = "rmsprop", .infer = infer_update, .decompose = decompose_update},
};

static int count_buffers(OpId id, const UpdateAttrs *attrs) {
  bool has_momentum = attrs->momentum != 0;
  if (id == OP_SGD) return has_momentum;
  return id == OP_ADAM ? 2 + attrs->amsgrad : 1 + has_momentum + attrs->centered;
}

bool op_update(Context *ctx, OpId id, TensorList updated, Tensor *gradient, Tensor *steps,
               Tensor *lr, const UpdateAttrs *attrs) {
  int count = 1 + count_buffers(id, attrs);
  if (updated.count != count) return fail(ctx, "updates %d tensors, not %d", count, updated.count);
  Tensor *inputs[MAX_UPDATED + UPDATE_EXTRA_INPUTS];
  for (int i = 0; i < updated.count; i++) inputs[i] = updated.items[i];
  inputs[updated.count + UPDATE_GRADIENT] = gradient;
  inputs[updated.count + UPDATE_STEPS] = steps;
  inputs[updated.count + UPDATE_LR] = lr;
  Call call = {.op = &update_ops[id - OP_SGD],
               .inputs = inputs,
               .n_inputs = updated.count + UPDATE_EXTRA_INPUTS,
               .outputs = updated.items,
               .n_outputs = updated.count,
               .attrs = attrs,
               .attrs_size = sizeof *attrs};
  Tensor *one = integer(ctx, 1);
  bool was_recording = set_recording(ctx, false);
  bool ok =
      one && write_results(ctx, &call) && op_pointwise_into(ctx, OP_ADD, (Tensor *[]){steps, one});
  set_recording(ctx, was_recording);
  return ok;
}
