// Transposition by squares in registers. It only moves bits, and so serves any dtype of its size.
#include <stdatomic.h>

#include "backend/cpu/kernels/vec.h"

enum { LINE = 64 / sizeof(number), LEAD = 2 * LINE };

// A square, or with `rows` or `columns` below WIDTH a part of one, as counted in the source.
SPECIALIZED void transpose_part(const Turn *t, int64_t i, int64_t j, int64_t rows, int64_t columns,
                                bool streams) {
  const number *from = (const number *)t->from + i * t->from_stride + j;
  number *to = (number *)t->to + j * t->to_stride + i;
  vec square[WIDTH];
#pragma GCC unroll 16
  for (int k = 0; k < WIDTH; k++) {
    if (!streams) __builtin_prefetch(from + k * t->from_stride + LEAD, 0, 2);
    square[k] = k < rows ? load_n(from + k * t->from_stride, columns) : splat(0);
  }
  transpose_square(square);
#pragma GCC unroll 16
  for (int k = 0; k < WIDTH; k++) {
    if (k >= columns) break;
    if (streams) {
      stream(to + k * t->to_stride, square[k]);
    } else {
      __builtin_prefetch(to + k * t->to_stride + LEAD, 1, 2);
      store_n(to + k * t->to_stride, rows, square[k]);
    }
  }
}

// The source is read in order. The squares of LINE rows follow each other and fill whole cache
// lines, which go to memory without being fetched first.
static void transpose_streaming(Turn t) {
  for (int64_t band = 0; band < t.rows; band += LINE) {
    for (int64_t j = 0; j < t.columns; j += WIDTH) {
      for (int64_t i = band; i < band + LINE; i += WIDTH) {
        transpose_part(&t, i, j, WIDTH, min_int64(WIDTH, t.columns - j), true);
      }
    }
  }
  atomic_thread_fence(memory_order_seq_cst);
}

// The target is written in order. There are too many rows for the processor to see what comes next.
static void transpose_cached(Turn t) {
  for (int64_t j = 0; j < t.columns; j += WIDTH) {
    for (int64_t i = 0; i < t.rows; i += WIDTH) {
      if (i + WIDTH <= t.rows && j + WIDTH <= t.columns) {
        transpose_part(&t, i, j, WIDTH, WIDTH, false);
      } else {
        transpose_part(&t, i, j, min_int64(WIDTH, t.rows - i), min_int64(WIDTH, t.columns - j),
                       false);
      }
    }
  }
}

void VARIANT(transpose)(const Turn *t) {
  bool has_whole_lines =
      (uintptr_t)t->to % 64 == 0 && t->to_stride % LINE == 0 && t->rows % LINE == 0;
  (t->exceeds_cache && has_whole_lines ? transpose_streaming : transpose_cached)(*t);
}
