// Max-pooling and its gradient.
#include "backend/cpu/nn/images.h"
#include "backend/cpu/pool.h"

typedef struct {
  Windows all;
  const Tensor *images, *values, *positions;
  int64_t grain; // in windows
} Pooling;

enum { GRAINS_PER_POLL = 64 };

static void pool_share(const void *job, Share share) {
  const Pooling *p = job;
  Windows w = p->all;
  for (w.first = share.begin; w.first < share.end && !is_interrupted(); w.first += w.count) {
    w.count = min_int64(share.end - w.first, p->grain * GRAINS_PER_POLL);
    lane_for(p->values->dtype)
        ->max_pool(&w, address_in(p->values, w.first * w.channels),
                   address_in(p->positions, w.first * w.channels));
  }
}

bool cpu_max_pool(Context *ctx, const Call *call) {
  const WindowAttrs *attrs = call->attrs;
  const Tensor *images = stage_images(ctx, call->inputs[0]);
  if (!images) return false;
  Windows all = all_windows(attrs, images);
  int64_t grain = GRAIN_LIGHT / (attrs->rows.taps * attrs->columns.taps) / all.channels + 1;
  Pooling p = {all, images, call->outputs[0], call->outputs[1], grain};
  parallel_for(ctx, p.all.count, grain, pool_share, &p);
  return true;
}

// The items are images.
static void unpool_share(const void *job, Share share) {
  const Pooling *p = job;
  Windows w = p->all;
  w.count = windows_per_image(w.attrs);
  for (int64_t image = share.begin; image < share.end && !is_interrupted(); image++) {
    w.first = image * w.count;
    lane_for(p->values->dtype)
        ->unpool(&w, address_in(p->values, w.first * w.channels),
                 address_in(p->positions, w.first * w.channels));
  }
}

bool cpu_max_pool_backward(Context *ctx, const Call *call) {
  Pooling p = {.images = stage_images(ctx, call->outputs[0]),
               .values = stage_images(ctx, call->inputs[0]),
               .positions = stage_images(ctx, call->inputs[1])};
  if (!p.images || !p.values || !p.positions) return false;
  p.all = all_windows(call->attrs, p.images);
  int64_t batch = p.images->shape[0];
  parallel_for(ctx, batch, GRAIN_LIGHT / (p.images->numel / batch) + 1, unpool_share, &p);
  return true;
}
