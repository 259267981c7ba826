// Tensors on the C program's memory, and its view of theirs.
#ifndef WICK_API_ARRAYS_H
#define WICK_API_ARRAYS_H

#include "api/visit.h"

// The work of `wick_wrap`, for an open visit.
wick_tensor *wrap_array(const Visit *visit, const wick_array *array, void (*release)(void *owner),
                        void *owner);

// Marks a tensor's memory as shared, and gives a header for it that no script can change.
Tensor *lend_tensor(Context *ctx, Tensor *tensor);

// It points into the header.
wick_array array_of(const Tensor *tensor, void *data);

#endif
