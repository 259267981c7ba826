// Copies within one dtype for which a walk along the target's lines would be slow.
#ifndef WICK_BACKEND_CPU_REORDER_H
#define WICK_BACKEND_CPU_REORDER_H

#include "backend/cpu/iterator.h"
#include "core/context.h"

enum { COPY_TO, COPY_FROM };

// The iterator has the target and the source, is merged, and follows the target. If its layout
// suits, each copies elements of `size` bytes, spoils the iterator, and gives true.
bool copy_transposed(const Context *ctx, Iterator *it, int64_t size);
bool copy_by_cells(const Context *ctx, Iterator *it, int64_t size);

#endif
