// Transposition by squares in registers. It only moves bits, and so serves any dtype of its size.
#include <stdatomic.h>

#include "backend/cpu/kernels/vec.h"

enum { LINE = 64 / sizeof(number), LEAD = 2 * LINE, SQUARES = LINE / WIDTH };

// Turns a square, or with `rows` or `columns` below WIDTH a part of one, as counted in the source.
SPECIALIZED void load_turned(vec square[WIDTH], const number *from, int64_t stride, int64_t rows,
                             int64_t columns, bool prefetches) {
#pragma GCC unroll 16
  for (int k = 0; k < WIDTH; k++) {
    if (prefetches) __builtin_prefetch(from + k * stride + LEAD, 0, 2);
    square[k] = k < rows ? load_n(from + k * stride, columns) : splat(0);
  }
  transpose_square(square);
}

SPECIALIZED void transpose_part(const Turn *t, int64_t i, int64_t j, int64_t rows,
                                int64_t columns) {
  const number *from = (const number *)t->from + i * t->from_stride + j;
  number *to = (number *)t->to + j * t->to_stride + i;
  vec square[WIDTH];
  load_turned(square, from, t->from_stride, rows, columns, true);
#pragma GCC unroll 16
  for (int k = 0; k < WIDTH; k++) {
    if (k >= columns) break;
    __builtin_prefetch(to + k * t->to_stride + LEAD, 1, 2);
    store_n(to + k * t->to_stride, rows, square[k]);
  }
}

// Takes the squares of LINE rows together, so that each cache line is filled before the next is
// begun. The processor sends a line that waits half full to memory in pieces.
SPECIALIZED void stream_lines(const Turn *t, int64_t i, int64_t j, int64_t columns) {
  vec squares[SQUARES][WIDTH];
#pragma GCC unroll 4
  for (int64_t s = 0; s < SQUARES; s++) {
    const number *from = (const number *)t->from + (i + s * WIDTH) * t->from_stride + j;
    load_turned(squares[s], from, t->from_stride, WIDTH, columns, false);
  }
#pragma GCC unroll 16
  for (int k = 0; k < WIDTH; k++) {
    if (k >= columns) break;
    number *line = (number *)t->to + (j + k) * t->to_stride + i;
#pragma GCC unroll 4
    for (int64_t s = 0; s < SQUARES; s++) stream(line + s * WIDTH, squares[s][k]);
  }
}

// The source is read in order, and the target's lines go to memory without being fetched first.
static void transpose_streaming(Turn t) {
  for (int64_t i = 0; i < t.rows; i += LINE) {
    for (int64_t j = 0; j < t.columns; j += WIDTH) {
      stream_lines(&t, i, j, min_int64(WIDTH, t.columns - j));
    }
  }
  atomic_thread_fence(memory_order_seq_cst);
}

// The target is written in order. There are too many rows for the processor to see what comes next.
static void transpose_cached(Turn t) {
  for (int64_t j = 0; j < t.columns; j += WIDTH) {
    for (int64_t i = 0; i < t.rows; i += WIDTH) {
      if (i + WIDTH <= t.rows && j + WIDTH <= t.columns) {
        transpose_part(&t, i, j, WIDTH, WIDTH);
      } else {
        transpose_part(&t, i, j, min_int64(WIDTH, t.rows - i), min_int64(WIDTH, t.columns - j));
      }
    }
  }
}

void VARIANT(transpose)(const Turn *t) {
  bool has_whole_lines =
      (uintptr_t)t->to % 64 == 0 && t->to_stride % LINE == 0 && t->rows % LINE == 0;
  (t->exceeds_cache && has_whole_lines ? transpose_streaming : transpose_cached)(*t);
}
