// A shape that several walkers go through together, each by its own strides.
#ifndef WICK_BACKEND_GPU_WALK_H
#define WICK_BACKEND_GPU_WALK_H

#include "backend/gpu/recipe.h"
#include "core/tensor.h"

// The dimensions are added from the innermost outward, and merge where they can.
typedef struct {
  int rank, n_walkers;
  int64_t count;
  int64_t extents[MAX_RANK], strides[MAX_RANK][MAX_TERMS];
} Walk;

void walk_start(Walk *walk, int n_walkers);

// With a stride for each walker.
void walk_add(Walk *walk, int64_t extent, const int64_t *strides);

// The walkers are tensors that broadcast to the model. These add a set of its dimensions: the last
// innermost, or as they lie in its memory.
void walk_row_major(Walk *walk, const Tensor *const *tensors, const Tensor *model, DimSet dims);
void walk_as_stored(Walk *walk, const Tensor *const *tensors, const Tensor *model, DimSet dims);

// The dimension of the set along which a tensor takes the shortest steps, or -1 if none is longer
// than 1. Steps of 0 count as the longest.
int innermost_dim(const Tensor *tensor, DimSet dims);

#endif
