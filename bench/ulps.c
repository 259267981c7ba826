// Measures the worst error of each vector function, on the instruction set that WICK_ISA allows.
//
//   ulps FLOAT32_BITS FLOAT64_BITS [FUNCTION...]
//
// It tries 2^BITS arguments, so 32 is every float32. The yardstick for float64 is the C library in
// long double, and that for float32 is the float64 function, which is 2^29 times as fine.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lane.h"

typedef long double Exact;

static Exact reciprocal(Exact x) { return 1 / x; }
static Exact reciprocal_root(Exact x) { return 1 / sqrtl(x); }
static Exact sigmoid(Exact x) { return 1 / (1 + expl(-x)); }
static Exact silu(Exact x) { return x * sigmoid(x); }
static Exact gelu(Exact x) { return x * erfcl(-x / sqrtl(2)) / 2; }
static Exact gelu_tanh(Exact x) { return x * sigmoid(x * (GELU_LINEAR + GELU_CUBIC * x * x)); }
static Exact x_log_y(Exact x, Exact y) { return x == 0 && !isnan(y) ? 0 : x * logl(y); }
static Exact log_add_exp(Exact a, Exact b) { return fmaxl(a, b) + log1pl(expl(-fabsl(a - b))); }

static Exact floor_remainder(Exact a, Exact b) {
  Exact rest = fmodl(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

typedef struct {
  const char *name;
  OpId id;
  Exact (*unary)(Exact);
  Exact (*binary)(Exact, Exact);
  // A smaller result from a negative argument is measured in the ulps of this. There the formula
  // cancels, or magnifies the rounding of an exponent.
  double floor;
} Function;

static const Function functions[] = {
    {"ceil", OP_CEIL, .unary = ceill},
    {"floor", OP_FLOOR, .unary = floorl},
    {"round", OP_ROUND, .unary = rintl},
    {"trunc", OP_TRUNC, .unary = truncl},
    {"sqrt", OP_SQRT, .unary = sqrtl},
    {"reciprocal", OP_RECIPROCAL, .unary = reciprocal},
    {"rsqrt", OP_RSQRT, .unary = reciprocal_root},
    {"exp", OP_EXP, .unary = expl},
    {"exp2", OP_EXP2, .unary = exp2l},
    {"expm1", OP_EXPM1, .unary = expm1l},
    {"log", OP_LOG, .unary = logl},
    {"log2", OP_LOG2, .unary = log2l},
    {"log10", OP_LOG10, .unary = log10l},
    {"log1p", OP_LOG1P, .unary = log1pl},
    {"sin", OP_SIN, .unary = sinl},
    {"cos", OP_COS, .unary = cosl},
    {"tan", OP_TAN, .unary = tanl},
    {"asin", OP_ASIN, .unary = asinl},
    {"acos", OP_ACOS, .unary = acosl},
    {"atan", OP_ATAN, .unary = atanl},
    {"sinh", OP_SINH, .unary = sinhl},
    {"cosh", OP_COSH, .unary = coshl},
    {"tanh", OP_TANH, .unary = tanhl},
    {"asinh", OP_ASINH, .unary = asinhl},
    {"acosh", OP_ACOSH, .unary = acoshl},
    {"atanh", OP_ATANH, .unary = atanhl},
    {"sigmoid", OP_SIGMOID, .unary = sigmoid},
    {"erf", OP_ERF, .unary = erfl},
    {"erfc", OP_ERFC, .unary = erfcl},
    {"lgamma", OP_LGAMMA, .unary = lgammal, .floor = 1},
    {"silu", OP_SILU, .unary = silu, .floor = 1e-30},
    {"gelu", OP_GELU, .unary = gelu, .floor = 0.1},
    {"gelu_tanh", OP_GELU_TANH, .unary = gelu_tanh, .floor = 0.1},
    {"remainder", OP_REMAINDER, .binary = floor_remainder},
    {"hypot", OP_HYPOT, .binary = hypotl},
    {"pow", OP_POW, .binary = powl},
    {"atan2", OP_ATAN2, .binary = atan2l},
    {"xlogy", OP_XLOGY, .binary = x_log_y},
    {"logaddexp", OP_LOGADDEXP, .binary = log_add_exp, .floor = 1},
};

typedef struct {
  DType dtype;
  double least, epsilon, greatest;
} Format;

static const Format float32 = {DTYPE_FLOAT32, FLT_TRUE_MIN, FLT_EPSILON, FLT_MAX};
static const Format float64 = {DTYPE_FLOAT64, DBL_TRUE_MIN, DBL_EPSILON, DBL_MAX};

// An odd multiplier visits every pattern of bits once, and spreads any stretch of them evenly.
// Where the patterns are too many to try, every other one is brought near 1.
static double argument(const Format *format, uint64_t i, int operand, bool is_sample) {
  uint64_t pattern = i * (operand == 0 ? 0x9e3779b99e3779b1 : 0xb504f3336a09e667);
  double wide;
  float narrow;
  memcpy(&wide, &pattern, sizeof wide);
  memcpy(&narrow, &(uint32_t){(uint32_t)pattern}, sizeof narrow);
  double x = format == &float32 ? narrow : wide;
  if (!is_sample || i % 2 == 0) return x;
  int exponent;
  double fraction = frexp(x, &exponent);
  return ldexp(fraction, exponent % 12);
}

// The distance from the power of two at or below a number to the next number.
static double ulp_at(double size, const Format *format) {
  uint64_t pattern;
  memcpy(&pattern, &size, sizeof pattern);
  pattern &= (uint64_t)0x7ff << 52;
  memcpy(&size, &pattern, sizeof size);
  return size * format->epsilon > format->least ? size * format->epsilon : format->least;
}

// Infinity counts as the number after the greatest.
static double error_in_ulps(double got, Exact exact, double floor, const Format *format) {
  double near = (double)exact;
  if (isnan(got) || isnan(near)) return isnan(got) && isnan(near) ? 0 : INFINITY;
  if (isinf(got)) return got * near > 0 && fabs(near) >= format->greatest ? 0 : INFINITY;
  if (isinf(near)) return INFINITY;
  return (double)(fabsl(got - exact) / ulp_at(fabs(near) > floor ? near : floor, format));
}

typedef struct {
  double in[2][TILE], got[TILE], fine[TILE];
} Trial;

static void evaluate(const Function *f, DType dtype, const Trial *trial, double *out) {
  const Lane *lane = lane_for(dtype);
  TileBuffer a, b;
  lane->load(&a, trial->in[0], DTYPE_FLOAT64, sizeof(double), TILE);
  if (f->binary) lane->load(&b, trial->in[1], DTYPE_FLOAT64, sizeof(double), TILE);
  lane->map(f->id, &(Tile){&a, {&a, &b}, .n = TILE});
  lane->store(out, DTYPE_FLOAT64, sizeof(double), &a, TILE);
}

static Exact exact_result(const Function *f, const Format *format, const Trial *trial, int i) {
  if (format == &float32) return trial->fine[i];
  double a = trial->in[0][i], b = trial->in[1][i];
  if (f->unary) return f->unary(a);
  return f->binary(a, b);
}

static void measure(const Function *f, const Format *format, int bits) {
  bool is_sample = bits < 32 || f->binary || format == &float64;
  double worst = 0, at[2] = {0};
  Trial trial = {0};
  for (uint64_t first = 0; first < (uint64_t)1 << bits; first += TILE) {
    for (int k = 0; k < (f->binary ? 2 : 1); k++) {
      for (int i = 0; i < TILE; i++) trial.in[k][i] = argument(format, first + i, k, is_sample);
    }
    evaluate(f, format->dtype, &trial, trial.got);
    if (format == &float32) evaluate(f, DTYPE_FLOAT64, &trial, trial.fine);
    for (int i = 0; i < TILE; i++) {
      double floor = trial.in[0][i] < 0 || trial.in[1][i] < 0 ? f->floor : 0;
      double error = error_in_ulps(trial.got[i], exact_result(f, format, &trial, i), floor, format);
      if (error > worst) worst = error, at[0] = trial.in[0][i], at[1] = trial.in[1][i];
    }
  }
  printf("%-10s %s %s %8.3f at %.17g", f->name, cpu_instruction_set(), dtype_name(format->dtype),
         worst, at[0]);
  if (f->binary) printf(", %.17g", at[1]);
  puts("");
  fflush(stdout);
}

static bool is_listed(const char *name, char **names) {
  while (*names && strcmp(*names, name) != 0) names++;
  return *names != NULL;
}

int main(int argc, char **argv) {
  static Context ctx;
  if (argc < 3 || !cpu_start(&ctx)) return EXIT_FAILURE;
  for (const Function *f = functions; f < functions + sizeof functions / sizeof *f; f++) {
    if (argc > 3 && !is_listed(f->name, argv + 3)) continue;
    measure(f, &float32, (int)strtol(argv[1], NULL, 10));
    measure(f, &float64, (int)strtol(argv[2], NULL, 10));
  }
  return EXIT_SUCCESS;
}
