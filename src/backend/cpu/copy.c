// Copies between any two layouts and dtypes.
#include <stdlib.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/move.h"
#include "backend/cpu/pool.h"

enum { TO, FROM };

typedef struct {
  Iterator it;
  DType to, from;
  int64_t height; // of dimension 1, where the copy is a transposition
} Copy;

// The lane between two dtypes: one that the conversion to `to` would pass through anyway.
static const Lane *conversion_lane(DType to, DType from) {
  if (to == DTYPE_BOOL || dtype_is_float(to)) return lane_for(to);
  return lane_for(dtype_is_float(from) ? from : to);
}

// At most a tile, unless the dtypes are the same.
static void copy_run(const Copy *copy, char *to, const char *from, int64_t n) {
  int64_t to_stride = copy->it.strides[TO][0];
  int64_t from_stride = copy->it.strides[FROM][0];
  if (copy->to == copy->from) {
    move_elements(to, to_stride, from, from_stride, n, dtype_size(copy->to));
    return;
  }
  const Lane *lane = conversion_lane(copy->to, copy->from);
  if (lane->dtype == copy->to && to_stride == dtype_size(copy->to)) {
    lane->load(to, from, copy->from, from_stride, n);
    return;
  }
  TileBuffer buffer;
  lane->store(to, copy->to, to_stride, lane_view(lane, &buffer, from, copy->from, from_stride, n),
              n);
}

static void copy_share(const void *job, Share share) {
  const Copy *copy = job;
  int64_t max_length = copy->to == copy->from ? INT64_MAX : TILE;
  for (Run run = run_first(&copy->it, share.begin, share.end, max_length); run.length > 0;
       run_next(&run)) {
    copy_run(copy, run.data[TO], run.data[FROM], run.length);
  }
}

// A transposition goes by square blocks. Each is read along the source's lines into a buffer and
// written from there along the target's, so both sides use whole cache lines, and strides that
// are powers of two cannot make a block evict itself.
enum { BLOCK = 64 };

static void transpose_block(const Copy *copy, char *to, const char *from, int64_t width,
                            int64_t height) {
  const Iterator *it = &copy->it;
  int64_t size = dtype_size(copy->to);
  _Alignas(64) char buffer[BLOCK * (BLOCK + 1) * sizeof(Element)];
  int64_t pitch = (BLOCK + 1) * size;
  for (int64_t i = 0; i < width; i++) {
    move_elements(buffer + i * pitch, size, from + i * it->strides[FROM][0], it->strides[FROM][1],
                  height, size);
  }
  for (int64_t j = 0; j < height; j++) {
    move_elements(to + j * it->strides[TO][1], it->strides[TO][0], buffer + j * size, pitch, width,
                  size);
  }
}

// The items are the positions of the iterator, from which dimension 1 has been dropped.
static void transpose_share(const void *job, Share share) {
  const Copy *copy = job;
  const Iterator *it = &copy->it;
  for (Run run = run_first(it, share.begin, share.end, BLOCK); run.length > 0; run_next(&run)) {
    for (int64_t j = 0; j < copy->height; j += BLOCK) {
      transpose_block(copy, run.data[TO] + j * it->strides[TO][1],
                      run.data[FROM] + j * it->strides[FROM][1], run.length,
                      min_int64(BLOCK, copy->height - j));
    }
  }
}

// The dimension along which the source is contiguous, if blocks are worth it; otherwise 0.
static int transposed_dim(const Copy *copy) {
  const Iterator *it = &copy->it;
  if (copy->to != copy->from || it->strides[FROM][0] == 0) return 0;
  for (int d = 1; d < it->ndim; d++) {
    if (llabs(it->strides[FROM][d]) == dtype_size(copy->from) && it->shape[d] >= 8) return d;
  }
  return 0;
}

void copy_values(Context *ctx, const Tensor *to, const Tensor *from) {
  Copy copy;
  copy.to = to->dtype;
  copy.from = from->dtype;
  iterator_init(&copy.it, to->ndim, to->shape);
  iterator_add(&copy.it, to);
  iterator_add(&copy.it, from);
  iterator_sort(&copy.it, TO);
  iterator_merge(&copy.it);
  int dim = to->numel > TILE ? transposed_dim(&copy) : 0;
  if (dim == 0) {
    parallel_for(ctx, to->numel, GRAIN_LIGHT, copy_share, &copy);
    return;
  }
  iterator_swap(&copy.it, 1, dim);
  copy.height = copy.it.shape[1];
  iterator_drop(&copy.it, 1);
  int64_t grain = max_int64(GRAIN_LIGHT / copy.height, BLOCK / 4);
  parallel_for(ctx, copy.it.count, grain, transpose_share, &copy);
}

bool cpu_copy(Context *ctx, const Call *call) {
  copy_values(ctx, call->outputs[0], call->inputs[0]);
  return true;
}

Tensor *stage_output(Context *ctx, Tensor *tensor, DType dtype) {
  if (!tensor || (tensor->is_contiguous && tensor->dtype == dtype)) return tensor;
  Shape shape = tensor_shape(tensor);
  return tensor_empty(ctx, tensor->backend, dtype, &shape);
}

Tensor *stage_input(Context *ctx, Tensor *tensor, DType dtype) {
  Tensor *staged = stage_output(ctx, tensor, dtype);
  if (staged && staged != tensor) copy_values(ctx, staged, tensor);
  return staged;
}

void unstage_output(Context *ctx, const Tensor *tensor, const Tensor *staged) {
  if (staged != tensor) copy_values(ctx, tensor, staged);
}

Tensor *with_dim_last(Context *ctx, Tensor *tensor, int dim) {
  if (dim == tensor->ndim - 1) return tensor;
  Layout layout;
  tensor_layout(tensor, &layout);
  for (int d = dim; d < tensor->ndim; d++) {
    int from = d + 1 < tensor->ndim ? d + 1 : dim;
    layout.shape.dims[d] = tensor->shape[from];
    layout.strides[d] = tensor->strides[from];
  }
  return tensor_view(ctx, tensor, &layout);
}
