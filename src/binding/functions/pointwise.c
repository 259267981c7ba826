// Pointwise functions, and the operators.
#include "ops/pointwise.h"

#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/convert.h"
#include "ops/reduce.h"
#include "ops/view.h"

static Tensor *finish(Invocation *in, OpId id, Tensor **inputs) {
  if (!in->is_in_place) return op_pointwise(in->ctx, id, inputs);
  return op_pointwise_into(in->ctx, id, inputs) ? in->args[0].tensor : NULL;
}

static const Param unary_params[] = {REQUIRED("input", ARG_OPERAND), END};
static const Param binary_params[] = {REQUIRED("input", ARG_OPERAND),
                                      REQUIRED("other", ARG_OPERAND), END};
static const Param where_params[] = {REQUIRED("condition", ARG_MASK),
                                     REQUIRED("input", ARG_OPERAND), REQUIRED("other", ARG_OPERAND),
                                     END};
static const Param lerp_params[] = {REQUIRED("input", ARG_OPERAND),
                                    {.name = "other", .alias = "end", .kind = ARG_OPERAND},
                                    REQUIRED("weight", ARG_OPERAND),
                                    END};

static Tensor *call_plain(Invocation *in) {
  OpId id = (OpId)in->function->variant;
  Tensor *inputs[3];
  for (int i = 0; i < pointwise_arity(id); i++) inputs[i] = in->args[i].tensor;
  return finish(in, id, inputs);
}

Function plain_pointwise_function(OpId id) {
  const PointwiseOp *op = pointwise_op(id);
  bool is_unary = pointwise_arity(id) == 1;
  return (Function){.name = op->primitive.name,
                    .call = call_plain,
                    .params = is_unary ? unary_params : binary_params,
                    .flags = is_unary && op->typing == TYPING_TEST ? 0 : HAS_IN_PLACE,
                    .variant = (int)id,
                    .help = op->help};
}

static const Param scaled_params[] = {REQUIRED("input", ARG_OPERAND),
                                      REQUIRED("other", ARG_OPERAND), NAMED("alpha", ARG_OPERAND),
                                      END};

static Tensor *call_scaled(Invocation *in) {
  Tensor *inputs[] = {in->args[0].tensor, in->args[1].tensor};
  if (in->args[2].is_given) inputs[1] = op_scaled_operand(in->ctx, inputs, in->args[2].tensor);
  return finish(in, (OpId)in->function->variant, inputs);
}

static const Param pow_params[] = {REQUIRED("input", ARG_OPERAND),
                                   REQUIRED("exponent", ARG_OPERAND), END};

static Tensor *call_pow(Invocation *in) {
  return op_pow(in->ctx, in->args[0].tensor, in->args[1].tensor);
}

static const Param clamp_params[] = {INPUT, OPTIONAL("min", ARG_OPERAND),
                                     OPTIONAL("max", ARG_OPERAND), END};

static Tensor *call_clamp(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  Tensor *low = in->args[1].tensor;
  Tensor *high = in->args[2].tensor;
  if (!low && !high) return fail(in->ctx, "needs min, max or both");
  DType dtype = promoted_dtype(in->ctx, 2, (Tensor *[]){x, low ? low : high});
  if (!low) low = clamp_limit(in->ctx, dtype, false);
  if (!high) high = clamp_limit(in->ctx, dtype, true);
  return finish(in, OP_CLAMP, (Tensor *[]){x, low, high});
}

static const Param masked_fill_params[] = {INPUT, REQUIRED("mask", ARG_MASK),
                                           REQUIRED("value", ARG_OPERAND), END};

static Tensor *call_masked_fill(Invocation *in) {
  return op_masked_fill(in->ctx, in->args[0].tensor, in->args[1].tensor, in->args[2].tensor);
}

static const Param nan_to_num_params[] = {INPUT, DEFAULT("nan", ARG_REAL, 0),
                                          OPTIONAL("posinf", ARG_REAL),
                                          OPTIONAL("neginf", ARG_REAL), END};

static Tensor *call_nan_to_num(Invocation *in) {
  const Arg *args = in->args;
  DType dtype = args[0].tensor->dtype;
  return op_nan_to_num(in->ctx, args[0].tensor, args[1].real,
                       args[2].is_given ? args[2].real : dtype_highest(dtype),
                       args[3].is_given ? args[3].real : dtype_lowest(dtype));
}

static const Param close_params[] = {INPUT,
                                     REQUIRED("other", ARG_OPERAND),
                                     DEFAULT("rtol", ARG_REAL, 1e-5),
                                     DEFAULT("atol", ARG_REAL, 1e-8),
                                     OPTIONAL("equal_nan", ARG_BOOLEAN),
                                     END};

static Tensor *call_isclose(Invocation *in) {
  const Arg *args = in->args;
  return op_isclose(in->ctx, args[0].tensor, args[1].tensor, args[2].real, args[3].real,
                    args[4].boolean);
}

static Tensor *give_all(Invocation *in, Tensor *truths) {
  bool all;
  return read_all(in->ctx, truths, &all) ? give_scalar(in, scalar_bool(all)) : NULL;
}

static Tensor *call_allclose(Invocation *in) { return give_all(in, call_isclose(in)); }

static Tensor *call_equal(Invocation *in) {
  Tensor *a = in->args[0].tensor;
  Tensor *b = in->args[1].tensor;
  if (!tensors_same_shape(a, b)) return give_scalar(in, scalar_bool(false));
  return give_all(in, op_binary(in->ctx, OP_EQ, a, b));
}

const Function pointwise_functions[] = {
    {"add", call_scaled, scaled_params, HAS_IN_PLACE, OP_ADD,
     "`input + other`, with `other` first multiplied by `alpha` if that is given.\n"
     "> wick.tensor { 1, 2, 3 }:add(wick.ones(3), { alpha = 10 })"},
    {"sub", call_scaled, scaled_params, HAS_IN_PLACE, OP_SUB,
     "`input - other`, with `other` first multiplied by `alpha` if that is given.\n"
     "> wick.tensor { 1, 2, 3 }:sub(wick.ones(3), { alpha = 0.5 })"},
    {"pow", call_pow, pow_params, HAS_IN_PLACE, 0,
     "`input ^ exponent`.\n"
     "> wick.tensor { 1, 2, 3 }:pow(2)"},
    {"where", call_plain, where_params, 0, OP_WHERE,
     "Chooses each element from `input` where `condition` is true, and from `other` elsewhere.\n"
     "> local x = wick.tensor { 1, -2, 3 }\n"
     "> wick.where(x:gt(0), x, 0)"},
    {"lerp", call_plain, lerp_params, HAS_IN_PLACE, OP_LERP,
     "`input + weight * (other - input)`: the point that share of the way to `other`.\n"
     "> wick.tensor { 0, 10 }:lerp(20, 0.25)"},
    {"clamp", call_clamp, clamp_params, HAS_IN_PLACE, 0,
     "Raises the elements of `input` that are below `min`, and lowers those above `max`. One "
     "bound may be left out.\n"
     "> wick.tensor { -5, 0.5, 5 }:clamp(0, 1)"},
    {"masked_fill", call_masked_fill, masked_fill_params, HAS_IN_PLACE, 0,
     "`input`, with `value` wherever `mask` is true.\n"
     "> wick.tensor { 1, 2, 3 }:masked_fill({ false, true, false }, 0)"},
    {"nan_to_num", call_nan_to_num, nan_to_num_params, HAS_IN_PLACE, 0,
     "`input`, with `nan` in place of NaN, and `posinf` and `neginf` in place of the "
     "infinities. Those are by default the extremes of the dtype.\n"
     "> wick.tensor { 1, 0 / 0, math.huge }:nan_to_num(0, 99)"},
    {"isclose", call_isclose, close_params, 0, 0,
     "True where `abs(input - other) <= atol + rtol * abs(other)`. With `equal_nan`, NaN is "
     "close to NaN.\n"
     "> wick.tensor { 1, 1.01, 2 }:isclose(1, { atol = 0.1 })"},
    {"allclose", call_allclose, close_params, GIVES_VALUES, 0,
     "Whether `isclose` holds for every element, as a Lua boolean.\n"
     "@return boolean\n"
     "> wick.tensor { 0.1, 0.2 }:sum():allclose(0.3)"},
    {"equal", call_equal, pair_params, GIVES_VALUES, 0,
     "Whether `input` and `other` have the same shape and values, as a Lua boolean. The "
     "operator `==` tells only whether they are one tensor.\n"
     "@return boolean\n"
     "> wick.ones(2):equal(wick.tensor { 1, 1 })"},
    {0},
};

// Lua passes the operand of a unary operator twice.
static const Param twice_params[] = {INPUT, OPTIONAL("again", ARG_ANY), END};

static Tensor *call_length(Invocation *in) {
  const Tensor *x = in->args[0].tensor;
  return check_has_dims(in->ctx, x) ? give_scalar(in, scalar_integer(x->shape[0])) : NULL;
}

static Tensor *call_order(Invocation *in) {
  for (int i = 0; i < 2; i++) {
    if (in->args[i].tensor->numel == 1) continue;
    return fail(in->ctx,
                "Lua's < and <= give one boolean, so they cannot compare a tensor of shape %s; "
                "use :lt(), :le(), :gt() or :ge()",
                tensor_shape_text(in->args[i].tensor).text);
  }
  Scalar holds;
  return read_item(in->ctx, call_plain(in), &holds) ? give_scalar(in, holds) : NULL;
}

const KeyedFunction operators[] = {
    {"__unm", {"neg", call_plain, twice_params, 0, OP_NEG, "-x"}},
    {"__bnot", {"bitwise_not", call_plain, twice_params, 0, OP_BITWISE_NOT, "~x"}},
    {"__len", {"length", call_length, twice_params, GIVES_VALUES, 0, "#x"}},
    {"__lt", {"comparison", call_order, binary_params, GIVES_VALUES, OP_LT, "a < b"}},
    {"__le", {"comparison", call_order, binary_params, GIVES_VALUES, OP_LE, "a <= b"}},
    {0},
};
