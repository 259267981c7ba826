// Reductions. A few dozen numbers fold in the lane's own type, in vectors, and only that partial
// result joins the wide total: the error of a float32 sum then does not grow with its length.
#include <math.h>

#include "backend/cpu/kernels/vec.h"

#if LANE_IS_REAL
static const number lowest = -INFINITY, highest = INFINITY;
#else
static const number lowest = INT64_MIN, highest = INT64_MAX;
#endif

enum { ROW_BLOCK = 64 * WIDTH, ROWS_AT_ONCE = 8 };

SPECIALIZED number identity(OpId id) {
  if (id == OP_AMAX) return lowest;
  return id == OP_AMIN ? highest : (number)(id == OP_PROD);
}

SPECIALIZED wide fold_wide(OpId id, wide total, wide value) {
  if (id == OP_SUM) return total + value;
  if (id == OP_PROD) return total * value;
  bool beats = id == OP_AMAX ? value > total : value < total;
  return beats || is_nan_number(value) ? value : total;
}

// Four running vectors hide the latency of `combine`.
SPECIALIZED number fold_block(OpId id, vec (*combine)(vec, vec), const number *x, int64_t n) {
  vec a = splat(identity(id)), b = a, c = a, d = a;
  int64_t i = 0;
  for (; i + 4 * WIDTH <= n; i += 4 * WIDTH) {
    a = combine(a, load(x + i));
    b = combine(b, load(x + i + WIDTH));
    c = combine(c, load(x + i + 2 * WIDTH));
    d = combine(d, load(x + i + 3 * WIDTH));
  }
  for (; i + WIDTH <= n; i += WIDTH) a = combine(a, load(x + i));
  if (i < n) b = combine(b, load_padded(x + i, n - i, identity(id)));
  return fold_places(combine(combine(a, b), combine(c, d)), combine);
}

SPECIALIZED void fold_row(OpId id, vec (*combine)(vec, vec), wide *total, const number *x,
                          int64_t n) {
  wide running = *total;
  for (int64_t i = 0; i < n; i += ROW_BLOCK) {
    running = fold_wide(id, running, fold_block(id, combine, x + i, min_int64(ROW_BLOCK, n - i)));
  }
  *total = running;
}

void VARIANT(reduce_row)(OpId id, void *total, const void *x, int64_t n) {
  switch (id) {
  case OP_PROD: fold_row(OP_PROD, multiply, total, x, n); break;
  case OP_AMAX: fold_row(OP_AMAX, maximum, total, x, n); break;
  case OP_AMIN: fold_row(OP_AMIN, minimum, total, x, n); break;
  default: fold_row(OP_SUM, add, total, x, n); break;
  }
}

SPECIALIZED vec fold_down(vec (*combine)(vec, vec), const number *x, int64_t n, int64_t rows,
                          int64_t row_stride) {
  vec partial = load_n(x, n);
#pragma GCC unroll 8
  for (int64_t i = 1; i < rows; i++) partial = combine(partial, load_n(x + i * row_stride, n));
  return partial;
}

SPECIALIZED void fold_band(OpId id, vec (*combine)(vec, vec), wide *restrict totals,
                           const number *x, int64_t n, int64_t rows, int64_t row_stride) {
  _Alignas(VEC_BYTES) number partials[TILE];
  for (int64_t first = 0; first < n; first += TILE) {
    int64_t width = min_int64(TILE, n - first);
    int64_t j = 0;
    for (; j + WIDTH <= width; j += WIDTH) {
      store(partials + j, fold_down(combine, x + first + j, WIDTH, rows, row_stride));
    }
    if (j < width) {
      store(partials + j, fold_down(combine, x + first + j, width - j, rows, row_stride));
    }
    for (j = 0; j < width; j++) totals[first + j] = fold_wide(id, totals[first + j], partials[j]);
  }
}

SPECIALIZED void fold_columns(OpId id, vec (*combine)(vec, vec), wide *totals, const number *x,
                              int64_t n, int64_t rows, int64_t row_stride) {
  int64_t i = 0;
  for (; i + ROWS_AT_ONCE <= rows; i += ROWS_AT_ONCE) {
    fold_band(id, combine, totals, x + i * row_stride, n, ROWS_AT_ONCE, row_stride);
  }
  for (; i < rows; i++) fold_band(id, combine, totals, x + i * row_stride, n, 1, row_stride);
}

void VARIANT(reduce_columns)(OpId id, void *totals, const void *x, int64_t n, int64_t rows,
                             int64_t row_stride) {
  switch (id) {
  case OP_PROD: fold_columns(OP_PROD, multiply, totals, x, n, rows, row_stride); break;
  case OP_AMAX: fold_columns(OP_AMAX, maximum, totals, x, n, rows, row_stride); break;
  case OP_AMIN: fold_columns(OP_AMIN, minimum, totals, x, n, rows, row_stride); break;
  default: fold_columns(OP_SUM, add, totals, x, n, rows, row_stride); break;
  }
}

// The extreme is found by vectors, and its place only if it is news.
int64_t VARIANT(improve)(bool wants_largest, void *best, const void *x, int64_t n) {
  const number *values = x;
  number old = *(number *)best;
  number found = wants_largest ? fold_block(OP_AMAX, maximum, values, n)
                               : fold_block(OP_AMIN, minimum, values, n);
  if (is_nan_number(old) || (wants_largest ? found <= old : found >= old)) return -1;
  *(number *)best = found;
  int64_t offset = 0;
  while (offset < n - 1 && values[offset] != found && !is_nan_number(values[offset])) offset++;
  return offset;
}
