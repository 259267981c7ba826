// Starting vmap and jvp, and moving tensors into and out of their levels.
#ifndef WICK_AUTODIFF_LEVELS_H
#define WICK_AUTODIFF_LEVELS_H

#include "core/apply.h"
#include "core/lift.h"

// What the two kinds of level run.
bool run_mapped(Context *ctx, const Call *call, const Level *level);
bool run_with_tangents(Context *ctx, const Call *call, const Level *level);

// A tensor of the level, which requires a gradient if either part does. Under vmap there is no
// tangent.
Tensor *op_lift(Context *ctx, const Level *level, Tensor *value, Tensor *tangent);

// What a transform differentiates by: the same values at a new node, which nothing older can reach.
Tensor *op_variable(Context *ctx, Tensor *x);

#endif
