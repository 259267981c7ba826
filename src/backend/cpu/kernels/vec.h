// Vectors of the lane's numbers, as wide as the instruction set has them. C's operators work on
// them, by the vector extension of GCC and Clang; a comparison gives a mask of all ones or zeros.
#ifndef WICK_BACKEND_CPU_KERNELS_VEC_H
#define WICK_BACKEND_CPU_KERNELS_VEC_H

#include <string.h>

#include "backend/cpu/kernels/variant.h"

#if defined(__AVX512F__)
#define VEC_BYTES 64
#elif defined(__AVX2__)
#define VEC_BYTES 32
#else
#define VEC_BYTES 16
#endif

#if VEC_BYTES == 64 || defined(__aarch64__)
#define VEC_REGISTERS 32
#else
#define VEC_REGISTERS 16
#endif

#if VEC_BYTES > 16
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { WIDTH = VEC_BYTES / sizeof(number) };

// SLEEF's functions take NEON's own types, which compilers hold apart from plain vectors.
#if defined(__aarch64__) && defined(LANE_f32)
typedef float32x4_t vec;
#elif defined(__aarch64__) && defined(LANE_f64)
typedef float64x2_t vec;
#else
typedef number vec __attribute__((vector_size(VEC_BYTES)));
#endif
typedef bits mask __attribute__((vector_size(VEC_BYTES)));

static inline vec splat(number value) { return value - (vec){0}; }

static inline vec load(const number *from) {
  vec v;
  memcpy(&v, from, sizeof v);
  return v;
}

static inline void store(number *to, vec v) { memcpy(to, &v, sizeof v); }

// Stores to an aligned address past the caches. Other threads see it after a full fence.
static inline void stream(number *to, vec v) {
#if VEC_BYTES == 64
  _mm512_stream_si512((__m512i *)to, (__m512i)v);
#elif VEC_BYTES == 32
  _mm256_stream_si256((__m256i *)to, (__m256i)v);
#else
  store(to, v);
#endif
}

static inline vec choose(mask where, vec a, vec b) {
  return (vec)(((mask)a & where) | ((mask)b & ~where));
}

// 0, 1, 2, ...
SPECIALIZED mask places(void) {
  static const bits counting[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  mask result;
  memcpy(&result, counting, sizeof result);
  return result;
}

// True in the first n places.
static inline mask first_places(int64_t n) { return places() < (bits)n; }

// Loads n <= WIDTH numbers, without touching the memory after them, and pads with zeros.
static inline vec load_some(const number *from, int64_t n) {
#if VEC_BYTES == 64
  return (vec)_mm512_maskz_loadu_epi32((__mmask16)((1u << n * sizeof(number) / 4) - 1), from);
#elif VEC_BYTES == 32
  return (vec)_mm256_maskload_epi32((const int *)from, (__m256i)first_places(n));
#else
  vec v = {0};
  for (int i = 0; i < WIDTH; i++) {
    if (i < n) v[i] = from[i];
  }
  return v;
#endif
}

static inline vec load_padded(const number *from, int64_t n, number padding) {
  return choose(first_places(n), load_some(from, n), splat(padding));
}

static inline void store_some(number *to, int64_t n, vec v) {
#if VEC_BYTES == 64
  _mm512_mask_storeu_epi32(to, (__mmask16)((1u << n * sizeof(number) / 4) - 1), (__m512i)v);
#else
  // AVX2 has a masked store, but AMD's processors run it in microcode.
  const number *from = (const number *)&v;
#pragma GCC unroll 4
  for (int size = WIDTH; size > 0; size /= 2) {
    if (!(n & size)) continue;
    memcpy(to, from, (size_t)size * sizeof(number));
    to += size;
    from += size;
  }
#endif
}

// These let a loop body serve whole vectors and the tail, with n a constant WIDTH in the first.
SPECIALIZED vec load_n(const number *from, int64_t n) {
  return n == WIDTH ? load(from) : load_some(from, n);
}

SPECIALIZED void store_n(number *to, int64_t n, vec v) {
  if (n == WIDTH) {
    store(to, v);
  } else {
    store_some(to, n, v);
  }
}

static inline bool any(mask where) {
  bits all = 0;
  for (int i = 0; i < WIDTH; i++) all |= where[i];
  return all != 0;
}

#if LANE_IS_REAL
static inline mask is_nan(vec x) { return x != x; } // NOLINT(misc-redundant-expression)
#else
static inline mask is_nan(vec x) { return x & 0; }
#endif

static inline vec add(vec a, vec b) { return a + b; }
static inline vec multiply(vec a, vec b) { return a * b; }

// Gives b if either is NaN.
static inline vec larger(vec a, vec b) {
#if VEC_BYTES == 64 && defined(LANE_f32)
  return _mm512_max_ps(a, b);
#elif VEC_BYTES == 32 && defined(LANE_f32)
  return _mm256_max_ps(a, b);
#else
  return choose(a > b, a, b);
#endif
}

// NaN wins both.
static inline vec maximum(vec a, vec b) { return choose((a > b) | is_nan(a), a, b); }
static inline vec minimum(vec a, vec b) { return choose((a < b) | is_nan(a), a, b); }

// Place i of the result is place `from[i]` of a followed by b. `from` must fold to a constant.
SPECIALIZED vec shuffle(vec a, vec b, mask from) {
#ifdef __clang__
  vec result;
  for (int i = 0; i < WIDTH; i++) result[i] = from[i] < WIDTH ? a[from[i]] : b[from[i] - WIDTH];
  return result;
#else
  return __builtin_shuffle(a, b, from);
#endif
}

// Folds the places of a vector into one number, by halves.
SPECIALIZED number fold_places(vec v, vec (*combine)(vec, vec)) {
#pragma GCC unroll 4
  for (int distance = WIDTH / 2; distance > 0; distance /= 2) {
    v = combine(v, shuffle(v, v, places() ^ distance));
  }
  return v[0];
}

// Exchanges the blocks on either side of the diagonal, at each size of block in turn.
SPECIALIZED void transpose_square(vec rows[WIDTH]) {
#pragma GCC unroll 4
  for (int size = WIDTH / 2; size > 0; size /= 2) {
    mask is_right = (places() & size) != 0;
#pragma GCC unroll 16
    for (int i = 0; i < WIDTH; i++) {
      if (i & size) continue;
      vec upper = rows[i], lower = rows[i + size];
      rows[i] = shuffle(upper, lower, places() + (is_right & (WIDTH - size)));
      rows[i + size] = shuffle(upper, lower, places() + size + (is_right & (WIDTH - size)));
    }
  }
}

#if LANE_IS_REAL
static inline vec absolute(vec x) { return (vec)((mask)x & ~(mask)splat(-0.0f)); }

static inline vec copy_sign(vec x, vec sign) {
  return (vec)((mask)absolute(x) | ((mask)sign & (mask)splat(-0.0f)));
}
#else
static inline vec absolute(vec x) { return choose(x < 0, -x, x); }
#endif

#endif
