// Indexing by tensors. The indices are first checked and summed into byte offsets, so that a bad
// one is found before anything is written and the inner loops are the same for any number of them.
#include "backend/cpu/drivers.h"
#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/move.h"
#include "backend/cpu/pool.h"

// `picked` has the selection's shape; `source` is the tensor that is indexed.
enum { PICKED, SOURCE, OFFSETS };

enum { ELEMENTS_PER_POLL = 1 << 20 };

typedef struct {
  Iterator it;
  DType dtype;
} Selection;

static bool add_offsets(Context *ctx, const Tensor *offsets, const Tensor *index,
                        const Tensor *source, int dim, PositionKind kind) {
  Iterator it;
  iterator_init(&it, offsets->ndim, offsets->shape);
  iterator_add(&it, offsets);
  iterator_add(&it, index);
  iterator_merge(&it);
  int64_t extent = source->shape[dim];
  int64_t stride = source->strides[dim] * dtype_size(source->dtype);
  for (Run run = run_first(&it, 0, it.count, INT64_MAX); run.length > 0; run_next(&run)) {
    int64_t *sums = (int64_t *)run.data[0];
    for (int64_t i = 0; i < run.length; i++) {
      int64_t position = *(const int64_t *)(run.data[1] + i * it.strides[1][0]);
      int64_t offset = position_to_offset(position, extent, kind);
      if (offset < 0) return resolve_position(ctx, position, extent, dim, kind, &offset);
      sums[i] += offset * stride;
    }
  }
  return true;
}

// Where an index only repeats, its offsets are found once, and the runs along it are slices.
static Shape distinct_shape(const Tensor *index) {
  Shape shape = tensor_shape(index);
  for (int d = 0; d < shape.ndim; d++) {
    if (index->strides[d] == 0) shape.dims[d] = min_int64(shape.dims[d], 1);
  }
  return shape;
}

static Tensor *find_offsets(Context *ctx, const Call *call, int first_index, const Tensor *source) {
  const IndexAttrs *attrs = call->attrs;
  Shape shape = {0};
  for (int i = first_index; i < call->n_inputs; i++) {
    Shape own = distinct_shape(call->inputs[i]);
    if (!shape_broadcast(ctx, &shape, own.ndim, own.dims)) return NULL;
  }
  Tensor *offsets = tensor_empty(ctx, &host_backend, DTYPE_INT64, &shape);
  if (!offsets) return NULL;
  memset(tensor_data(offsets), 0, offsets->storage->size);
  for (int i = first_index; i < call->n_inputs; i++) {
    int dim = attrs->indexed[i - first_index];
    if (!add_offsets(ctx, offsets, call->inputs[i], source, dim, attrs->positions)) return NULL;
  }
  return offsets;
}

static bool select_elements(Context *ctx, const Call *call, int first_index, const Tensor *picked,
                            const Tensor *source, Selection *selection) {
  const IndexAttrs *attrs = call->attrs;
  const Tensor *offsets = find_offsets(ctx, call, first_index, source);
  if (!offsets) return false;
  int64_t strides[MAX_RANK];
  for (int d = 0; d < picked->ndim; d++) {
    strides[d] = attrs->walked[d] < 0 ? 0 : source->strides[attrs->walked[d]];
  }
  selection->dtype = source->dtype;
  iterator_init(&selection->it, picked->ndim, picked->shape);
  iterator_add(&selection->it, picked);
  iterator_add_strided(&selection->it, source, strides);
  iterator_add(&selection->it, offsets);
  iterator_merge(&selection->it);
  return true;
}

static char *picked_element(const Run *run, int64_t i) {
  return run->data[PICKED] + i * run->it->strides[PICKED][0];
}

static char *source_element(const Run *run, int64_t i) {
  int64_t offset = *(const int64_t *)(run->data[OFFSETS] + i * run->it->strides[OFFSETS][0]);
  return run->data[SOURCE] + i * run->it->strides[SOURCE][0] + offset;
}

// Whether a run is a plain slice of the source: one offset, and no element twice.
static bool runs_are_slices(const Iterator *it) {
  return it->strides[OFFSETS][0] == 0 && it->strides[SOURCE][0] != 0;
}

static void take_share(const void *job, Share share) {
  const Selection *selection = job;
  const Iterator *it = &selection->it;
  int64_t size = dtype_size(selection->dtype);
  for (Run run = run_first(it, share.begin, share.end, ELEMENTS_PER_POLL);
       run.length > 0 && !is_interrupted(); run_next(&run)) {
    if (runs_are_slices(it)) {
      move_elements(run.data[PICKED], it->strides[PICKED][0], source_element(&run, 0),
                    it->strides[SOURCE][0], run.length, size);
      continue;
    }
    for (int64_t i = 0; i < run.length; i++) {
      move_element(picked_element(&run, i), source_element(&run, i), size);
    }
  }
}

bool cpu_take(Context *ctx, const Call *call) {
  Selection selection;
  if (!select_elements(ctx, call, 1, call->outputs[0], call->inputs[0], &selection)) return false;
  parallel_for(ctx, selection.it.count, GRAIN_LIGHT, take_share, &selection);
  return true;
}

static void add_element(char *to, const char *from, DType dtype) {
  Scalar a = scalar_load(to, dtype);
  Scalar b = scalar_load(from, dtype);
  scalar_store(to, dtype,
               dtype_is_float(dtype) ? scalar_real(a.real + b.real)
                                     : scalar_integer(a.integer + b.integer));
}

// The run is a copy, so that no store can seem to change it.
static void add_elements(Run run, DType dtype) {
  int64_t to_stride = run.it->strides[SOURCE][0], from_stride = run.it->strides[PICKED][0];
  int64_t offsets_stride = run.it->strides[OFFSETS][0];
  for (int64_t i = 0; i < run.length; i++) {
    char *to = run.data[SOURCE] + i * to_stride +
               *(const int64_t *)(run.data[OFFSETS] + i * offsets_stride);
    const char *from = run.data[PICKED] + i * from_stride;
    switch (dtype) {
    case DTYPE_FLOAT32: *(float *)to += *(const float *)from; break;
    case DTYPE_FLOAT64: *(double *)to += *(const double *)from; break;
    case DTYPE_INT64: *(int64_t *)to += *(const int64_t *)from; break;
    default: add_element(to, from, dtype); break;
    }
  }
}

static void add_slice(const Run *run, DType dtype) {
  const Lane *lane = numeric_lane_for(dtype);
  char *target = source_element(run, 0);
  int64_t stride = run->it->strides[SOURCE][0];
  TileBuffer sums, values;
  bool is_direct = dtype == lane->dtype && stride == dtype_size(dtype);
  Tile tile = {.out = is_direct ? (void *)target : &sums, .n = run->length};
  tile.in[0] = lane_view(lane, &sums, target, dtype, stride, tile.n);
  tile.in[1] =
      lane_view(lane, &values, run->data[PICKED], dtype, run->it->strides[PICKED][0], tile.n);
  lane->map(OP_ADD, &tile);
  if (!is_direct) lane->store(target, dtype, stride, &sums, tile.n);
}

static void put_run(const Run *run, DType dtype, bool accumulates) {
  const Iterator *it = run->it;
  if (accumulates && runs_are_slices(it)) {
    add_slice(run, dtype);
  } else if (accumulates) {
    add_elements(*run, dtype);
  } else if (runs_are_slices(it)) {
    move_elements(source_element(run, 0), it->strides[SOURCE][0], run->data[PICKED],
                  it->strides[PICKED][0], run->length, dtype_size(dtype));
  } else {
    for (int64_t i = 0; i < run->length; i++) {
      move_element(source_element(run, i), picked_element(run, i), dtype_size(dtype));
    }
  }
}

// One thread, in row-major order: an element may be selected twice.
bool cpu_put(Context *ctx, const Call *call) {
  const IndexAttrs *attrs = call->attrs;
  const Tensor *x = call->inputs[0];
  const Tensor *out = call->outputs[0];
  Selection selection;
  if (!select_elements(ctx, call, 2, call->inputs[1], out, &selection)) return false;
  if (tensor_data(out) != tensor_data(x)) copy_values(ctx, out, x);
  const Iterator *it = &selection.it;
  for (Run run = run_first(it, 0, it->count, TILE); run.length > 0 && !is_interrupted();
       run_next(&run)) {
    put_run(&run, out->dtype, attrs->accumulates);
  }
  return true;
}

// Writes the positions in one line, whose place is `at`, and gives the end of what it wrote.
// Every position is written and only the true ones are kept, which needs no branch on them. But a
// word of flags that are all false is skipped.
static int64_t *list_line(int64_t *out, const int64_t *end, const uint8_t *flags, int64_t length,
                          const int64_t *at, int last) {
  enum { WORD = sizeof(uint64_t) };
  for (int64_t first = 0; first < length; first += WORD) {
    if (first + WORD <= length && memcmp(flags + first, &(uint64_t){0}, WORD) == 0) continue;
    for (int64_t i = first; i < min_int64(first + WORD, length) && out < end; i++) {
      for (int d = 0; d < last; d++) out[d] = at[d] + 1;
      out[last] = i + 1;
      out += (ptrdiff_t)flags[i] * (last + 1);
    }
  }
  return out;
}

bool cpu_nonzero(Context *ctx, const Call *call) {
  const Tensor *mask = stage_input(ctx, call->inputs[0], DTYPE_BOOL);
  if (!mask) return false;
  const uint8_t *flags = tensor_data(mask);
  int64_t *out = tensor_data(call->outputs[0]);
  const int64_t *end = out + call->outputs[0]->numel;
  int last = mask->ndim - 1;
  int64_t at[MAX_RANK] = {0};
  for (int64_t row = 0; row < mask->numel; row += mask->shape[last]) {
    out = list_line(out, end, flags + row, mask->shape[last], at, last);
    for (int d = last - 1; d >= 0 && ++at[d] == mask->shape[d]; d--) at[d] = 0;
  }
  return true;
}
