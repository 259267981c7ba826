// Factorizations and substitution for matrices so small that LAPACK and BLAS would spend most of
// their time on entering, which takes a lock that all threads share.
#include <tgmath.h>

#include "backend/cpu/kernels/variant.h"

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
  for (int64_t i = first; i < end; i++) y[i] -= factor * x[i];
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
    for (int64_t k = j + 1; k < n; k++)
      subtract_multiple(a + k * m, column, a[k * m + j], j + 1, m);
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

// An upper triangle is a lower one when both it and x are read from the end.
void VARIANT(substitute)(const TriangularSystem *system) {
  int64_t n = system->n;
  int64_t way = system->triangle.is_upper ? -1 : 1, start = system->triangle.is_upper ? n - 1 : 0;
  int64_t down = way * system->t.row_stride, across = way * system->t.column_stride;
  int64_t step = way * system->x.row_stride;
  const number *t = (const number *)system->t.data + start * way * (down + across);
  for (int64_t i = 0; i < n; i++) {
    number *x = (number *)system->x.data + start * system->x.row_stride;
    for (int64_t c = 0; c < system->k; c++, x += system->x.column_stride) {
      number rest = x[i * step];
      for (int64_t j = 0; j < i; j++) rest -= t[i * down + j * across] * x[j * step];
      x[i * step] = system->triangle.has_unit_diagonal ? rest : rest / t[i * (down + across)];
    }
  }
}
