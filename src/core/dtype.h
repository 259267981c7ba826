// Element types, their promotion, and single values of any of them.
#ifndef WICK_CORE_DTYPE_H
#define WICK_CORE_DTYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Ordered so that, with two exceptions, the later of two types is their promotion.
typedef enum {
  DTYPE_BOOL,
  DTYPE_UINT8,
  DTYPE_INT8,
  DTYPE_INT16,
  DTYPE_INT32,
  DTYPE_INT64,
  DTYPE_FLOAT16,
  DTYPE_BFLOAT16,
  DTYPE_FLOAT32,
  DTYPE_FLOAT64,
  DTYPE_COUNT
} DType;

typedef enum { CATEGORY_BOOL, CATEGORY_INTEGER, CATEGORY_FLOAT } Category;

static inline bool dtype_is_float(DType dtype) { return dtype >= DTYPE_FLOAT16; }

static inline bool dtype_is_half(DType dtype) {
  return dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16;
}

static inline Category dtype_category(DType dtype) {
  if (dtype == DTYPE_BOOL) return CATEGORY_BOOL;
  return dtype_is_float(dtype) ? CATEGORY_FLOAT : CATEGORY_INTEGER;
}

// Bytes per element; signed, because it multiplies strides.
static inline int64_t dtype_size(DType dtype) {
  static const int8_t sizes[DTYPE_COUNT] = {1, 1, 1, 2, 4, 8, 2, 2, 4, 8};
  return sizes[dtype];
}

const char *dtype_name(DType dtype);
bool dtype_from_name(const char *name, DType *dtype);

// The smallest type that holds both, by PyTorch's rules.
DType dtype_promote(DType a, DType b);

// The bits of a float type's significand, the implicit one included.
int dtype_precision(DType dtype);

// The lowest and the highest finite value of a type.
double dtype_lowest(DType dtype);
double dtype_highest(DType dtype);

// Room for one element of any type.
typedef union {
  uint8_t uint8;
  int16_t int16;
  int32_t int32;
  int64_t int64;
  float float32;
  double float64;
} Element;

// One value in the widest type of its category. Booleans are the integers 0 and 1.
typedef struct {
  Category category;
  union {
    int64_t integer;
    double real;
  };
} Scalar;

static inline Scalar scalar_bool(bool value) {
  return (Scalar){.category = CATEGORY_BOOL, .integer = value};
}

static inline Scalar scalar_integer(int64_t value) {
  return (Scalar){.category = CATEGORY_INTEGER, .integer = value};
}

static inline Scalar scalar_real(double value) {
  return (Scalar){.category = CATEGORY_FLOAT, .real = value};
}

// Truncates toward zero. C leaves NaN and values out of range undefined; here they are INT64_MIN.
static inline int64_t truncate_to_integer(double value) {
  return value >= -0x1p63 && value < 0x1p63 ? (int64_t)value : INT64_MIN;
}

static inline double scalar_to_real(Scalar value) {
  return value.category == CATEGORY_FLOAT ? value.real : (double)value.integer;
}

static inline int64_t scalar_to_integer(Scalar value) {
  return value.category == CATEGORY_FLOAT ? truncate_to_integer(value.real) : value.integer;
}

// The widest type of the scalar's category.
DType scalar_dtype(Scalar value);

Scalar scalar_load(const void *element, DType dtype);

// Floats round to the nearest; integers wrap.
void scalar_store(void *element, DType dtype, Scalar value);

// The value as `dtype` would hold it.
Scalar scalar_convert(Scalar value, DType dtype);

// False where storing into an integer type would wrap, or would meet NaN or an infinity.
bool scalar_fits(Scalar value, DType dtype);

#endif
