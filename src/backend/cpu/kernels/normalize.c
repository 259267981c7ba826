// Normalization of rows, each of which is read from memory once, and the passes of that of columns.
#include "backend/cpu/kernels/vec.h"

// One row, and what is known of it so far.
typedef struct {
  const number *x, *weight, *bias, *grad;
  number *out, *weight_sums, *bias_sums;
  number mean, scale;
  number mean_pull, mean_stretch; // of the weighted gradient, and of that times the standard values
} Row;

// What a pass does with the n elements from i on. It may give something to be summed.
typedef vec (*Step)(const Row *row, int64_t i, int64_t n);

// Partial sums stay short, so that the mean is accurate at any length.
SPECIALIZED number mean_of(Row row, int64_t length, Step step) {
  wide total = 0;
  for (int64_t i = 0; i < length;) {
    int64_t end = min_int64(i + TILE, length);
    vec even = {0}, odd = {0};
    for (; i + 2 * WIDTH <= end; i += 2 * WIDTH) {
      even += step(&row, i, WIDTH);
      odd += step(&row, i + WIDTH, WIDTH);
    }
    for (; i < end; i += WIDTH) {
      int64_t n = min_int64(WIDTH, end - i);
      even += choose(first_places(n), step(&row, i, n), splat(0));
    }
    total += fold_places(even + odd, add);
  }
  return (number)(total / (wide)length);
}

SPECIALIZED void write_row(Row row, int64_t length, Step step) {
  int64_t i = 0;
  for (; i + WIDTH <= length; i += WIDTH) store(row.out + i, step(&row, i, WIDTH));
  if (i < length) store_some(row.out + i, length - i, step(&row, i, length - i));
}

SPECIALIZED vec value(const Row *row, int64_t i, int64_t n) { return load_n(row->x + i, n); }

SPECIALIZED vec square_deviation(const Row *row, int64_t i, int64_t n) {
  vec deviation = value(row, i, n) - row->mean;
  return deviation * deviation;
}

SPECIALIZED vec standard(const Row *row, int64_t i, int64_t n) {
  return (value(row, i, n) - row->mean) * row->scale;
}

SPECIALIZED vec result(const Row *row, int64_t i, int64_t n) {
  return standard(row, i, n) * load_n(row->weight + i, n) + load_n(row->bias + i, n);
}

SPECIALIZED vec pull(const Row *row, int64_t i, int64_t n) {
  return load_n(row->grad + i, n) * load_n(row->weight + i, n);
}

SPECIALIZED vec stretch(const Row *row, int64_t i, int64_t n) {
  return pull(row, i, n) * standard(row, i, n);
}

SPECIALIZED vec gradient(const Row *row, int64_t i, int64_t n) {
  vec grad = load_n(row->grad + i, n), own = standard(row, i, n);
  vec free = pull(row, i, n) - own * row->mean_stretch - row->mean_pull;
  store_n(row->weight_sums + i, n, load_n(row->weight_sums + i, n) + grad * own);
  store_n(row->bias_sums + i, n, load_n(row->bias_sums + i, n) + grad);
  return free * row->scale;
}

// Each pass ends in a fold that the next must wait for, so it takes several short rows at a time.
enum { MOST_ROWS = 8, CACHED_NUMBERS = 2048 };

static void normalize_some(const NormRows *all, Row *rows, int64_t count) {
  int64_t n = all->columns;
  bool centers = all->attrs->kind == NORM_LAYER;
  Row *end = rows + count;
  for (Row *row = rows; centers && row < end; row++) row->mean = mean_of(*row, n, value);
  for (Row *row = rows; row < end; row++) {
    row->scale = (number)(1 / sqrt(mean_of(*row, n, square_deviation) + all->attrs->eps));
  }
  if (!all->grad) {
    for (Row *row = rows; row < end; row++) write_row(*row, n, result);
    return;
  }
  for (Row *row = rows; row < end; row++) {
    if (centers) row->mean_pull = mean_of(*row, n, pull);
    row->mean_stretch = mean_of(*row, n, stretch);
  }
  for (Row *row = rows; row < end; row++) write_row(*row, n, gradient);
}

void VARIANT(normalize_rows)(const NormRows *all) {
  int64_t n = all->columns, step = max_int64(min_int64(CACHED_NUMBERS / n, MOST_ROWS), 1);
  for (int64_t first = 0; first < all->rows; first += step) {
    Row rows[MOST_ROWS];
    int64_t count = min_int64(step, all->rows - first);
    for (int64_t i = 0, at = first * n; i < count; i++, at += n) {
      rows[i] = (Row){.x = (const number *)all->x + at,
                      .weight = all->weight,
                      .bias = all->bias,
                      .grad = all->grad ? (const number *)all->grad + at : NULL,
                      .out = (number *)all->out + at,
                      .weight_sums = all->sums,
                      .bias_sums = all->grad ? (number *)all->sums + n : NULL};
    }
    normalize_some(all, rows, count);
  }
}

SPECIALIZED void sum_column_vectors(const Deviations *d, number *sums, int64_t j, int64_t n) {
  const number *x = (const number *)d->x + j, *other = (const number *)d->other + j;
  vec x_center = load_n((const number *)d->x_center + j, n);
  vec other_center = d->other_center ? load_n((const number *)d->other_center + j, n) : splat(0);
  vec products = {0}, others = {0};
  for (int64_t r = 0; r < d->rows; r++, x += d->columns, other += d->columns) {
    vec deviation = load_n(other, n) - other_center;
    products += deviation * (load_n(x, n) - x_center);
    others += deviation;
  }
  store_n(sums + j, n, products);
  store_n(sums + d->columns + j, n, others);
}

void VARIANT(sum_deviations)(const Deviations *d, void *sums) {
  int64_t j = 0;
  for (; j + WIDTH <= d->columns; j += WIDTH) sum_column_vectors(d, sums, j, WIDTH);
  if (j < d->columns) sum_column_vectors(d, sums, j, d->columns - j);
}

void VARIANT(combine_deviations)(const Deviations *d, const void *factors, void *out) {
  int64_t n = d->columns;
  const number *restrict center = d->x_center, *restrict x_factor = factors;
  const number *restrict shift = x_factor + n, *restrict other_factor = shift + n;
  for (int64_t r = 0; r < d->rows; r++) {
    const number *restrict x = (const number *)d->x + r * n;
    number *restrict to = (number *)out + r * n;
    if (!d->other) {
      for (int64_t j = 0; j < n; j++) to[j] = (x[j] - center[j]) * x_factor[j] + shift[j];
      continue;
    }
    const number *restrict other = (const number *)d->other + r * n;
    for (int64_t j = 0; j < n; j++) {
      to[j] = (x[j] - center[j]) * x_factor[j] + shift[j] + other[j] * other_factor[j];
    }
  }
}
