// What a transform needs to know of the graph between its variables and its results.
#ifndef WICK_AUTODIFF_OUTLINE_H
#define WICK_AUTODIFF_OUTLINE_H

#include "ops/join.h"

typedef struct {
  bool reaches_outside; // the results depend on something else that needs a gradient
  bool has_callbacks;   // a pass would run a hook or a custom rule
  int64_t largest;      // the most elements of a tensor on the way
} Outline;

bool outline_graph(Context *ctx, TensorList results, TensorList variables, Outline *outline);

#endif
