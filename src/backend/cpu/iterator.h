// Walks several strided operands over one shape, in runs along the innermost dimension.
//
//   for (Run run = run_first(&it, begin, end, TILE); run.length > 0; run_next(&run)) ...
#ifndef WICK_BACKEND_CPU_ITERATOR_H
#define WICK_BACKEND_CPU_ITERATOR_H

#include "core/tensor.h"

enum { MAX_OPERANDS = 4 };

// Unlike everywhere else, dimension 0 is the innermost, and strides count bytes.
typedef struct {
  int ndim, n_operands;
  int64_t count;
  int64_t shape[MAX_RANK];
  int64_t strides[MAX_OPERANDS][MAX_RANK];
  char *data[MAX_OPERANDS];
} Iterator;

void iterator_init(Iterator *it, int ndim, const int64_t *shape);

// Adds an operand, which is broadcast to the shape.
void iterator_add(Iterator *it, const Tensor *tensor);

// Adds an operand that starts where `tensor` does, with the given stride for each dimension.
void iterator_add_strided(Iterator *it, const Tensor *tensor, const int64_t *strides);

// Reorders the dimensions so that the walk follows one operand's memory.
void iterator_sort(Iterator *it, int operand);

// Joins dimensions wherever every operand allows it, which keeps the order of the walk. It leaves
// at least one, and must come before the first run.
void iterator_merge(Iterator *it);

void iterator_swap(Iterator *it, int dim, int other);

// Leaves a dimension to the caller: the walk then visits only its first position.
void iterator_drop(Iterator *it, int dim);

typedef struct {
  const Iterator *it;
  int64_t length; // 0 after the last run
  char *data[MAX_OPERANDS];
  int64_t position, end, max_length;
  int64_t at[MAX_RANK];
} Run;

// The first of the runs, of at most `max_length` each, that cover positions [begin, end).
Run run_first(const Iterator *it, int64_t begin, int64_t end, int64_t max_length);
void run_next(Run *run);

#endif
