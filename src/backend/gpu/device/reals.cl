// Functions of floats. This text is there once for each of the types that a kernel uses as `real`.
FUNCTION real OF(plus)(real a, real b) { return a + b; }
FUNCTION real OF(times)(real a, real b) { return a * b; }
FUNCTION real OF(lowest)() { return -(real)INFINITY; }
FUNCTION real OF(highest)() { return (real)INFINITY; }
FUNCTION real OF(maximum)(real a, real b) { return a > b || a != a ? a : b; }
FUNCTION real OF(minimum)(real a, real b) { return a < b || a != a ? a : b; }

FUNCTION int64_t OF(whole)(real a) {
  return a >= (real)LOWEST_INTEGER && a < -(real)LOWEST_INTEGER ? (int64_t)a : LOWEST_INTEGER;
}

FUNCTION real OF(sigmoid)(real x) {
  real small = exp(-fabs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

FUNCTION real OF(normal_share)(real x) { return erfc(-x * (real)SQRT_HALF) / 2; }

FUNCTION real OF(gelu_slope)(real x) {
  return OF(normal_share)(x) + x * (real)BELL_HEIGHT * exp(-x * x / 2);
}

// x sigmoid(u), where u = x (linear + cubic x^2), and its derivative.
FUNCTION real OF(gate)(real x, real linear, real cubic) {
  return x * OF(sigmoid)(x * (linear + cubic * x * x));
}

FUNCTION real OF(gate_slope)(real x, real linear, real cubic) {
  real u = x * (linear + cubic * x * x);
  real bend = x * OF(sigmoid)(u) * OF(sigmoid)(-u); // first, since it is 0 where x^2 would overflow
  return OF(sigmoid)(u) + bend * linear + bend * x * x * 3 * cubic;
}

FUNCTION real OF(limited)(real logarithm) {
  return logarithm < LEAST_LOGARITHM ? (real)LEAST_LOGARITHM : logarithm;
}

FUNCTION bool OF(is_off_sign)(real rest, real divisor) {
  return rest != 0 && (rest < 0) != (divisor < 0);
}

FUNCTION real OF(modulo)(real a, real b) {
  real rest = fmod(a, b);
  return OF(is_off_sign)(rest, b) ? rest + b : rest;
}

FUNCTION real OF(floor_divide)(real a, real b) {
  if (b == 0) return a / b;
  real rest = fmod(a, b);
  real quotient = round((a - rest) / b) - (real)OF(is_off_sign)(rest, b);
  return quotient == 0 ? copysign((real)0, a / b) : quotient;
}

FUNCTION real OF(log_add_exp)(real a, real b) {
  return isinf(a) && a == b ? a : OF(maximum)(a, b) + log1p(exp(-fabs(a - b)));
}
