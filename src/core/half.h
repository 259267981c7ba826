// Conversions between float and the two 16-bit formats. They round to the nearest, ties to even,
// and choose between results without branching, so that loops over them vectorize.
// The GPU kernels have this text too.
#ifndef WICK_CORE_HALF_H
#define WICK_CORE_HALF_H

#include "core/float_bits.h"

static inline float bfloat16_to_float(uint16_t stored) {
  return float_from_bits((uint32_t)stored << 16);
}

static inline uint16_t bfloat16_from_float(float value) {
  uint32_t word = float_to_bits(value);
  uint32_t rounded = (word + 0x7fff + ((word >> 16) & 1)) >> 16;
  return (uint16_t)(value != value ? 0x7fc0 : rounded);
}

// The difference between the exponent biases of float and float16, in float's exponent field.
enum { FLOAT16_REBIAS = (127 - 15) << 23 };

static inline float float16_to_float(uint16_t stored) {
  uint32_t sign = (uint32_t)(stored & 0x8000) << 16;
  uint32_t magnitude = stored & 0x7fff;
  uint32_t subnormal = float_to_bits((float)(int32_t)magnitude * 0x1p-24f);
  uint32_t normal = (magnitude << 13) + FLOAT16_REBIAS;
  uint32_t not_finite = (magnitude << 13) | 0x7f800000;
  uint32_t finite = magnitude < 0x0400 ? subnormal : normal;
  return float_from_bits(sign | (magnitude >= 0x7c00 ? not_finite : finite));
}

static inline uint16_t float16_from_float(float value) {
  uint32_t sign = (float_to_bits(value) >> 16) & 0x8000;
  uint32_t word = float_to_bits(value) & 0x7fffffff;
  float magnitude = float_from_bits(word);
  // Floats just above one half are 2^-24 apart, as float16's subnormals are, so the sum rounds.
  uint32_t subnormal = float_to_bits(magnitude + 0.5f) - float_to_bits(0.5f);
  uint32_t normal = (word - FLOAT16_REBIAS + 0xfff + ((word >> 13) & 1)) >> 13;
  uint32_t not_finite = value != value ? 0x7e00 : 0x7c00;
  uint32_t finite = magnitude < 0x1p-14f ? subnormal : normal;
  return (uint16_t)(sign | (magnitude < 0x1p16f ? finite : not_finite));
}

#endif
