// Finding the first NaN.
#ifndef WICK_AUTODIFF_ANOMALY_H
#define WICK_AUTODIFF_ANOMALY_H

#include "core/node.h"

// Looks at the whole batch of a mapped tensor, and at tangents too.
bool find_nan(Context *ctx, Tensor *x, bool *has_nan);

// Fails if `grad` has a NaN and none of those that it was made from, which may be NULL, has one.
// The message names the node's op after `role`, such as "the gradient of".
bool check_no_new_nan(Context *ctx, const char *role, const Node *node, Tensor *grad, int n_sources,
                      Tensor *const *sources);

// The same for adding to the gradient of a node's output, if there is one yet.
bool check_sum(Context *ctx, const Node *node, Tensor *total, Tensor *grad);

#endif
