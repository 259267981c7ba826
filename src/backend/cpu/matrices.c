#include "backend/cpu/matrices.h"

#include <string.h>

#include "backend/cpu/blas.h"
#include "backend/cpu/drivers.h"

Matrix matrix_of(const Tensor *tensor, bool is_transposed) {
  const int64_t *strides = tensor->strides + tensor->ndim - 2;
  return (Matrix){tensor_data(tensor), strides[is_transposed], strides[!is_transposed]};
}

Tensor *stage_matrices(Context *ctx, Tensor *tensor, DType dtype) {
  const int64_t *shape = tensor->shape + tensor->ndim - 2;
  Matrix matrix = matrix_of(tensor, false);
  if (tensor->dtype == dtype && blas_can_read(&matrix, shape[0], shape[1])) return tensor;
  return stage_input(ctx, tensor, dtype);
}

void walk_batch(Iterator *batch, int count, Tensor *const *operands) {
  int ndim = operands[0]->ndim;
  iterator_init(batch, ndim - 2, operands[0]->shape);
  for (int k = 0; k < count; k++) {
    int64_t strides[MAX_RANK];
    for (int d = 0; d < ndim; d++) strides[d] = broadcast_stride(operands[k], ndim, d);
    iterator_add_strided(batch, operands[k], strides);
  }
  iterator_merge(batch);
}

bool are_finite(const void *array, DType dtype, int64_t count) {
  const Lane *lane = lane_for(dtype);
  uint8_t is_finite[TILE];
  for (int64_t done = 0; done < count; done += TILE) {
    Tile tile = {.out = is_finite,
                 .in = {(const char *)array + done * dtype_size(dtype)},
                 .n = min_int64(TILE, count - done)};
    lane->map(OP_ISFINITE, &tile);
    if (memchr(is_finite, 0, (size_t)tile.n)) return false;
  }
  return true;
}
