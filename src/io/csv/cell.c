#include "io/csv/cell.h"

#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/half.h"

// The C library has this locale ready, so getting it cannot fail.
locale_t enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }
void leave_c_locale(locale_t earlier) { freelocale(uselocale(earlier)); }

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Gives the end of the digits.
static const char *take_digits(const char *at, bool is_fraction, Decimal *decimal) {
  const uint64_t full = 1000000000000000000;
  for (; is_digit(*at); at++) {
    if (decimal->significand < full) {
      decimal->significand = 10 * decimal->significand + (uint64_t)(*at - '0');
      decimal->exponent -= is_fraction;
    } else {
      decimal->is_inexact |= *at != '0';
      decimal->exponent += !is_fraction;
    }
  }
  return at;
}

// Gives whether the text ends with it.
static bool take_exponent(const char *at, Decimal *decimal) {
  bool is_negative = *at == '-';
  at += is_negative || *at == '+';
  if (!is_digit(*at)) return false;
  int64_t exponent = 0;
  for (; is_digit(*at); at++) {
    if (exponent < INT32_MAX) exponent = 10 * exponent + (*at - '0');
  }
  decimal->exponent += is_negative ? -exponent : exponent;
  return !*at;
}

static bool is_not_finite(const char *word) {
  return strcasecmp(word, "nan") == 0 || strcasecmp(word, "inf") == 0 ||
         strcasecmp(word, "infinity") == 0;
}

bool parse_decimal(const char *text, Decimal *decimal) {
  *decimal = (Decimal){.is_negative = *text == '-'};
  const char *start = text + (*text == '-' || *text == '+');
  const char *at = take_digits(start, false, decimal);
  if (*at == '.' || *at == ',') {
    const char *mark = decimal->mark = at;
    at = take_digits(mark + 1, true, decimal);
    decimal->may_be_group =
        !*at && at - mark == 4 && mark > start && mark - start <= 3 && *start != '0';
    if (at - start == 1) return false;
  } else if (at == start) {
    decimal->is_inexact = true;
    return is_not_finite(start);
  }
  return !*at || ((*at == 'e' || *at == 'E') && take_exponent(at + 1, decimal));
}

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Where a type holds the significand and the power of ten exactly, one operation rounds correctly.
// A float's may be done in double, which has more than twice its bits.
static bool is_one_operation(const Decimal *decimal, DType dtype) {
  return !decimal->is_inexact && decimal->significand >> dtype_precision(dtype) == 0 &&
         llabs(decimal->exponent) <= (dtype == DTYPE_FLOAT64 ? 22 : 10);
}

static double scaled(const Decimal *decimal) {
  double value = (double)decimal->significand;
  double power = powers_of_ten[llabs(decimal->exponent)];
  value = decimal->exponent < 0 ? value / power : value * power;
  return decimal->is_negative ? -value : value;
}

// Of the floats on either side, the odd one: rounding that to 16 bits is as good as rounding once.
static float round_to_odd(const char *text) {
  int users_mode = fegetround();
  fesetround(FE_DOWNWARD);
  float below = strtof(text, NULL);
  fesetround(FE_UPWARD);
  float above = strtof(text, NULL);
  fesetround(users_mode);
  return float_to_bits(below) & 1 ? below : above;
}

void store_float(char *text, const Decimal *decimal, DType dtype, void *element) {
  if (decimal->mark) text[decimal->mark - text] = '.';
  if (dtype == DTYPE_FLOAT64) {
    *(double *)element = is_one_operation(decimal, dtype) ? scaled(decimal) : strtod(text, NULL);
  } else if (dtype == DTYPE_FLOAT32) {
    *(float *)element =
        is_one_operation(decimal, dtype) ? (float)scaled(decimal) : strtof(text, NULL);
  } else {
    scalar_store(element, dtype, scalar_real(round_to_odd(text)));
  }
}

bool to_integer(const Decimal *decimal, int64_t *value) {
  uint64_t size = decimal->significand;
  for (int64_t exponent = decimal->exponent; size && exponent < 0; exponent++) {
    if (size % 10 != 0) return false;
    size /= 10;
  }
  for (int64_t exponent = decimal->exponent; size && exponent > 0; exponent--) {
    if (__builtin_mul_overflow(size, 10, &size)) return false;
  }
  *value = (int64_t)(decimal->is_negative ? -size : size);
  return !decimal->is_inexact && size <= (uint64_t)INT64_MAX + decimal->is_negative;
}

bool is_truth_value(const char *text) {
  return strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0;
}

// A narrower float must also come back by way of float64, which is what is read by default.
static bool reads_back(const char *text, double value, DType dtype) {
  double wide = strtod(text, NULL);
  return dtype == DTYPE_FLOAT64 ? wide == value
                                : (float)wide == value && strtof(text, NULL) == value;
}

int format_element(const void *element, DType dtype, char *text) {
  Scalar value = scalar_load(element, dtype);
  if (!dtype_is_float(dtype)) return snprintf(text, MAX_NUMBER_SIZE, "%" PRId64, value.integer);
  if (isnan(value.real)) return snprintf(text, MAX_NUMBER_SIZE, "nan");
  for (int digits = dtype == DTYPE_FLOAT64 ? DBL_DIG : FLT_DIG;; digits++) {
    int length = snprintf(text, MAX_NUMBER_SIZE, "%.*g", digits, value.real);
    if (digits == DBL_DECIMAL_DIG || reads_back(text, value.real, dtype)) return length;
  }
}

// A name that has apostrophes of its own gets one more, so that reading can take one away.
bool needs_apostrophe(const char *name) {
  name += strspn(name, "'");
  Decimal decimal;
  size_t size = strlen(name);
  return size == 0 || strchr("=+-@", *name) || skip_blanks(name, &size) != name ||
         strncmp(name, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ||
         parse_decimal(name, &decimal);
}

const char *name_in(const char *cell) { return cell + (*cell == '\'' && needs_apostrophe(cell)); }
