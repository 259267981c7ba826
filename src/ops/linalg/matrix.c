#include "ops/linalg/matrix.h"

#include <inttypes.h>
#include <math.h>

bool check_has_matrices(Context *ctx, const Tensor *a) {
  if (!a || a->ndim >= 2) return a != NULL;
  return fail(ctx, "needs a matrix or a batch of them, not shape %s", tensor_shape_text(a).text);
}

bool check_is_square(Context *ctx, const Tensor *a) {
  if (!check_has_matrices(ctx, a)) return false;
  return rows_of(a) == columns_of(a) ||
         fail(ctx, "needs square matrices, not shape %s", tensor_shape_text(a).text);
}

bool check_lapack_size(Context *ctx, const Tensor *a, double elements) {
  return elements <= INT32_MAX ||
         fail(ctx, "a %" PRId64 " by %" PRId64 " matrix is too large for LAPACK's 32-bit integers",
              rows_of(a), columns_of(a));
}

bool check_matrices(Context *ctx, const Tensor *a) {
  if (!check_has_matrices(ctx, a)) return false;
  if (a->dtype != DTYPE_FLOAT32 && a->dtype != DTYPE_FLOAT64) {
    return fail(ctx, "needs float32 or float64, not %s; convert with to(\"float32\")",
                dtype_name(a->dtype));
  }
  return check_lapack_size(ctx, a, fmax((double)rows_of(a), 1) * fmax((double)columns_of(a), 1));
}

bool check_square_matrices(Context *ctx, const Tensor *a) {
  return check_is_square(ctx, a) && check_matrices(ctx, a);
}

void describe_matrices(const Tensor *a, int64_t rows, int64_t columns, Layout *layout) {
  describe_vectors(a, rows, layout);
  layout->shape.dims[layout->shape.ndim++] = columns;
  layout_make_column_major(layout);
}

void describe_vectors(const Tensor *a, int64_t length, Layout *layout) {
  describe_values(a, layout);
  layout->shape.dims[layout->shape.ndim++] = length;
  layout_make_row_major(layout);
}

void describe_values(const Tensor *a, Layout *layout) {
  layout->dtype = a->dtype;
  layout->shape = batch_of(a);
  layout_make_row_major(layout);
}

bool infer_square(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Tensor *a = call->inputs[0];
  describe_matrices(a, rows_of(a), rows_of(a), layout);
  return true;
}

bool describe_solution(Context *ctx, const Tensor *b, Shape batch, Layout *layout) {
  if (!shape_broadcast(ctx, &batch, b->ndim - 2, b->shape)) return false;
  batch.dims[batch.ndim++] = rows_of(b);
  batch.dims[batch.ndim++] = columns_of(b);
  layout->dtype = b->dtype;
  layout->shape = batch;
  (lies_by_columns(b) ? layout_make_column_major : layout_make_row_major)(layout);
  return true;
}

Factors apply_factoring(Context *ctx, const Primitive *op, Tensor *a, int count, const void *attrs,
                        size_t attrs_size) {
  Factors factors = {0};
  Call call = {.op = op,
               .inputs = &a,
               .n_inputs = 1,
               .outputs = factors.items,
               .n_outputs = count,
               .attrs = attrs,
               .attrs_size = attrs_size};
  return apply_call(ctx, &call) ? factors : (Factors){0};
}

Tensor *transposed_times(Context *ctx, Tensor *a, Tensor *b) {
  return op_matmul(ctx, transposed(ctx, a), b);
}

Tensor *times_transposed(Context *ctx, Tensor *a, Tensor *b) {
  return op_matmul(ctx, a, transposed(ctx, b));
}

Tensor *triple_product(Context *ctx, Tensor *a, Tensor *b, Tensor *c) {
  return op_matmul(ctx, op_matmul(ctx, a, b), c);
}

Tensor *skew_part(Context *ctx, Tensor *a) { return op_sub(ctx, a, transposed(ctx, a)); }

Tensor *plus_transpose(Context *ctx, Tensor *a) { return op_add(ctx, a, transposed(ctx, a)); }

Tensor *diagonal_of(Context *ctx, Tensor *a) {
  return a ? op_diagonal(ctx, a, 0, a->ndim - 2, a->ndim - 1) : NULL;
}

Tensor *diagonal_matrix(Context *ctx, Tensor *values) {
  return values ? op_diag_embed(ctx, values, 0, values->ndim - 1, values->ndim) : NULL;
}

Tensor *as_row(Context *ctx, Tensor *vectors) {
  return vectors ? op_unsqueeze(ctx, vectors, vectors->ndim - 1) : NULL;
}

Tensor *as_column(Context *ctx, Tensor *vectors) {
  return vectors ? op_unsqueeze(ctx, vectors, vectors->ndim) : NULL;
}

Tensor *as_factor(Context *ctx, Tensor *values) { return as_column(ctx, as_column(ctx, values)); }

Tensor *some_rows(Context *ctx, Tensor *a, int64_t first, int64_t end) {
  if (!a || end - first == rows_of(a)) return a;
  return op_narrow(ctx, a, a->ndim - 2, first, end - first);
}

Tensor *some_columns(Context *ctx, Tensor *a, int64_t first, int64_t end) {
  if (!a || end - first == columns_of(a)) return a;
  return op_narrow(ctx, a, a->ndim - 1, first, end - first);
}

Tensor *identity(Context *ctx, const Tensor *model, DType dtype, int64_t side) {
  return model ? op_eye(ctx, &(Spec){model->backend, dtype, {2, {side, side}}}) : NULL;
}

Tensor *gaps_between(Context *ctx, Tensor *values) {
  if (!values) return NULL;
  return op_where(ctx, identity(ctx, values, DTYPE_BOOL, values->shape[values->ndim - 1]),
                  real(ctx, INFINITY), op_sub(ctx, as_row(ctx, values), as_column(ctx, values)));
}

Tensor *op_mirror_lower(Context *ctx, Tensor *a) {
  if (!check_square_matrices(ctx, a)) return NULL;
  return op_add(ctx, op_tril(ctx, a, 0), transposed(ctx, op_tril(ctx, a, -1)));
}
