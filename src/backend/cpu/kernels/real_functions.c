// The pointwise ops that are particular to floats.
#include "backend/cpu/kernels/map.h"
#include "backend/cpu/kernels/vec_math.h"
#include "core/special.h"

// Some of SLEEF's functions give up before their results do. Beyond `limit`, the C library answers.
SPECIALIZED vec within(vec x, number limit, vec result, double (*beyond)(double)) {
  mask is_beyond = absolute(x) > limit;
  if (!any(is_beyond)) return result;
  for (int i = 0; i < WIDTH; i++) {
    if (is_beyond[i]) result[i] = (number)beyond(x[i]);
  }
  return result;
}

// Others halve their argument, which loses the least number. At that size f(x) rounds to x.
static inline vec unless_tiny(vec x, vec result) { return choose(absolute(x) < 1e-30f, x, result); }

static inline vec sinh_of(vec x) { return within(x, 88, SLEEF(sinh, u10)(x), sinh); }
static inline vec cosh_of(vec x) { return within(x, 88, SLEEF(cosh, u10)(x), cosh); }
static inline vec acosh_of(vec x) { return within(x, 1e18f, SLEEF(acosh, u10)(x), acosh); }

static inline vec asinh_of(vec x) {
  return unless_tiny(x, within(x, 1e18f, SLEEF(asinh, u10)(x), asinh));
}

static inline vec log1p_of(vec x) {
  return unless_tiny(x, within(x, 1e37f, SLEEF(log1p, u10)(x), log1p));
}

static double log_gamma(double x) { return lgamma_r(x, &(int){0}); } // lgamma writes to a global
static inline vec lgamma_of(vec x) { return within(x, 1e36f, SLEEF(lgamma, u10)(x), log_gamma); }

// In SLEEF 3, one large argument changes how the plain sin, cos and tan round its whole vector.
// Their twins, with FMA and without, keep the places apart.
#if SLEEF_VERSION_MAJOR > 3
#define SLEEF_APART(name, ulps) SLEEF(name, ulps)
#elif VEC_BYTES == 16 && defined(__x86_64__)
#define SLEEF_APART(name, ulps) SLEEF(cinz_##name, ulps)
#else
#define SLEEF_APART(name, ulps) SLEEF(finz_##name, ulps)
#endif

static inline vec tangent(vec x) { return unless_tiny(x, SLEEF_APART(tan, u10)(x)); }

// In float64, SLEEF's exp and pow overflow two millionths too soon.
#ifdef LANE_f64
static inline vec large_exponential(vec x) {
  return within(larger(x, splat(0)), 709, exponential(x), exp);
}

// One look at the whole tile costs less than one at each vector.
static void map_exponential(const Tile *tile) {
  const number *x = tile->in[0];
  mask is_large = {0};
  int64_t i = 0;
#pragma GCC unroll 8
  for (; i + WIDTH <= tile->n; i += WIDTH) is_large |= load(x + i) > 709;
  if (any(is_large | (load_some(x + i, tile->n - i) > 709))) {
    map1(tile, large_exponential);
  } else {
    map1(tile, exponential);
  }
}

static inline vec power(vec a, vec b) {
  vec result = SLEEF(pow, u10)(a, b);
  mask overflows = absolute(result) == INFINITY;
  if (!any(overflows)) return result;
  for (int i = 0; i < WIDTH; i++) {
    if (overflows[i]) result[i] = pow(a[i], b[i]);
  }
  return result;
}
#else
static void map_exponential(const Tile *tile) { map1(tile, exponential); }
static inline vec power(vec a, vec b) { return SLEEF(pow, u10)(a, b); }
#endif

static inline vec reciprocal(vec x) { return 1 / x; }
static inline vec reciprocal_root(vec x) { return 1 / square_root(x); }

static inline vec divide(vec a, vec b) { return a / b; }

static inline vec relu_backward(vec grad, vec y) { return choose(y <= 0, splat(0), grad); }
static inline vec tanh_backward(vec grad, vec y) { return grad * (1 - y * y); }
static inline vec sigmoid_backward(vec grad, vec y) { return grad * (1 - y) * y; }

// From the nearer end, so that the weights 0 and 1 give the ends exactly.
static inline vec lerp(vec start, vec end, vec weight) {
  vec span = end - start;
  return choose(absolute(weight) < 0.5f, start + weight * span, end - (1 - weight) * span);
}

// SLEEF's atan2 is loose where its result is subnormal. So small an angle equals its tangent.
static inline vec angle_of(vec y, vec x) {
  vec angle = SLEEF(atan2, u10)(y, x);
  return choose((absolute(angle) < 1e-30f) & (x > 0), y / x, angle);
}

static inline vec log_add_exp(vec a, vec b) {
  vec gap = choose(a == b, splat(0), absolute(a - b)); // equal infinities have no difference
  return maximum(a, b) + SLEEF(log1p, u10)(exponential(-gap));
}

static inline vec x_log_y(vec x, vec y) {
  return choose((x == 0) & ~is_nan(y), splat(0), x * SLEEF(log, u10)(y));
}

static inline vec binary_cross_entropy(vec p, vec target) {
  vec least = splat(LEAST_LOGARITHM);
  return (target - 1) * maximum(log1p_of(-p), least) - target * maximum(SLEEF(log, u10)(p), least);
}

// SLEEF's fmod is undefined for huge quotients.
static inline vec truncated_remainder(vec a, vec b) {
  vec rest = SLEEF_EXACT(fmod)(a, b);
  mask is_unsure = ~(absolute(a / b) < 1e30f) | (absolute(a) > 1e37f);
  if (!any(is_unsure)) return rest;
  for (int i = 0; i < WIDTH; i++) {
    if (is_unsure[i]) rest[i] = (number)fmod(a[i], b[i]);
  }
  return rest;
}

static inline mask has_wrong_sign(vec rest, vec divisor) {
  return (rest != 0) & ((rest < 0) ^ (divisor < 0));
}

static inline vec floor_remainder(vec a, vec b) {
  vec rest = truncated_remainder(a, b);
  return choose(has_wrong_sign(rest, b), rest + b, rest);
}

static inline vec floor_divide(vec a, vec b) {
  vec rest = truncated_remainder(a, b);
  vec quotient = SLEEF_EXACT(rint)((a - rest) / b);
  quotient = choose(has_wrong_sign(rest, b), quotient - 1, quotient);
  return choose(b == 0, a / b, choose(quotient == 0, copy_sign(quotient, a / b), quotient));
}

static inline vec digamma_of(vec x) {
  for (int i = 0; i < WIDTH; i++) x[i] = (number)digamma(x[i]);
  return x;
}

static number polygamma_of(number x, number order) { return (number)polygamma(x, order); }

// sleef.h declares its results const, which Clang takes for another type of function.
typedef vec (*Unary)(vec);
typedef vec (*Binary)(vec, vec);

static void map_unary(OpId id, const Tile *tile) {
  switch (id) {
  case OP_CEIL: map1(tile, (Unary)SLEEF_EXACT(ceil)); break;
  case OP_FLOOR: map1(tile, (Unary)SLEEF_EXACT(floor)); break;
  case OP_ROUND: map1(tile, (Unary)SLEEF_EXACT(rint)); break;
  case OP_TRUNC: map1(tile, (Unary)SLEEF_EXACT(trunc)); break;
  case OP_EXP: map_exponential(tile); break;
  case OP_EXP2: map1(tile, (Unary)SLEEF(exp2, u10)); break;
  case OP_EXPM1: map1(tile, (Unary)SLEEF(expm1, u10)); break;
  case OP_LOG: map1(tile, (Unary)SLEEF(log, u10)); break;
  case OP_LOG2: map1(tile, (Unary)SLEEF(log2, u10)); break;
  case OP_LOG10: map1(tile, (Unary)SLEEF(log10, u10)); break;
  case OP_LOG1P: map1(tile, log1p_of); break;
  case OP_SQRT: map1(tile, square_root); break;
  case OP_RSQRT: map1(tile, reciprocal_root); break;
  case OP_RECIPROCAL: map1(tile, reciprocal); break;
  case OP_SIN: map1(tile, (Unary)SLEEF_APART(sin, u35)); break;
  case OP_COS: map1(tile, (Unary)SLEEF_APART(cos, u35)); break;
  case OP_TAN: map1(tile, tangent); break;
  case OP_ASIN: map1(tile, (Unary)SLEEF(asin, u10)); break;
  case OP_ACOS: map1(tile, (Unary)SLEEF(acos, u10)); break;
  case OP_ATAN: map1(tile, (Unary)SLEEF(atan, u10)); break;
  case OP_SINH: map1(tile, sinh_of); break;
  case OP_COSH: map1(tile, cosh_of); break;
  case OP_TANH: map1(tile, hyperbolic_tangent); break;
  case OP_ASINH: map1(tile, asinh_of); break;
  case OP_ACOSH: map1(tile, acosh_of); break;
  case OP_ATANH: map1(tile, (Unary)SLEEF(atanh, u10)); break;
  case OP_SIGMOID: map1(tile, sigmoid); break;
  case OP_ERF: map1(tile, error_function); break;
  case OP_ERFC: map1(tile, (Unary)SLEEF(erfc, u15)); break;
  case OP_LGAMMA: map1(tile, lgamma_of); break;
  case OP_DIGAMMA: map1(tile, digamma_of); break;
  default: VARIANT(map_activations)(id, tile); break;
  }
}

void VARIANT(map_functions)(OpId id, const Tile *tile) {
  switch (id) {
  case OP_DIV: map2(tile, divide); break;
  case OP_FLOOR_DIVIDE: map2(tile, floor_divide); break;
  case OP_REMAINDER: map2(tile, floor_remainder); break;
  case OP_POW: map2(tile, power); break;
  case OP_ATAN2: map2(tile, angle_of); break;
  case OP_HYPOT: map2(tile, (Binary)SLEEF(hypot, u05)); break;
  case OP_LOGADDEXP: map2(tile, log_add_exp); break;
  case OP_XLOGY: map2(tile, x_log_y); break;
  case OP_BINARY_CROSS_ENTROPY: map2(tile, binary_cross_entropy); break;
  case OP_POLYGAMMA: map2_each(tile, polygamma_of); break;
  case OP_RELU_BACKWARD: map2(tile, relu_backward); break;
  case OP_TANH_BACKWARD: map2(tile, tanh_backward); break;
  case OP_SIGMOID_BACKWARD: map2(tile, sigmoid_backward); break;
  case OP_LERP: map3(tile, lerp); break;
  default: map_unary(id, tile); break;
  }
}
