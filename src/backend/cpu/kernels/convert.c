// Between the lane and elements of any dtype, at any stride.
#include <string.h>

#include "backend/cpu/kernels/variant.h"
#include "core/half.h"

#if defined(LANE_bool)
#define FROM_REAL(x) ((x) != 0)
#define FROM_INTEGER(x) ((x) != 0)
#elif defined(LANE_i64)
#define FROM_REAL(x) truncate_to_integer(x)
#define FROM_INTEGER(x) (x)
#else
#define FROM_REAL(x) ((number)(x))
#define FROM_INTEGER(x) ((number)(x))
#endif

SPECIALIZED number read_element(const void *from, DType dtype) {
  switch (dtype) {
  case DTYPE_BOOL:
  case DTYPE_UINT8: return FROM_INTEGER(*(const uint8_t *)from);
  case DTYPE_INT8: return FROM_INTEGER(*(const int8_t *)from);
  case DTYPE_INT16: return FROM_INTEGER(*(const int16_t *)from);
  case DTYPE_INT32: return FROM_INTEGER(*(const int32_t *)from);
  case DTYPE_INT64: return FROM_INTEGER(*(const int64_t *)from);
  case DTYPE_FLOAT16: return FROM_REAL(float16_to_float(*(const uint16_t *)from));
  case DTYPE_BFLOAT16: return FROM_REAL(bfloat16_to_float(*(const uint16_t *)from));
  case DTYPE_FLOAT32: return FROM_REAL(*(const float *)from);
  default: return FROM_REAL(*(const double *)from);
  }
}

SPECIALIZED void write_element(void *to, DType dtype, number value) {
  int64_t integer = LANE_IS_REAL ? truncate_to_integer((double)value) : (int64_t)value;
  switch (dtype) {
  case DTYPE_BOOL: *(uint8_t *)to = value != 0; break;
  case DTYPE_UINT8:
  case DTYPE_INT8: *(uint8_t *)to = (uint8_t)integer; break;
  case DTYPE_INT16: *(int16_t *)to = (int16_t)integer; break;
  case DTYPE_INT32: *(int32_t *)to = (int32_t)integer; break;
  case DTYPE_INT64: *(int64_t *)to = integer; break;
  case DTYPE_FLOAT16: *(uint16_t *)to = float16_from_float((float)value); break;
  case DTYPE_BFLOAT16: *(uint16_t *)to = bfloat16_from_float((float)value); break;
  case DTYPE_FLOAT32: *(float *)to = (float)value; break;
  default: *(double *)to = (double)value; break;
  }
}

// The contiguous loops stand apart because only they vectorize.
SPECIALIZED void load_as(DType dtype, number *restrict to, const char *restrict from,
                         int64_t stride, int64_t n) {
  if (stride == dtype_size(dtype)) {
    for (int64_t i = 0; i < n; i++) to[i] = read_element(from + i * dtype_size(dtype), dtype);
  } else {
    for (int64_t i = 0; i < n; i++) to[i] = read_element(from + i * stride, dtype);
  }
}

SPECIALIZED void store_as(DType dtype, char *restrict to, int64_t stride,
                          const number *restrict from, int64_t n) {
  if (stride == dtype_size(dtype)) {
    for (int64_t i = 0; i < n; i++) write_element(to + i * dtype_size(dtype), dtype, from[i]);
  } else {
    for (int64_t i = 0; i < n; i++) write_element(to + i * stride, dtype, from[i]);
  }
}

static void repeat(number *to, number value, int64_t n) {
  for (int64_t i = 0; i < n; i++) to[i] = value;
}

void VARIANT(load)(void *to, const void *from, DType dtype, int64_t stride, int64_t n) {
  if (stride == 0) {
    repeat(to, read_element(from, dtype), n);
    return;
  }
  switch (dtype) {
  case DTYPE_BOOL:
  case DTYPE_UINT8: load_as(DTYPE_UINT8, to, from, stride, n); break;
  case DTYPE_INT8: load_as(DTYPE_INT8, to, from, stride, n); break;
  case DTYPE_INT16: load_as(DTYPE_INT16, to, from, stride, n); break;
  case DTYPE_INT32: load_as(DTYPE_INT32, to, from, stride, n); break;
  case DTYPE_INT64: load_as(DTYPE_INT64, to, from, stride, n); break;
  case DTYPE_FLOAT16: load_as(DTYPE_FLOAT16, to, from, stride, n); break;
  case DTYPE_BFLOAT16: load_as(DTYPE_BFLOAT16, to, from, stride, n); break;
  case DTYPE_FLOAT32: load_as(DTYPE_FLOAT32, to, from, stride, n); break;
  default: load_as(DTYPE_FLOAT64, to, from, stride, n); break;
  }
}

void VARIANT(store)(void *to, DType dtype, int64_t stride, const void *from, int64_t n) {
  switch (dtype) {
  case DTYPE_BOOL: store_as(DTYPE_BOOL, to, stride, from, n); break;
  case DTYPE_UINT8:
  case DTYPE_INT8: store_as(DTYPE_UINT8, to, stride, from, n); break;
  case DTYPE_INT16: store_as(DTYPE_INT16, to, stride, from, n); break;
  case DTYPE_INT32: store_as(DTYPE_INT32, to, stride, from, n); break;
  case DTYPE_INT64: store_as(DTYPE_INT64, to, stride, from, n); break;
  case DTYPE_FLOAT16: store_as(DTYPE_FLOAT16, to, stride, from, n); break;
  case DTYPE_BFLOAT16: store_as(DTYPE_BFLOAT16, to, stride, from, n); break;
  case DTYPE_FLOAT32: store_as(DTYPE_FLOAT32, to, stride, from, n); break;
  default: store_as(DTYPE_FLOAT64, to, stride, from, n); break;
  }
}
