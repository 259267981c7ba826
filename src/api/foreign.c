// An op and its gradient are each a decomposition that branches, which is how a plan comes to run
// it whole. The attributes of both are a pointer to the op.
#include "api/foreign.h"

#include "api/arrays.h"
#include "backend/cpu/cpu.h"
#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise.h"
#include "ops/view.h"

static const wick_op *op_in(const void *attrs) { return *(const wick_op *const *)attrs; }

static bool check_outcome(Context *ctx, const char *complaint) {
  return !complaint || fail(ctx, "%s", complaint);
}

// The inputs that are floats have one dtype.
static DType output_dtype(const wick_op *op, Tensor *const *inputs) {
  for (int i = 0; i < op->n_inputs; i++) {
    if (dtype_is_float(inputs[i]->dtype)) return inputs[i]->dtype;
  }
  return DTYPE_FLOAT64;
}

static bool ask_shape(Context *ctx, const wick_op *op, Tensor *const *inputs, Shape *shape) {
  wick_array arrays[MAX_FOREIGN_INPUTS];
  for (int i = 0; i < op->n_inputs; i++) {
    arrays[i] = array_of(inputs[i], NULL);
    arrays[i].strides = NULL;
  }
  wick_frame frame = {.data = op->data, .inputs = arrays};
  if (!check_outcome(ctx, op->shape(&frame, &shape->ndim, shape->dims))) return false;
  if (shape->ndim < 0) return fail(ctx, "the output's rank is negative");
  return check_rank(ctx, shape->ndim);
}

static bool infer_forward(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const wick_op *op = op_in(call->attrs);
  layout->dtype = output_dtype(op, call->inputs);
  layout->shape = tensor_shape(call->inputs[0]);
  if (op->shape && !ask_shape(ctx, op, call->inputs, &layout->shape)) return false;
  for (int i = 1; !op->shape && i < call->n_inputs; i++) {
    if (tensors_same_shape(call->inputs[0], call->inputs[i])) continue;
    return fail(ctx, "the shapes %s and %s differ", tensor_shape_text(call->inputs[0]).text,
                tensor_shape_text(call->inputs[i]).text);
  }
  int64_t count;
  if (!shape_count(ctx, &layout->shape, &count)) return false;
  layout_make_row_major(layout);
  return true;
}

// A tensor as the op's functions read it.
static bool expose(Context *ctx, Tensor *tensor, wick_array *array) {
  tensor = op_transfer(ctx, op_contiguous(ctx, tensor), &cpu_backend);
  if (tensor) *array = array_of(tensor, tensor_data(tensor));
  return tensor != NULL;
}

// Gives one of the call's outputs as zeros, for the op's functions to write.
static bool start_output(Context *ctx, const Call *call, int output, wick_array *array) {
  Layout layout;
  if (!call->op->infer(ctx, call, output, &layout)) return false;
  Spec spec = {&cpu_backend, layout.dtype, layout.shape};
  call->outputs[output] = op_full(ctx, &spec, scalar_integer(0));
  return expose(ctx, call->outputs[output], array);
}

static bool finish_outputs(Context *ctx, const Call *call) {
  for (int i = 0; i < call->n_outputs; i++) {
    if (!(call->outputs[i] = op_transfer(ctx, call->outputs[i], call->backend))) return false;
  }
  return true;
}

static bool run_forward(Context *ctx, const Call *call) {
  const wick_op *op = op_in(call->attrs);
  wick_array inputs[MAX_FOREIGN_INPUTS];
  wick_frame frame = {.data = op->data, .inputs = inputs};
  for (int i = 0; i < op->n_inputs; i++) {
    if (!expose(ctx, call->inputs[i], &inputs[i])) return false;
  }
  return start_output(ctx, call, 0, &frame.output) && check_outcome(ctx, op->forward(&frame)) &&
         finish_outputs(ctx, call);
}

// The gradient's call takes the op's inputs, its output and the gradient of that.
static bool infer_backward(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx;
  layout->dtype = call->inputs[call->n_outputs]->dtype;
  layout->shape = tensor_shape(call->inputs[output]);
  layout_make_row_major(layout);
  return true;
}

static bool run_backward(Context *ctx, const Call *call) {
  const wick_op *op = op_in(call->attrs);
  wick_array inputs[MAX_FOREIGN_INPUTS], grads[MAX_FOREIGN_INPUTS];
  wick_frame frame = {.data = op->data, .inputs = inputs, .input_grads = grads};
  for (int i = 0; i < op->n_inputs; i++) {
    if (!expose(ctx, call->inputs[i], &inputs[i]) || !start_output(ctx, call, i, &grads[i])) {
      return false;
    }
  }
  return expose(ctx, call->inputs[op->n_inputs], &frame.output) &&
         expose(ctx, call->inputs[op->n_inputs + 1], &frame.output_grad) &&
         check_outcome(ctx, op->backward(&frame)) && finish_outputs(ctx, call);
}

// The results have a row for each output, and this fills one column.
static bool run_example(Context *ctx, const MappedCall *b, int example, Tensor **results) {
  Tensor *inputs[MAX_FOREIGN_INPUTS + 2], *outputs[MAX_FOREIGN_INPUTS];
  Call call = b->call;
  for (int i = 0; i < call.n_inputs; i++) {
    inputs[i] = b->is_mapped[i] ? op_select(ctx, call.inputs[i], 0, example) : call.inputs[i];
  }
  call.inputs = inputs;
  call.outputs = outputs;
  if (!apply_call(ctx, &call)) return false;
  for (int i = 0; i < call.n_outputs; i++) results[i * b->size + example] = outputs[i];
  return true;
}

static bool batch_one_by_one(Context *ctx, MappedCall *b) {
  if (b->size == 0) return fail(ctx, "an op in C cannot be mapped over no examples");
  Tensor **results = tensor_list_new(ctx, b->call.n_outputs * b->size).items;
  if (!results) return false;
  for (int example = 0; example < b->size; example++) {
    if (!run_example(ctx, b, example, results)) return false;
  }
  for (int i = 0; i < b->call.n_outputs; i++) {
    b->call.outputs[i] = op_stack(ctx, (TensorList){results + i * b->size, (int)b->size}, 0);
    if (!b->call.outputs[i]) return false;
  }
  return true;
}

static Tensor *refuse_derivative(Context *ctx, const void *attrs) {
  return fail(ctx,
              "%.60s is an op in C, which has a gradient but no tangent or second derivative; "
              "wick.custom_op can give it those",
              op_in(attrs)->name);
}

static Tensor *refuse_gradient(Context *ctx, const Backward *b) {
  return refuse_derivative(ctx, b->attrs);
}

static Tensor *refuse_tangent(Context *ctx, const Forward *f) {
  return refuse_derivative(ctx, f->call->attrs);
}

static const Primitive backward_op = {.id = OP_FOREIGN,
                                      .name = "c_op_backward",
                                      .infer = infer_backward,
                                      .vjp = refuse_gradient,
                                      .jvp = refuse_tangent,
                                      .batch = batch_one_by_one,
                                      .decompose = run_backward,
                                      .branches = true};

static bool gradient_rule(Context *ctx, const Backward *b, Tensor **grads) {
  const wick_op *op = op_in(b->attrs);
  if (!op->backward) return fail(ctx, "%.60s has no backward function", op->name);
  Tensor *inputs[MAX_FOREIGN_INPUTS + 2];
  for (int i = 0; i < op->n_inputs; i++) inputs[i] = b->inputs[i];
  inputs[op->n_inputs] = b->outputs[0];
  inputs[op->n_inputs + 1] = b->grad;
  return apply_call(ctx, &(Call){&backward_op, inputs, grads, op->n_inputs + 2, op->n_inputs,
                                 b->attrs, sizeof op, NULL});
}

enum { READS_EVERYTHING = READS_ALL | READS_OUTPUT };

static const Primitive forward_op = {
    .id = OP_FOREIGN,
    .name = "c_op",
    .infer = infer_forward,
    .joint_vjp = gradient_rule,
    .reads = {READS_EVERYTHING, READS_EVERYTHING, READS_EVERYTHING},
    .jvp = refuse_tangent,
    .batch = batch_one_by_one,
    .decompose = run_forward,
    .branches = true};

bool check_foreign(Context *ctx, const wick_op *op) {
  if (!op->name || !op->forward) return fail(ctx, "an op needs a name and a forward function");
  return (op->n_inputs >= 1 && op->n_inputs <= MAX_FOREIGN_INPUTS) ||
         fail(ctx, "an op has from 1 to %d inputs, not %d", MAX_FOREIGN_INPUTS, op->n_inputs);
}

static bool takes_integers(const wick_op *op, int input) { return op->integer_inputs >> input & 1; }

static DType result_dtype(const Context *ctx, const wick_op *op, Tensor *const *inputs) {
  Tensor *values[MAX_FOREIGN_INPUTS];
  int count = 0;
  for (int i = 0; i < op->n_inputs; i++) {
    if (!takes_integers(op, i)) values[count++] = inputs[i];
  }
  return count > 0 ? float_dtype(ctx, promoted_dtype(ctx, count, values)) : ctx->default_dtype;
}

Tensor *op_foreign(Context *ctx, const wick_op *op, Tensor *const *inputs) {
  DType result = result_dtype(ctx, op, inputs);
  DType compute = op->has_float32 && result != DTYPE_FLOAT64 ? DTYPE_FLOAT32 : DTYPE_FLOAT64;
  const Backend *backend = backend_among(ctx, op->n_inputs, inputs);
  Tensor *operands[MAX_FOREIGN_INPUTS];
  for (int i = 0; i < op->n_inputs; i++) {
    Tensor *x = inputs[i];
    if (takes_integers(op, i) && dtype_is_float(x->dtype)) {
      return fail(ctx, "input %d must hold integers, not %s", i + 1, dtype_name(x->dtype));
    }
    Spec spec = {backend, takes_integers(op, i) ? DTYPE_INT64 : compute, {0}};
    operands[i] = x->is_number ? op_full(ctx, &spec, number_value(x)) : op_cast(ctx, x, spec.dtype);
  }
  return op_cast(ctx, apply(ctx, &forward_op, op->n_inputs, operands, &op, sizeof op), result);
}
