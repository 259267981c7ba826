// What the rules of forward mode share.
#ifndef WICK_OPS_TANGENTS_H
#define WICK_OPS_TANGENTS_H

#include "core/apply.h"

// Zeros where the input is constant.
Tensor *tangent_of(Context *ctx, const Forward *f, int input);

// The sum of a term for each input that has a tangent.
Tensor *sum_of_terms(Context *ctx, const Forward *f,
                     Tensor *(*term)(Context *ctx, const Forward *f, int input));

// What the op's rule of reverse mode makes of a gradient of its one output.
Tensor *pulled_back(Context *ctx, const Forward *f, int input, Tensor *grad);

// The rule of an op that is linear in all its float inputs together: the op itself.
Tensor *linear_tangent(Context *ctx, const Forward *f);

// The rule of an op whose Jacobians are symmetric, as those of a pointwise op are.
Tensor *symmetric_tangent(Context *ctx, const Forward *f);

// The rule of an op that folds dimensions of one input into each result.
Tensor *folded_tangent(Context *ctx, const Forward *f, DimSet dims);

#endif
