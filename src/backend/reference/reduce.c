// Kernels that fold many elements into one.
#include "backend/reference/kernels.h"

static Scalar fold(OpId id, Scalar total, Scalar value) {
  if (id == OP_PROD) return scalar_multiply(total, value);
  if (id == OP_SUM || id == OP_MEAN) return scalar_add(total, value);
  return scalar_beats(value, total, id == OP_AMAX) ? value : total;
}

// Folds the `count` elements that lie at `start` plus each place of `reduced`.
static Scalar fold_block(const Call *call, const Place *start, const Shape *reduced,
                         int64_t count) {
  OpId id = call->op->id;
  Scalar total = scalar_integer(id == OP_PROD);
  int64_t length = reduced->ndim > 0 ? reduced->dims[reduced->ndim - 1] : 1;
  Place within = {.ndim = reduced->ndim};
  for (int64_t k = 0; k < count && !is_interrupted();
       k += length, next_line(&within, reduced->dims)) {
    Place place = within;
    for (int d = 0; d < place.ndim; d++) place.at[d] += start->at[d];
    Line line = line_at(call->inputs[0], &place, place.ndim - 1);
    for (int64_t i = 0; i < length && !is_interrupted(); i++) {
      total = k + i == 0 ? line_get(line, i) : fold(id, total, line_get(line, i));
    }
  }
  return id == OP_MEAN ? scalar_real(scalar_to_real(total) / (double)count) : total;
}

bool reference_reduce(Context *ctx, const Call *call) {
  (void)ctx;
  const ReduceAttrs *attrs = call->attrs;
  const Tensor *x = call->inputs[0];
  const Tensor *out = call->outputs[0];
  Shape kept = tensor_shape(x);
  Shape reduced = kept;
  for (int d = 0; d < x->ndim; d++) (has_dim(attrs->dims, d) ? &kept : &reduced)->dims[d] = 1;

  // The output is row-major, and so has its results in the order of the places that are kept.
  Line results = {tensor_data(out), dtype_size(out->dtype), out->dtype};
  for (int64_t i = 0; i < out->numel && !is_interrupted(); i++) {
    Place start = place_of(i, kept.ndim, kept.dims);
    line_set(results, i, fold_block(call, &start, &reduced, x->numel / out->numel));
  }
  return true;
}
