// Taking and putting by indices. The host checks those that it remembers; a kernel reports any
// other bad one, which is then the error of the next read.
#include <math.h>

#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/kernels.h"

// Each thread of a put goes through all the rows, so very many are quicker on the cpu, and the
// sooner the fewer columns there are. The owners let the stores of a column overlap.
enum { MOST_ROWS = 1 << 18, ROWS_PER_COLUMN = 1 << 12, MOST_OWNERS = 32 };

enum { WHOLE, SELECTION, FIRST_INDEX };

static int first_index(const Call *call) { return call->op->id == OP_TAKE ? 1 : 2; }
static int count_indices(const Call *call) { return call->n_inputs - first_index(call); }

// The dimensions of the selection along which two elements may be the same one of the whole.
static DimSet row_dims(const IndexAttrs *attrs) {
  DimSet dims = 0;
  for (int d = 0; d < attrs->selection.ndim; d++) dims |= attrs->walked[d] < 0 ? dim_bit(d) : 0;
  return dims;
}

bool gpu_can_index(const Call *call) {
  const IndexAttrs *attrs = call->attrs;
  size_t size = launch_size(attrs->selection.ndim, FIRST_INDEX + count_indices(call)) +
                sizeof(IndexSettings) + (size_t)count_indices(call) * sizeof(IndexedAxis);
  double n_rows = 1, n_columns = 1;
  for (int d = 0; d < attrs->selection.ndim; d++) {
    *(attrs->walked[d] < 0 ? &n_rows : &n_columns) *= (double)attrs->selection.dims[d];
  }
  return size <= gpu_of(call->backend)->driver->argument_bytes &&
         (call->op->id == OP_TAKE ||
          n_rows <= fmin(MOST_ROWS, ROWS_PER_COLUMN * fmax(n_columns, 1)));
}

// Sets whether all the indices were there to be checked.
static bool check_remembered(Context *ctx, const Call *call, bool *are_checked) {
  const IndexAttrs *attrs = call->attrs;
  *are_checked = true;
  for (int k = 0; k < count_indices(call); k++) {
    const Tensor *index = call->inputs[first_index(call) + k];
    const int64_t *positions = remembered_elements(index);
    int dim = attrs->indexed[k];
    int64_t extent = call->inputs[0]->shape[dim], offset;
    *are_checked &= positions != NULL;
    for (int64_t i = 0; positions && i < index->numel; i++) {
      if (resolve_position(ctx, positions[i], extent, dim, attrs->positions, &offset)) continue;
      return false;
    }
  }
  return true;
}

// Elements that are only moved are as good as integers of their size.
static DType moved_as(DType dtype) {
  int64_t size = dtype_size(dtype);
  return size == 1 ? DTYPE_UINT8 : size == 2 ? DTYPE_INT16 : size == 4 ? DTYPE_INT32 : DTYPE_INT64;
}

static void walk_selection(Walk *walk, const Launch *launch, const IndexAttrs *attrs, DimSet dims) {
  const Shape *shape = &attrs->selection;
  for (int d = MAX_RANK - 1; d >= 0; d--) {
    if (d >= shape->ndim || !has_dim(dims, d)) continue;
    int64_t strides[FIRST_INDEX + MAX_RANK];
    strides[WHOLE] = attrs->walked[d] < 0 ? 0 : launch->tensors[WHOLE]->strides[attrs->walked[d]];
    for (int w = SELECTION; w < walk->n_walkers; w++) {
      strides[w] = broadcast_stride(launch->tensors[w], shape->ndim, d);
    }
    walk_add(walk, shape->dims[d], strides);
  }
}

static void give_tensors(Launch *launch, const Call *call) {
  if (call->op->id == OP_PUT) {
    launch_writes(launch, call->outputs[0]);
    launch_reads(launch, call->inputs[1]);
  } else {
    launch_reads(launch, call->inputs[0]);
    launch_writes(launch, call->outputs[0]);
  }
  for (int i = first_index(call); i < call->n_inputs; i++) launch_reads(launch, call->inputs[i]);
}

static void give_axes(Launch *launch, const Call *call) {
  const IndexAttrs *attrs = call->attrs;
  const Tensor *whole = launch->tensors[WHOLE];
  for (int k = 0; k < count_indices(call); k++) {
    int dim = attrs->indexed[k];
    launch_give(launch, &(IndexedAxis){whole->shape[dim], whole->strides[dim], dim},
                sizeof(IndexedAxis));
  }
}

static int64_t count_owners(const Driver *driver, const IndexSettings *settings) {
  int64_t room = min_int64(driver->n_threads / MOST_OWNERS / settings->width, settings->n_steps);
  int64_t count = 1;
  while (2 * count <= min_int64(room, MOST_OWNERS)) count *= 2;
  return count;
}

static bool run_index(Context *ctx, const Call *call, OpId id, IndexSettings settings) {
  const IndexAttrs *attrs = call->attrs;
  DType dtype = call->inputs[0]->dtype;
  Launch launch;
  launch_start(&launch, call->backend, BODY_INDEX, id,
               settings.accumulates ? dtype : moved_as(dtype));
  give_tensors(&launch, call);

  DimSet rows = id == OP_PUT ? row_dims(attrs) : 0;
  Walk walk;
  walk_start(&walk, launch.recipe.n_tensors);
  walk_selection(&walk, &launch, attrs, ~rows);
  settings.width = walk.count;
  walk_selection(&walk, &launch, attrs, rows);
  settings.n_steps = walk.count / settings.width;
  settings.n_owners = count_owners(launch.gpu->driver, &settings);
  settings.kind = attrs->positions;
  settings.counts_back = attrs->positions == POSITION_INDEX;
  settings.caller = (uintptr_t)ctx->caller;

  launch_give_walk(&launch, &walk);
  launch_give(&launch, &settings, sizeof settings);
  give_axes(&launch, call);
  return launch_threads(ctx, &launch, settings.width * settings.n_owners);
}

static bool prepare(Context *ctx, const Call *call, bool *are_checked) {
  return check_remembered(ctx, call, are_checked) &&
         (*are_checked || queue_expect_fault(ctx, gpu_of(call->backend)));
}

bool gpu_take(Context *ctx, const Call *call) {
  bool are_checked;
  return prepare(ctx, call, &are_checked) && run_index(ctx, call, OP_TAKE, (IndexSettings){0});
}

// A write in place stores nothing unless every index is good.
bool gpu_put(Context *ctx, const Call *call) {
  const Tensor *x = call->inputs[0], *out = call->outputs[0];
  bool is_in_place = tensors_same_view(x, out), are_checked;
  if (!is_in_place && !gpu_copy(ctx, out, x)) return false;
  if (call->inputs[1]->numel == 0) return true;
  if (!prepare(ctx, call, &are_checked)) return false;
  IndexSettings settings = {.accumulates = ((const IndexAttrs *)call->attrs)->accumulates,
                            .yields_to_fault = is_in_place};
  return (!is_in_place || are_checked ||
          run_index(ctx, call, OP_TAKE, (IndexSettings){.only_checks = true})) &&
         run_index(ctx, call, OP_PUT, settings);
}
