// What the kernels on batches of matrices share.
#ifndef WICK_BACKEND_CPU_MATRICES_H
#define WICK_BACKEND_CPU_MATRICES_H

#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"

// The first matrix of a batch.
Matrix matrix_of(const Tensor *tensor, bool is_transposed);

// The tensor itself if its matrices are row-major or column-major and of that dtype.
Tensor *stage_matrices(Context *ctx, Tensor *tensor, DType dtype);

// Walks the first operand's matrices in row-major order. The others' batches broadcast.
void walk_batch(Iterator *batch, int count, Tensor *const *operands);

// An element of an array of float32 or float64.
static inline double real_at(const void *array, DType dtype, int64_t i) {
  return dtype == DTYPE_FLOAT32 ? ((const float *)array)[i] : ((const double *)array)[i];
}

static inline void set_real(void *array, DType dtype, int64_t i, double value) {
  if (dtype == DTYPE_FLOAT32) {
    ((float *)array)[i] = (float)value;
  } else {
    ((double *)array)[i] = value;
  }
}

bool are_finite(const void *array, DType dtype, int64_t count);

#endif
