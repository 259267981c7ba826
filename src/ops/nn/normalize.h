// The normalizations of layers, and of vectors.
#ifndef WICK_OPS_NN_NORMALIZE_H
#define WICK_OPS_NN_NORMALIZE_H

#include "core/apply.h"

typedef struct {
  Tensor *weight, *bias; // either may be NULL
  double eps;
} Affine;

// Over the last dimensions, which have this shape. The kind is NORM_LAYER or NORM_RMS.
Tensor *op_layer_norm(Context *ctx, Tensor *x, NormKind kind, const Shape *shape, Affine affine);

Tensor *op_group_norm(Context *ctx, Tensor *x, int64_t groups, Affine affine);

typedef struct {
  Tensor *mean, *variance; // training updates them, or does without if they are NULL
  Tensor *momentum;
  bool is_training;
} RunningMoments;

Tensor *op_batch_norm(Context *ctx, Tensor *x, const RunningMoments *running, Affine affine);

// x over its p-norm along `dims`, or over `eps` where that is larger.
Tensor *op_unit_vectors(Context *ctx, Tensor *x, double p, DimSet dims, double eps);

// The operands broadcast, and `dim` is a position in their common shape.
Tensor *op_cosine_similarity(Context *ctx, Tensor *a, Tensor *b, int64_t dim, double eps);

#endif
