// Copies a block of a product's second operand into panels, each of which is one stretch of memory.
#include "backend/cpu/kernels/panels.h"

// So many rows are read along their whole length, which the processor's prefetcher can follow.
enum { ROWS_AT_ONCE = 16 };

// For a b whose rows are contiguous.
static void pack_rows(number *panel, const number *b, int64_t row_stride, int64_t depth,
                      int64_t columns) {
  for (int64_t l = 0; l < depth; l++, b += row_stride) {
    int64_t j = 0;
    for (; j + WIDTH <= columns; j += WIDTH, panel += WIDTH) store(panel, load(b + j));
    if (j == columns) continue;
    store(panel, load_some(b + j, columns - j));
    panel += WIDTH;
  }
}

SPECIALIZED void pack_square(number *to, int64_t to_stride, const number *b, int64_t column_stride,
                             int64_t depth, int64_t columns) {
  vec square[WIDTH];
#pragma GCC unroll 16
  for (int i = 0; i < WIDTH; i++) {
    square[i] = i < columns ? load_n(b + i * column_stride, depth) : splat(0);
  }
  transpose_square(square);
#pragma GCC unroll 16
  for (int l = 0; l < WIDTH; l++) {
    if (l < depth) store(to + l * to_stride, square[l]);
  }
}

// For a b whose columns are contiguous: squares of it are transposed in registers.
static void pack_columns(number *panel, const number *b, int64_t column_stride, int64_t depth,
                         int64_t columns) {
  int64_t stride = in_whole_vectors(columns);
  for (int64_t j = 0; j < columns; j += WIDTH) {
    for (int64_t l = 0; l < depth; l += WIDTH) {
      number *to = panel + l * stride + j;
      const number *from = b + j * column_stride + l;
      if (l + WIDTH <= depth && j + WIDTH <= columns) {
        pack_square(to, stride, from, column_stride, WIDTH, WIDTH);
      } else {
        pack_square(to, stride, from, column_stride, min_int64(WIDTH, depth - l), columns - j);
      }
    }
  }
}

void VARIANT(pack_panels)(Panels *panels, const Matrix *b, number *to) {
  bool has_rows = b->column_stride == 1 || panels->columns == 1;
  int64_t step = has_rows ? ROWS_AT_ONCE : panels->depth;
  for (int64_t l = 0; l < panels->depth; l += step) {
    for (int64_t j = 0; j < panels->columns; j += panel_width(panels->columns - j)) {
      int64_t columns = panel_width(panels->columns - j);
      int64_t depth = min_int64(step, panels->depth - l);
      number *panel = to + j * panels->depth + l * in_whole_vectors(columns);
      const number *from = panels->data + l * b->row_stride + j * b->column_stride;
      if (has_rows) {
        pack_rows(panel, from, b->row_stride, depth, columns);
      } else {
        pack_columns(panel, from, b->column_stride, depth, columns);
      }
    }
  }
  panels->data = to;
  panels->is_packed = true;
}
