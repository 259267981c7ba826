#include <math.h>

#include "backend/reference/kernels.h"
#include "core/special.h"

static double log_gamma(double x) {
  int sign;
  return lgamma_r(x, &sign); // lgamma itself writes to a global
}

static double sigmoid(double x) { return x < 0 ? exp(x) / (1 + exp(x)) : 1 / (1 + exp(-x)); }
static double normal_share(double x) { return erfc(-x * M_SQRT1_2) / 2; }
static double gelu_argument(double x) { return x * (GELU_LINEAR + GELU_CUBIC * x * x); }

// The derivative of x sigmoid(u), where u = x (linear + cubic x^2).
static double gate_slope(double x, double linear, double cubic) {
  double u = x * (linear + cubic * x * x);
  double bend = x * sigmoid(u) * sigmoid(-u); // first, since it is 0 where x^2 would overflow
  return sigmoid(u) + bend * linear + bend * x * x * 3 * cubic;
}

static double limited(double logarithm) {
  return logarithm < LEAST_LOGARITHM ? LEAST_LOGARITHM : logarithm;
}

static double real_unary(OpId id, double x) {
  switch (id) {
  case OP_ABS: return fabs(x);
  case OP_NEG: return -x;
  case OP_SIGN: return (x > 0) - (x < 0);
  case OP_CEIL: return ceil(x);
  case OP_FLOOR: return floor(x);
  case OP_ROUND: return nearbyint(x);
  case OP_TRUNC: return trunc(x);
  case OP_EXP: return exp(x);
  case OP_EXP2: return exp2(x);
  case OP_EXPM1: return expm1(x);
  case OP_LOG: return log(x);
  case OP_LOG2: return log2(x);
  case OP_LOG10: return log10(x);
  case OP_LOG1P: return log1p(x);
  case OP_SQRT: return sqrt(x);
  case OP_RSQRT: return 1 / sqrt(x);
  case OP_SQUARE: return x * x;
  case OP_RECIPROCAL: return 1 / x;
  case OP_SIN: return sin(x);
  case OP_COS: return cos(x);
  case OP_TAN: return tan(x);
  case OP_ASIN: return asin(x);
  case OP_ACOS: return acos(x);
  case OP_ATAN: return atan(x);
  case OP_SINH: return sinh(x);
  case OP_COSH: return cosh(x);
  case OP_TANH: return tanh(x);
  case OP_ASINH: return asinh(x);
  case OP_ACOSH: return acosh(x);
  case OP_ATANH: return atanh(x);
  case OP_SIGMOID: return sigmoid(x);
  case OP_GELU: return x * normal_share(x);
  case OP_GELU_TANH: return x * sigmoid(gelu_argument(x));
  case OP_SILU: return x * sigmoid(x);
  case OP_RELU: return x < 0 ? 0 : x;
  case OP_ERF: return erf(x);
  case OP_ERFC: return erfc(x);
  case OP_LGAMMA: return log_gamma(x);
  case OP_DIGAMMA: return digamma(x);
  case OP_ISNAN: return isnan(x) != 0;
  case OP_ISINF: return isinf(x) != 0;
  case OP_ISFINITE: return isfinite(x) != 0;
  default: return NAN;
  }
}

// The remainder with the divisor's sign.
static double real_remainder(double a, double b) {
  double rest = fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// The quotient that goes with that remainder, which floor(a / b) misses where a / b rounds up.
static double real_floor_divide(double a, double b) {
  if (b == 0) return a / b;
  double rest = fmod(a, b);
  double quotient = round((a - rest) / b);
  if (rest != 0 && (rest < 0) != (b < 0)) quotient -= 1;
  return quotient == 0 ? copysign(0, a / b) : quotient;
}

static double real_maximum(double a, double b) { return a > b || isnan(a) ? a : b; }
static double real_minimum(double a, double b) { return a < b || isnan(a) ? a : b; }

static double log_add_exp(double a, double b) {
  if (isinf(a) && a == b) return a;
  return real_maximum(a, b) + log1p(exp(-fabs(a - b)));
}

static double real_function(OpId id, double a, double b, double c) {
  switch (id) {
  case OP_ADD: return a + b;
  case OP_SUB: return a - b;
  case OP_MUL: return a * b;
  case OP_DIV: return a / b;
  case OP_FLOOR_DIVIDE: return real_floor_divide(a, b);
  case OP_REMAINDER: return real_remainder(a, b);
  case OP_POW: return pow(a, b);
  case OP_ATAN2: return atan2(a, b);
  case OP_HYPOT: return hypot(a, b);
  case OP_MAXIMUM: return real_maximum(a, b);
  case OP_MINIMUM: return real_minimum(a, b);
  case OP_LOGADDEXP: return log_add_exp(a, b);
  case OP_XLOGY: return a == 0 && !isnan(b) ? 0 : a * log(b);
  case OP_BINARY_CROSS_ENTROPY: return (b - 1) * limited(log1p(-a)) - b * limited(log(a));
  case OP_GELU_BACKWARD: return a * (normal_share(b) + b * BELL_HEIGHT * exp(-b * b / 2));
  case OP_GELU_TANH_BACKWARD: return a * gate_slope(b, GELU_LINEAR, GELU_CUBIC);
  case OP_SILU_BACKWARD: return a * gate_slope(b, 1, 0);
  case OP_POLYGAMMA: return polygamma(a, b);
  case OP_RELU_BACKWARD: return b <= 0 ? 0 : a;
  case OP_TANH_BACKWARD: return a * (1 - b * b);
  case OP_SIGMOID_BACKWARD: return a * (1 - b) * b;
  case OP_EQ: return a == b;
  case OP_NE: return a != b;
  case OP_LT: return a < b;
  case OP_LE: return a <= b;
  case OP_GT: return a > b;
  case OP_GE: return a >= b;
  case OP_WHERE: return a != 0 ? b : c;
  case OP_CLAMP: return real_minimum(real_maximum(a, b), c);
  case OP_BY_SIGN: return a <= 0 ? c : b;
  case OP_LERP: return fabs(c) < 0.5 ? a + c * (b - a) : b - (1 - c) * (b - a);
  default: return real_unary(id, a);
  }
}

// A divisor of 0 has been refused. That of -1 stands apart because INT64_MIN / -1 traps.
static int64_t integer_floor_divide(int64_t a, int64_t b) {
  if (b == 0 || b == -1) return a * b;
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static int64_t integer_power(int64_t base, int64_t exponent) {
  if (base == 1 || base == -1) return exponent % 2 ? base : 1;
  if (exponent <= 0) return exponent == 0;
  int64_t root = integer_power(base, exponent / 2);
  return exponent % 2 ? root * root * base : root * root;
}

static int64_t integer_function(OpId id, int64_t a, int64_t b, int64_t c) {
  switch (id) {
  case OP_ABS: return a < 0 ? -a : a;
  case OP_NEG: return -a;
  case OP_SIGN: return (a > 0) - (a < 0);
  case OP_SQUARE: return a * a;
  case OP_RELU: return max_int64(a, 0);
  case OP_ISNAN:
  case OP_ISINF: return false;
  case OP_ISFINITE: return true;
  case OP_LOGICAL_NOT: return !a;
  case OP_BITWISE_NOT: return ~a;
  case OP_ADD: return a + b;
  case OP_SUB: return a - b;
  case OP_MUL: return a * b;
  case OP_FLOOR_DIVIDE: return integer_floor_divide(a, b);
  case OP_REMAINDER: return a - b * integer_floor_divide(a, b);
  case OP_POW: return integer_power(a, b);
  case OP_MAXIMUM: return max_int64(a, b);
  case OP_MINIMUM: return min_int64(a, b);
  case OP_EQ: return a == b;
  case OP_NE: return a != b;
  case OP_LT: return a < b;
  case OP_LE: return a <= b;
  case OP_GT: return a > b;
  case OP_GE: return a >= b;
  case OP_LOGICAL_AND: return a && b;
  case OP_LOGICAL_OR: return a || b;
  case OP_LOGICAL_XOR: return !a != !b;
  case OP_BITWISE_AND: return a & b;
  case OP_BITWISE_OR: return a | b;
  case OP_BITWISE_XOR: return a ^ b;
  case OP_SHIFT_LEFT: return b < 0 || b > 63 ? 0 : (int64_t)((uint64_t)a << b);
  case OP_SHIFT_RIGHT: return a >> (b < 0 || b > 63 ? 63 : b);
  case OP_WHERE: return a ? b : c;
  case OP_CLAMP: return min_int64(max_int64(a, b), c);
  default: return a; // ceil, floor, round and trunc
  }
}

static bool check_divisor(Context *ctx, const Tensor *divisor) {
  for (int64_t i = 0; i < divisor->numel; i++) {
    Place place = place_of(i, divisor->ndim, divisor->shape);
    if (element_get(divisor, &place).integer == 0) return fail(ctx, "integer division by zero");
  }
  return true;
}

static void map_converting(OpId id, DType compute, const Line in[3], Line out, int64_t length) {
  for (int64_t i = 0; i < length && !is_interrupted(); i++) {
    Scalar x[3];
    for (int k = 0; k < 3; k++) x[k] = scalar_convert(line_get(in[k], i), compute);
    line_set(out, i,
             dtype_is_float(compute)
                 ? scalar_real(real_function(id, x[0].real, x[1].real, x[2].real))
                 : scalar_integer(integer_function(id, x[0].integer, x[1].integer, x[2].integer)));
  }
}

// Flattened, so that choosing the function costs one jump for each element.
__attribute__((flatten)) static void map_doubles(OpId id, Line a, Line b, Line c, Line out,
                                                 int64_t length) {
  for (int64_t i = 0; i < length; i++) {
    *double_at(out, i) = real_function(id, *double_at(a, i), *double_at(b, i), *double_at(c, i));
  }
}

// A longer line takes the slower loop, which notices an interrupt.
enum { MOST_UNPOLLED = 1 << 22 };

// The first operand stands in for those that the op lacks.
static void map_line(const Call *call, const Place *start, int64_t length) {
  DType compute = ((const PointwiseAttrs *)call->attrs)->compute;
  Line in[3], out = line_at(call->outputs[0], start, start->ndim - 1);
  bool are_doubles = compute == DTYPE_FLOAT64 && out.dtype == DTYPE_FLOAT64;
  for (int k = 0; k < 3; k++) {
    in[k] = k == 0 || k < call->n_inputs ? line_at(call->inputs[k], start, start->ndim - 1) : in[0];
    are_doubles &= in[k].dtype == DTYPE_FLOAT64;
  }
  if (are_doubles && length <= MOST_UNPOLLED) {
    map_doubles(call->op->id, in[0], in[1], in[2], out, length);
  } else {
    map_converting(call->op->id, compute, in, out, length);
  }
}

// Whether each line goes on where the one before it ends, in every tensor.
static bool is_one_line(const Call *call) {
  const Tensor *out = call->outputs[0];
  bool is_one = out->is_contiguous && last_extent(out) > 1;
  for (int k = 0; k < call->n_inputs; k++) {
    const Tensor *input = call->inputs[k];
    is_one &= input->numel == 1 || (input->is_contiguous && input->numel == out->numel);
  }
  return is_one;
}

bool reference_pointwise(Context *ctx, const Call *call) {
  const PointwiseAttrs *attrs = call->attrs;
  const Tensor *out = call->outputs[0];
  OpId id = call->op->id;
  bool is_real = dtype_is_float(attrs->compute);
  bool divides = id == OP_FLOOR_DIVIDE || id == OP_REMAINDER;
  if (divides && !is_real && !check_divisor(ctx, call->inputs[1])) return false;

  Place place = {.ndim = out->ndim};
  bool is_whole = is_one_line(call);
  do {
    map_line(call, &place, is_whole ? out->numel : last_extent(out));
  } while (!is_whole && next_line(&place, out->shape) && !is_interrupted());
  return true;
}
