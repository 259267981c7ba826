#include "backend/cpu/blas.h"

#include <cblas.h>
#include <limits.h>
#include <string.h>

void blas_start(void) { openblas_set_num_threads(1); }

void blas_use_threads(int count) { openblas_set_num_threads(count); }

// A matrix as BLAS takes it: row-major, perhaps to be transposed. `lead` is 0 if it is neither.
typedef struct {
  enum CBLAS_TRANSPOSE transpose;
  int lead;
} Form;

static int leading_stride(int64_t rows, int64_t row_stride, int64_t columns,
                          int64_t column_stride) {
  int64_t lead = rows == 1 ? columns : row_stride;
  bool is_row_major = (columns == 1 || column_stride == 1) && lead >= columns;
  return is_row_major && lead <= INT_MAX && rows <= INT_MAX ? (int)lead : 0;
}

static Form form_of(const Matrix *matrix, int64_t rows, int64_t columns) {
  int lead = leading_stride(rows, matrix->row_stride, columns, matrix->column_stride);
  if (lead) return (Form){CblasNoTrans, lead};
  return (Form){CblasTrans,
                leading_stride(columns, matrix->column_stride, rows, matrix->row_stride)};
}

bool blas_can_read(const Matrix *matrix, int64_t rows, int64_t columns) {
  return form_of(matrix, rows, columns).lead > 0;
}

// y += matrix x, where the matrix has `rows` rows.
static void add_matrix_vector(DType dtype, const Matrix *matrix, int64_t rows, int64_t columns,
                              const void *x, int64_t x_stride, void *y, int64_t y_stride) {
  Form form = form_of(matrix, rows, columns);
  int m = (int)(form.transpose == CblasNoTrans ? rows : columns);
  int n = (int)(form.transpose == CblasNoTrans ? columns : rows);
  int x_step = columns == 1 ? 1 : (int)x_stride;
  if (dtype == DTYPE_FLOAT32) {
    cblas_sgemv(CblasRowMajor, form.transpose, m, n, 1, matrix->data, form.lead, x, x_step, 1, y,
                (int)y_stride);
  } else {
    cblas_dgemv(CblasRowMajor, form.transpose, m, n, 1, matrix->data, form.lead, x, x_step, 1, y,
                (int)y_stride);
  }
}

// c = a b + beta c
static void multiply_matrices(const Product *p, DType dtype, float beta) {
  Form a = form_of(&p->a, p->m, p->k);
  Form b = form_of(&p->b, p->k, p->n);
  if (dtype == DTYPE_FLOAT32) {
    cblas_sgemm(CblasRowMajor, a.transpose, b.transpose, (int)p->m, (int)p->n, (int)p->k, 1,
                p->a.data, a.lead, p->b.data, b.lead, beta, p->c, (int)p->c_stride);
  } else {
    cblas_dgemm(CblasRowMajor, a.transpose, b.transpose, (int)p->m, (int)p->n, (int)p->k, 1,
                p->a.data, a.lead, p->b.data, b.lead, beta, p->c, (int)p->c_stride);
  }
}

static void start_from_bias(const Product *p, int64_t size) {
  for (int64_t i = 0; i < p->m; i++) {
    char *row = (char *)p->c + i * p->c_stride * size;
    if (p->bias) {
      memcpy(row, p->bias, (size_t)(p->n * size));
    } else {
      memset(row, 0, (size_t)(p->n * size));
    }
  }
}

void blas_multiply(const Product *p, DType dtype) {
  // gemv scales y by beta even when that is 0, which would keep a stale NaN; so it always adds.
  bool adds = p->bias || p->m == 1 || p->n == 1;
  if (adds) start_from_bias(p, dtype_size(dtype));
  if (p->n == 1) {
    add_matrix_vector(dtype, &p->a, p->m, p->k, p->b.data, p->b.row_stride, p->c, p->c_stride);
  } else if (p->m == 1) {
    Matrix b_transposed = {p->b.data, p->b.column_stride, p->b.row_stride};
    add_matrix_vector(dtype, &b_transposed, p->n, p->k, p->a.data, p->a.column_stride, p->c, 1);
  } else {
    multiply_matrices(p, dtype, adds);
  }
}

// BLAS takes both matrices in the order of x, and t as a transpose if it lies the other way.
void blas_solve(const TriangularSystem *system, DType dtype) {
  int n = (int)system->n, k = (int)system->k;
  Form t = form_of(&system->t, n, n);
  Form x = form_of(&system->x, n, k);
  enum CBLAS_ORDER order = x.transpose == CblasNoTrans ? CblasRowMajor : CblasColMajor;
  bool is_turned = t.transpose != x.transpose;
  enum CBLAS_TRANSPOSE turn = is_turned ? CblasTrans : CblasNoTrans;
  enum CBLAS_UPLO half = system->triangle.is_upper != is_turned ? CblasUpper : CblasLower;
  enum CBLAS_DIAG diagonal = system->triangle.has_unit_diagonal ? CblasUnit : CblasNonUnit;
  const void *a = system->t.data;
  void *b = (void *)system->x.data;
  if (k == 1 && dtype == DTYPE_FLOAT32) {
    cblas_strsv(order, half, turn, diagonal, n, a, t.lead, b, x.lead);
  } else if (k == 1) {
    cblas_dtrsv(order, half, turn, diagonal, n, a, t.lead, b, x.lead);
  } else if (dtype == DTYPE_FLOAT32) {
    cblas_strsm(order, CblasLeft, half, turn, diagonal, n, k, 1, a, t.lead, b, x.lead);
  } else {
    cblas_dtrsm(order, CblasLeft, half, turn, diagonal, n, k, 1, a, t.lead, b, x.lead);
  }
}

static void subtract(const Deduction *d, enum CBLAS_TRANSPOSE of_b, DType dtype) {
  int m = (int)d->rows, n = (int)d->columns, k = (int)d->depth, lead = (int)d->lead;
  if (dtype == DTYPE_FLOAT32) {
    cblas_sgemm(CblasColMajor, CblasNoTrans, of_b, m, n, k, -1, d->a, lead, d->b, lead, 1, d->c,
                lead);
  } else {
    cblas_dgemm(CblasColMajor, CblasNoTrans, of_b, m, n, k, -1, d->a, lead, d->b, lead, 1, d->c,
                lead);
  }
}

void blas_subtract_product(const Deduction *d, DType dtype) { subtract(d, CblasNoTrans, dtype); }

void blas_subtract_square(const Deduction *d, DType dtype) {
  int n = (int)d->columns, k = (int)d->depth, lead = (int)d->lead;
  if (dtype == DTYPE_FLOAT32) {
    cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, n, k, -1, d->a, lead, 1, d->c, lead);
  } else {
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n, k, -1, d->a, lead, 1, d->c, lead);
  }
  int64_t skipped = n * dtype_size(dtype);
  Deduction below = {d->rows - n,           n, k, lead, (const char *)d->a + skipped, d->a,
                     (char *)d->c + skipped};
  subtract(&below, CblasTrans, dtype);
}
