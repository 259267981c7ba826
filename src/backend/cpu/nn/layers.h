// What the drivers of the layers' ops hand to a lane's kernels. Pointers are to the lane's type.
#ifndef WICK_BACKEND_CPU_NN_LAYERS_H
#define WICK_BACKEND_CPU_NN_LAYERS_H

#include "core/attrs.h"

// A stretch of the windows over a batch of images, which are numbered row-major across the batch.
typedef struct {
  const WindowAttrs *attrs;
  void *images;                   // at the first channel that is taken
  int64_t channels, pixel_stride; // those taken, and all
  int64_t first, count;
  int64_t top, bottom; // a kernel that writes to the images keeps to the rows [top, bottom)
} Windows;

// Rows of a matrix to normalize, and what there is for each column.
typedef struct {
  const NormalizeAttrs *attrs;
  int64_t rows, columns;
  const void *x, *weight, *bias;
  const void *grad; // if this is not NULL, `out` is the gradient of x
  void *out;
  void *sums; // the gradients of the weight and then of the bias, which start as zeros
} NormRows;

// Rows of two matrices, and a center for each of their columns.
typedef struct {
  int64_t rows, columns;
  const void *x, *x_center, *other, *other_center;
} Deviations;

// A row of scores for each query. Of row i, the first `visible` + i count.
typedef struct {
  void *scores;
  const void *mask; // may be NULL
  int64_t rows, width, visible;
  int64_t stride, mask_stride; // the first leaves room for whole vectors
  double scale;
} Scores;

#endif
