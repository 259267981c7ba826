// Computing a tensor again from its leaves as they are now, by the ops that its graph recorded.
// That is how a graph of placeholders follows what was computed from parameters alone.
#ifndef WICK_GRAPH_REFRESH_H
#define WICK_GRAPH_REFRESH_H

#include "ops/join.h"

// Checks that a tensor can be computed again, and keeps that so through any backward pass.
bool pin_graph(Context *ctx, Tensor *tensor);

// A node that several lead to runs once. Stand-ins in the list are exchanged for their originals.
TensorList refresh(Context *ctx, TensorList tensors);

#endif
