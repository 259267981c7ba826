// The values that nodes inside a checkpoint did not keep, made again by running the recorded ops.
// The user's function does not run a second time, so nothing that it reads, draws or changes can
// make the gradient differ from that of the first run.
#ifndef WICK_AUTODIFF_RECOMPUTE_H
#define WICK_AUTODIFF_RECOMPUTE_H

#include "autodiff/tape.h"

// Sets `recomputed` for a step whose rule reads values, and for the earlier ones of its checkpoint.
bool recompute_saved(Context *ctx, Tape *tape, size_t slot);

void release_recomputed(Context *ctx, Step *step);

#endif
