#include <math.h>
#include <string.h>

#include "backend/reference/kernels.h"

Place place_of(int64_t i, int ndim, const int64_t *shape) {
  Place place = {.ndim = ndim};
  for (int d = ndim - 1; d >= 0; d--) {
    place.at[d] = i % shape[d];
    i /= shape[d];
  }
  return place;
}

static void *address(const Tensor *tensor, const Place *place) {
  int64_t offset = 0;
  const int64_t *at = place->at + place->ndim - tensor->ndim;
  for (int d = 0; d < tensor->ndim; d++) {
    offset += tensor->shape[d] > 1 ? at[d] * tensor->strides[d] : 0;
  }
  return (char *)tensor_data(tensor) + offset * dtype_size(tensor->dtype);
}

Line line_at(const Tensor *tensor, const Place *place, int dim) {
  int64_t stride = dim < 0 ? 0 : broadcast_stride(tensor, place->ndim, dim);
  return (Line){address(tensor, place), stride * dtype_size(tensor->dtype), tensor->dtype};
}

void line_copy(Line to, Line from, int64_t length) {
  if (to.dtype != DTYPE_FLOAT64 || from.dtype != DTYPE_FLOAT64) {
    for (int64_t i = 0; i < length; i++) line_set(to, i, line_get(from, i));
  } else if (to.step == sizeof(double) && from.step == sizeof(double)) {
    memmove(to.first, from.first, (size_t)length * sizeof(double));
  } else {
    for (int64_t i = 0; i < length; i++) *double_at(to, i) = *double_at(from, i);
  }
}

Scalar element_get(const Tensor *tensor, const Place *place) {
  return scalar_load(address(tensor, place), tensor->dtype);
}

void element_set(const Tensor *tensor, const Place *place, Scalar value) {
  scalar_store(address(tensor, place), tensor->dtype, value);
}

static bool either_is_float(Scalar a, Scalar b) {
  return a.category == CATEGORY_FLOAT || b.category == CATEGORY_FLOAT;
}

static bool is_nan(Scalar value) { return isnan(scalar_to_real(value)); }

Scalar scalar_add(Scalar a, Scalar b) {
  if (either_is_float(a, b)) return scalar_real(scalar_to_real(a) + scalar_to_real(b));
  return scalar_integer(a.integer + b.integer);
}

Scalar scalar_multiply(Scalar a, Scalar b) {
  if (either_is_float(a, b)) return scalar_real(scalar_to_real(a) * scalar_to_real(b));
  return scalar_integer(a.integer * b.integer);
}

int scalar_compare(Scalar a, Scalar b) {
  if (!either_is_float(a, b)) return (a.integer > b.integer) - (a.integer < b.integer);
  if (is_nan(a) || is_nan(b)) return is_nan(a) - is_nan(b);
  return (scalar_to_real(a) > scalar_to_real(b)) - (scalar_to_real(a) < scalar_to_real(b));
}

bool scalar_beats(Scalar a, Scalar best, bool wants_largest) {
  if (is_nan(a) || is_nan(best)) return !is_nan(best);
  return wants_largest ? scalar_compare(a, best) > 0 : scalar_compare(a, best) < 0;
}
