// Transposition by squares in registers. It only moves bits, and so serves any dtype of its size.
#include "backend/cpu/kernels/vec.h"

// A square, or with `rows` or `columns` below WIDTH a part of one, as counted in the source.
SPECIALIZED void transpose_part(number *to, int64_t to_stride, const number *from,
                                int64_t from_stride, int64_t rows, int64_t columns) {
  vec square[WIDTH];
#pragma GCC unroll 16
  for (int i = 0; i < WIDTH; i++) {
    square[i] = i < rows ? load_n(from + i * from_stride, columns) : splat(0);
  }
  transpose_square(square);
#pragma GCC unroll 16
  for (int j = 0; j < WIDTH; j++) {
    if (j < columns) store_n(to + j * to_stride, rows, square[j]);
  }
}

// The squares of LINE rows follow each other, which writes whole cache lines.
enum { LINE = 64 / sizeof(number) };

void VARIANT(transpose)(void *to, int64_t to_stride, const void *from, int64_t from_stride,
                        int64_t rows, int64_t columns) {
  for (int64_t band = 0; band < rows; band += LINE) {
    for (int64_t j = 0; j < columns; j += WIDTH) {
      for (int64_t i = band; i < min_int64(band + LINE, rows); i += WIDTH) {
        number *target = (number *)to + j * to_stride + i;
        const number *source = (const number *)from + i * from_stride + j;
        if (i + WIDTH <= rows && j + WIDTH <= columns) {
          transpose_part(target, to_stride, source, from_stride, WIDTH, WIDTH);
        } else {
          transpose_part(target, to_stride, source, from_stride, min_int64(WIDTH, rows - i),
                         min_int64(WIDTH, columns - j));
        }
      }
    }
  }
}
