// An input of the targets that take patterns. After a byte of choices, it has three lines:
//
//   b (h p) -> b h p
//   26,4H         shapes: a character for each extent, of which H and G are huge and - is -1
//   p=2 q=3       sizes
#ifndef WICK_FUZZ_CASE_H
#define WICK_FUZZ_CASE_H

#include "harness.h"

// More elements than this are planned for, but not computed.
enum { MOST_COMPUTED = 2048 };

typedef struct {
  int choices;
  Request request;
  int n_shapes; // at least one
  Shape shapes[MAX_EINSUM_OPERANDS + 1];
} Case;

void read_case(Context *ctx, Text input, Case *c);

// The count of elements, if each extent of 0 were 1.
double span_of(int ndim, const int64_t *dims);

// Small integers that are never 0, of at most that size. They depend on the shape and `salt`.
Tensor *sample_tensor(Context *ctx, DType dtype, const Shape *shape, int most, int salt);

#endif
