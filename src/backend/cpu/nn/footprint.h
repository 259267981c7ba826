// A block of windows as a matrix, with a row for each window and a column for each tap's channels.
//
// That matrix is never made. The pixels under the block, its footprint, are copied once with their
// padding, and two tables of offsets into the copy stand for the rows and the columns.
#ifndef WICK_BACKEND_CPU_NN_FOOTPRINT_H
#define WICK_BACKEND_CPU_NN_FOOTPRINT_H

#include "backend/cpu/nn/conv.h"

// In the copy, tap t of a block's window w is pixel w * window_step + t * tap_step of `length`.
typedef struct {
  WindowAxis axis;
  int64_t windows, blocks; // in a block, and in an image
  int64_t window_step, tap_step, length;
  bool is_unfolded; // each tap has a pixel of its own, which spares wide gaps between them
} FootprintAxis;

typedef struct {
  const Tensor *images;
  FootprintAxis rows, columns;
  int64_t images_per_block, n_blocks;
  const int64_t *window_offsets, *tap_offsets; // the latter for the first group's channels
  const Tensor *copies; // one for each thread; NULL if there is no padding, and so no need
} Footprints;

// The windows [first, first + count), numbered row-major across the batch.
typedef struct {
  int64_t first, count;
  const void *pixels;
} Footprint;

// Cuts the windows over a convolution's x into blocks: about `least_blocks`, or more.
bool plan_footprints(Context *ctx, const Conv *conv, int64_t least_blocks, Footprints *plan);

// It lasts until that thread takes the next.
Footprint take_footprint(const Footprints *plan, int64_t block, int thread);

#endif
