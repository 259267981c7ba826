#include "backend/gpu/walk.h"

#include <stdlib.h>
#include <string.h>

void walk_start(Walk *walk, int n_walkers) {
  walk->rank = 0;
  walk->n_walkers = n_walkers;
  walk->count = 1;
}

static bool continues(const Walk *walk, const int64_t *strides) {
  int last = walk->rank - 1;
  for (int w = 0; last >= 0 && w < walk->n_walkers; w++) {
    if (strides[w] != walk->strides[last][w] * walk->extents[last]) return false;
  }
  return last >= 0;
}

void walk_add(Walk *walk, int64_t extent, const int64_t *strides) {
  walk->count *= extent;
  if (extent <= 1) return;
  if (continues(walk, strides)) {
    walk->extents[walk->rank - 1] *= extent;
    return;
  }
  memcpy(walk->strides[walk->rank], strides, (size_t)walk->n_walkers * sizeof *strides);
  walk->extents[walk->rank++] = extent;
}

static void add_dim(Walk *walk, const Tensor *const *tensors, const Tensor *model, int dim) {
  int64_t strides[MAX_TERMS];
  for (int w = 0; w < walk->n_walkers; w++) {
    strides[w] = broadcast_stride(tensors[w], model->ndim, dim);
  }
  walk_add(walk, model->shape[dim], strides);
}

void walk_row_major(Walk *walk, const Tensor *const *tensors, const Tensor *model, DimSet dims) {
  for (int d = model->ndim - 1; d >= 0; d--) {
    if (has_dim(dims, d)) add_dim(walk, tensors, model, d);
  }
}

static uint64_t step_length(const Tensor *tensor, int dim) {
  return (uint64_t)llabs(tensor->strides[dim]) - 1;
}

int innermost_dim(const Tensor *tensor, DimSet dims) {
  int best = -1;
  for (int d = tensor->ndim - 1; d >= 0; d--) {
    if (!has_dim(dims, d) || tensor->shape[d] == 1) continue;
    if (best < 0 || step_length(tensor, d) < step_length(tensor, best)) best = d;
  }
  return best;
}

void walk_as_stored(Walk *walk, const Tensor *const *tensors, const Tensor *model, DimSet dims) {
  for (int d; (d = innermost_dim(model, dims)) >= 0; dims &= ~dim_bit(d)) {
    add_dim(walk, tensors, model, d);
  }
}
