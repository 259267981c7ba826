// Matrix products by a register-blocked kernel, for integers and for the sizes at which BLAS
// spends too long on entering, clearing and packing.
//
// A patch of c, ROWS by VECTORS vectors, stays in registers while it sums over k. It broadcasts
// elements of a from where they lie, and reads b from a panel that is packed to stay in L1 while
// a band of a's rows, which fits in L2, passes by.
#include "backend/cpu/kernels/vec.h"

enum {
  ROWS = 6,
  VECTORS = VEC_BYTES == 64 ? 4 : 2, // with AVX-512 there are 32 registers, and otherwise 16
  COLUMNS = VECTORS * WIDTH,
  DEPTH = VEC_BYTES == 64 ? 96 : 256,
  BAND = 48 * ROWS,
};

typedef struct {
  const number *a, *b;
  int64_t a_row_stride, a_column_stride, b_row_stride;
  int64_t rows, columns, depth;
  number *c;
  int64_t c_stride;
  // What the sums start from: nothing, the bias with a stride of 0, or c itself.
  const number *start;
  int64_t start_stride;
} Patch;

SPECIALIZED void store_row(const Patch *patch, int i, const vec *sums, int vectors) {
  number *c = patch->c + i * patch->c_stride;
  const number *start = patch->start ? patch->start + i * patch->start_stride : NULL;
#pragma GCC unroll 4
  for (int v = 0; v < vectors; v++) {
    int64_t n = min_int64(WIDTH, patch->columns - v * WIDTH);
    if (n > 0) store_n(c + v * WIDTH, n, start ? sums[v] + load_n(start + v * WIDTH, n) : sums[v]);
  }
}

// `rows` and `vectors` are constants that cover the patch. A row past its end repeats the last.
SPECIALIZED void multiply_patch(const Patch *patch, int rows, int vectors) {
  vec sums[ROWS][VECTORS] = {0};
  const number *a[ROWS];
#pragma GCC unroll 6
  for (int i = 0; i < rows; i++) {
    a[i] = patch->a + min_int64(i, patch->rows - 1) * patch->a_row_stride;
  }
  const number *b = patch->b;
#pragma GCC unroll 2
  for (int64_t left = patch->depth, at = 0; left > 0; left--) {
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++) {
#pragma GCC unroll 4
      for (int v = 0; v < vectors; v++) sums[i][v] += a[i][at] * load(b + v * WIDTH);
    }
    at += patch->a_column_stride;
    b += patch->b_row_stride;
  }
#pragma GCC unroll 6
  for (int i = 0; i < rows; i++) {
    if (i < patch->rows) store_row(patch, i, sums[i], vectors);
  }
}

// Takes the patch down its `rows`, which may be many more than ROWS.
SPECIALIZED void multiply_strip(Patch patch, int vectors) {
  for (int64_t left = patch.rows; left > 0; left -= ROWS) {
    patch.rows = min_int64(left, ROWS);
    if (left > ROWS / 2) {
      multiply_patch(&patch, ROWS, vectors);
    } else {
      multiply_patch(&patch, ROWS / 2, vectors);
    }
    patch.a += ROWS * patch.a_row_stride;
    patch.c += ROWS * patch.c_stride;
    if (patch.start) patch.start += ROWS * patch.start_stride;
  }
}

// The columns of a panel that hold `columns` numbers: those that its strip will read.
static int64_t padded_width(int64_t columns) {
  if (columns <= WIDTH) return WIDTH;
  return columns <= 2 * WIDTH ? 2 * WIDTH : COLUMNS;
}

static void pack_rows(number *panel, const number *b, int64_t row_stride, int64_t depth,
                      int64_t columns) {
  for (int64_t l = 0; l < depth; l++, b += row_stride, panel += COLUMNS) {
#pragma GCC unroll 4
    for (int64_t j = 0; j < COLUMNS; j += WIDTH) {
      store(panel + j, j < columns ? load_n(b + j, min_int64(WIDTH, columns - j)) : splat(0));
    }
  }
}

// For a b whose columns are contiguous: squares of it are transposed in registers.
static void pack_columns(number *panel, const number *b, int64_t column_stride, int64_t depth,
                         int64_t columns) {
  for (int64_t j = 0; j < padded_width(columns); j += WIDTH) {
    for (int64_t l = 0; l < depth; l += WIDTH) {
      int64_t n = min_int64(WIDTH, depth - l);
      vec square[WIDTH];
#pragma GCC unroll 16
      for (int i = 0; i < WIDTH; i++) {
        square[i] = j + i < columns ? load_n(b + (j + i) * column_stride + l, n) : splat(0);
      }
      transpose_square(square);
#pragma GCC unroll 16
      for (int i = 0; i < WIDTH; i++) store(panel + (l + i) * COLUMNS + j, square[i]);
    }
  }
}

// The rows of c from `row` on, one panel wide from `column`, summed over k from `first`.
static void multiply_panel(const Product *p, int64_t row, int64_t column, int64_t first) {
  _Alignas(VEC_BYTES) number panel[DEPTH * COLUMNS];
  const number *b =
      (const number *)p->b.data + first * p->b.row_stride + column * p->b.column_stride;
  Patch patch = {.a =
                     (const number *)p->a.data + row * p->a.row_stride + first * p->a.column_stride,
                 .b = panel,
                 .a_row_stride = p->a.row_stride,
                 .a_column_stride = p->a.column_stride,
                 .b_row_stride = COLUMNS,
                 .rows = min_int64(BAND, p->m - row),
                 .columns = min_int64(COLUMNS, p->n - column),
                 .depth = min_int64(DEPTH, p->k - first),
                 .c = (number *)p->c + row * p->c_stride + column,
                 .c_stride = p->c_stride};
  if (first > 0 || p->adds) {
    patch.start = patch.c;
    patch.start_stride = patch.c_stride;
  } else if (p->bias) {
    patch.start = (const number *)p->bias + column;
  }

  if (p->b.column_stride != 1 && patch.columns > 1) {
    pack_columns(panel, b, p->b.column_stride, patch.depth, patch.columns);
  } else if (patch.rows > 2 * ROWS || patch.columns < padded_width(patch.columns)) {
    pack_rows(panel, b, p->b.row_stride, patch.depth, patch.columns);
  } else {
    patch.b = b; // too few rows would read the panel to pay for it
    patch.b_row_stride = p->b.row_stride;
  }

  if (patch.columns <= WIDTH) {
    multiply_strip(patch, 1);
  } else if (patch.columns <= 2 * WIDTH) {
    multiply_strip(patch, 2);
  } else {
    multiply_strip(patch, VECTORS);
  }
}

static number dot(const number *x, const number *y, int64_t n) {
  vec sums[4] = {0};
  int64_t i = 0;
  for (; i + 4 * WIDTH <= n; i += 4 * WIDTH) {
#pragma GCC unroll 4
    for (int v = 0; v < 4; v++) sums[v] += load(x + i + v * WIDTH) * load(y + i + v * WIDTH);
  }
  for (; i < n; i += WIDTH) {
    int64_t count = min_int64(WIDTH, n - i);
    sums[0] += load_n(x + i, count) * load_n(y + i, count);
  }
  return fold_places(sums[0] + sums[1] + (sums[2] + sums[3]), add);
}

// With one column, a patch would use one place of each vector. With one row, packing would not pay.
static void multiply_by_dots(const Product *p) {
  for (int64_t i = 0; i < p->m; i++) {
    const number *row = (const number *)p->a.data + i * p->a.row_stride;
    for (int64_t j = 0; j < p->n; j++) {
      number sum = dot(row, (const number *)p->b.data + j * p->b.column_stride, p->k);
      ((number *)p->c)[i * p->c_stride + j] = p->bias ? sum + ((const number *)p->bias)[j] : sum;
    }
  }
}

void VARIANT(multiply)(const Product *p) {
  if (min_int64(p->m, p->n) == 1 && p->a.column_stride == 1 && p->b.row_stride == 1 && !p->adds) {
    multiply_by_dots(p);
    return;
  }
  for (int64_t row = 0; row < p->m; row += BAND) {
    // With k = 0, one round still has to write the zeros.
    for (int64_t first = 0; first < max_int64(p->k, 1); first += DEPTH) {
      for (int64_t column = 0; column < p->n; column += COLUMNS) {
        multiply_panel(p, row, column, first);
      }
    }
  }
}
