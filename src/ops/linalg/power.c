// Powers of a matrix, and its exponential.
#include <math.h>

#include "ops/linalg/matrix.h"
#include "ops/norm.h"

// By repeated squaring, for a power of at least 1.
static Tensor *positive_power(Context *ctx, Tensor *a, uint64_t power) {
  Scope scope = scope_open(ctx);
  Tensor *result = a;
  for (int bit = 62 - __builtin_clzll(power); bit >= 0; bit--) {
    result = op_matmul(ctx, result, result);
    result = scope_return(ctx, scope, power >> bit & 1 ? op_matmul(ctx, result, a) : result);
  }
  return result;
}

Tensor *op_matrix_power(Context *ctx, Tensor *a, int64_t power) {
  if (!check_is_square(ctx, a)) return NULL;
  if (power < 0) return positive_power(ctx, op_inv(ctx, a), -(uint64_t)power);
  if (power > 0) return power == 1 ? op_clone(ctx, a) : positive_power(ctx, a, (uint64_t)power);
  // Choosing the identity over `a` keeps the result in the graph, with a gradient of 0.
  Tensor *eye = identity(ctx, a, a->dtype, rows_of(a));
  return op_where(ctx, op_full(ctx, &(Spec){a->backend, DTYPE_BOOL, {0}}, scalar_bool(true)), eye,
                  a);
}

// The Taylor series to degree STRIDE^2, as a polynomial in A^STRIDE whose coefficients are short
// polynomials in A. That takes 2 (STRIDE - 1) products.
enum { STRIDE = 4 };

static Tensor *taylor_series(Context *ctx, Tensor *a) {
  Tensor *powers[STRIDE + 1] = {identity(ctx, a, a->dtype, rows_of(a)), a};
  for (int i = 2; i <= STRIDE; i++) powers[i] = op_matmul(ctx, powers[i - 1], a);
  Scope scope = scope_open(ctx);
  int degree = STRIDE * STRIDE;
  Tensor *sum = op_scale(ctx, powers[STRIDE], 1 / tgamma(degree + 1));
  while (--degree >= 0) {
    sum = op_add(ctx, sum, op_scale(ctx, powers[degree % STRIDE], 1 / tgamma(degree + 1)));
    if (degree % STRIDE == 0 && degree > 0) sum = op_matmul(ctx, sum, powers[STRIDE]);
    sum = scope_return(ctx, scope, sum);
  }
  return sum;
}

// How often each matrix must be halved for the series' first missing term to be below rounding.
static Tensor *count_halvings(Context *ctx, Tensor *a) {
  int next = STRIDE * STRIDE + 1;
  double largest = pow(ldexp(tgamma(next + 1), -dtype_precision(a->dtype) - 1), 1.0 / next);
  Tensor *sums = op_norm(ctx, op_cast(ctx, a, DTYPE_FLOAT64), 1, dim_bit(a->ndim - 2), true);
  Tensor *norm = op_reduce(ctx, OP_AMAX, sums, matrix_dims(a), true);
  Tensor *count = op_unary(ctx, OP_CEIL, op_unary(ctx, OP_LOG2, op_scale(ctx, norm, 1 / largest)));
  return op_nan_to_num(ctx, op_unary(ctx, OP_RELU, count), 0, 0, 0);
}

// exp(A) is exp(A / 2^s), squared s times.
static Tensor *exponential(Context *ctx, Tensor *a) {
  if (a->numel == 0) return op_clone(ctx, a);
  Tensor *halvings = count_halvings(ctx, a);
  Scalar most;
  if (!read_item(ctx, op_reduce_all(ctx, OP_AMAX, halvings), &most)) return NULL;
  Tensor *small = op_mul(ctx, a, op_like(ctx, op_unary(ctx, OP_EXP2, op_neg(ctx, halvings)), a));
  Scope scope = scope_open(ctx);
  Tensor *result = small ? taylor_series(ctx, small) : NULL;
  for (int64_t done = 0; done < scalar_to_integer(most); done++) {
    Tensor *squared = op_matmul(ctx, result, result);
    if (halvings->numel > 1) {
      squared = op_where(ctx, op_binary(ctx, OP_GT, halvings, integer(ctx, done)), squared, result);
    }
    result = scope_return(ctx, scope, squared);
  }
  return result;
}

static bool decompose_exp(Context *ctx, const Call *call) {
  Tensor *a = call->inputs[0];
  Tensor *wide = op_widen(ctx, a);
  call->outputs[0] = op_like(ctx, wide ? exponential(ctx, wide) : NULL, a);
  return call->outputs[0] != NULL;
}

// The derivative at A along E is the upper right block of the exponential of [A E; 0 A]. That is
// linear in E, which is scaled so that it does not add to the halvings.
static Tensor *exp_derivative(Context *ctx, Tensor *a, Tensor *change) {
  int64_t n = rows_of(change);
  int rows = change->ndim - 2, columns = rows + 1;
  DimSet dims = matrix_dims(change);
  a = op_widen(ctx, a);
  change = op_widen(ctx, change);
  Tensor *size = op_norm(ctx, tensor_detach(ctx, change), 1, dims, true);
  size = op_where(ctx, op_is_zero(ctx, size), real(ctx, 1), size);
  Tensor *blocks = op_cat_pair(ctx, op_cat_pair(ctx, a, op_div(ctx, change, size), columns),
                               op_cat_pair(ctx, op_zeros_like(ctx, a), a, columns), rows);
  Tensor *top = some_rows(ctx, op_matrix_exp(ctx, blocks), 0, n);
  return op_mul(ctx, some_columns(ctx, top, n, 2 * n), size);
}

static Tensor *exp_rule(Context *ctx, const Backward *b) {
  return exp_derivative(ctx, transposed(ctx, b->inputs[0]), b->grad);
}

static Tensor *exp_tangent(Context *ctx, const Forward *f) {
  return exp_derivative(ctx, f->inputs[0], f->tangent);
}

static const Primitive exp_op = {.id = OP_MATRIX_EXP,
                                 .name = "matrix_exp",
                                 .infer = infer_square,
                                 .vjp = exp_rule,
                                 .jvp = exp_tangent,
                                 .batch = batch_leading,
                                 .reads = {READS_FIRST},
                                 .decompose = decompose_exp,
                                 .branches = true};

Tensor *op_matrix_exp(Context *ctx, Tensor *a) {
  return check_is_square(ctx, a) && check_float(ctx, a) ? apply(ctx, &exp_op, 1, &a, NULL, 0)
                                                        : NULL;
}
