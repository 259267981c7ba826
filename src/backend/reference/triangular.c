// Triangular systems, by substitution.
#include "backend/reference/kernels.h"

// An element of the matrix in which a place lies.
static double entry(const Tensor *matrices, Place place, int64_t row, int64_t column) {
  place.at[place.ndim - 2] = row;
  place.at[place.ndim - 1] = column;
  return element_get(matrices, &place).real;
}

static bool check_diagonals(Context *ctx, const Tensor *t) {
  Shape diagonals = shape_of(t->ndim - 1, t->shape);
  int64_t n = t->shape[t->ndim - 1];
  for (int64_t i = 0; i < t->numel / n; i++) {
    Place place = place_of(i, diagonals.ndim, diagonals.dims);
    place.ndim++;
    if (entry(t, place, i % n, i % n) != 0) continue;
    Shape batch = shape_of(t->ndim - 2, t->shape);
    return refuse_matrix(ctx, &batch, i / n, "is singular");
  }
  return true;
}

bool reference_triangular_solve(Context *ctx, const Call *call) {
  const Triangle *triangle = call->attrs;
  const Tensor *t = call->inputs[1];
  const Tensor *x = call->outputs[0];
  if (!triangle->has_unit_diagonal && !check_diagonals(ctx, t)) return false;
  int64_t n = t->shape[t->ndim - 1];
  for (int64_t i = 0; i < x->numel && !is_interrupted(); i++) {
    Place place = place_of(triangle->is_upper ? x->numel - 1 - i : i, x->ndim, x->shape);
    int64_t row = place.at[x->ndim - 2];
    int64_t column = place.at[x->ndim - 1];
    double value = element_get(call->inputs[0], &place).real;
    for (int64_t j = triangle->is_upper ? row + 1 : 0; j < (triangle->is_upper ? n : row); j++) {
      value -= entry(t, place, row, j) * entry(x, place, j, column);
    }
    if (!triangle->has_unit_diagonal) value /= entry(t, place, row, row);
    element_set(x, &place, scalar_real(value));
  }
  return true;
}
