// Reverse-mode differentiation. No gradient that it hands out shares memory with another tensor.
#ifndef WICK_AUTODIFF_REVERSE_H
#define WICK_AUTODIFF_REVERSE_H

#include "autodiff/claims.h"
#include "ops/join.h"

typedef struct {
  bool retain_graph, create_graph, allow_unused;
  const Claimant *claimant; // for `backward`; may be NULL
} ReverseOptions;

// Adds to `.grad` of every leaf that `output` depends on, or, if it fails, to none.
// `gradient` may be NULL where the output has one element.
bool backward(Context *ctx, Tensor *output, Tensor *gradient, ReverseOptions options);

// The gradients of `inputs`. Without items in `grad_outputs`, they are those of the outputs' sum.
TensorList gradients_of(Context *ctx, TensorList outputs, TensorList inputs,
                        TensorList grad_outputs, ReverseOptions options);

#endif
