// Kernels that fill a tensor: from another, with a progression, or at random.
#include <math.h>

#include "backend/reference/kernels.h"

bool reference_copy(Context *ctx, const Call *call) {
  (void)ctx;
  const Tensor *out = call->outputs[0];
  Place place = {.ndim = out->ndim};
  do {
    Line from = line_at(call->inputs[0], &place, out->ndim - 1);
    Line to = line_at(out, &place, out->ndim - 1);
    line_copy(to, from, last_extent(out));
  } while (next_line(&place, out->shape) && !is_interrupted());
  return true;
}

bool reference_range(Context *ctx, const Call *call) {
  (void)ctx;
  const RangeAttrs *range = call->attrs;
  for (int64_t i = 0; i < range->count && !is_interrupted(); i++) {
    Scalar value = scalar_add(range->start, scalar_multiply(scalar_integer(i), range->step));
    element_set(call->outputs[0], &(Place){1, {i}}, value);
  }
  return true;
}

// Word i of a draw, by Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
static uint64_t random_word(uint64_t seed, uint64_t draw, uint64_t i) {
  uint64_t block = i / 4;
  uint32_t x[4] = {(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)draw,
                   (uint32_t)(draw >> 32)};
  uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
  for (int round = 0; round < 10; round++) {
    uint64_t first = (uint64_t)x[0] * 0xD2511F53;
    uint64_t second = (uint64_t)x[2] * 0xCD9E8D57;
    x[0] = (uint32_t)(second >> 32) ^ x[1] ^ key[0];
    x[1] = (uint32_t)second;
    x[2] = (uint32_t)(first >> 32) ^ x[3] ^ key[1];
    x[3] = (uint32_t)first;
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  return x[i % 4];
}

// The bits of element i, at the top of 64.
static uint64_t random_bits(const Call *call, int64_t i) {
  uint64_t seed = (uint64_t)element_get(call->inputs[0], &(Place){1, {0}}).integer;
  uint64_t draw = (uint64_t)element_get(call->inputs[0], &(Place){1, {1}}).integer;
  uint64_t at = (uint64_t)i;
  if (dtype_size(call->outputs[0]->dtype) == 4) return random_word(seed, draw, at) << 32;
  return random_word(seed, draw, 2 * at + 1) << 32 | random_word(seed, draw, 2 * at);
}

static double random_uniform(const Call *call, int64_t i) {
  int precision = ((const RandomAttrs *)call->attrs)->precision;
  return ldexp((double)(random_bits(call, i) >> (64 - precision)), -precision);
}

static Scalar random_element(const Call *call, int64_t i) {
  Distribution distribution = ((const RandomAttrs *)call->attrs)->distribution;
  if (distribution == RANDOM_BITS) return scalar_integer((int64_t)random_bits(call, i));
  if (distribution == RANDOM_UNIFORM) return scalar_real(random_uniform(call, i));
  int64_t pair = i - i % 2;
  double radius = sqrt(-2 * log(1 - random_uniform(call, pair)));
  double angle = 2 * M_PI * random_uniform(call, pair + 1);
  return scalar_real(radius * (i == pair ? cos(angle) : sin(angle)));
}

bool reference_random(Context *ctx, const Call *call) {
  (void)ctx;
  const Tensor *out = call->outputs[0];
  for (int64_t i = 0; i < out->numel && !is_interrupted(); i++) {
    Place place = place_of(i, out->ndim, out->shape);
    element_set(out, &place, random_element(call, i));
  }
  return true;
}
