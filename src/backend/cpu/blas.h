// Matrix products and triangular systems through CBLAS. They need a buffer: see openblas.h.
#ifndef WICK_BACKEND_CPU_BLAS_H
#define WICK_BACKEND_CPU_BLAS_H

#include "backend/cpu/lane.h"

// Whether BLAS can read a matrix where it lies, as it is or as the transpose of one.
bool blas_can_read(const Matrix *matrix, int64_t rows, int64_t columns);

// For float32 and float64 operands that BLAS can read, with no size 0.
void blas_multiply(const Product *product, DType dtype);

// BLAS can read both matrices.
void blas_solve(const TriangularSystem *system, DType dtype);

// Parts of one column-major matrix. c has so many rows and columns, and a has `depth` columns.
typedef struct {
  int64_t rows, columns, depth, lead;
  const void *a, *b;
  void *c;
} Deduction;

// c -= a b
void blas_subtract_product(const Deduction *deduction, DType dtype);

// c -= a a^T in c's own columns, from the diagonal down. It does not read b.
void blas_subtract_square(const Deduction *deduction, DType dtype);

#endif
