// wick.linalg: systems and decompositions.
#include "ops/linalg/linalg.h"

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/create.h"

#define MATRIX REQUIRED("A", ARG_TENSOR)
#define RIGHT_SIDE REQUIRED("B", ARG_TENSOR)
#define LEFT NAMED_DEFAULT("left", ARG_BOOLEAN, true)

static const Param matrix_params[] = {MATRIX, END};

static Tensor *give_factors(Invocation *in, int count, Factors factors) {
  return give_several(in, count, factors.items);
}

static Tensor *call_inv(Invocation *in) { return op_inv(in->ctx, in->args[0].tensor); }
static Tensor *call_det(Invocation *in) { return op_det(in->ctx, in->args[0].tensor); }
static Tensor *call_svdvals(Invocation *in) { return op_svdvals(in->ctx, in->args[0].tensor); }
static Tensor *call_matrix_exp(Invocation *in) {
  return op_matrix_exp(in->ctx, in->args[0].tensor);
}

static Tensor *call_slogdet(Invocation *in) {
  return give_factors(in, 2, op_slogdet(in->ctx, in->args[0].tensor));
}

static Tensor *call_lu(Invocation *in) {
  return give_factors(in, 3, op_lu(in->ctx, in->args[0].tensor));
}

static Tensor *call_lu_factor(Invocation *in) {
  return give_factors(in, 2, op_lu_factor(in->ctx, in->args[0].tensor, true));
}

static const Param lu_solve_params[] = {REQUIRED("LU", ARG_TENSOR),
                                        REQUIRED("pivots", ARG_INDEX),
                                        RIGHT_SIDE,
                                        LEFT,
                                        NAMED("adjoint", ARG_BOOLEAN),
                                        END};

static Tensor *call_lu_solve(Invocation *in) {
  const Arg *args = in->args;
  return op_lu_solve(in->ctx, (Factors){{args[0].tensor, args[1].tensor}}, args[2].tensor,
                     args[3].boolean, args[4].boolean);
}

static const Param solve_params[] = {MATRIX, RIGHT_SIDE, LEFT, END};

static Tensor *call_solve(Invocation *in) {
  return op_solve(in->ctx, in->args[0].tensor, in->args[1].tensor, in->args[2].boolean);
}

static const Param triangular_params[] = {
    MATRIX, RIGHT_SIDE, NAMED("upper", ARG_BOOLEAN), LEFT, NAMED("unitriangular", ARG_BOOLEAN),
    END};

static Tensor *call_solve_triangular(Invocation *in) {
  const Arg *args = in->args;
  if (!args[2].is_given) {
    return fail(in->ctx, "say which triangle to read, with { upper = true } or { upper = false }");
  }
  return op_solve_triangular(in->ctx, args[0].tensor, args[1].tensor,
                             (Triangle){args[2].boolean, args[4].boolean}, args[3].boolean);
}

static const Param lstsq_params[] = {MATRIX, RIGHT_SIDE, OPTIONAL("rcond", ARG_REAL), END};

static Tensor *call_lstsq(Invocation *in) {
  const Arg *args = in->args;
  return op_lstsq(in->ctx, args[0].tensor, args[1].tensor,
                  args[2].is_given ? args[2].real : rank_precision(args[0].tensor));
}

static const Param cholesky_params[] = {MATRIX, NAMED("upper", ARG_BOOLEAN), END};

static Tensor *call_cholesky(Invocation *in) {
  return op_cholesky(in->ctx, in->args[0].tensor, in->args[1].boolean);
}

static const char *const qr_modes[] = {"reduced", "complete", "r", NULL};
static const Param qr_params[] = {MATRIX, CHOICE("mode", qr_modes), END};

// As in PyTorch, the mode "r" gives an empty Q.
static Tensor *call_qr(Invocation *in) {
  Tensor *a = in->args[0].tensor;
  int vectors;
  if (!read_choice(in, 1, &vectors)) {
    return NULL;
  }
  Factors factors = op_qr(in->ctx, a, (Vectors)vectors);
  if (vectors == VECTORS_NONE) {
    factors.items[0] = op_full(in->ctx, &(Spec){a->backend, a->dtype, {1, {0}}}, scalar_integer(0));
  }
  return give_factors(in, 2, factors);
}

static const Param svd_params[] = {MATRIX, DEFAULT("full_matrices", ARG_BOOLEAN, true), END};

static Tensor *call_svd(Invocation *in) {
  Vectors vectors = in->args[1].boolean ? VECTORS_FULL : VECTORS_REDUCED;
  return give_factors(in, 3, op_svd(in->ctx, in->args[0].tensor, vectors));
}

static const char *const halves[] = {"L", "U", "l", "u", NULL};
static const Param eigh_params[] = {MATRIX, CHOICE("UPLO", halves), END};

static Tensor *call_eigh(Invocation *in) {
  Vectors vectors = (Vectors)in->function->variant;
  int half;
  if (!read_choice(in, 1, &half)) return NULL;
  Factors factors = op_eigh(in->ctx, in->args[0].tensor, half % 2, vectors);
  return vectors == VECTORS_NONE ? factors.items[0] : give_factors(in, 2, factors);
}

enum { INVERSE, RANK };

static const Param tolerance_params[] = {MATRIX, NAMED("atol", ARG_OPERAND),
                                         NAMED("rtol", ARG_OPERAND),
                                         NAMED("hermitian", ARG_BOOLEAN), END};

static Tensor *call_with_tolerance(Invocation *in) {
  const Arg *args = in->args;
  Tensor *a = args[3].boolean ? op_mirror_lower(in->ctx, args[0].tensor) : args[0].tensor;
  return (in->function->variant == RANK ? op_matrix_rank : op_pinv)(
      in->ctx, a, (Tolerance){args[1].tensor, args[2].tensor});
}

static const Param power_params[] = {MATRIX, REQUIRED("n", ARG_INTEGER), END};

static Tensor *call_matrix_power(Invocation *in) {
  return op_matrix_power(in->ctx, in->args[0].tensor, in->args[1].integer);
}

const Function linalg_functions[] = {
    {"solve", call_solve, solve_params, 0, 0,
     "The X for which `A X = B`, or with `left = false`, `X A = B`. `A` is square, and `B` is a "
     "matrix or a vector.\n"
     "> wick.linalg.solve(wick.tensor { { 4, 1 }, { 1, 3 } }, wick.ones(2))"},
    {"solve_triangular", call_solve_triangular, triangular_params, 0, 0,
     "As `solve`, for a triangular `A`. `upper` must say which triangle to read, and "
     "`unitriangular` takes its diagonal to be ones.\n"
     "> local A = wick.tensor { { 2, 0 }, { 1, 1 } }\n"
     "> wick.linalg.solve_triangular(A, wick.tensor { 2, 3 }, { upper = false })"},
    {"lstsq", call_lstsq, lstsq_params, 0, 0,
     "Least squares: the X that brings `A X` nearest to `B`, and of several such the smallest. "
     "Singular values below `rcond` times the largest count as 0.\n"
     "> local A = wick.tensor { { 1, 0 }, { 1, 1 }, { 1, 2 } }\n"
     "> wick.linalg.lstsq(A, wick.tensor { 1, 3, 4 })"},
    {"inv", call_inv, matrix_params, 0, 0,
     "The inverse of the square matrix `A`; a singular one is an error. To apply an inverse, "
     "`solve` is faster and more accurate.\n"
     "> wick.linalg.inv(wick.tensor { { 2, 1 }, { 4, 4 } })"},
    {"pinv", call_with_tolerance, tolerance_params, 0, INVERSE,
     "The pseudo-inverse of `A`, which may have any shape and rank. Singular values up to "
     "`atol`, or `rtol` times the largest, count as 0. `hermitian` reads only the lower "
     "triangle.\n"
     "> wick.linalg.pinv(wick.tensor { { 3, 4 } })"},
    {"det", call_det, matrix_params, 0, 0,
     "The determinant of the square matrix `A`.\n"
     "> wick.linalg.det(wick.tensor { { 2, 1 }, { 4, 5 } })"},
    {"slogdet", call_slogdet, matrix_params, GIVES_VALUES, 0,
     "The sign of the determinant of `A`, and the logarithm of its absolute value, which does "
     "not overflow.\n"
     "@return wick.Tensor sign\n"
     "@return wick.Tensor logabsdet\n"
     "> local sign, logabsdet = wick.linalg.slogdet(wick.eye(100) * 10)\n"
     "> sign * logabsdet:round()"},
    {"matrix_rank", call_with_tolerance, tolerance_params, 0, RANK,
     "How many singular values of `A` are above both `atol` and `rtol` times the largest. "
     "`hermitian` reads only the lower triangle.\n"
     "> wick.linalg.matrix_rank(wick.tensor { { 1, 2 }, { 2, 4 } })"},
    {"lu", call_lu, matrix_params, GIVES_VALUES, 0,
     "Factors `A` as `P L U`: a permutation, a lower triangle with ones on its diagonal, and an "
     "upper triangle.\n"
     "@return wick.Tensor P\n"
     "@return wick.Tensor L\n"
     "@return wick.Tensor U\n"
     "> local P, L, U = wick.linalg.lu(wick.tensor { { 1, 2 }, { 2, 6 } })\n"
     "> P:matmul(L):matmul(U)"},
    {"lu_factor", call_lu_factor, matrix_params, GIVES_VALUES, 0,
     "The LU factorization of `A` in the form that `lu_solve` takes: both triangles in one "
     "matrix, and the exchanges of rows.\n"
     "@return wick.Tensor LU\n"
     "@return wick.Tensor pivots\n"
     "> local LU, pivots = wick.linalg.lu_factor(wick.tensor { { 4, 1 }, { 1, 3 } })\n"
     "> wick.linalg.lu_solve(LU, pivots, wick.ones(2))"},
    {"lu_solve", call_lu_solve, lu_solve_params, 0, 0,
     "As `solve`, given the `LU` and `pivots` of `lu_factor`, so that one factorization serves "
     "many `B`. `adjoint` solves with the transposed matrix.\n"
     "> local LU, pivots = wick.linalg.lu_factor(wick.tensor { { 4, 1 }, { 1, 3 } })\n"
     "> wick.linalg.lu_solve(LU, pivots, wick.ones(2))"},
    {"cholesky", call_cholesky, cholesky_params, 0, 0,
     "The lower triangle L for which `A = L L^T`, or with `upper` its transpose. `A` must be "
     "symmetric and positive definite.\n"
     "> wick.linalg.cholesky(wick.tensor { { 4, 2 }, { 2, 10 } })"},
    {"qr", call_qr, qr_params, GIVES_VALUES, 0,
     "Factors `A` as `Q R`, where Q has orthonormal columns and R is upper triangular. The "
     "`mode` `'complete'` makes Q square, and `'r'` leaves it empty.\n"
     "@return wick.Tensor Q\n"
     "@return wick.Tensor R\n"
     "> local Q, R = wick.linalg.qr(wick.tensor { { 3, 1 }, { 4, 2 } })\n"
     "> Q:matmul(R):round()"},
    {"svd", call_svd, svd_params, GIVES_VALUES, 0,
     "The singular value decomposition `A = U diag(S) Vh`, with S from the largest down. "
     "`full_matrices = false` leaves out the vectors that have no singular value.\n"
     "@return wick.Tensor U\n"
     "@return wick.Tensor S\n"
     "@return wick.Tensor Vh\n"
     "> local U, S, Vh = wick.linalg.svd(wick.tensor { { 1, 2 }, { 3, 4 } })\n"
     "> (U * S):matmul(Vh):round()"},
    {"svdvals", call_svdvals, matrix_params, 0, 0,
     "The singular values of `A`, from the largest down.\n"
     "> wick.linalg.svdvals(wick.tensor { { 1, 2 }, { 3, 4 } })"},
    {"eigh", call_eigh, eigh_params, GIVES_VALUES, VECTORS_FULL,
     "The eigenvalues of the symmetric matrix `A`, from the least up, and their eigenvectors as "
     "columns. `UPLO` says whether the lower or the upper triangle is read.\n"
     "@return wick.Tensor values\n"
     "@return wick.Tensor vectors\n"
     "> local values, vectors = wick.linalg.eigh(wick.tensor { { 2, 1 }, { 1, 2 } })\n"
     "> (vectors * values):matmul(vectors.T):round()"},
    {"eigvalsh", call_eigh, eigh_params, 0, VECTORS_NONE,
     "The eigenvalues of the symmetric matrix `A`, from the least up. `UPLO` says whether the "
     "lower or the upper triangle is read.\n"
     "> wick.linalg.eigvalsh(wick.tensor { { 2, 1 }, { 1, 3 } })"},
    {"matrix_power", call_matrix_power, power_params, 0, 0,
     "The matrix product of `n` copies of `A`. A negative `n` gives a power of the inverse.\n"
     "> wick.linalg.matrix_power(wick.tensor { { 1, 1 }, { 1, 0 } }, 10)"},
    {"matrix_exp", call_matrix_exp, matrix_params, 0, 0,
     "The exponential of the square matrix `A`: the sum of `A^k / k!`, which is not `exp` of "
     "each element.\n"
     "> wick.linalg.matrix_exp(wick.tensor { { 0, -1 }, { 1, 0 } })"},
    {0},
};
