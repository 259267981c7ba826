// The reference kernels, and how they reach an element.
#ifndef WICK_BACKEND_REFERENCE_KERNELS_H
#define WICK_BACKEND_REFERENCE_KERNELS_H

#include "core/interrupt.h"
#include "core/primitive.h"

// A place in a tensor, as an offset along each dimension.
typedef struct {
  int ndim;
  int64_t at[MAX_RANK];
} Place;

// The place of the i-th element of a shape, in row-major order.
Place place_of(int64_t i, int ndim, const int64_t *shape);

// Moves a place to the start of the next line of a shape, or gives false after the last.
static inline bool next_line(Place *place, const int64_t *shape) {
  for (int d = place->ndim - 2; d >= 0; d--) {
    if (++place->at[d] < shape[d]) return true;
    place->at[d] = 0;
  }
  return false;
}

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

// For a line of float64, in which gradient checks spend their time.
static inline double *double_at(Line line, int64_t i) {
  return (double *)(line.first + i * line.step);
}

static inline Scalar line_get(Line line, int64_t i) {
  if (line.dtype == DTYPE_FLOAT64) return scalar_real(*double_at(line, i));
  return scalar_load(line.first + i * line.step, line.dtype);
}

static inline void line_set(Line line, int64_t i, Scalar value) {
  scalar_store(line.first + i * line.step, line.dtype, value);
}

void line_copy(Line to, Line from, int64_t length);

static inline Line line_of_doubles(double *first) {
  return (Line){(char *)first, sizeof(double), DTYPE_FLOAT64};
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
bool reference_conv(Context *ctx, const Call *call);
bool reference_max_pool(Context *ctx, const Call *call);
bool reference_triangular_solve(Context *ctx, const Call *call);

#endif
