// Whether the gradient of a hook's results can be told by what the hook was given.
#ifndef WICK_GRAPH_ENCLOSURE_H
#define WICK_GRAPH_ENCLOSURE_H

#include "ops/join.h"

// Whether each way from the results to a leaf that collects its gradient goes through a variable.
// The variables are all newer than whatever they were computed from.
bool is_enclosed(Context *ctx, TensorList results, TensorList variables);

#endif
