// Max-pooling and its gradient.
#include "backend/cpu/nn/images.h"
#include "backend/cpu/pool.h"

typedef struct {
  Windows all;
  const Tensor *images, *values, *positions;
} Pooling;

static void pool_share(const void *job, Share share) {
  const Pooling *p = job;
  Windows w = p->all;
  w.first = share.begin;
  w.count = share.end - share.begin;
  lane_for(p->values->dtype)
      ->max_pool(&w, address_in(p->values, w.first * w.channels),
                 address_in(p->positions, w.first * w.channels));
}

bool cpu_max_pool(Context *ctx, const Call *call) {
  const WindowAttrs *attrs = call->attrs;
  const Tensor *images = stage_images(ctx, call->inputs[0]);
  if (!images) return false;
  Pooling p = {all_windows(attrs, images), images, call->outputs[0], call->outputs[1]};
  int64_t grain = GRAIN_LIGHT / (attrs->rows.taps * attrs->columns.taps) / p.all.channels + 1;
  parallel_for(ctx, p.all.count, grain, pool_share, &p);
  return true;
}

// The items are images.
static void unpool_share(const void *job, Share share) {
  const Pooling *p = job;
  Windows w = p->all;
  w.count = windows_per_image(w.attrs);
  for (int64_t image = share.begin; image < share.end; image++) {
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
