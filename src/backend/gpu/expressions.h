// The pointwise ops in the kernels' language.
#ifndef WICK_BACKEND_GPU_EXPRESSIONS_H
#define WICK_BACKEND_GPU_EXPRESSIONS_H

#include "core/dtype.h"
#include "core/op_id.h"

// In terms of the operands `a`, `b` and `c`, which are of the type `real`. NULL if there is none.
const char *expression_for(OpId id, DType compute);

#endif
