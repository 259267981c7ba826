// Kernels that make values: progressions and random draws.
#include "backend/cpu/drivers.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/pool.h"

static void range_share(const void *job, Share share) {
  const Call *call = job;
  const RangeAttrs *range = call->attrs;
  bool is_real = range->start.category == CATEGORY_FLOAT || range->step.category == CATEGORY_FLOAT;
  const Lane *lane = lane_for(is_real ? DTYPE_FLOAT64 : DTYPE_INT64);
  int64_t size = dtype_size(range->dtype);
  char *out = tensor_data(call->outputs[0]);
  TileBuffer tile;
  for (int64_t first = share.begin; first < share.end && !is_interrupted(); first += TILE) {
    int64_t n = min_int64(TILE, share.end - first);
    for (int64_t i = 0; i < n; i++) {
      if (is_real) {
        tile.elements[i].float64 =
            scalar_to_real(range->start) + (double)(first + i) * scalar_to_real(range->step);
      } else {
        tile.elements[i].int64 = range->start.integer + (first + i) * range->step.integer;
      }
    }
    lane->store(out + first * size, range->dtype, size, &tile, n);
  }
}

bool cpu_range(Context *ctx, const Call *call) {
  parallel_for(ctx, call->outputs[0]->numel, GRAIN_LIGHT, range_share, call);
  return true;
}

// The items are tiles.
static void random_share(const void *job, Share share) {
  const Call *call = job;
  const Tensor *out = call->outputs[0];
  const Lane *lane = lane_for(out->dtype);
  for (int64_t first = share.begin * TILE; first < share.end * TILE && !is_interrupted();
       first += TILE) {
    lane->random(call->attrs, tensor_data(call->inputs[0]), first,
                 min_int64(TILE, out->numel - first),
                 (char *)tensor_data(out) + first * dtype_size(out->dtype));
  }
}

bool cpu_random(Context *ctx, const Call *call) {
  parallel_for(ctx, divide_up(call->outputs[0]->numel, TILE), GRAIN_HEAVY / TILE, random_share,
               call);
  return true;
}
