// A float as its bits, and back.
#ifndef WICK_CORE_FLOAT_BITS_H
#define WICK_CORE_FLOAT_BITS_H

#include <stdint.h>
#include <string.h>

static inline uint32_t float_to_bits(float value) {
  uint32_t word;
  memcpy(&word, &value, sizeof word);
  return word;
}

static inline float float_from_bits(uint32_t word) {
  float value;
  memcpy(&value, &word, sizeof value);
  return value;
}

#endif
