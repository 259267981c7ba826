// Writes in place. They are never recorded, and one that is refused changes nothing.
#ifndef WICK_OPS_WRITE_H
#define WICK_OPS_WRITE_H

#include "core/apply.h"

// Gives the outputs that the call already has the values that `apply_call` would have made, even
// where inputs overlap them. It may exchange inputs for copies.
bool write_results(Context *ctx, Call *call);

// Converts and broadcasts `source`, which may be a number, into `target`.
bool op_assign(Context *ctx, Tensor *target, Tensor *source);

// Stores the result of an op on `target`, which must have its shape and a dtype that it can take.
bool op_assign_result(Context *ctx, Tensor *target, Tensor *result);

// Fails unless the target may be written from these sources in the present grad mode.
bool check_writable(Context *ctx, Tensor *target, int n_sources, Tensor *const *sources);

// Fails for a float result in an integer target, or an integer one in a bool target.
bool check_result_dtype(Context *ctx, const Tensor *target, DType result);

#endif
