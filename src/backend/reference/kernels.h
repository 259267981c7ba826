// The reference kernels, and how they reach an element.
#ifndef WICK_BACKEND_REFERENCE_KERNELS_H
#define WICK_BACKEND_REFERENCE_KERNELS_H

#include "core/primitive.h"

// A place in a tensor, as an offset along each dimension.
typedef struct {
  int ndim;
  int64_t at[MAX_RANK];
} Place;

// The place of the i-th element of a shape, in row-major order.
Place place_of(int64_t i, int ndim, const int64_t *shape);

// These broadcast: the place may have more dimensions than the tensor.
Scalar element_get(const Tensor *tensor, const Place *place);
void element_set(const Tensor *tensor, const Place *place, Scalar value);

// The elements from a place on along one of its dimensions, which loops step through.
typedef struct {
  char *first;
  int64_t step; // in bytes
  DType dtype;
} Line;

// It broadcasts too. At rank 0, `dim` is -1.
Line line_at(const Tensor *tensor, const Place *place, int dim);

// Gradient checks spend their time here, in float64.
static inline Scalar line_get(Line line, int64_t i) {
  const char *element = line.first + i * line.step;
  return line.dtype == DTYPE_FLOAT64 ? scalar_real(*(const double *)element)
                                     : scalar_load(element, line.dtype);
}

static inline void line_set(Line line, int64_t i, Scalar value) {
  char *element = line.first + i * line.step;
  if (line.dtype == DTYPE_FLOAT64) {
    *(double *)element = scalar_to_real(value);
  } else {
    scalar_store(element, line.dtype, value);
  }
}

static inline int64_t last_extent(const Tensor *tensor) {
  return tensor->ndim > 0 ? tensor->shape[tensor->ndim - 1] : 1;
}

// Arithmetic in doubles if either operand is a float, and otherwise in wrapping integers.
Scalar scalar_add(Scalar a, Scalar b);
Scalar scalar_multiply(Scalar a, Scalar b);

// Negative, zero or positive. NaN equals NaN and is above all else.
int scalar_compare(Scalar a, Scalar b);

// Whether `a` replaces `best` in a search for the largest or the smallest. NaN wins both.
bool scalar_beats(Scalar a, Scalar best, bool wants_largest);

bool reference_pointwise(Context *ctx, const Call *call);
bool reference_copy(Context *ctx, const Call *call);
bool reference_range(Context *ctx, const Call *call);
bool reference_random(Context *ctx, const Call *call);
bool reference_take(Context *ctx, const Call *call);
bool reference_put(Context *ctx, const Call *call);
bool reference_nonzero(Context *ctx, const Call *call);
bool reference_reduce(Context *ctx, const Call *call);
bool reference_arg_extreme(Context *ctx, const Call *call);
bool reference_argsort(Context *ctx, const Call *call);
bool reference_search(Context *ctx, const Call *call);
bool reference_scan(Context *ctx, const Call *call);
bool reference_matmul(Context *ctx, const Call *call);
bool reference_triangular_solve(Context *ctx, const Call *call);

#endif
