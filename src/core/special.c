// Both functions reflect a negative argument, step a small one up by their recurrence, and then
// sum the asymptotic series in the Bernoulli numbers.
#include "core/special.h"

#include <math.h>

enum { SERIES_TERMS = 7, SERIES_START = 15, MAX_ORDER = 170 };

// B2, B4, ..., B14
static const double bernoulli[SERIES_TERMS] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                               5.0 / 66, -691.0 / 2730, 7.0 / 6};

// cot(pi x), reduced first so that it stays accurate for large x.
static double cot_pi(double x) { return 1 / tan(M_PI * (x - round(x))); }

double digamma(double x) {
  if (x == 0) return copysign(INFINITY, -x);
  if (x < 0) return x == floor(x) ? NAN : digamma(1 - x) - M_PI * cot_pi(x);
  double sum = 0;
  while (x < SERIES_START) {
    sum -= 1 / x;
    x += 1;
  }
  double power = 1;
  for (int k = 1; k <= SERIES_TERMS; k++) {
    power /= x * x;
    sum -= bernoulli[k - 1] / (2 * k) * power;
  }
  return sum + log(x) - 0.5 / x;
}

// The n-th derivative of cot, as a polynomial in c = cot: each step uses cot' = -(1 + cot^2).
static double cot_derivative(double c, int n) {
  double terms[MAX_ORDER + 3] = {0, 1};
  for (int step = 1; step <= n; step++) {
    double below = 0;
    for (int k = 0; k <= step + 1; k++) {
      double old = terms[k];
      terms[k] = -(k - 1) * below - (k + 1) * terms[k + 1];
      below = old;
    }
  }
  double value = terms[n + 1];
  for (int k = n; k >= 0; k--) value = value * c + terms[k];
  return value;
}

// The sum of (x + k)^-s over k from 0, for x > 0.
static double hurwitz_zeta(double s, double x) {
  double sum = 0;
  while (x < SERIES_START + s) {
    sum += pow(x, -s);
    x += 1;
  }
  double term = s / 2 * pow(x, -s - 1);
  for (int k = 1; k <= SERIES_TERMS; k++) {
    sum += bernoulli[k - 1] * term;
    term *= (s + 2 * k - 1) * (s + 2 * k) / ((2 * k + 1) * (2 * k + 2) * x * x);
  }
  return sum + pow(x, 1 - s) / (s - 1) + pow(x, -s) / 2;
}

double polygamma(double x, double order) {
  if (!(order >= 1 && order <= MAX_ORDER)) return NAN;
  int n = (int)order;
  double sign = n % 2 ? 1 : -1;
  if (x > 0 || isnan(x)) return sign * tgamma(n + 1) * hurwitz_zeta(n + 1, x);
  if (x == floor(x)) return sign * INFINITY;
  return -sign * polygamma(1 - x, n) - pow(M_PI, n + 1) * cot_derivative(cot_pi(x), n);
}
