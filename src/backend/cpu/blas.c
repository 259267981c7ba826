#include "backend/cpu/blas.h"

#include <cblas.h>
#include <limits.h>
#include <string.h>

#include "backend/cpu/openblas.h"

// A matrix as BLAS takes it: as it lies, or to be transposed. `form_of` gives that for row-major
// order, with a `lead` of 0 if it is neither.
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

// c[m, n] = alpha a[m, k] b[k, n] + beta c
typedef struct {
  enum CBLAS_ORDER order;
  int64_t m, n, k;
  float alpha, beta;
  Form of_a, of_b;
  const void *a, *b;
  void *c;
  int64_t c_lead;
} Gemm;

static void gemm(const Gemm *g, DType dtype) {
  int m = (int)g->m, n = (int)g->n, k = (int)g->k, c_lead = (int)g->c_lead;
  blas_begin_turn();
  if (dtype == DTYPE_FLOAT32) {
    cblas_sgemm(g->order, g->of_a.transpose, g->of_b.transpose, m, n, k, g->alpha, g->a,
                g->of_a.lead, g->b, g->of_b.lead, g->beta, g->c, c_lead);
  } else {
    cblas_dgemm(g->order, g->of_a.transpose, g->of_b.transpose, m, n, k, g->alpha, g->a,
                g->of_a.lead, g->b, g->of_b.lead, g->beta, g->c, c_lead);
  }
  blas_end_turn(0);
}

void blas_multiply(const Product *p, DType dtype) {
  int64_t size = dtype_size(dtype);
  for (int64_t i = 0; p->bias && i < p->m; i++) {
    memcpy((char *)p->c + i * p->c_stride * size, p->bias, (size_t)(p->n * size));
  }
  Gemm product = {.order = CblasRowMajor,
                  .m = p->m,
                  .n = p->n,
                  .k = p->k,
                  .alpha = 1,
                  .beta = p->bias ? 1 : 0,
                  .of_a = form_of(&p->a, p->m, p->k),
                  .of_b = form_of(&p->b, p->k, p->n),
                  .a = p->a.data,
                  .b = p->b.data,
                  .c = p->c,
                  .c_lead = p->c_stride};
  gemm(&product, dtype);
}

// A triangular system as BLAS takes it: both matrices in the order of x, and t as a transpose if
// it lies the other way.
typedef struct {
  const TriangularSystem *system;
  DType dtype;
  enum CBLAS_ORDER order;
  enum CBLAS_TRANSPOSE turn;
  enum CBLAS_UPLO half;
  enum CBLAS_DIAG diagonal;
  int t_lead, x_lead;
} Substitution;

// Some of the unknowns, which are rows of x.
typedef struct {
  int first, count;
} Rows;

static void *place_in(const Matrix *matrix, DType dtype, int64_t row, int64_t column) {
  int64_t offset = row * matrix->row_stride + column * matrix->column_stride;
  return (char *)matrix->data + offset * dtype_size(dtype);
}

static void substitute(const Substitution *s) {
  int n = (int)s->system->n, k = (int)s->system->k;
  const void *t = s->system->t.data;
  void *x = (void *)s->system->x.data;
  blas_begin_turn();
  if (k == 1 && s->dtype == DTYPE_FLOAT32) {
    cblas_strsv(s->order, s->half, s->turn, s->diagonal, n, t, s->t_lead, x, s->x_lead);
  } else if (k == 1) {
    cblas_dtrsv(s->order, s->half, s->turn, s->diagonal, n, t, s->t_lead, x, s->x_lead);
  } else if (s->dtype == DTYPE_FLOAT32) {
    cblas_strsm(s->order, CblasLeft, s->half, s->turn, s->diagonal, n, k, 1, t, s->t_lead, x,
                s->x_lead);
  } else {
    cblas_dtrsm(s->order, CblasLeft, s->half, s->turn, s->diagonal, n, k, 1, t, s->t_lead, x,
                s->x_lead);
  }
  blas_end_turn(0);
}

static void eliminate(const Substitution *s, Rows solved, Rows open) {
  Gemm product = {.order = s->order,
                  .m = open.count,
                  .n = s->system->k,
                  .k = solved.count,
                  .alpha = -1,
                  .beta = 1,
                  .of_a = {s->turn, s->t_lead},
                  .of_b = {CblasNoTrans, s->x_lead},
                  .a = place_in(&s->system->t, s->dtype, open.first, solved.first),
                  .b = place_in(&s->system->x, s->dtype, solved.first, 0),
                  .c = place_in(&s->system->x, s->dtype, open.first, 0),
                  .c_lead = s->x_lead};
  gemm(&product, s->dtype);
}

static void substitute_in_lane(const Substitution *s, Rows rows) {
  TriangularSystem part = *s->system;
  part.n = rows.count;
  part.t.data = place_in(&part.t, s->dtype, rows.first, rows.first);
  part.x.data = place_in(&part.x, s->dtype, rows.first, 0);
  lane_for(s->dtype)->substitute(&part);
}

// Measured: OpenBLAS substitutes much more slowly than it multiplies, so it only multiplies here.
static void solve_by_halves(const Substitution *s, Rows rows) {
  if (rows.count <= SUBSTITUTED_SIDE) {
    substitute_in_lane(s, rows);
    return;
  }
  Rows top = {rows.first, (int)divide_up(rows.count / 2, SUBSTITUTED_SIDE) * SUBSTITUTED_SIDE};
  Rows bottom = {rows.first + top.count, rows.count - top.count};
  bool is_upper = s->system->triangle.is_upper;
  Rows earlier = is_upper ? bottom : top, later = is_upper ? top : bottom;
  solve_by_halves(s, earlier);
  eliminate(s, earlier, later);
  solve_by_halves(s, later);
}

void blas_solve(const TriangularSystem *system, DType dtype) {
  Form t = form_of(&system->t, system->n, system->n);
  Form x = form_of(&system->x, system->n, system->k);
  bool is_turned = t.transpose != x.transpose;
  Substitution substitution = {
      .system = system,
      .dtype = dtype,
      .order = x.transpose == CblasNoTrans ? CblasRowMajor : CblasColMajor,
      .turn = is_turned ? CblasTrans : CblasNoTrans,
      .half = system->triangle.is_upper != is_turned ? CblasUpper : CblasLower,
      .diagonal = system->triangle.has_unit_diagonal ? CblasUnit : CblasNonUnit,
      .t_lead = t.lead,
      .x_lead = x.lead};
  if (system->k < SUBSTITUTED_COLUMNS) {
    substitute(&substitution);
  } else {
    solve_by_halves(&substitution, (Rows){0, (int)system->n});
  }
}

static void subtract(const Deduction *d, enum CBLAS_TRANSPOSE of_b, DType dtype) {
  Gemm product = {.order = CblasColMajor,
                  .m = d->rows,
                  .n = d->columns,
                  .k = d->depth,
                  .alpha = -1,
                  .beta = 1,
                  .of_a = {CblasNoTrans, (int)d->lead},
                  .of_b = {of_b, (int)d->lead},
                  .a = d->a,
                  .b = d->b,
                  .c = d->c,
                  .c_lead = d->lead};
  gemm(&product, dtype);
}

void blas_subtract_product(const Deduction *d, DType dtype) { subtract(d, CblasNoTrans, dtype); }

void blas_subtract_square(const Deduction *d, DType dtype) {
  int n = (int)d->columns, k = (int)d->depth, lead = (int)d->lead;
  blas_begin_turn();
  if (dtype == DTYPE_FLOAT32) {
    cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, n, k, -1, d->a, lead, 1, d->c, lead);
  } else {
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n, k, -1, d->a, lead, 1, d->c, lead);
  }
  blas_end_turn(0);
  int64_t skipped = n * dtype_size(dtype);
  Deduction below = {d->rows - n,           n, k, lead, (const char *)d->a + skipped, d->a,
                     (char *)d->c + skipped};
  subtract(&below, CblasTrans, dtype);
}
