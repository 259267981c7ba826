// What would be freed if some references were given up, found without giving them up.
//
// A hook or a custom rule may refer to a tensor of its own graph. Counting references cannot free
// such a cycle, so the program's collector has to be shown which of its tensors keep which of its
// functions alive.
#ifndef WICK_CORE_CENSUS_H
#define WICK_CORE_CENSUS_H

#include "core/node.h"

// A tensor, a node, or the storage of a lifted tensor.
typedef struct {
  enum { COUNTED_TENSOR, COUNTED_NODE, COUNTED_STORAGE } kind;
  void *object;
} Counted;

// Each object stands before all those that it refers to.
typedef struct {
  Counted *items;
  size_t count, capacity;
} Census;

// For one reference to each of the tensors. Free the census even if this fails.
bool census_take(Context *ctx, Census *census, size_t count, Tensor *const *tensors);
void census_free(Context *ctx, Census *census);

// The references that an object may hold. The object is NULL where it holds none.
int count_references(Counted holder);
Counted reference_at(Counted holder, int i);

#endif
