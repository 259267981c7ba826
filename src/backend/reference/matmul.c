// The matrix product. Each result is summed from its first term to its last.
#include "backend/reference/kernels.h"

static void multiply_integers(const Tensor *a, const Tensor *b, const Tensor *out) {
  for (int64_t i = 0; i < out->numel && !is_interrupted(); i++) {
    Place place = place_of(i, out->ndim, out->shape);
    Place in_a = place, in_b = place;
    in_a.at[out->ndim - 1] = in_b.at[out->ndim - 2] = 0;
    Line row = line_at(a, &in_a, out->ndim - 1), column = line_at(b, &in_b, out->ndim - 2);
    int64_t sum = 0;
    for (int64_t k = 0; k < last_extent(a); k++) {
      sum += line_get(row, k).integer * line_get(column, k).integer;
    }
    element_set(out, &place, scalar_integer(sum));
  }
}

// The matrix at the batch position of `place`, as row-major doubles.
static void read_matrix(const Tensor *tensor, Place place, double *matrix) {
  int64_t width = last_extent(tensor);
  for (int64_t i = 0; i < tensor->shape[tensor->ndim - 2]; i++) {
    place.at[place.ndim - 2] = i;
    line_copy(line_of_doubles(matrix + i * width), line_at(tensor, &place, place.ndim - 1), width);
  }
}

enum { TERMS = 4 };

// A whole row of sums grows at once, a few terms at a time, so that additions need not wait.
static void multiply_row(Line row, int64_t depth, const double *restrict matrix, int64_t width,
                         double *restrict sums) {
  for (int64_t j = 0; j < width; j++) sums[j] = 0;
  int64_t k = 0;
  for (; k + TERMS <= depth; k += TERMS) {
    double factors[TERMS];
    for (int t = 0; t < TERMS; t++) factors[t] = line_get(row, k + t).real;
    for (int64_t j = 0; j < width; j++) {
      for (int t = 0; t < TERMS; t++) sums[j] += factors[t] * matrix[(k + t) * width + j];
    }
  }
  for (; k < depth; k++) {
    for (int64_t j = 0; j < width; j++) sums[j] += line_get(row, k).real * matrix[k * width + j];
  }
}

static bool multiply_floats(Context *ctx, const Tensor *a, const Tensor *b, const Tensor *out) {
  int64_t depth = last_extent(a), width = last_extent(out);
  int last = out->ndim - 1;
  double *matrix = scope_allocate(ctx, depth * width, sizeof(double));
  double *sums = scope_allocate(ctx, width, sizeof(double));
  if (!matrix || !sums) return false;
  Place place = {.ndim = out->ndim};
  do {
    if (place.at[last - 1] == 0) read_matrix(b, place, matrix);
    multiply_row(line_at(a, &place, last), depth, matrix, width, sums);
    line_copy(line_at(out, &place, last), line_of_doubles(sums), width);
  } while (next_line(&place, out->shape) && !is_interrupted());
  return true;
}

bool reference_matmul(Context *ctx, const Call *call) {
  const Tensor *a = call->inputs[0], *b = call->inputs[1], *out = call->outputs[0];
  if (dtype_is_float(out->dtype)) return multiply_floats(ctx, a, b, out);
  multiply_integers(a, b, out);
  return true;
}
