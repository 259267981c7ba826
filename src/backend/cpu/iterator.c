#include "backend/cpu/iterator.h"

#include <stdlib.h>

void iterator_init(Iterator *it, int ndim, const int64_t *shape) {
  it->ndim = ndim;
  it->n_operands = 0;
  it->count = 1;
  for (int d = 0; d < ndim; d++) {
    it->shape[ndim - 1 - d] = shape[d];
    it->count *= shape[d];
  }
}

void iterator_add_strided(Iterator *it, const Tensor *tensor, const int64_t *strides) {
  int operand = it->n_operands++;
  it->data[operand] = tensor_data(tensor);
  for (int d = 0; d < it->ndim; d++) {
    it->strides[operand][it->ndim - 1 - d] = strides[d] * dtype_size(tensor->dtype);
  }
}

void iterator_add(Iterator *it, const Tensor *tensor) {
  int64_t strides[MAX_RANK];
  for (int d = 0; d < it->ndim; d++) strides[d] = broadcast_stride(tensor, it->ndim, d);
  iterator_add_strided(it, tensor, strides);
}

static void swap(int64_t *a, int64_t *b) {
  int64_t kept = *a;
  *a = *b;
  *b = kept;
}

void iterator_swap(Iterator *it, int dim, int other) {
  swap(&it->shape[dim], &it->shape[other]);
  for (int k = 0; k < it->n_operands; k++) swap(&it->strides[k][dim], &it->strides[k][other]);
}

// A stride of 0 goes outermost, where it costs least.
static uint64_t distance(int64_t stride) { return (uint64_t)llabs(stride) - 1; }

void iterator_sort(Iterator *it, int operand) {
  const int64_t *strides = it->strides[operand];
  for (int d = 1; d < it->ndim; d++) {
    for (int at = d; at > 0 && distance(strides[at]) < distance(strides[at - 1]); at--) {
      iterator_swap(it, at, at - 1);
    }
  }
}

static bool continues(const Iterator *it, int inner, int outer) {
  for (int k = 0; k < it->n_operands; k++) {
    if (it->strides[k][outer] != it->strides[k][inner] * it->shape[inner]) return false;
  }
  return true;
}

void iterator_merge(Iterator *it) {
  int kept = 0;
  for (int d = 0; d < it->ndim; d++) {
    if (it->shape[d] == 1) continue;
    if (kept > 0 && continues(it, kept - 1, d)) {
      it->shape[kept - 1] *= it->shape[d];
    } else {
      iterator_swap(it, kept++, d);
    }
  }
  if (kept == 0) {
    it->shape[kept++] = 1;
    for (int k = 0; k < it->n_operands; k++) it->strides[k][0] = 0;
  }
  it->ndim = kept;
}

void iterator_drop(Iterator *it, int dim) {
  it->count /= it->shape[dim];
  it->shape[dim] = 1;
}

static void advance(Run *run, int dim, int64_t steps) {
  run->at[dim] += steps;
  for (int k = 0; k < run->it->n_operands; k++) run->data[k] += steps * run->it->strides[k][dim];
}

static void measure(Run *run) {
  int64_t left = min_int64(run->end - run->position, run->it->shape[0] - run->at[0]);
  run->length = min_int64(left, run->max_length);
}

Run run_first(const Iterator *it, int64_t begin, int64_t end, int64_t max_length) {
  Run run = {.it = it, .position = begin, .end = end, .max_length = max_length};
  for (int k = 0; k < it->n_operands; k++) run.data[k] = it->data[k];
  for (int d = 0; d < it->ndim && begin > 0; d++) {
    advance(&run, d, begin % it->shape[d]);
    begin /= it->shape[d];
  }
  measure(&run);
  return run;
}

void run_next(Run *run) {
  const Iterator *it = run->it;
  run->position += run->length;
  advance(run, 0, run->length);
  for (int d = 0; d + 1 < it->ndim && run->at[d] == it->shape[d]; d++) {
    advance(run, d, -it->shape[d]);
    advance(run, d + 1, 1);
  }
  measure(run);
}
