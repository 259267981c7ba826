// Loss functions, composed from other ops.
#ifndef WICK_OPS_LOSS_H
#define WICK_OPS_LOSS_H

#include "core/apply.h"

typedef enum { REDUCTION_MEAN, REDUCTION_SUM, REDUCTION_NONE } LossReduction;

typedef struct {
  LossReduction reduction;
  Tensor *weight; // one for each class, or NULL
  bool ignores;
  int64_t ignore_index;
  double label_smoothing;
} ClassLoss;

// The classes are the second dimension, or the only one. The target holds labels, which count from
// 1; for `op_cross_entropy` it may instead hold probabilities, in the input's shape.
Tensor *op_nll_loss(Context *ctx, Tensor *log_probabilities, Tensor *labels,
                    const ClassLoss *options);
Tensor *op_cross_entropy(Context *ctx, Tensor *logits, Tensor *target, const ClassLoss *options);

Tensor *op_mse_loss(Context *ctx, Tensor *input, Tensor *target, LossReduction reduction);

#endif
