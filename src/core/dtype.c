#include "core/dtype.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/half.h"

static const struct {
  const char *name;
  double lowest, highest;
  int precision;
} traits[DTYPE_COUNT] = {
    [DTYPE_BOOL] = {"bool", 0, 1, 0},
    [DTYPE_UINT8] = {"uint8", 0, UINT8_MAX, 0},
    [DTYPE_INT8] = {"int8", INT8_MIN, INT8_MAX, 0},
    [DTYPE_INT16] = {"int16", INT16_MIN, INT16_MAX, 0},
    [DTYPE_INT32] = {"int32", INT32_MIN, INT32_MAX, 0},
    [DTYPE_INT64] = {"int64", -0x1p63, 0x1p63 - 1024, 0},
    [DTYPE_FLOAT16] = {"float16", -65504, 65504, 11},
    [DTYPE_BFLOAT16] = {"bfloat16", -0x1.fep127, 0x1.fep127, 8},
    [DTYPE_FLOAT32] = {"float32", -FLT_MAX, FLT_MAX, FLT_MANT_DIG},
    [DTYPE_FLOAT64] = {"float64", -DBL_MAX, DBL_MAX, DBL_MANT_DIG},
};

const char *dtype_name(DType dtype) { return traits[dtype].name; }
int dtype_precision(DType dtype) { return traits[dtype].precision; }
double dtype_lowest(DType dtype) { return traits[dtype].lowest; }
double dtype_highest(DType dtype) { return traits[dtype].highest; }

bool dtype_from_name(const char *name, DType *dtype) {
  for (DType candidate = 0; candidate < DTYPE_COUNT; candidate++) {
    if (strcmp(name, traits[candidate].name) == 0) {
      *dtype = candidate;
      return true;
    }
  }
  return false;
}

DType dtype_promote(DType a, DType b) {
  DType low = a < b ? a : b;
  DType high = a < b ? b : a;
  if (low == DTYPE_UINT8 && high == DTYPE_INT8) return DTYPE_INT16;
  if (low == DTYPE_FLOAT16 && high == DTYPE_BFLOAT16) return DTYPE_FLOAT32;
  return high;
}

DType scalar_dtype(Scalar value) {
  if (value.category == CATEGORY_FLOAT) return DTYPE_FLOAT64;
  return value.category == CATEGORY_INTEGER ? DTYPE_INT64 : DTYPE_BOOL;
}

Scalar scalar_load(const void *element, DType dtype) {
  switch (dtype) {
  case DTYPE_BOOL: return scalar_bool(*(const uint8_t *)element);
  case DTYPE_UINT8: return scalar_integer(*(const uint8_t *)element);
  case DTYPE_INT8: return scalar_integer(*(const int8_t *)element);
  case DTYPE_INT16: return scalar_integer(*(const int16_t *)element);
  case DTYPE_INT32: return scalar_integer(*(const int32_t *)element);
  case DTYPE_INT64: return scalar_integer(*(const int64_t *)element);
  case DTYPE_FLOAT16: return scalar_real(float16_to_float(*(const uint16_t *)element));
  case DTYPE_BFLOAT16: return scalar_real(bfloat16_to_float(*(const uint16_t *)element));
  case DTYPE_FLOAT32: return scalar_real(*(const float *)element);
  default: return scalar_real(*(const double *)element);
  }
}

// An integer goes straight to float: by way of double it would be rounded twice.
static float to_float(Scalar value) {
  return value.category == CATEGORY_FLOAT ? (float)value.real : (float)value.integer;
}

void scalar_store(void *element, DType dtype, Scalar value) {
  switch (dtype) {
  case DTYPE_BOOL: *(uint8_t *)element = scalar_to_real(value) != 0; break;
  case DTYPE_UINT8: *(uint8_t *)element = (uint8_t)scalar_to_integer(value); break;
  case DTYPE_INT8: *(int8_t *)element = (int8_t)scalar_to_integer(value); break;
  case DTYPE_INT16: *(int16_t *)element = (int16_t)scalar_to_integer(value); break;
  case DTYPE_INT32: *(int32_t *)element = (int32_t)scalar_to_integer(value); break;
  case DTYPE_INT64: *(int64_t *)element = scalar_to_integer(value); break;
  case DTYPE_FLOAT16: *(uint16_t *)element = float16_from_float(to_float(value)); break;
  case DTYPE_BFLOAT16: *(uint16_t *)element = bfloat16_from_float(to_float(value)); break;
  case DTYPE_FLOAT32: *(float *)element = to_float(value); break;
  default: *(double *)element = scalar_to_real(value); break;
  }
}

Scalar scalar_convert(Scalar value, DType dtype) {
  Element element;
  scalar_store(&element, dtype, value);
  return scalar_load(&element, dtype);
}

bool scalar_fits(Scalar value, DType dtype) {
  if (dtype_category(dtype) != CATEGORY_INTEGER) return true;
  if (value.category != CATEGORY_FLOAT && dtype == DTYPE_INT64) return true;
  double whole = trunc(scalar_to_real(value));
  return whole >= dtype_lowest(dtype) && whole <= dtype_highest(dtype);
}
