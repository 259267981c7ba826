// Random draws, as attrs.h defines them. Blocks are independent, so the compiler runs the rounds
// of Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011) on a vector of blocks at once.
#include <string.h>

#include "backend/cpu/kernels/variant.h"

#if LANE_IS_REAL
#include "backend/cpu/kernels/vec_math.h"
#endif

enum { WORDS_PER_BLOCK = 4, WORDS_PER_NUMBER = sizeof(number) / sizeof(uint32_t), ROUNDS = 10 };

static void make_blocks(uint32_t *restrict words, uint64_t seed, uint64_t draw, uint64_t first,
                        int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    uint64_t block = first + (uint64_t)i;
    uint32_t a = (uint32_t)block, b = (uint32_t)(block >> 32);
    uint32_t c = (uint32_t)draw, d = (uint32_t)(draw >> 32);
#pragma GCC unroll 10
    for (uint32_t round = 0; round < ROUNDS; round++) {
      uint64_t from_a = (uint64_t)a * 0xD2511F53;
      uint64_t from_c = (uint64_t)c * 0xCD9E8D57;
      a = (uint32_t)(from_c >> 32) ^ b ^ ((uint32_t)seed + round * 0x9E3779B9);
      c = (uint32_t)(from_a >> 32) ^ d ^ ((uint32_t)(seed >> 32) + round * 0xBB67AE85);
      b = (uint32_t)from_c;
      d = (uint32_t)from_a;
    }
    uint32_t *out = words + i * WORDS_PER_BLOCK;
    out[0] = a, out[1] = b, out[2] = c, out[3] = d;
  }
}

#if LANE_IS_REAL
static void make_uniform(number *out, const uint32_t *words, int64_t n, int precision) {
  number unit = (number)ldexp(1, -precision);
  for (int64_t i = 0; i < n; i++) {
    const uint32_t *own = words + i * WORDS_PER_NUMBER;
    bits top = WORDS_PER_NUMBER == 1
                   ? (bits)(own[0] >> (32 - precision))
                   : (bits)(((uint64_t)own[1] << 32 | own[0]) >> (64 - precision));
    out[i] = (number)top * unit;
  }
}

// The Box-Muller transform, in place, on a whole number of pairs of vectors.
static void make_normal(number *values, int64_t n) {
  for (number *pairs = values; pairs < values + n; pairs += 2 * WIDTH) {
    vec u, v;
    for (int64_t i = 0; i < WIDTH; i++) u[i] = pairs[2 * i], v[i] = pairs[2 * i + 1];
    vec radius = square_root(-2 * SLEEF(log, u35)(1 - u));
    __auto_type turn = SLEEF(sincospi, u35)(2 * v);
    vec sine = radius * turn.x, cosine = radius * turn.y;
    for (int64_t i = 0; i < WIDTH; i++) pairs[2 * i] = cosine[i], pairs[2 * i + 1] = sine[i];
  }
}
#endif

void VARIANT(random)(const RandomAttrs *attrs, const int64_t state[2], int64_t first, int64_t n,
                     void *out) {
  const int64_t group = 32; // whole blocks, and whole pairs of the widest vectors
  int64_t made = divide_up(n, group) * group;
  uint32_t words[TILE * WORDS_PER_NUMBER] = {0};
  make_blocks(words, (uint64_t)state[0], (uint64_t)state[1],
              (uint64_t)first * WORDS_PER_NUMBER / WORDS_PER_BLOCK,
              made * WORDS_PER_NUMBER / WORDS_PER_BLOCK);
#if LANE_IS_REAL
  number values[TILE] = {0};
  make_uniform(values, words, made, attrs->precision);
  if (attrs->distribution == RANDOM_NORMAL) make_normal(values, made);
  memcpy(out, values, (size_t)n * sizeof(number));
#else
  (void)attrs;
  memcpy(out, words, (size_t)n * sizeof(number));
#endif
}
