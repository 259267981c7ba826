// Kernels that work along one dimension.
#include "backend/reference/kernels.h"

static int64_t count_lines(const Tensor *out, int dim) { return out->numel / out->shape[dim]; }

static Place line_start(const Tensor *out, int dim, int64_t line) {
  Shape lines = tensor_shape(out);
  lines.dims[dim] = 1;
  return place_of(line, lines.ndim, lines.dims);
}

bool reference_arg_extreme(Context *ctx, const Call *call) {
  (void)ctx;
  int dim = ((const LineAttrs *)call->attrs)->dim;
  const Tensor *x = call->inputs[0];
  const Tensor *out = call->outputs[0];
  for (int64_t line = 0; line < count_lines(out, dim) && !is_interrupted(); line++) {
    Place start = line_start(out, dim, line);
    Place best = start;
    for (Place place = start; place.at[dim] < x->shape[dim] && !is_interrupted(); place.at[dim]++) {
      if (scalar_beats(element_get(x, &place), element_get(x, &best), call->op->id == OP_ARGMAX)) {
        best = place;
      }
    }
    element_set(out, &start, scalar_integer(best.at[dim] + 1));
  }
  return true;
}

typedef struct {
  Scalar value;
  int64_t position;
} Entry;

// Merges the two sorted parts of from[0, count) that meet at `middle`. A tie goes to the first.
static void merge(Entry *to, const Entry *from, int64_t middle, int64_t count, int direction) {
  for (int64_t i = 0, left = 0, right = middle; i < count && !is_interrupted(); i++) {
    bool takes_left =
        right == count ||
        (left < middle && direction * scalar_compare(from[left].value, from[right].value) <= 0);
    to[i] = from[takes_left ? left++ : right++];
  }
}

// A stable sort, by way of as many spare entries. Gives whichever array has the result.
static const Entry *sort(Entry *entries, Entry *spare, int64_t count, int direction) {
  for (int64_t width = 1; width < count && !is_interrupted(); width *= 2) {
    for (int64_t first = 0; first < count; first += 2 * width) {
      int64_t length = min_int64(2 * width, count - first);
      merge(spare + first, entries + first, min_int64(width, length), length, direction);
    }
    Entry *merged = spare;
    spare = entries;
    entries = merged;
  }
  return entries;
}

bool reference_argsort(Context *ctx, const Call *call) {
  const LineAttrs *attrs = call->attrs;
  const Tensor *x = call->inputs[0];
  const Tensor *out = call->outputs[0];
  int dim = attrs->dim;
  Entry *entries = scope_allocate(ctx, x->shape[dim], 2 * sizeof(Entry));
  if (!entries) return false;
  for (int64_t line = 0; line < count_lines(out, dim) && !is_interrupted(); line++) {
    Place place = line_start(out, dim, line);
    for (int64_t i = 0; i < x->shape[dim] && !is_interrupted(); i++) {
      place.at[dim] = i;
      entries[i] = (Entry){element_get(x, &place), i + 1};
    }
    const Entry *sorted =
        sort(entries, entries + x->shape[dim], x->shape[dim], attrs->reverse ? -1 : 1);
    for (int64_t i = 0; i < attrs->length && !is_interrupted(); i++) {
      place.at[dim] = i;
      element_set(out, &place, scalar_integer(sorted[i].position));
    }
  }
  return true;
}

bool reference_search(Context *ctx, const Call *call) {
  (void)ctx;
  const Tensor *sorted = call->inputs[0];
  const Tensor *out = call->outputs[0];
  bool goes_right = ((const SearchAttrs *)call->attrs)->goes_right;
  for (int64_t i = 0; i < out->numel && !is_interrupted(); i++) {
    Place place = place_of(i, 2, out->shape);
    Scalar value = element_get(call->inputs[1], &place);
    int64_t low = 0, high = sorted->shape[1];
    while (low < high) {
      Place middle = {2, {place.at[0], low + (high - low) / 2}};
      int order = scalar_compare(element_get(sorted, &middle), value);
      if (order < 0 || (order == 0 && goes_right)) {
        low = middle.at[1] + 1;
      } else {
        high = middle.at[1];
      }
    }
    element_set(out, &place, scalar_integer(low + 1));
  }
  return true;
}

static Scalar scan_step(const Call *call, const Place *place, Scalar previous) {
  Scalar value = element_get(call->inputs[0], place);
  if (call->op->id == OP_CUMSUM) return scalar_add(previous, value);
  Scalar product = scalar_multiply(previous, value);
  if (call->op->id == OP_CUMPROD) return product;
  return scalar_add(product, element_get(call->inputs[1], place));
}

bool reference_scan(Context *ctx, const Call *call) {
  (void)ctx;
  const LineAttrs *attrs = call->attrs;
  const Tensor *out = call->outputs[0];
  const Tensor *first_values = call->inputs[call->n_inputs - 1];
  for (int64_t line = 0; line < count_lines(out, attrs->dim) && !is_interrupted(); line++) {
    Place place = line_start(out, attrs->dim, line);
    Scalar running = {0};
    for (int64_t i = 0; i < attrs->length && !is_interrupted(); i++) {
      place.at[attrs->dim] = attrs->reverse ? attrs->length - 1 - i : i;
      running = i == 0 ? element_get(first_values, &place) : scan_step(call, &place, running);
      element_set(out, &place, running);
    }
  }
  return true;
}
