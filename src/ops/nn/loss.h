// Loss functions, composed from other ops.
#ifndef WICK_OPS_NN_LOSS_H
#define WICK_OPS_NN_LOSS_H

#include "core/apply.h"

typedef enum { REDUCTION_MEAN, REDUCTION_SUM, REDUCTION_NONE, REDUCTION_BATCH_MEAN } LossReduction;

Tensor *reduce_losses(Context *ctx, Tensor *losses, LossReduction reduction);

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

// The rest compare each element of the input with its own target.
typedef struct {
  Tensor *input, *target;
  LossReduction reduction;
  Tensor *weight; // it broadcasts, or is NULL
} Comparison;

Tensor *op_mse_loss(Context *ctx, const Comparison *c);
Tensor *op_l1_loss(Context *ctx, const Comparison *c);

// Both are square within a bound and straight beyond, with the slopes `delta` and 1.
Tensor *op_huber_loss(Context *ctx, const Comparison *c, double delta);
Tensor *op_smooth_l1_loss(Context *ctx, const Comparison *c, double beta);

// The input holds logarithms of probabilities.
Tensor *op_kl_div(Context *ctx, const Comparison *c, bool target_is_logarithm);

Tensor *op_binary_cross_entropy(Context *ctx, const Comparison *c);

// The weight of the positive class may be NULL.
Tensor *op_binary_cross_entropy_with_logits(Context *ctx, const Comparison *c, Tensor *pos_weight);

#endif
