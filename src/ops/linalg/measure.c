// Matrix norms, condition numbers, and the cross product.
#include <math.h>

#include "ops/linalg/matrix.h"
#include "ops/norm.h"

static bool check_order(Context *ctx, MatrixOrder order) {
  double size = fabs(order.p);
  return order.kind != ORDER_INDUCED || size == 1 || size == 2 || isinf(size) ||
         fail(ctx,
              "a matrix has norms of order 'fro', 'nuc', 1, 2 and math.huge, and the negatives "
              "of those numbers, but none of order %g",
              order.p);
}

// Each is the sum, the greatest or the least of a vector of sizes.
static Tensor *norm_of_last_two(Context *ctx, Tensor *a, MatrixOrder order) {
  if (order.kind == ORDER_FROBENIUS) return op_norm(ctx, a, 2, matrix_dims(a), false);
  DimSet last = dim_bit(a->ndim - 2);
  if (order.kind == ORDER_NUCLEAR) return op_reduce(ctx, OP_SUM, op_svdvals(ctx, a), last, false);
  Tensor *sizes = fabs(order.p) == 2
                      ? op_svdvals(ctx, a)
                      : op_norm(ctx, a, 1, dim_bit(a->ndim - (isinf(order.p) ? 1 : 2)), false);
  if (!sizes) return NULL;
  OpId greatest = count_reduced(sizes, last) > 0 ? OP_AMAX : OP_SUM;
  return op_reduce(ctx, order.p > 0 ? greatest : OP_AMIN, sizes, last, false);
}

Tensor *op_matrix_norm(Context *ctx, Tensor *a, MatrixOrder order, const int dims[2],
                       bool keepdim) {
  if (!check_has_matrices(ctx, a) || !check_order(ctx, order)) return NULL;
  Tensor *moved = op_movedim(ctx, a, 2, dims, (int[]){a->ndim - 2, a->ndim - 1});
  Shape shape = reduced_shape(a, dim_bit(dims[0]) | dim_bit(dims[1]), keepdim);
  return moved ? op_reshape(ctx, norm_of_last_two(ctx, moved, order), &shape) : NULL;
}

static Tensor *spectral_condition(Context *ctx, Tensor *a, double p) {
  Tensor *s = op_svdvals(ctx, a);
  if (!s) return NULL;
  int last = s->ndim - 1;
  if (s->shape[last] == 0) return op_reduce(ctx, OP_SUM, s, dim_bit(last), false);
  Tensor *greatest = op_select(ctx, s, last, 0);
  Tensor *least = op_select(ctx, s, last, s->shape[last] - 1);
  Tensor *ratio = p > 0 ? op_div(ctx, greatest, least) : op_div(ctx, least, greatest);
  return op_where(ctx, op_is_zero(ctx, greatest), real(ctx, p > 0 ? INFINITY : 0), ratio);
}

Tensor *op_cond(Context *ctx, Tensor *a, MatrixOrder order) {
  if (!check_order(ctx, order)) return NULL;
  if (order.kind == ORDER_INDUCED && fabs(order.p) == 2) return spectral_condition(ctx, a, order.p);
  if (!check_square_matrices(ctx, a)) return NULL;
  // In one layout, so that both factorizations meet the same pivots.
  a = op_contiguous(ctx, a);
  Tensor *has_inverse = is_regular(ctx, factor_square(ctx, a, false));
  if (!has_inverse) return NULL;
  Tensor *safe =
      op_where(ctx, as_factor(ctx, has_inverse), a, identity(ctx, a, a->dtype, rows_of(a)));
  Tensor *inverse = op_inv(ctx, safe);
  if (!inverse) return NULL;
  Tensor *product =
      op_mul(ctx, norm_of_last_two(ctx, safe, order), norm_of_last_two(ctx, inverse, order));
  return op_where(ctx, has_inverse, product, real(ctx, INFINITY));
}

Tensor *op_cross(Context *ctx, Tensor *a, Tensor *b, int dim) {
  if (!check_has_dims(ctx, a) || !b) return NULL;
  int b_dim = dim + b->ndim - a->ndim;
  if (b_dim < 0 || a->shape[dim] != 3 || b->shape[b_dim] != 3) {
    return fail(ctx, "needs vectors of 3 elements along dimension %d, not shapes %s and %s",
                dim + 1, tensor_shape_text(a).text, tensor_shape_text(b).text);
  }
  // Element i of the product is element i + 1 of this.
  Tensor *ahead = op_sub(ctx, op_mul(ctx, op_widen(ctx, a), op_roll(ctx, b, b_dim, -1)),
                         op_mul(ctx, op_roll(ctx, a, dim, -1), op_widen(ctx, b)));
  return op_cast(ctx, op_roll(ctx, ahead, dim > b_dim ? dim : b_dim, -1),
                 dtype_promote(a->dtype, b->dtype));
}
