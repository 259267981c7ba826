// The optimizers' fused updates.
#ifndef WICK_OPS_UPDATE_H
#define WICK_OPS_UPDATE_H

#include "ops/join.h"

// One step of an optimizer's op, in place on `updated`: the parameter and its state, as attrs.h
// lists them. `steps` is a tensor that counts the steps so far, and counts this one too.
bool op_update(Context *ctx, OpId id, TensorList updated, Tensor *gradient, Tensor *steps,
               Tensor *lr, const UpdateAttrs *attrs);

#endif
