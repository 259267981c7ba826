// What all pointwise ops have in common: promotion, broadcasting and the result's layout.
#include <math.h>

#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise_rules.h"
#include "ops/write.h"

const PointwiseOp *pointwise_op(OpId id) {
  if (id < FIRST_BINARY_OP) return &unary_ops[id];
  return id < FIRST_TERNARY_OP ? &binary_ops[id] : &ternary_ops[id];
}

Tensor *flat_rule(Context *ctx, const Backward *b) {
  return op_zeros_like(ctx, b->inputs[b->input]);
}

Tensor *operand(Context *ctx, const Backward *b, int input) {
  Spec spec = {b->grad->backend, ((const PointwiseAttrs *)b->attrs)->compute, {0}};
  Tensor *x = b->inputs[input];
  return x->is_number ? op_full(ctx, &spec, number_value(x)) : op_cast(ctx, x, spec.dtype);
}

// The result is ordered in memory as the first operand that has its whole shape is.
bool infer_pointwise(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  Shape *shape = &layout->shape;
  layout->dtype = ((const PointwiseAttrs *)call->attrs)->result;
  shape->ndim = call->inputs[0]->ndim;
  for (int d = 0; d < shape->ndim; d++) shape->dims[d] = call->inputs[0]->shape[d];
  for (int i = 1; i < call->n_inputs; i++) {
    const Tensor *input = call->inputs[i];
    if (input->ndim == 0 || tensor_has_shape(input, shape->ndim, shape->dims)) continue;
    if (!shape_broadcast(ctx, shape, input->ndim, input->shape)) return false;
  }
  for (int i = 0; i < call->n_inputs; i++) {
    const Tensor *input = call->inputs[i];
    if (!tensor_has_shape(input, shape->ndim, shape->dims)) continue;
    if (input->is_contiguous) break;
    if (tensor_overlaps_itself(input)) continue;
    layout_make_dense_like(layout, input->strides);
    return true;
  }
  layout_make_row_major(layout);
  return true;
}

static bool have_one_dtype(int count, Tensor *const *operands) {
  for (int i = 0; i < count; i++) {
    if (operands[i]->is_number || operands[i]->dtype != operands[0]->dtype) return false;
  }
  return count > 0;
}

// Operands rank as tensors with dimensions, then those without, then numbers. A lower rank counts
// only if it brings a higher category.
DType promoted_dtype(const Context *ctx, int count, Tensor *const *operands) {
  if (have_one_dtype(count, operands)) return operands[0]->dtype;
  enum { RANKS = 3 };
  DType by_rank[RANKS] = {DTYPE_BOOL, DTYPE_BOOL, DTYPE_BOOL};
  for (int i = 0; i < count; i++) {
    const Tensor *operand = operands[i];
    int rank = operand->is_number ? 2 : operand->ndim == 0;
    bool is_float_number = operand->is_number && dtype_is_float(operand->dtype);
    by_rank[rank] =
        dtype_promote(by_rank[rank], is_float_number ? ctx->default_dtype : operand->dtype);
  }
  DType result = by_rank[0];
  for (int rank = 1; rank < RANKS; rank++) {
    if (dtype_category(by_rank[rank]) > dtype_category(result)) result = by_rank[rank];
  }
  return result;
}

static DType compute_dtype(DType dtype) {
  if (!dtype_is_float(dtype)) return DTYPE_INT64;
  return dtype == DTYPE_FLOAT64 ? DTYPE_FLOAT64 : DTYPE_FLOAT32;
}

// An integer is compared with a float number by their true values. Doubles serve for that but
// where they would round the integer onto the number, so whole numbers become integers first.
static Scalar comparand_for_integers(Scalar value) {
  if (value.category != CATEGORY_FLOAT || value.real != trunc(value.real)) return value;
  if (scalar_fits(value, DTYPE_INT64)) return scalar_integer(scalar_to_integer(value));
  return scalar_real(value.real * INFINITY);
}

// A float is compared with a number as its own dtype would hold it, so 0.1 equals 0.1, unless that
// is another number altogether: one that overflows, vanishes, or is an integer that got rounded.
static bool holds_comparand(DType dtype, Scalar value) {
  double exact = scalar_to_real(value);
  double held = scalar_convert(value, dtype).real;
  return held == exact || (value.category == CATEGORY_FLOAT && held != 0 && !isinf(held));
}

static bool prepare_comparison(Context *ctx, Tensor **inputs, PointwiseAttrs *attrs) {
  int at = inputs[1]->is_number;
  if (!inputs[at]->is_number) return true;
  DType dtype = inputs[!at]->dtype;
  Scalar value = number_value(inputs[at]);
  if (!dtype_is_float(dtype)) {
    value = comparand_for_integers(value);
    attrs->compute = compute_dtype(scalar_dtype(value));
  } else if (holds_comparand(dtype, value)) {
    value = scalar_convert(value, dtype);
  } else {
    attrs->compute = DTYPE_FLOAT64;
  }
  inputs[at] = tensor_number(ctx, value);
  return inputs[at] != NULL;
}

static bool check_numbers_fit(Context *ctx, int count, Tensor *const *operands, DType dtype) {
  for (int i = 0; i < count; i++) {
    if (operands[i]->is_number && !check_fits(ctx, number_value(operands[i]), dtype)) return false;
  }
  return true;
}

static bool prepare_bitwise(Context *ctx, OpId *id, PointwiseAttrs *attrs) {
  if (dtype_is_float(attrs->result)) {
    return fail(ctx, "needs integers or booleans, not %s", dtype_name(attrs->result));
  }
  if (attrs->result != DTYPE_BOOL) return true;
  switch (*id) {
  case OP_BITWISE_NOT: *id = OP_LOGICAL_NOT; break;
  case OP_BITWISE_AND: *id = OP_LOGICAL_AND; break;
  case OP_BITWISE_OR: *id = OP_LOGICAL_OR; break;
  case OP_BITWISE_XOR: *id = OP_LOGICAL_XOR; break;
  default: return fail(ctx, "needs integers, not bool");
  }
  attrs->compute = DTYPE_BOOL;
  return true;
}

// Kernels compute in a wide type. For most ops it makes no difference whether an operand is first
// brought to the promoted dtype, but it does for those that choose, compare floats or divide whole.
static bool narrow_operands(Context *ctx, OpId id, Tensor **inputs, DType dtype) {
  Typing typing = pointwise_op(id)->typing;
  bool matters =
      typing == TYPING_CHOICE ||
      (dtype_is_float(dtype) ? typing == TYPING_TEST : id == OP_FLOOR_DIVIDE || id == OP_REMAINDER);
  if (!matters || dtype == compute_dtype(dtype)) return true;
  for (int i = id == OP_WHERE; i < pointwise_arity(id); i++) {
    bool meets_number = typing == TYPING_TEST && pointwise_arity(id) == 2 && inputs[!i]->is_number;
    if (inputs[i]->is_number || meets_number) continue;
    inputs[i] = op_cast(ctx, inputs[i], dtype);
    if (!inputs[i]) return false;
  }
  return true;
}

// Settles the dtypes, and may exchange the op or a number for one that suits them.
static bool prepare(Context *ctx, OpId *id, Tensor **inputs, PointwiseAttrs *attrs) {
  int count = pointwise_arity(*id);
  for (int i = 0; i < count; i++) {
    if (!inputs[i]) return false;
  }
  int first = *id == OP_WHERE;
  if (first && !check_mask(ctx, inputs[0])) return false;
  Typing typing = pointwise_op(*id)->typing;
  DType dtype = promoted_dtype(ctx, count - first, inputs + first);
  if (typing == TYPING_FLOAT) dtype = float_dtype(ctx, dtype);
  if (*id == OP_SQUARE && dtype == DTYPE_BOOL) dtype = DTYPE_INT64; // as a power of 2 is
  *attrs = (PointwiseAttrs){.compute = compute_dtype(dtype), .result = dtype};
  if (!narrow_operands(ctx, *id, inputs, dtype)) return false;

  switch (typing) {
  case TYPING_NUMERIC:
    return dtype != DTYPE_BOOL ||
           fail(ctx, "not defined for bool; use the logical operators ~ & |, or convert with to()");
  case TYPING_CHOICE: return check_numbers_fit(ctx, count, inputs, dtype);
  case TYPING_TEST:
    attrs->result = DTYPE_BOOL;
    return count == 1 || prepare_comparison(ctx, inputs, attrs);
  case TYPING_LOGICAL: *attrs = (PointwiseAttrs){DTYPE_BOOL, DTYPE_BOOL}; return true;
  case TYPING_BITWISE: return prepare_bitwise(ctx, id, attrs);
  default: return true;
  }
}

Tensor *op_pointwise(Context *ctx, OpId id, Tensor **inputs) {
  PointwiseAttrs attrs;
  if (!prepare(ctx, &id, inputs, &attrs)) return NULL;
  return apply(ctx, &pointwise_op(id)->primitive, pointwise_arity(id), inputs, &attrs,
               sizeof attrs);
}

bool op_pointwise_into(Context *ctx, OpId id, Tensor **inputs) {
  Tensor *target = inputs[0];
  PointwiseAttrs attrs;
  return prepare(ctx, &id, inputs, &attrs) && check_result_dtype(ctx, target, attrs.result) &&
         write_results(ctx, &(Call){.op = &pointwise_op(id)->primitive,
                                    .inputs = inputs,
                                    .n_inputs = pointwise_arity(id),
                                    .outputs = &target,
                                    .n_outputs = 1,
                                    .attrs = &attrs,
                                    .attrs_size = sizeof attrs});
}
