// argmax and argmin. A line is converted a tile at a time, so it is never widened whole.
#include "backend/cpu/drivers.h"
#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/pool.h"

enum { OUT, IN };

typedef struct {
  Iterator lines;
  DType dtype;
  int64_t length, stride;
  bool wants_largest;
} Search;

static int64_t search_line(const Search *search, const char *x) {
  const Lane *lane = numeric_lane_for(search->dtype);
  TileBuffer buffer;
  Element best;
  lane->load(&best, x, search->dtype, 0, 1);
  int64_t found = 0;
  for (int64_t first = 0; first < search->length && !is_interrupted(); first += TILE) {
    int64_t n = min_int64(TILE, search->length - first);
    const void *tile =
        lane_view(lane, &buffer, x + first * search->stride, search->dtype, search->stride, n);
    int64_t offset = lane->improve(search->wants_largest, &best, tile, n);
    if (offset >= 0) found = first + offset;
  }
  return found;
}

static void search_share(const void *job, Share share) {
  const Search *search = job;
  for (Run run = run_first(&search->lines, share.begin, share.end, 1);
       run.length > 0 && !is_interrupted(); run_next(&run)) {
    *(int64_t *)run.data[OUT] = search_line(search, run.data[IN]) + 1;
  }
}

bool cpu_arg_extreme(Context *ctx, const Call *call) {
  int dim = ((const LineAttrs *)call->attrs)->dim;
  Tensor *x = with_dim_last(ctx, call->inputs[0], dim);
  const Tensor *out = with_dim_last(ctx, call->outputs[0], dim);
  if (!x || !out) return false;
  int last = x->ndim - 1;
  // Long lines across memory would each fetch every cache line; a blocked copy does so once.
  if (x->strides[last] > 1 && x->shape[last] > TILE / 8 && !tensor_overlaps_itself(x)) {
    x = stage_input(ctx, x, x->dtype);
    if (!x) return false;
  }
  Search search = {.dtype = x->dtype,
                   .length = x->shape[last],
                   .stride = x->strides[last] * dtype_size(x->dtype),
                   .wants_largest = call->op->id == OP_ARGMAX};
  iterator_init(&search.lines, out->ndim, out->shape);
  iterator_add(&search.lines, out);
  iterator_add(&search.lines, x);
  iterator_sort(&search.lines, IN);
  iterator_merge(&search.lines);
  parallel_for(ctx, out->numel, divide_up(GRAIN_LIGHT, search.length), search_share, &search);
  return true;
}
