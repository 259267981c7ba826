// Convolution with a filter for each channel, whose kernel takes the windows directly.
#include "backend/cpu/nn/conv.h"
#include "backend/cpu/pool.h"

enum { BLOCK = 128 }; // windows, which stay in the cache from their bias to their sums

typedef struct {
  const Conv *conv;
  int64_t copies;
} Job;

static void convolve_share(const void *job, Share share) {
  const Conv *c = job;
  size_t pixel_size = (size_t)(c->all.channels * dtype_size(c->y->dtype));
  for (int64_t block = share.begin; block < share.end && !is_interrupted(); block++) {
    Windows w = c->all;
    w.first = block * BLOCK;
    w.count = min_int64(BLOCK, c->all.count - w.first);
    char *y = address_in(c->y, w.first * w.channels);
    if (!c->bias) memset(y, 0, (size_t)w.count * pixel_size);
    for (size_t i = 0; c->bias && i < (size_t)w.count; i++) {
      memcpy(y + i * pixel_size, tensor_data(c->bias), pixel_size);
    }
    c->lane->depthwise(c->id, &w, filters_of(c, 0, 0), y);
  }
}

void convolve_depthwise(const Conv *c) {
  parallel_items(divide_up(c->all.count, BLOCK), c->threads, convolve_share, c);
}

static void correlate_share(const void *opaque, Share share) {
  const Job *job = opaque;
  const Conv *c = job->conv;
  for (int64_t copy = share.begin; copy < share.end; copy++) {
    Windows w = c->all;
    w.first = c->all.count * copy / job->copies;
    w.count = c->all.count * (copy + 1) / job->copies - w.first;
    c->lane->depthwise(c->id, &w, filters_of(c, copy, 0), address_in(c->y, w.first * w.channels));
  }
}

void correlate_depthwise(const Conv *c, int64_t copies) {
  parallel_items(copies, c->threads, correlate_share, &(Job){c, copies});
}
