// wick.linalg: norms, condition numbers and the cross product.
#include "ops/norm.h"

#include <string.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/convert.h"
#include "ops/linalg/linalg.h"

// All three norms have their arguments in these places.
enum { SUBJECT, ORD, DIM, KEEPDIM, DTYPE };

#define NORM_OPTIONS \
  OPTIONAL("dim", ARG_DIMS), OPTIONAL("keepdim", ARG_BOOLEAN), NAMED("dtype", ARG_DTYPE), END

static Tensor *subject(Invocation *in) {
  const Arg *args = in->args;
  return args[DTYPE].is_given ? op_cast(in->ctx, args[SUBJECT].tensor, args[DTYPE].dtype)
                              : args[SUBJECT].tensor;
}

static Tensor *vector_norm(Invocation *in, double p) {
  DimSet dims = in->args[DIM].dims.set ? in->args[DIM].dims.set : all_dims(MAX_RANK);
  return op_norm(in->ctx, subject(in), p, dims, in->args[KEEPDIM].boolean);
}

static const Param vector_params[] = {REQUIRED("x", ARG_TENSOR), DEFAULT("ord", ARG_REAL, 2),
                                      NORM_OPTIONS};

static Tensor *call_vector_norm(Invocation *in) { return vector_norm(in, in->args[ORD].real); }

// Leaves `order` as it is if the argument is absent.
static bool read_order(Invocation *in, MatrixOrder *order) {
  if (!in->args[ORD].is_given) return true;
  int index = in->args[ORD].index;
  if (lua_type(in->L, index) == LUA_TNUMBER) {
    *order = (MatrixOrder){ORDER_INDUCED, lua_tonumber(in->L, index)};
    return true;
  }
  const char *name = lua_type(in->L, index) == LUA_TSTRING ? lua_tostring(in->L, index) : "";
  order->kind = strcmp(name, "fro") == 0 ? ORDER_FROBENIUS : ORDER_NUCLEAR;
  return order->kind == ORDER_FROBENIUS || strcmp(name, "nuc") == 0 ||
         refuse_value(in, in->function->params[ORD].name, "a number, 'fro' or 'nuc'", index);
}

static const Param matrix_params[] = {
    REQUIRED("A", ARG_TENSOR), TYPED("ord", PARAM_OPTIONAL, "number|'fro'|'nuc'"), NORM_OPTIONS};

static Tensor *call_matrix_norm(Invocation *in) {
  int ndim = in->args[SUBJECT].tensor->ndim;
  Dims dims = in->args[DIM].is_given ? in->args[DIM].dims : (Dims){0, 2, {ndim - 2, ndim - 1}};
  if (dims.count != 2) return fail(in->ctx, "dim must name 2 dimensions, not %d", dims.count);
  MatrixOrder order = {ORDER_FROBENIUS, 0};
  if (!read_order(in, &order)) return NULL;
  return op_matrix_norm(in->ctx, subject(in), order, dims.order, in->args[KEEPDIM].boolean);
}

static Tensor *call_norm(Invocation *in) {
  const Arg *args = in->args;
  if (!args[ORD].is_given) return vector_norm(in, 2);
  int count = args[DIM].is_given ? args[DIM].dims.count : args[SUBJECT].tensor->ndim;
  if (count == 2) return call_matrix_norm(in);
  if (count != 1) {
    return fail(in->ctx,
                "an order needs one or two dimensions, not %d; give dim, or use vector_norm",
                count);
  }
  if (lua_type(in->L, args[ORD].index) == LUA_TNUMBER) {
    return vector_norm(in, lua_tonumber(in->L, args[ORD].index));
  }
  return refuse_value(in, "ord", "a number for a vector", args[ORD].index), NULL;
}

static const Param cond_params[] = {REQUIRED("A", ARG_TENSOR),
                                    TYPED("p", PARAM_OPTIONAL, "number|'fro'|'nuc'"), END};

static Tensor *call_cond(Invocation *in) {
  MatrixOrder order = {ORDER_INDUCED, 2};
  return read_order(in, &order) ? op_cond(in->ctx, in->args[SUBJECT].tensor, order) : NULL;
}

static const Param cross_params[] = {INPUT, REQUIRED("other", ARG_TENSOR),
                                     NAMED_DEFAULT("dim", ARG_DIM, -1), END};

static Tensor *call_cross(Invocation *in) {
  return op_cross(in->ctx, in->args[0].tensor, in->args[1].tensor, in->args[2].dim);
}

const Function norm_functions[] = {
    {"vector_norm", call_vector_norm, vector_params, 0, 0,
     "The norm of order `ord` over `dim`, or of all the elements of `x`: 2 is the length, 1 the "
     "sum of the absolute values, and `math.huge` the largest of those.\n"
     "> wick.linalg.vector_norm(wick.tensor { 3, -4 })"},
    {"matrix_norm", call_matrix_norm, matrix_params, 0, 0,
     "The norm of each matrix in `A`, whose two dimensions are `dim`, or the last. `ord` is "
     "`'fro'` by default, or `'nuc'`, 1, 2, `math.huge` or the negative of such a number.\n"
     "> wick.linalg.matrix_norm(wick.tensor { { 1, 2 }, { 3, 4 } }, 1)"},
    {"norm", call_norm, matrix_params, 0, 0,
     "`vector_norm` over one dimension, or `matrix_norm` over two. Without `ord`, the root of "
     "the sum of squares over `dim`, or of all of `A`.\n"
     "> wick.linalg.norm(wick.tensor { { 3, 4 }, { 5, 12 } }, { dim = 2 })"},
    {"cond", call_cond, cond_params, 0, 0,
     "The condition number of `A` in the norm of order `p`, by default 2: by how much `solve` "
     "can magnify an error.\n"
     "> wick.linalg.cond(wick.tensor { { 1, 2 }, { 3, 4 } }):round()"},
    {"cross", call_cross, cross_params, 0, 0,
     "The cross product of `input` and `other`, which have 3 elements along `dim`.\n"
     "> wick.linalg.cross(wick.tensor { 1, 2, 3 }, wick.tensor { 4, 5, 6 })"},
    {0},
};
