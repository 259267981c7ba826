// Matrix products, and the one solver that is not in wick.linalg.
#include "ops/matmul.h"

#include <inttypes.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "ops/linalg/linalg.h"

static Tensor *call_matmul(Invocation *in) {
  return op_matmul(in->ctx, in->args[0].tensor, in->args[1].tensor);
}

static bool has_ranks(Invocation *in, int a_rank, int b_rank) {
  const Tensor *a = in->args[0].tensor;
  const Tensor *b = in->args[1].tensor;
  return (a->ndim == a_rank && b->ndim == b_rank) ||
         fail(in->ctx,
              "needs tensors of rank %d and %d, not shapes %s and %s; matmul takes any ranks",
              a_rank, b_rank, tensor_shape_text(a).text, tensor_shape_text(b).text);
}

static Tensor *call_mm(Invocation *in) { return has_ranks(in, 2, 2) ? call_matmul(in) : NULL; }
static Tensor *call_mv(Invocation *in) { return has_ranks(in, 2, 1) ? call_matmul(in) : NULL; }
static Tensor *call_dot(Invocation *in) { return has_ranks(in, 1, 1) ? call_matmul(in) : NULL; }

static Tensor *call_bmm(Invocation *in) {
  const Tensor *a = in->args[0].tensor;
  const Tensor *b = in->args[1].tensor;
  if (!has_ranks(in, 3, 3)) return NULL;
  if (a->shape[0] == b->shape[0]) return call_matmul(in);
  return fail(in->ctx, "the batch sizes of %s and %s differ; matmul broadcasts a size of 1",
              tensor_shape_text(a).text, tensor_shape_text(b).text);
}

static Tensor *call_outer(Invocation *in) {
  return has_ranks(in, 1, 1) ? op_outer(in->ctx, in->args[0].tensor, in->args[1].tensor) : NULL;
}

static Tensor *call_kron(Invocation *in) {
  return op_kron(in->ctx, in->args[0].tensor, in->args[1].tensor);
}

static Tensor *call_trace(Invocation *in) { return op_trace(in->ctx, in->args[0].tensor); }

// The last so many dimensions of the first tensor, against the first of the second.
static bool pair_ends(Invocation *in, Dims pairs[2]) {
  const Tensor *a = in->args[0].tensor;
  const Tensor *b = in->args[1].tensor;
  int64_t count = 2;
  if (in->args[2].is_given && !read_integer(in, "dims", in->args[2].index, &count)) return false;
  if (count < 0 || count > a->ndim || count > b->ndim) {
    return fail(in->ctx, "cannot sum over %" PRId64 " dimensions of shapes %s and %s", count,
                tensor_shape_text(a).text, tensor_shape_text(b).text);
  }
  pairs[0].count = (int)count;
  for (int i = 0; i < count; i++) {
    pairs[0].order[i] = a->ndim - (int)count + i;
    pairs[1].order[i] = i;
  }
  return true;
}

static bool read_pairs(Invocation *in, int index, Dims pairs[2]) {
  if (lua_rawlen(in->L, index) != 2) {
    return fail(in->ctx, "dims must be a count, or two lists of dimensions");
  }
  for (int side = 0; side < 2; side++) {
    int ndim = in->args[side].tensor->ndim;
    lua_rawgeti(in->L, index, side + 1);
    if (!read_dims(in, "dims", lua_gettop(in->L), 0, ndim, &pairs[side])) return false;
    if (pairs[side].count > ndim) {
      return fail(in->ctx, "a tensor of rank 0 has no dimension to sum over");
    }
  }
  return pairs[0].count == pairs[1].count ||
         fail(in->ctx, "the lists in dims have lengths %d and %d", pairs[0].count, pairs[1].count);
}

static const Param tensordot_params[] = {INPUT, REQUIRED("other", ARG_TENSOR),
                                         TYPED("dims", PARAM_OPTIONAL, "integer|integer[][]"), END};

static Tensor *call_tensordot(Invocation *in) {
  Dims pairs[2];
  bool has_lists = in->args[2].is_given && lua_type(in->L, in->args[2].index) == LUA_TTABLE;
  if (!(has_lists ? read_pairs(in, in->args[2].index, pairs) : pair_ends(in, pairs))) return NULL;
  return op_tensordot(in->ctx, in->args[0].tensor, in->args[1].tensor, pairs[0].count,
                      pairs[0].order, pairs[1].order);
}

static const Param cholesky_solve_params[] = {REQUIRED("B", ARG_TENSOR),
                                              {.name = "L", .alias = "input2", .kind = ARG_TENSOR},
                                              OPTIONAL("upper", ARG_BOOLEAN),
                                              END};

static Tensor *call_cholesky_solve(Invocation *in) {
  return op_cholesky_solve(in->ctx, in->args[1].tensor, in->args[0].tensor, in->args[2].boolean);
}

const Function matmul_functions[] = {
    {"matmul", call_matmul, pair_params, 0, 0,
     "The matrix product of `input` and `other`. Either may be a vector, and dimensions before "
     "the last two are a batch, which broadcasts. The operator `*` is elementwise instead.\n"
     "> wick.tensor { { 1, 2 }, { 3, 4 } }:matmul(wick.tensor { { 0, 1 }, { 1, 0 } })"},
    {"mm", call_mm, pair_params, 0, 0,
     "`matmul` for exactly two matrices, `[n, k]` and `[k, m]`.\n"
     "> wick.ones(2, 3):mm(wick.ones(3, 2))"},
    {"bmm", call_bmm, pair_params, 0, 0,
     "`matmul` for exactly two batches of matrices, `[batch, n, k]` and `[batch, k, m]`.\n"
     "> table.unpack(wick.ones(8, 2, 3):bmm(wick.ones(8, 3, 5)).shape)"},
    {"mv", call_mv, pair_params, 0, 0,
     "`matmul` for exactly a matrix and a vector.\n"
     "> wick.tensor { { 1, 2 }, { 3, 4 } }:mv(wick.tensor { 10, 1 })"},
    {"dot", call_dot, pair_params, 0, 0,
     "The sum of the products of the vectors `input` and `other`.\n"
     "> wick.tensor { 1, 2, 3 }:dot(wick.tensor { 4, 5, 6 })"},
    {"outer", call_outer, pair_params, 0, 0,
     "The matrix of every product of an element of the vector `input` and one of `other`.\n"
     "> wick.tensor { 1, 2 }:outer(wick.tensor { 1, 10, 100 })"},
    {"kron", call_kron, pair_params, 0, 0,
     "The Kronecker product: a scaled copy of `other` in the place of each element of `input`.\n"
     "> wick.tensor { { 1, 2 } }:kron(wick.eye(2))"},
    {"trace", call_trace, input_params, 0, 0,
     "The sum of the diagonal of the matrix `input`.\n"
     "> wick.tensor { { 1, 2 }, { 3, 4 } }:trace()"},
    {"tensordot", call_tensordot, tensordot_params, 0, 0,
     "Sums products over the last `dims` dimensions of `input` and the first of `other`, by "
     "default 2. `dims` may instead be two lists of the dimensions to pair.\n"
     "> wick.ones(2, 3, 4):tensordot(wick.ones(3, 4))"},
    {"cholesky_solve", call_cholesky_solve, cholesky_solve_params, 0, 0,
     "The X for which `A X = B`, given the factor `L` of `linalg.cholesky(A)`. `upper` says "
     "that it is the upper one.\n"
     "> local L = wick.linalg.cholesky(wick.tensor { { 4, 2 }, { 2, 10 } })\n"
     "> wick.cholesky_solve(wick.ones(2), L)"},
    {0},
};
