#include "backend/cpu/reorder.h"

#include <stdlib.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/move.h"
#include "backend/cpu/pool.h"

enum { TO = COPY_TO, FROM = COPY_FROM };

// A transposition goes by square blocks, so that both sides use whole cache lines. A lane turns
// them in its registers. What no lane can move goes through a buffer, where strides that are powers
// of two cannot make a block evict itself.
enum { LANE_BLOCK = 256, BUFFERED_BLOCK = 64, SHORTEST_SIDE = 8, CACHED_BYTES = 4 << 20 };

typedef struct {
  const Iterator *it; // without dimension 1, along which the source is contiguous
  int64_t height, size;
  const Lane *lane; // or NULL
  bool exceeds_cache;
} Transposition;

static void transpose_block(const Transposition *job, char *to, const char *from, int64_t width,
                            int64_t height) {
  const int64_t *to_strides = job->it->strides[TO], *from_strides = job->it->strides[FROM];
  int64_t size = job->size;
  if (job->lane) {
    job->lane->transpose(&(Turn){to, from, to_strides[1] / size, from_strides[0] / size, width,
                                 height, job->exceeds_cache});
    return;
  }
  _Alignas(64) char buffer[BUFFERED_BLOCK * (BUFFERED_BLOCK + 1) * sizeof(Element)];
  int64_t pitch = (BUFFERED_BLOCK + 1) * size;
  for (int64_t i = 0; i < width; i++) {
    move_elements(buffer + i * pitch, size, from + i * from_strides[0], from_strides[1], height,
                  size);
  }
  for (int64_t j = 0; j < height; j++) {
    move_elements(to + j * to_strides[1], to_strides[0], buffer + j * size, pitch, width, size);
  }
}

static void transpose_share(const void *opaque, Share share) {
  const Transposition *job = opaque;
  const Iterator *it = job->it;
  int64_t side = job->lane ? LANE_BLOCK : BUFFERED_BLOCK;
  for (Run run = run_first(it, share.begin, share.end, side); run.length > 0; run_next(&run)) {
    for (int64_t j = 0; j < job->height; j += side) {
      transpose_block(job, run.data[TO] + j * it->strides[TO][1],
                      run.data[FROM] + j * it->strides[FROM][1], run.length,
                      min_int64(side, job->height - j));
    }
  }
}

bool copy_transposed(const Context *ctx, Iterator *it, int64_t size) {
  if (it->count <= TILE || it->shape[0] < SHORTEST_SIDE || it->strides[FROM][0] == 0) return false;
  int dim = 1;
  while (dim < it->ndim &&
         (llabs(it->strides[FROM][dim]) != size || it->shape[dim] < SHORTEST_SIDE)) {
    dim++;
  }
  if (dim == it->ndim) return false;
  iterator_swap(it, 1, dim);
  Transposition job = {it, it->shape[1], size, NULL, it->count * size >= CACHED_BYTES};
  if (size >= 4 && it->strides[FROM][1] == size && it->strides[TO][0] == size) {
    job.lane = lane_for(size == 4 ? DTYPE_FLOAT32 : DTYPE_FLOAT64);
  }
  iterator_drop(it, 1);
  parallel_for(ctx, it->count, max_int64(GRAIN_LIGHT / job.height, 2 * SHORTEST_SIDE),
               transpose_share, &job);
  return true;
}

// Where the innermost dimensions are short, a step from one line to the next would cost more than
// the line. They are taken together as a cell, whose elements' offsets are listed once.
enum { MAX_CELL = 64, LONGEST_LINE = 12 };

typedef struct {
  const Iterator *it; // over the cells
  int64_t size, count;
  int64_t offsets[2][MAX_CELL];
} Cells;

__attribute__((always_inline)) static inline void move_cells(const Cells *restrict cells,
                                                             const Run *run, int64_t size) {
  char *to = run->data[TO];
  const char *from = run->data[FROM];
  int64_t to_stride = cells->it->strides[TO][0], from_stride = cells->it->strides[FROM][0];
  for (int64_t left = run->length; left > 0; left--, to += to_stride, from += from_stride) {
    for (int64_t i = 0; i < cells->count; i++) {
      move_element(to + cells->offsets[TO][i], from + cells->offsets[FROM][i], size);
    }
  }
}

static void cells_share(const void *job, Share share) {
  const Cells *cells = job;
  for (Run run = run_first(cells->it, share.begin, share.end, INT64_MAX); run.length > 0;
       run_next(&run)) {
    switch (cells->size) {
    case 1: move_cells(cells, &run, 1); break;
    case 2: move_cells(cells, &run, 2); break;
    case 4: move_cells(cells, &run, 4); break;
    default: move_cells(cells, &run, 8); break;
    }
  }
}

bool copy_by_cells(const Context *ctx, Iterator *it, int64_t size) {
  if (it->count <= MAX_CELL || it->shape[0] > LONGEST_LINE) return false;
  Cells cells = {.it = it, .size = size, .count = 1};
  for (int d = 0; it->shape[d] <= MAX_CELL / cells.count; d++) {
    for (int k = TO; k <= FROM; k++) {
      for (int64_t i = cells.count; i < cells.count * it->shape[d]; i++) {
        cells.offsets[k][i] = cells.offsets[k][i - cells.count] + it->strides[k][d];
      }
    }
    cells.count *= it->shape[d];
    iterator_drop(it, d);
  }
  iterator_sort(it, FROM); // a store that misses the cache holds up less than a load does
  iterator_merge(it);
  parallel_for(ctx, it->count, GRAIN_LIGHT / cells.count, cells_share, &cells);
  return true;
}
