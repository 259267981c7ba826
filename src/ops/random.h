// Random tensors. The generator's whole state is a tensor that holds a seed and a count of draws,
// and each element is a function of those and its position, so neither threads nor backends
// change what is drawn.
#ifndef WICK_OPS_RANDOM_H
#define WICK_OPS_RANDOM_H

#include "ops/create.h"

bool seed_generator(Context *ctx, int64_t seed);
Tensor *get_generator_state(Context *ctx);
bool set_generator_state(Context *ctx, Tensor *state);

// In [low, high).
Tensor *op_uniform(Context *ctx, const Spec *spec, double low, double high);
Tensor *op_normal(Context *ctx, const Spec *spec, double mean, double std);

// Both ends are included.
Tensor *op_randint(Context *ctx, const Spec *spec, int64_t low, int64_t high);

// The spec's shape is that of a vector.
Tensor *op_randperm(Context *ctx, const Spec *spec);

// Zeroes each element with probability p, and scales the rest to keep the mean.
Tensor *op_dropout(Context *ctx, Tensor *x, double p, bool is_training);

// In the dtype of the probabilities.
Tensor *op_bernoulli(Context *ctx, Tensor *probabilities);

// Positions in the last dimension of a vector or a matrix of weights.
Tensor *op_multinomial(Context *ctx, Tensor *weights, int64_t count, bool replacement);

// For a call that has run out of memory, so that it draws the same numbers when it is made again.
void take_back_draws(Context *ctx);

#endif
