// The functions of wick.h that compute: ops by name and by pattern, and gradients.
#include <string.h>

#include "api/foreign.h"
#include "api/visit.h"
#include "autodiff/reverse.h"
#include "core/node.h"
#include "einops/einops.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/linalg/linalg.h"
#include "ops/matmul.h"
#include "ops/nn/loss.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/softmax.h"
#include "ops/write.h"

typedef struct {
  const char *name;
  int n_inputs;
  Tensor *(*run)(Context *ctx, Tensor **inputs, int variant);
  int variant;
} Named;

static Tensor *pointwise(Context *ctx, Tensor **inputs, int id) {
  return op_pointwise(ctx, (OpId)id, inputs);
}

static Tensor *reduce(Context *ctx, Tensor **inputs, int id) {
  return op_reduce_all(ctx, (OpId)id, inputs[0]);
}

static Tensor *cast(Context *ctx, Tensor **inputs, int dtype) {
  return op_cast(ctx, inputs[0], (DType)dtype);
}

typedef enum {
  CALL_COPY,
  CALL_CLONE,
  CALL_DETACH,
  CALL_CONTIGUOUS,
  CALL_POW,
  CALL_MATMUL,
  CALL_LINEAR,
  CALL_SOFTMAX,
  CALL_LOG_SOFTMAX,
  CALL_MSE_LOSS,
  CALL_CROSS_ENTROPY,
  CALL_SOLVE,
  CALL_INV,
  CALL_DET,
  CALL_CHOLESKY,
} Other;

static Tensor *other(Context *ctx, Tensor **inputs, int which) {
  Tensor *x = inputs[0];
  int last = x->ndim > 0 ? x->ndim - 1 : 0;
  switch ((Other)which) {
  case CALL_COPY: return op_assign(ctx, x, inputs[1]) ? x : NULL;
  case CALL_CLONE: return op_clone(ctx, x);
  case CALL_DETACH: return tensor_detach(ctx, x);
  case CALL_CONTIGUOUS: return op_contiguous(ctx, x);
  case CALL_POW: return op_pow(ctx, x, inputs[1]);
  case CALL_MATMUL: return op_matmul(ctx, x, inputs[1]);
  case CALL_LINEAR: return op_linear(ctx, x, inputs[1], &inputs[2]);
  case CALL_SOFTMAX: return op_softmax(ctx, x, last);
  case CALL_LOG_SOFTMAX: return op_log_softmax(ctx, x, last);
  case CALL_MSE_LOSS: return op_mse_loss(ctx, &(Comparison){.input = x, .target = inputs[1]});
  case CALL_CROSS_ENTROPY: return op_cross_entropy(ctx, x, inputs[1], &(ClassLoss){0});
  case CALL_SOLVE: return op_solve(ctx, x, inputs[1], true);
  case CALL_INV: return op_inv(ctx, x);
  case CALL_DET: return op_det(ctx, x);
  case CALL_CHOLESKY: return op_cholesky(ctx, x, false);
  }
  return NULL;
}

// Besides the pointwise ops that are functions just as they stand.
static const Named functions[] = {
    {"add", 2, pointwise, OP_ADD},
    {"sub", 2, pointwise, OP_SUB},
    {"where", 3, pointwise, OP_WHERE},
    {"clamp", 3, pointwise, OP_CLAMP},
    {"lerp", 3, pointwise, OP_LERP},
    {"gelu", 1, pointwise, OP_GELU},
    {"silu", 1, pointwise, OP_SILU},
    {"sum", 1, reduce, OP_SUM},
    {"mean", 1, reduce, OP_MEAN},
    {"prod", 1, reduce, OP_PROD},
    {"max", 1, reduce, OP_AMAX},
    {"min", 1, reduce, OP_AMIN},
    {"float", 1, cast, DTYPE_FLOAT32},
    {"double", 1, cast, DTYPE_FLOAT64},
    {"long", 1, cast, DTYPE_INT64},
    {"copy", 2, other, CALL_COPY},
    {"clone", 1, other, CALL_CLONE},
    {"detach", 1, other, CALL_DETACH},
    {"contiguous", 1, other, CALL_CONTIGUOUS},
    {"pow", 2, other, CALL_POW},
    {"matmul", 2, other, CALL_MATMUL},
    {"linear", 3, other, CALL_LINEAR},
    {"softmax", 1, other, CALL_SOFTMAX},
    {"log_softmax", 1, other, CALL_LOG_SOFTMAX},
    {"mse_loss", 2, other, CALL_MSE_LOSS},
    {"cross_entropy", 2, other, CALL_CROSS_ENTROPY},
    {"solve", 2, other, CALL_SOLVE},
    {"inv", 1, other, CALL_INV},
    {"det", 1, other, CALL_DET},
    {"cholesky", 1, other, CALL_CHOLESKY},
};

static bool is_spelled(const char *known, const char *name, size_t length) {
  return known[0] == name[0] && strncmp(known, name, length) == 0 && known[length] == '\0';
}

// Without a name if there is none.
static Named find_named(const char *name, size_t length) {
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    if (is_spelled(functions[i].name, name, length)) return functions[i];
  }
  for (OpId id = 0; id < POINTWISE_OP_COUNT; id++) {
    const PointwiseOp *op = pointwise_op(id);
    if (op->help && is_spelled(op->primitive.name, name, length)) {
      return (Named){op->primitive.name, pointwise_arity(id), pointwise, (int)id};
    }
  }
  return (Named){0};
}

// Makes each number a tensor of rank 0.
static bool fill_numbers(Context *ctx, TensorList inputs) {
  DType dtype = promoted_dtype(ctx, inputs.count, inputs.items);
  Spec spec = {backend_among(ctx, inputs.count, inputs.items), dtype, {0}};
  for (int i = 0; i < inputs.count; i++) {
    Tensor *x = inputs.items[i];
    if (x->is_number) inputs.items[i] = op_full(ctx, &spec, number_value(x));
    if (!inputs.items[i]) return false;
  }
  return true;
}

static bool is_copy(const Named *function) {
  return function->run == other && function->variant == CALL_COPY;
}

// These take numbers, and can write in place.
static bool is_pointwise(const Named *function) {
  bool is_power = function->run == other && function->variant == CALL_POW;
  return function->run == pointwise || is_power || is_copy(function);
}

static Tensor *run_in_place(Context *ctx, const Named *function, Tensor **inputs) {
  Tensor *target = inputs[0];
  if (target->is_number) return fail(ctx, "the target is a number");
  if (target->requires_grad && !tensor_is_leaf(target)) {
    return fail(ctx,
                "a write in place is not recorded, and its target is in the middle of a graph; "
                "use the name without _, or write to a detach");
  }
  set_recording(ctx, false);
  if (function->run == pointwise) {
    return op_pointwise_into(ctx, (OpId)function->variant, inputs) ? target : NULL;
  }
  Tensor *result = function->run(ctx, inputs, function->variant);
  return result == target || op_assign_result(ctx, target, result) ? target : NULL;
}

static Tensor *run_named(Visit *visit, const char *name, TensorList inputs) {
  Context *ctx = visit->ctx;
  if (!inputs.items || !check_can_compute(ctx)) return NULL;
  size_t length = strlen(name);
  bool is_in_place = length > 0 && name[length - 1] == '_';
  Named function = find_named(name, length - is_in_place);
  if (!function.name || (is_in_place ? !is_pointwise(&function) : is_copy(&function))) {
    return fail(ctx, "there is no function '%.60s' in the C interface", name);
  }
  visit->name = ctx->caller = function.name;
  if (inputs.count != function.n_inputs) {
    return fail(ctx, "takes %d inputs, not %d", function.n_inputs, inputs.count);
  }
  if (!is_pointwise(&function) && !fill_numbers(ctx, inputs)) return NULL;
  if (is_in_place) return run_in_place(ctx, &function, inputs.items);
  return function.run(ctx, inputs.items, function.variant);
}

wick_tensor *wick_apply(wick_engine *engine, const char *name, int count,
                        wick_tensor *const *inputs) {
  Visit visit = visit_open(engine, "wick_apply");
  return visit_return(&visit, run_named(&visit, name, take_tensors(&visit, count, inputs)));
}

static Tensor *run_pattern(Context *ctx, Form form, const char *pattern, TensorList inputs) {
  if (!inputs.items || !check_can_compute(ctx) || !fill_numbers(ctx, inputs)) return NULL;
  Request request = {.form = form, .pattern = {pattern, strlen(pattern)}};
  if (form == FORM_EINSUM) return op_einsum(ctx, &request, inputs);
  return op_einops(ctx, &request, inputs.items[0]);
}

wick_tensor *wick_einops(wick_engine *engine, wick_tensor *input, const char *pattern) {
  Visit visit = visit_open(engine, "einops");
  TensorList inputs = take_tensors(&visit, 1, &input);
  return visit_return(&visit, run_pattern(visit.ctx, FORM_EINOPS, pattern, inputs));
}

wick_tensor *wick_einsum(wick_engine *engine, const char *pattern, int count,
                         wick_tensor *const *inputs) {
  Visit visit = visit_open(engine, "einsum");
  TensorList operands = take_tensors(&visit, count, inputs);
  return visit_return(&visit, run_pattern(visit.ctx, FORM_EINSUM, pattern, operands));
}

wick_tensor *wick_apply_op(wick_engine *engine, const wick_op *op, wick_tensor *const *inputs) {
  Visit visit = visit_open(engine, op->name ? op->name : "wick_apply_op");
  if (!check_foreign(visit.ctx, op) || !check_can_compute(visit.ctx)) {
    return visit_return(&visit, NULL);
  }
  TensorList operands = take_tensors(&visit, op->n_inputs, inputs);
  return visit_return(&visit, operands.items ? op_foreign(visit.ctx, op, operands.items) : NULL);
}

bool wick_require_grad(wick_engine *engine, wick_tensor *tensor) {
  Visit visit = visit_open(engine, "wick_require_grad");
  Tensor *x = take_tensor(&visit, tensor);
  if (x && x->is_number) {
    x = fail(visit.ctx, "a number has no gradient; make a tensor with wick_new");
  }
  return visit_close(&visit, x && check_can_compute(visit.ctx) &&
                                 tensor_set_requires_grad(visit.ctx, x, true));
}

bool wick_gradients(wick_engine *engine, wick_tensor *output, int count, wick_tensor *const *inputs,
                    wick_tensor **gradients) {
  Visit visit = visit_open(engine, "wick_gradients");
  TensorList outputs = take_tensors(&visit, 1, &output);
  TensorList variables = take_tensors(&visit, count, inputs);
  TensorList found = {0};
  if (outputs.items && variables.items && check_can_compute(visit.ctx)) {
    found = gradients_of(visit.ctx, outputs, variables, (TensorList){0}, (ReverseOptions){0});
  }
  uint64_t mark = wick_mark(engine);
  for (int i = 0; found.items && i < count; i++) gradients[i] = hand_out(&visit, found.items[i]);
  if (visit_close(&visit, found.items != NULL)) return true;
  wick_release_since(engine, mark);
  for (int i = 0; i < count; i++) gradients[i] = NULL;
  return false;
}
