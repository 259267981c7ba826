// What the ways of convolving share.
#ifndef WICK_BACKEND_CPU_NN_CONV_H
#define WICK_BACKEND_CPU_NN_CONV_H

#include "backend/cpu/nn/images.h"

// The images are staged. A patch is what one window covers of a group: taps by channels.
typedef struct {
  OpId id;
  const Lane *lane;
  Windows all; // over the first group's channels
  const Tensor *x, *y, *bias;
  bool is_depthwise; // each channel has one filter of its own, and all count as one group
  int64_t groups, patch_size, group_outputs;
  // As [groups, patch, outputs of a group], with the last two turned for scattering. The weight's
  // gradient is summed in several copies of them.
  const Tensor *filters;
  int threads;
} Conv;

static inline void *filters_of(const Conv *c, int64_t copy, int64_t group) {
  return address_in(c->filters, (copy * c->groups + group) * c->patch_size * c->group_outputs);
}

// Sets y.
bool convolve_by_products(Context *ctx, const Conv *c);
void convolve_depthwise(const Conv *c);

// Adds the weight's gradient to so many copies of the filters.
bool correlate_by_products(Context *ctx, const Conv *c, int64_t copies);
void correlate_depthwise(const Conv *c, int64_t copies);

// Sets x.
bool convolve_by_scattering(Context *ctx, const Conv *c);

#endif
