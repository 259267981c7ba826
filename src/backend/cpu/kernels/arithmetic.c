// The pointwise ops that read the same for floats and integers.
#include <math.h>

#include "backend/cpu/kernels/map.h"

static inline vec negate(vec x) { return -x; }
static inline vec square(vec x) { return x * x; }
static inline vec relu(vec x) { return choose(x < 0, splat(0), x); }
static inline vec sign(vec x) {
  return choose(x > 0, splat(1), choose(x < 0, splat(-1), splat(0)));
}
static inline vec subtract(vec a, vec b) { return a - b; }
static inline vec clamp(vec x, vec low, vec high) { return minimum(maximum(x, low), high); }

SPECIALIZED bool holds(OpId id, number a, number b) {
  switch (id) {
  case OP_ISNAN: return is_nan_number(a);
  case OP_ISINF: return !is_nan_number(a) && is_nan_number(a * 0);
  case OP_ISFINITE: return !is_nan_number(a * 0);
  case OP_EQ: return a == b;
  case OP_NE: return a != b;
  case OP_LT: return a < b;
  case OP_LE: return a <= b;
  case OP_GT: return a > b;
  default: return a >= b;
  }
}

// The loops over bytes are plain, and the compiler finds how to narrow and widen the vectors.
SPECIALIZED void test(const Tile *tile, OpId id) {
  uint8_t *restrict out = tile->out;
  const number *a = tile->in[0];
  const number *b = tile->in[pointwise_arity(id) - 1];
  for (int64_t i = 0, n = tile->n; i < n; i++) out[i] = holds(id, a[i], b[i]);
}

static void where(const Tile *tile) {
  number *out = tile->out;
  const uint8_t *condition = tile->in[0];
  const number *a = tile->in[1];
  const number *b = tile->in[2];
  for (int64_t i = 0, n = tile->n; i < n; i++) {
    number if_true = a[i];
    number if_false = b[i];
    out[i] = condition[i] ? if_true : if_false;
  }
}

void VARIANT(map)(OpId id, const Tile *tile) {
  switch (id) {
  case OP_ABS: map1(tile, absolute); break;
  case OP_NEG: map1(tile, negate); break;
  case OP_SIGN: map1(tile, sign); break;
  case OP_SQUARE: map1(tile, square); break;
  case OP_RELU: map1(tile, relu); break;
  case OP_ADD: map2(tile, add); break;
  case OP_SUB: map2(tile, subtract); break;
  case OP_MUL: map2(tile, multiply); break;
  case OP_MAXIMUM: map2(tile, maximum); break;
  case OP_MINIMUM: map2(tile, minimum); break;
  case OP_CLAMP: map3(tile, clamp); break;
  case OP_WHERE: where(tile); break;
  case OP_ISNAN: test(tile, OP_ISNAN); break;
  case OP_ISINF: test(tile, OP_ISINF); break;
  case OP_ISFINITE: test(tile, OP_ISFINITE); break;
  case OP_EQ: test(tile, OP_EQ); break;
  case OP_NE: test(tile, OP_NE); break;
  case OP_LT: test(tile, OP_LT); break;
  case OP_LE: test(tile, OP_LE); break;
  case OP_GT: test(tile, OP_GT); break;
  case OP_GE: test(tile, OP_GE); break;
  default: VARIANT(map_functions)(id, tile); break;
  }
}
