// The softmax of attention and its gradient. Rows are often only a few vectors long, and each pass
// ends in a fold that the next must wait for. So a pass takes ROWS rows before the next begins.
#include "backend/cpu/kernels/vec_math.h"

enum { ROWS = 8 };

static number *row_of(const Scores *s, int64_t i) { return (number *)s->scores + i * s->stride; }

static int64_t count_visible(const Scores *s, int64_t i) {
  return max_int64(min_int64(s->visible + i, s->width), 0);
}

// Scales and masks a row, as far as the vector with its last visible score. Gives the largest.
static number prepare_row(const Scores *s, int64_t i) {
  number *x = row_of(s, i), scale = (number)s->scale;
  const number *bias = s->mask ? (const number *)s->mask + i * s->mask_stride : NULL;
  vec largest = splat(-INFINITY);
  for (int64_t j = 0, n = count_visible(s, i); j < n; j += WIDTH) {
    int64_t count = min_int64(WIDTH, n - j);
    vec score = load(x + j) * scale;
    if (bias) score += load_n(bias + j, count);
    score = choose(first_places(count), score, splat(-INFINITY));
    store(x + j, score);
    largest = larger(score, largest);
  }
  return fold_places(largest, larger);
}

// Gives the sum. What is hidden is shifted to 0 first, since an exponential that underflows is
// slow.
static number exponentiate_row(const Scores *s, int64_t i, number shift) {
  number *x = row_of(s, i);
  wide total = 0;
  for (int64_t j = 0, n = count_visible(s, i); j < n;) {
    vec sum = {0};
    for (int64_t end = min_int64(j + TILE, n); j < end; j += WIDTH) {
      mask is_hidden = load(x + j) == -INFINITY;
      vec term = exponential(choose(is_hidden, splat(0), load(x + j) - shift));
      term = choose(is_hidden, splat(0), term);
      store(x + j, term);
      sum += term;
    }
    total += fold_places(sum, add);
  }
  return (number)total;
}

// Where every score is -inf, the terms and their sum are 0, and so are the weights.
static void scale_row(const Scores *s, int64_t i, number sum) {
  number *x = row_of(s, i), factor = sum == 0 ? 0 : 1 / sum;
  for (int64_t j = 0, n = count_visible(s, i); j < s->width; j += WIDTH) {
    store(x + j, (j < n ? load(x + j) : splat(0)) * factor);
  }
}

void VARIANT(weigh_scores)(const Scores *given) {
  const Scores s = *given; // which the stores cannot alias
  for (int64_t first = 0; first < s.rows; first += ROWS) {
    int64_t rows = min_int64(ROWS, s.rows - first);
    number folds[ROWS];
    for (int64_t i = 0; i < rows; i++) folds[i] = prepare_row(&s, first + i);
    for (int64_t i = 0; i < rows; i++) folds[i] = exponentiate_row(&s, first + i, folds[i]);
    for (int64_t i = 0; i < rows; i++) scale_row(&s, first + i, folds[i]);
  }
}

static number dot_row(const Scores *s, int64_t i, const number *weights) {
  const number *x = row_of(s, i);
  wide total = 0;
  for (int64_t j = 0; j < s->width;) {
    vec sum = {0};
    for (int64_t end = min_int64(j + TILE, s->width); j < end; j += WIDTH) {
      sum += choose(first_places(min_int64(WIDTH, end - j)), load(x + j) * load(weights + j),
                    splat(0));
    }
    total += fold_places(sum, add);
  }
  return (number)total;
}

void VARIANT(score_slopes)(const Scores *given, const void *all_weights) {
  const Scores s = *given;
  for (int64_t first = 0; first < s.rows; first += ROWS) {
    int64_t rows = min_int64(ROWS, s.rows - first);
    const number *weights = (const number *)all_weights + first * s.stride;
    number dots[ROWS];
    for (int64_t i = 0; i < rows; i++) dots[i] = dot_row(&s, first + i, weights + i * s.stride);
    for (int64_t i = 0; i < rows; i++, weights += s.stride) {
      number *x = row_of(&s, first + i);
      for (int64_t j = 0; j < s.width; j += WIDTH) {
        store(x + j, load(weights + j) * (load(x + j) - dots[i]) * (number)s.scale);
      }
    }
  }
}
