// Softmax, its logarithm and their gradients, for one line. A line is read from memory once; the
// later passes find it in the cache.
#include "backend/cpu/kernels/vec_math.h"

// A NaN need not win here: it spoils the sum anyway.
static number largest(const number *x, int64_t n) {
  vec a = splat(-INFINITY), b = a;
  int64_t i = 0;
  for (; i + 2 * WIDTH <= n; i += 2 * WIDTH) {
    a = larger(a, load(x + i));
    b = larger(b, load(x + i + WIDTH));
  }
  for (; i < n; i += WIDTH) a = larger(a, load_padded(x + i, min_int64(WIDTH, n - i), -INFINITY));
  return fold_places(larger(a, b), larger);
}

// What a pass does with one vector: `a` and `b` are from the line's inputs, `c` is a constant.
typedef vec (*Step)(vec a, vec b, vec c);

// Sums a step over the line, and stores it too if `out` is not NULL. Partial sums stay short, so
// that the total is accurate at any length.
SPECIALIZED wide sum_steps(number *out, const number *a, const number *b, number c, int64_t n,
                           Step step) {
  wide total = 0;
  for (int64_t first = 0; first < n; first += TILE) {
    int64_t end = min_int64(first + TILE, n);
    vec sum = {0};
    int64_t i = first;
    for (; i + WIDTH <= end; i += WIDTH) {
      vec value = step(load(a + i), load(b + i), splat(c));
      if (out) store(out + i, value);
      // The next line most often follows, and can arrive while this one keeps the processor busy.
      __builtin_prefetch(a + n + i);
      if (out) __builtin_prefetch(out + n + i, 1);
      sum += value;
    }
    if (i < end) {
      vec value = step(load_some(a + i, end - i), load_some(b + i, end - i), splat(c));
      if (out) store_some(out + i, end - i, value);
      sum += choose(first_places(end - i), value, splat(0));
    }
    total += fold_places(sum, add);
  }
  return total;
}

SPECIALIZED void store_steps(number *out, const number *a, const number *b, number c, int64_t n,
                             Step step) {
  int64_t i = 0;
  for (; i + WIDTH <= n; i += WIDTH) store(out + i, step(load(a + i), load(b + i), splat(c)));
  if (i == n) return;
  store_some(out + i, n - i, step(load_some(a + i, n - i), load_some(b + i, n - i), splat(c)));
}

static inline vec shifted_exponential(vec x, __attribute__((unused)) vec b, vec shift) {
  return exponential(x - shift);
}

static inline vec shifted(vec x, __attribute__((unused)) vec b, vec shift) { return x - shift; }
static inline vec scaled(vec x, __attribute__((unused)) vec b, vec scale) { return x * scale; }
static inline vec product(vec a, vec b, __attribute__((unused)) vec c) { return a * b; }
static inline vec softmax_gradient(vec grad, vec y, vec dot) { return y * (grad - dot); }
static inline vec log_softmax_gradient(vec grad, vec y, vec sum) {
  return grad - exponential(y) * sum;
}

static void softmax(number *out, const number *x, int64_t n) {
  wide sum = sum_steps(out, x, x, largest(x, n), n, shifted_exponential);
  store_steps(out, out, out, (number)(1 / sum), n, scaled);
}

// The shift and the logarithm are subtracted in turn: their sum would round the smaller away.
static void log_softmax(number *out, const number *x, int64_t n) {
  number shift = largest(x, n);
  wide sum = sum_steps(NULL, x, x, shift, n, shifted_exponential);
  store_steps(out, x, x, shift, n, shifted);
  store_steps(out, out, out, (number)log(sum), n, shifted);
}

static void softmax_backward(number *out, const number *grad, const number *y, int64_t n) {
  wide dot = sum_steps(NULL, grad, y, 0, n, product);
  store_steps(out, grad, y, (number)dot, n, softmax_gradient);
}

static void log_softmax_backward(number *out, const number *grad, const number *y, int64_t n) {
  wide sum = sum_steps(NULL, grad, grad, 1, n, scaled);
  store_steps(out, grad, y, (number)sum, n, log_softmax_gradient);
}

void VARIANT(softmax)(OpId id, const Tile *line) {
  switch (id) {
  case OP_SOFTMAX: softmax(line->out, line->in[0], line->n); break;
  case OP_LOG_SOFTMAX: log_softmax(line->out, line->in[0], line->n); break;
  case OP_SOFTMAX_BACKWARD: softmax_backward(line->out, line->in[0], line->in[1], line->n); break;
  default: log_softmax_backward(line->out, line->in[0], line->in[1], line->n); break;
  }
}
