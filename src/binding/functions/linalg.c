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

static const Param qr_params[] = {MATRIX, OPTIONAL("mode", ARG_STRING), END};

// As in PyTorch, the mode "r" gives an empty Q.
static Tensor *call_qr(Invocation *in) {
  Tensor *a = in->args[0].tensor;
  int vectors;
  if (!read_choice(in, 1, (const char *[]){"reduced", "complete", "r", NULL}, &vectors)) {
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

static const Param eigh_params[] = {MATRIX, OPTIONAL("UPLO", ARG_STRING), END};

static Tensor *call_eigh(Invocation *in) {
  Vectors vectors = (Vectors)in->function->variant;
  int half;
  if (!read_choice(in, 1, (const char *[]){"L", "U", "l", "u", NULL}, &half)) return NULL;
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
    {"solve", call_solve, solve_params, 0, 0, "X such that A X = B."},
    {"solve_triangular", call_solve_triangular, triangular_params, 0, 0,
     "The same for one triangle of A."},
    {"lstsq", call_lstsq, lstsq_params, 0, 0, "The least X that brings A X nearest to B."},
    {"inv", call_inv, matrix_params, 0, 0, "The inverse."},
    {"pinv", call_with_tolerance, tolerance_params, 0, INVERSE, "The pseudo-inverse."},
    {"det", call_det, matrix_params, 0, 0, "The determinant."},
    {"slogdet", call_slogdet, matrix_params, GIVES_VALUES, 0,
     "The determinant's sign, and the logarithm of its size."},
    {"matrix_rank", call_with_tolerance, tolerance_params, 0, RANK,
     "How many singular values are above a tolerance."},
    {"lu", call_lu, matrix_params, GIVES_VALUES, 0, "P, L and U such that A = P L U."},
    {"lu_factor", call_lu_factor, matrix_params, GIVES_VALUES, 0,
     "L and U in one matrix, and the pivots."},
    {"lu_solve", call_lu_solve, lu_solve_params, 0, 0, "Solves with what lu_factor gave."},
    {"cholesky", call_cholesky, cholesky_params, 0, 0, "The triangular L such that A = L L^T."},
    {"qr", call_qr, qr_params, GIVES_VALUES, 0,
     "An orthogonal Q and a triangular R such that A = Q R."},
    {"svd", call_svd, svd_params, GIVES_VALUES, 0, "U, S and Vh such that A = U diag(S) Vh."},
    {"svdvals", call_svdvals, matrix_params, 0, 0, "The singular values, from the largest."},
    {"eigh", call_eigh, eigh_params, GIVES_VALUES, VECTORS_FULL,
     "The eigenvalues of a symmetric matrix, from the least, and their vectors."},
    {"eigvalsh", call_eigh, eigh_params, 0, VECTORS_NONE, "The eigenvalues alone."},
    {"matrix_power", call_matrix_power, power_params, 0, 0, "A whole power; it may be negative."},
    {"matrix_exp", call_matrix_exp, matrix_params, 0, 0, "The exponential of a matrix."},
    {0},
};
