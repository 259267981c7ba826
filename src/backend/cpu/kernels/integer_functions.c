// The pointwise ops that are particular to integers. The driver has ruled out a divisor of 0.
#include "backend/cpu/kernels/map.h"

static inline vec identity(vec x) { return x; }
static inline vec bitwise_not(vec x) { return ~x; }
static inline vec bitwise_and(vec a, vec b) { return a & b; }
static inline vec bitwise_or(vec a, vec b) { return a | b; }
static inline vec bitwise_xor(vec a, vec b) { return a ^ b; }

// As in PyTorch, a count that is negative or too large shifts everything out.
static inline mask is_shift_count(vec count) { return (count & ~63) == 0; }
static inline vec shift_left(vec x, vec count) {
  return (x << (count & 63)) & is_shift_count(count);
}
static inline vec shift_right(vec x, vec count) {
  return x >> ((count | ~is_shift_count(count)) & 63);
}

static number floor_divide(number a, number b) {
  if (b == -1) return -a; // INT64_MIN / -1 traps
  number quotient = a / b;
  return quotient * b != a && (a ^ b) < 0 ? quotient - 1 : quotient;
}

static number floor_remainder(number a, number b) { return a - floor_divide(a, b) * b; }

static number power(number base, number exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  number result = 1;
  for (uint64_t rest = (uint64_t)exponent; rest > 0; rest >>= 1) {
    if (rest & 1) result *= base;
    base *= base;
  }
  return result;
}

void VARIANT(map_functions)(OpId id, const Tile *tile) {
  switch (id) {
  case OP_BITWISE_NOT: map1(tile, bitwise_not); break;
  case OP_BITWISE_AND: map2(tile, bitwise_and); break;
  case OP_BITWISE_OR: map2(tile, bitwise_or); break;
  case OP_BITWISE_XOR: map2(tile, bitwise_xor); break;
  case OP_SHIFT_LEFT: map2(tile, shift_left); break;
  case OP_SHIFT_RIGHT: map2(tile, shift_right); break;
  case OP_FLOOR_DIVIDE: map2_each(tile, floor_divide); break;
  case OP_REMAINDER: map2_each(tile, floor_remainder); break;
  case OP_POW: map2_each(tile, power); break;
  default: map1(tile, identity); break; // ceil, floor, round and trunc
  }
}
