// Factorizations and substitution for matrices so small that LAPACK and BLAS would spend most of
// their time on entering, which takes a lock that all threads share.
#include <tgmath.h>

#include "backend/cpu/kernels/vec.h"

static int64_t largest_from(const number *column, int64_t first, int64_t m) {
  int64_t best = first;
  number size = fabs(column[first]);
  for (int64_t i = first + 1; i < m; i++) {
    best = fabs(column[i]) > size ? i : best;
    size = fabs(column[i]) > size ? fabs(column[i]) : size;
  }
  return best;
}

static void swap_rows(number *a, int64_t m, int64_t n, int64_t row, int64_t other) {
  for (number *column = a; column < a + m * n; column += m) {
    number kept = column[row];
    column[row] = column[other];
    column[other] = kept;
  }
}

static void subtract_multiple(number *restrict y, const number *restrict x, number factor,
                              int64_t first, int64_t end) {
  int64_t i = first;
  for (; i + WIDTH <= end; i += WIDTH) store(y + i, load(y + i) - splat(factor) * load(x + i));
  for (; i < end; i++) y[i] -= factor * x[i];
}

bool VARIANT(factor_lu)(void *matrix, int64_t m, int64_t n, int32_t *pivots) {
  number *a = matrix;
  bool is_regular = true;
  for (int64_t j = 0; j < min_int64(m, n); j++) {
    number *column = a + j * m;
    int64_t row = largest_from(column, j, m);
    pivots[j] = (int32_t)row + 1;
    swap_rows(a, m, n, j, row);
    number pivot = column[j];
    is_regular &= pivot != 0;
    for (int64_t i = j + 1; i < m && pivot != 0; i++) column[i] /= pivot;
    for (int64_t k = j + 1; k < n; k++) {
      subtract_multiple(a + k * m, column, a[k * m + j], j + 1, m);
    }
  }
  return is_regular;
}

bool VARIANT(factor_cholesky)(void *matrix, int64_t n) {
  number *a = matrix;
  for (int64_t j = 0; j < n; j++) {
    number *column = a + j * n;
    if (column[j] <= 0) return false;
    number root = column[j] = sqrt(column[j]);
    for (int64_t i = j + 1; i < n; i++) column[i] /= root;
    for (int64_t k = j + 1; k < n; k++) subtract_multiple(a + k * n, column, column[k], k, n);
  }
  return true;
}

// A triangle as a lower one, which an upper one is when both it and x are read from the end.
typedef struct {
  const number *t;
  int64_t n, down, across;
  int64_t start, way; // through the rows of x
  bool has_unit_diagonal;
} Descent;

static void substitute_column(const Descent *d, number *x, int64_t row_stride) {
  x += d->start * row_stride;
  int64_t step = d->way * row_stride;
  for (int64_t i = 0; i < d->n; i++) {
    const number *row = d->t + i * d->down;
    number rest = x[i * step];
    for (int64_t j = 0; j < i; j++) rest -= row[j * d->across] * x[j * step];
    x[i * step] = d->has_unit_diagonal ? rest : rest / row[i * d->across];
  }
}

// For up to WIDTH columns side by side.
static void substitute_columns(const Descent *d, number *x, int64_t row_stride, int64_t count) {
  x += d->start * row_stride;
  int64_t step = d->way * row_stride;
  vec solved[SUBSTITUTED_SIDE];
  for (int64_t i = 0; i < d->n; i++) {
    const number *row = d->t + i * d->down;
    vec rest = load_n(x + i * step, count);
    for (int64_t j = 0; j < i; j++) rest -= splat(row[j * d->across]) * solved[j];
    solved[i] = d->has_unit_diagonal ? rest : rest / splat(row[i * d->across]);
    store_n(x + i * step, count, solved[i]);
  }
}

// Not inlined, so that a small system does not pay for its frame.
__attribute__((noinline)) static void substitute_in_vectors(const Descent *d,
                                                            const TriangularSystem *system) {
  int64_t gap = system->x.column_stride;
  for (int64_t done = 0; done < system->k; done += WIDTH) {
    number *x = (number *)system->x.data + done * gap;
    int64_t count = min_int64(WIDTH, system->k - done);
    if (gap == 1) {
      substitute_columns(d, x, system->x.row_stride, count);
    } else {
      number turned[SUBSTITUTED_SIDE * WIDTH];
      VARIANT(transpose)(&(Turn){turned, x, WIDTH, gap, count, d->n, false});
      substitute_columns(d, turned, WIDTH, count);
      VARIANT(transpose)(&(Turn){x, turned, gap, WIDTH, d->n, count, false});
    }
  }
}

void VARIANT(substitute)(const TriangularSystem *system) {
  bool is_upper = system->triangle.is_upper;
  Descent d = {.n = system->n,
               .start = is_upper ? system->n - 1 : 0,
               .way = is_upper ? -1 : 1,
               .has_unit_diagonal = system->triangle.has_unit_diagonal};
  d.down = d.way * system->t.row_stride;
  d.across = d.way * system->t.column_stride;
  d.t = (const number *)system->t.data + d.start * d.way * (d.down + d.across);
  if (system->k >= SUBSTITUTED_COLUMNS && d.n <= SUBSTITUTED_SIDE) {
    substitute_in_vectors(&d, system);
    return;
  }
  for (int64_t c = 0; c < system->k; c++) {
    number *x = (number *)system->x.data + c * system->x.column_stride;
    substitute_column(&d, x, system->x.row_stride);
  }
}
