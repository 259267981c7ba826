// Products of a matrix and a vector, which memory bounds. LINES of the matrix are read at once,
// each from end to end, since one stream alone leaves most of a core's bandwidth unused.
#include "backend/cpu/kernels/panels.h"

enum { LINES = 8 };

// y[i] = start[i] + the sum over l of matrix[i, l] x[l], where `start` may be NULL.
typedef struct {
  int64_t count, length; // of y and of x
  const number *matrix;
  int64_t line_stride; // between the matrix's contiguous rows, or columns
  const number *x, *start;
  number *y;
  int64_t x_stride, start_stride, y_stride;
} Gemv;

SPECIALIZED void dot_rows(const Gemv *g, int64_t first, int rows) {
  const number *matrix = g->matrix + first * g->line_stride;
  wide totals[LINES] = {0};
  // Partial sums stay short, so that the total is accurate at any length.
  for (int64_t l = 0; l < g->length;) {
    vec sums[LINES] = {0};
    for (int64_t end = min_int64(l + 8 * (int64_t)TILE, g->length); l < end; l += WIDTH) {
      int64_t n = min_int64(WIDTH, end - l);
      vec x = load_n(g->x + l, n);
#pragma GCC unroll 8
      for (int i = 0; i < rows; i++) {
        sums[i] += load_n(matrix + i * g->line_stride + l, n) * x;
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++) totals[i] += fold_places(sums[i], add);
  }
  for (int i = 0; i < rows; i++) {
    if (g->start) totals[i] += g->start[(first + i) * g->start_stride];
    g->y[(first + i) * g->y_stride] = (number)totals[i];
  }
}

static void multiply_by_dots(const Gemv *g) {
  int64_t i = 0;
  for (; i + LINES <= g->count; i += LINES) dot_rows(g, i, LINES);
  for (; i < g->count; i++) dot_rows(g, i, 1);
}

SPECIALIZED void add_columns(const Gemv *g, int64_t first, int columns) {
  const number *matrix = g->matrix + first * g->line_stride;
  int64_t count = g->count, stride = g->line_stride;
  number *y = g->y;
  vec x[LINES];
  for (int l = 0; l < columns; l++) x[l] = splat(g->x[(first + l) * g->x_stride]);
  for (int64_t i = 0; i < count; i += WIDTH) {
    int64_t n = min_int64(WIDTH, count - i);
    vec sum = {0};
#pragma GCC unroll 8
    for (int l = 0; l < columns; l++) {
      sum += load_n(matrix + l * stride + i, n) * x[l];
    }
    store_n(y + i, n, load_n(y + i, n) + sum);
  }
}

static void multiply_by_columns(const Gemv *g) {
  for (int64_t i = 0; i < g->count; i++) g->y[i] = g->start ? g->start[i * g->start_stride] : 0;
  int64_t l = 0;
  for (; l + LINES <= g->length; l += LINES) add_columns(g, l, LINES);
  for (; l < g->length; l++) add_columns(g, l, 1);
}

bool VARIANT(multiply_vector)(const Product *p) {
  if (p->a_rows || p->adds || min_int64(p->m, p->n) != 1) return false;
  Matrix matrix = p->m == 1 ? transposed(p->b) : p->a;
  Matrix vector = p->m == 1 ? transposed(p->a) : p->b;
  Gemv g = {.count = p->m * p->n,
            .length = p->k,
            .matrix = matrix.data,
            .x = vector.data,
            .start = p->bias,
            .y = p->c,
            .x_stride = vector.row_stride,
            .start_stride = p->m == 1,
            .y_stride = p->m == 1 ? 1 : p->c_stride};
  if (matrix.column_stride == 1 && g.x_stride == 1) {
    g.line_stride = matrix.row_stride;
    multiply_by_dots(&g);
    return true;
  }
  bool is_one_patch = p->m == 1 && p->n <= COLUMNS; // whose sums can stay in registers
  if (matrix.row_stride != 1 || g.y_stride != 1 || is_one_patch) return false;
  g.line_stride = matrix.column_stride;
  multiply_by_columns(&g);
  return true;
}
