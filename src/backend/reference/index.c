#include "backend/reference/kernels.h"

// The place in the first input that a place in the selection stands for.
static bool locate(Context *ctx, const Call *call, int first_index, const Place *selected,
                   Place *source) {
  const IndexAttrs *attrs = call->attrs;
  const Tensor *x = call->inputs[0];
  *source = (Place){.ndim = x->ndim};
  for (int d = 0; d < selected->ndim; d++) {
    if (attrs->walked[d] >= 0) source->at[attrs->walked[d]] = selected->at[d];
  }
  for (int k = 0; first_index + k < call->n_inputs; k++) {
    int dim = attrs->indexed[k];
    int64_t position = element_get(call->inputs[first_index + k], selected).integer;
    if (!resolve_position(ctx, position, x->shape[dim], dim, attrs->positions, &source->at[dim])) {
      return false;
    }
  }
  return true;
}

bool reference_take(Context *ctx, const Call *call) {
  const Tensor *out = call->outputs[0];
  for (int64_t i = 0; i < out->numel && !is_interrupted(); i++) {
    Place selected = place_of(i, out->ndim, out->shape);
    Place source;
    if (!locate(ctx, call, 1, &selected, &source)) return false;
    element_set(out, &selected, element_get(call->inputs[0], &source));
  }
  return true;
}

bool reference_put(Context *ctx, const Call *call) {
  const IndexAttrs *attrs = call->attrs;
  const Tensor *values = call->inputs[1];
  const Tensor *out = call->outputs[0];
  Place target;
  for (int64_t i = 0; i < values->numel && !is_interrupted(); i++) {
    Place selected = place_of(i, values->ndim, values->shape);
    if (!locate(ctx, call, 2, &selected, &target)) return false;
  }
  reference_copy(ctx, call);
  for (int64_t i = 0; i < values->numel && !is_interrupted(); i++) {
    Place selected = place_of(i, values->ndim, values->shape);
    locate(ctx, call, 2, &selected, &target);
    Scalar value = element_get(values, &selected);
    if (attrs->accumulates) value = scalar_add(element_get(out, &target), value);
    element_set(out, &target, value);
  }
  return true;
}

bool reference_nonzero(Context *ctx, const Call *call) {
  (void)ctx;
  const Tensor *mask = call->inputs[0];
  const Tensor *out = call->outputs[0];
  int64_t row = 0;
  for (int64_t i = 0; i < mask->numel && row < out->shape[0] && !is_interrupted(); i++) {
    Place place = place_of(i, mask->ndim, mask->shape);
    if (!element_get(mask, &place).integer) continue;
    for (int d = 0; d < mask->ndim; d++) {
      element_set(out, &(Place){2, {row, d}}, scalar_integer(place.at[d] + 1));
    }
    row++;
  }
  return true;
}
