#ifndef WICK_OPS_NN_ATTENTION_H
#define WICK_OPS_NN_ATTENTION_H

#include "core/apply.h"

// Which corner of the scores a causal mask's diagonal starts from.
typedef enum { CAUSAL_UPPER_LEFT, CAUSAL_LOWER_RIGHT, CAUSAL_SQUARE, CAUSAL_NOT } Causality;

typedef struct {
  Tensor *query, *key, *value;
  Tensor *mask; // true where a query may look, or floats to add to the scores; or NULL
  double dropout;
  Causality causality;
  const double *scale; // if NULL, one over the root of the queries' width
  bool groups_heads;   // each head of the keys and values serves several of the queries'
} Attention;

// A query that may look nowhere gives zeros.
Tensor *op_attention(Context *ctx, Attention attention);

// The share that each query takes of each value, after dropout.
Tensor *op_attention_weights(Context *ctx, Attention attention);

#endif
