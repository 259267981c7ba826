// Elementary functions of vectors of floats. SLEEF supplies them, but for exp, tanh, sigmoid and
// erf in float32, which models lean on: inlined, they run at several times the speed of its calls.
#ifndef WICK_BACKEND_CPU_KERNELS_VEC_MATH_H
#define WICK_BACKEND_CPU_KERNELS_VEC_MATH_H

#include <math.h>
#include <sleef.h>

#include "backend/cpu/kernels/vec.h"

#if VEC_BYTES == 64
#define SLEEF_ISA avx512f
#define SLEEF_FLOATS f16_
#define SLEEF_DOUBLES d8_
#elif VEC_BYTES == 32
#define SLEEF_ISA avx2
#define SLEEF_FLOATS f8_
#define SLEEF_DOUBLES d4_
#else
#ifdef __x86_64__
#define SLEEF_ISA sse2
#else
#define SLEEF_ISA advsimd
#endif
#define SLEEF_FLOATS f4_
#define SLEEF_DOUBLES d2_
#endif

#ifdef LANE_f32
#define SLEEF_TYPE SLEEF_FLOATS
#else
#define SLEEF_TYPE SLEEF_DOUBLES
#endif

// SLEEF(sin, u10) may be Sleef_sinf8_u10avx2, whose error is at most 1.0 units in the last place.
// Exact functions have no such bound in their names.
#define SLEEF(name, ulps) PASTE(PASTE(Sleef_##name, SLEEF_TYPE), PASTE(ulps, SLEEF_ISA))
#define SLEEF_EXACT(name) PASTE(PASTE(Sleef_##name, SLEEF_TYPE), SLEEF_ISA)

static inline vec square_root(vec x) {
  vec root;
  for (int i = 0; i < WIDTH; i++) root[i] = _Generic(x[i], float : sqrtf, double : sqrt)(x[i]);
  return root;
}

#ifdef LANE_f32

// The coefficients, highest first, are minimax fits to the relative error of the whole function.
SPECIALIZED vec polynomial(vec x, const float *coefficients, int count) {
  vec sum = splat(coefficients[0]);
#pragma GCC unroll 8
  for (int i = 1; i < count; i++) sum = sum * x + coefficients[i];
  return sum;
}

// NaN stays. The processor has this as one instruction, which compilers do not find.
static inline vec at_most(vec x, float limit) {
#if VEC_BYTES == 64
  return _mm512_min_ps(splat(limit), x);
#elif VEC_BYTES == 32
  return _mm256_min_ps(splat(limit), x);
#else
  return choose(x > limit, splat(limit), x);
#endif
}

static inline vec at_least(vec x, float limit) { return larger(splat(limit), x); }

// The integer nearest to x, and the same plus a bias in the low bits of a mask.
typedef struct {
  vec value;
  mask biased;
} Integer;

static inline Integer nearest_integer(vec x, float bias) {
  float rounder = 0x1.8p23f + bias; // a sum with it keeps no fraction
  vec shifted = x + rounder;
  return (Integer){shifted - rounder, (mask)shifted};
}

// For an exponent that has float32's bias of 127.
static inline vec power_of_two(mask exponent) { return (vec)(exponent << 23); }

// x - n log 2. The first part of log 2 is short, so that n times it is exact.
static inline vec less_logs(vec x, vec n) { return x - n * 0x1.62e4p-1f - n * 0x1.7f7d1cp-20f; }

// e^x = 2^n e^r. The power is in two factors, since it overflows or underflows before the result.
static inline vec exponential(vec x) {
  static const float series[] = {0.00138145173f, 0.00836875569f, 0.0416683927f, 0.166665196f,
                                 0.49999994f};
  x = at_least(at_most(x, 89), -104);
  Integer n = nearest_integer(x * (float)M_LOG2E, 2 * 127);
  vec r = less_logs(x, n.value);
  vec e_r = polynomial(r, series, 5) * (r * r) + r + 1;
#if VEC_BYTES == 64
  return _mm512_scalef_ps(e_r, n.value);
#else
  mask half = n.biased >> 1;
  return e_r * power_of_two(half) * power_of_two(n.biased - half);
#endif
}

// The next two end in a division anyway. So they take e^2r as (1 + t) / (1 - t), where t = tanh(r)
// has a short series.

// (e^2x - 1) / (e^2x + 1), where e^2x = 2^n e^2r. The shift keeps r above -0.09, where the
// numerator would cancel. The denominator is made from the numerator, so that they share its
// rounding.
static inline vec hyperbolic_tangent(vec x) {
  static const float series[] = {-0.0511896387f, 0.133224085f, -0.333332092f};
  vec size = at_most(absolute(x), 10);
  Integer n = nearest_integer((size - 0.085f) * (float)(2 * M_LOG2E), 127);
  vec r = size - n.value * (float)(M_LN2 / 2);
  vec t = polynomial(r * r, series, 3) * (r * r * r) + r;
  vec power = power_of_two(n.biased);
  vec numerator = t * (power + 1) + (power - 1);
  vec result = numerator / (numerator + (2 - 2 * t));
  return (vec)((mask)result | ((mask)x ^ (mask)absolute(x)));
}

// e^x / (e^x + 1), where e^x = 2^n e^r. Both terms are scaled by 2^32, so that neither underflows.
static inline vec sigmoid(vec x) {
  static const float series[] = {0.131097943f / 32, -0.333312571f / 8, 0.5f};
  x = at_least(at_most(x, 20), -104);
  Integer n = nearest_integer(x * (float)M_LOG2E, 127 + 32);
  vec r = less_logs(x, n.value);
  vec t = polynomial(r * r, series, 3) * r;
  vec power = power_of_two(n.biased);
  vec numerator = t * power + power;
  return numerator / (numerator + (0x1p32f - t * 0x1p32f));
}

static inline vec error_function(vec x) {
  static const float series[] = {-0.000609036011f, 0.00501196273f, -0.0267789084f,
                                 0.112821408f,     -0.376125246f,  0.128379151f};
  // log(erfc(x)) / x on [0.9, 4], past which erf rounds to 1.
  static const float tail[] = {-1.04329165e-05f, 0.000314856239f, -0.00361033482f, 0.0236945525f,
                               -0.106159031f,    -0.635198057f,   -1.12863708f};
  vec size = at_most(absolute(x), 4);
  vec near = polynomial(size * size, series, 6) * size + size;
  vec far = 1 - exponential(polynomial(size, tail, 7) * size);
  return copy_sign(choose(size < 0.9f, near, far), x);
}

#else

static inline vec exponential(vec x) { return SLEEF(exp, u10)(x); }
static inline vec hyperbolic_tangent(vec x) { return SLEEF(tanh, u10)(x); }
static inline vec error_function(vec x) { return SLEEF(erf, u10)(x); }

// From e^-|x|, which cannot overflow.
static inline vec sigmoid(vec x) {
  vec e = exponential(-absolute(x));
  return choose(x < 0, e, splat(1)) / (1 + e);
}

#endif

#endif
