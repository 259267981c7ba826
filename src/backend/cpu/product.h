// A matrix product, as BLAS and a lane's own kernel are given it.
#ifndef WICK_BACKEND_CPU_PRODUCT_H
#define WICK_BACKEND_CPU_PRODUCT_H

#include <stdbool.h>
#include <stdint.h>

// Element (i, j) lies i * row_stride + j * column_stride elements from `data`.
typedef struct {
  const void *data;
  int64_t row_stride, column_stride;
} Matrix;

static inline Matrix transposed(Matrix m) {
  return (Matrix){m.data, m.column_stride, m.row_stride};
}

// c[m, n] = a[m, k] b[k, n] + bias[n], where the bias may be NULL and c's rows are contiguous.
typedef struct {
  int64_t m, n, k;
  Matrix a, b;
  const void *bias;
  void *c;
  int64_t c_stride;

  // The rest is for a lane's kernel alone.
  bool adds; // to what c holds, in place of a bias
  // Unless they are NULL, a[i, l] lies a_rows[i] + a_columns[l] elements from its data, and its
  // strides are 0.
  const int64_t *a_rows, *a_columns;
} Product;

#endif
