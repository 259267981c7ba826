// Elementary functions of vectors of floats. SLEEF supplies them, but for exp, tanh and erf in
// float32, which models lean on: inlined, they run at several times the speed of its calls.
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

static inline vec power_of_two(mask exponent) { return (vec)((exponent + 127) << 23); }

// e^x = 2^n e^r, where n is the integer nearest to x / log 2.
static inline vec exponential(vec x) {
  static const float series[] = {0.00138145173f, 0.00836875569f, 0.0416683927f, 0.166665196f,
                                 0.49999994f};
  const float rounder = 0x1.8p23f;      // a sum with it has an integer in its low bits
  const float log2_high = 0x1.62e4p-1f; // short, so that n times it is exact
  const float log2_low = 0x1.7f7d1cp-20f;
  x = choose(x > 89, splat(89), x);
  x = choose(x < -104, splat(-104), x);
  vec shifted = x * (float)M_LOG2E + rounder;
  vec whole = shifted - rounder;
  vec r = x - whole * log2_high - whole * log2_low;
  vec e_r = polynomial(r, series, 5) * (r * r) + r + 1;
  // In two factors, since 2^n alone overflows or underflows before the result does.
  mask n = (mask)shifted - (mask)splat(rounder);
  return e_r * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

static inline vec hyperbolic_tangent(vec x) {
  static const float series[] = {-0.0057049864f, 0.0206390861f, -0.0537397154f, 0.133314416f,
                                 -0.333332807f};
  vec size = absolute(x);
  vec near = polynomial(x * x, series, 5) * (x * x) * size + size;
  vec far = 1 - 2 / (exponential(size + size) + 1);
  return copy_sign(choose(size < 0.625f, near, far), x);
}

static inline vec error_function(vec x) {
  static const float series[] = {-0.000609036011f, 0.00501196273f, -0.0267789084f,
                                 0.112821408f,     -0.376125246f,  0.128379151f};
  // log(erfc(x)) / x on [0.9, 4], past which erf rounds to 1.
  static const float tail[] = {-1.04329165e-05f, 0.000314856239f, -0.00361033482f, 0.0236945525f,
                               -0.106159031f,    -0.635198057f,   -1.12863708f};
  vec size = minimum(absolute(x), splat(4));
  vec near = polynomial(size * size, series, 6) * size + size;
  vec far = 1 - exponential(polynomial(size, tail, 7) * size);
  return copy_sign(choose(size < 0.9f, near, far), x);
}

#else

static inline vec exponential(vec x) { return SLEEF(exp, u10)(x); }
static inline vec hyperbolic_tangent(vec x) { return SLEEF(tanh, u10)(x); }
static inline vec error_function(vec x) { return SLEEF(erf, u10)(x); }

#endif

#endif
