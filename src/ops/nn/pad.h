#ifndef WICK_OPS_NN_PAD_H
#define WICK_OPS_NN_PAD_H

#include "core/apply.h"

typedef enum { PAD_CONSTANT, PAD_REFLECT, PAD_REPLICATE, PAD_CIRCULAR } PadMode;

typedef struct {
  const int64_t *amounts; // before and after the last dimension, then the one before it, and so on
  int64_t count;
  PadMode mode;
  Scalar value;
} Padding;

// A negative amount crops.
Tensor *op_pad(Context *ctx, Tensor *x, const Padding *padding);

#endif
