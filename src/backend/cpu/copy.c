// Copies between any two layouts and dtypes.
#include "backend/cpu/drivers.h"
#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/move.h"
#include "backend/cpu/pool.h"
#include "backend/cpu/reorder.h"

enum { TO = COPY_TO, FROM = COPY_FROM };

typedef struct {
  Iterator it;
  DType to, from;
  bool may_stop; // at an interrupt; a kernel that has staged an operand relies on its values
} Copy;

enum { ELEMENTS_PER_POLL = 1 << 26 };

const Lane *conversion_lane(DType to, DType from) {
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
  int64_t max_length = copy->to == copy->from ? ELEMENTS_PER_POLL : TILE;
  for (Run run = run_first(&copy->it, share.begin, share.end, max_length); run.length > 0;
       run_next(&run)) {
    if (is_interrupted() && copy->may_stop) return;
    copy_run(copy, run.data[TO], run.data[FROM], run.length);
  }
}

static void copy_all(Context *ctx, const Tensor *to, const Tensor *from, bool may_stop) {
  Copy copy;
  copy.may_stop = may_stop;
  copy.to = to->dtype;
  copy.from = from->dtype;
  iterator_init(&copy.it, to->ndim, to->shape);
  iterator_add(&copy.it, to);
  iterator_add(&copy.it, from);
  iterator_sort(&copy.it, TO);
  iterator_merge(&copy.it);
  int64_t size = dtype_size(to->dtype);
  if (copy.to == copy.from &&
      (copy_transposed(ctx, &copy.it, size) || copy_by_cells(ctx, &copy.it, size))) {
    return;
  }
  parallel_for(ctx, to->numel, GRAIN_LIGHT, copy_share, &copy);
}

void copy_values(Context *ctx, const Tensor *to, const Tensor *from) {
  copy_all(ctx, to, from, false);
}

bool cpu_copy(Context *ctx, const Call *call) {
  copy_all(ctx, call->outputs[0], call->inputs[0], true);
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
