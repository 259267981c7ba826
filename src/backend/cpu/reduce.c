// Reductions over any set of dimensions.
//
// One iterator walks the outputs and another the elements that fold into each. Whichever has the
// smaller stride supplies the vectors: a row of elements folds into one total, or a row of totals
// advances together. When there are few outputs the elements are cut into chunks for the threads.
// The cuts depend on sizes alone, so a result does not depend on the number of threads.
#include <math.h>
#include <stdlib.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/pool.h"

enum { OUT, IN };
enum { MAX_WIDTH = 4 * TILE, MAX_CHUNKS = 64, SHORT_ROW = 16, MIN_CHUNK_ROWS = 128 };

typedef struct {
  OpId id;
  DType in, out;
  const Lane *lane, *wide;
  Iterator kept;    // OUT and IN
  Iterator reduced; // the input alone
  bool by_columns;
  int64_t chunks;
  Element *partials; // [chunks, outputs]
} Reduction;

void start_totals(OpId id, const Lane *wide, Element *totals, int64_t count) {
  bool is_real = wide->dtype == DTYPE_FLOAT64;
  Scalar start = scalar_integer(id == OP_PROD);
  if (id == OP_AMAX) start = is_real ? scalar_real(-INFINITY) : scalar_integer(INT64_MIN);
  if (id == OP_AMIN) start = is_real ? scalar_real(INFINITY) : scalar_integer(INT64_MAX);
  Element identity;
  scalar_store(&identity, wide->dtype, start);
  for (int64_t j = 0; j < count; j++) totals[j] = identity;
}

static void finish_totals(const Reduction *r, Element *totals, const Run *outputs) {
  for (int64_t j = 0; r->id == OP_MEAN && j < outputs->length; j++) {
    totals[j].float64 /= (double)r->reduced.count;
  }
  r->wide->store(outputs->data[OUT], r->out, r->kept.strides[OUT][0], totals, outputs->length);
}

static void fold_rows(const Reduction *r, Element *totals, int64_t width, const char *x,
                      int64_t n) {
  int64_t stride = r->reduced.strides[0][0];
  bool is_direct = r->in == r->lane->dtype && stride == dtype_size(r->in);
  int64_t step = is_direct ? n : TILE;
  TileBuffer buffer;
  for (int64_t j = 0; j < width; j++, x += r->kept.strides[IN][0]) {
    for (int64_t i = 0; i < n && !is_interrupted(); i += step) {
      int64_t length = min_int64(step, n - i);
      const void *row = lane_view(r->lane, &buffer, x + i * stride, r->in, stride, length);
      r->lane->reduce_row(r->id, &totals[j], row, length);
    }
  }
}

static void fold_columns(const Reduction *r, Element *totals, int64_t width, const char *x,
                         int64_t rows) {
  int64_t stride = r->kept.strides[IN][0];
  int64_t row_stride = r->reduced.strides[0][0];
  if (r->in == r->lane->dtype && stride == dtype_size(r->in)) {
    r->lane->reduce_columns(r->id, totals, x, width, rows, row_stride / stride);
    return;
  }
  TileBuffer buffer;
  for (int64_t j = 0; j < width; j += TILE) {
    int64_t length = min_int64(TILE, width - j);
    for (int64_t i = 0; i < rows; i++) {
      r->lane->load(&buffer, x + i * row_stride + j * stride, r->in, stride, length);
      r->lane->reduce_columns(r->id, totals + j, &buffer, length, 1, 0);
    }
  }
}

// Sets the totals of a run of outputs from their elements [begin, end).
static void fold(const Reduction *r, Element *totals, const Run *outputs, int64_t begin,
                 int64_t end) {
  start_totals(r->id, r->wide, totals, outputs->length);
  for (Run run = run_first(&r->reduced, begin, end, INT64_MAX); run.length > 0 && !is_interrupted();
       run_next(&run)) {
    const char *x = outputs->data[IN] + (run.data[0] - r->reduced.data[0]);
    (r->by_columns ? fold_columns : fold_rows)(r, totals, outputs->length, x, run.length);
  }
}

// The items are outputs.
static void reduce_outputs(const void *job, Share share) {
  const Reduction *r = job;
  Element totals[MAX_WIDTH];
  for (Run run = run_first(&r->kept, share.begin, share.end, MAX_WIDTH);
       run.length > 0 && !is_interrupted(); run_next(&run)) {
    fold(r, totals, &run, 0, r->reduced.count);
    finish_totals(r, totals, &run);
  }
}

// The items are chunks.
static void reduce_chunks(const void *job, Share share) {
  const Reduction *r = job;
  int64_t length = divide_up(r->reduced.count, r->chunks);
  Element totals[MAX_WIDTH];
  for (int64_t chunk = share.begin; chunk < share.end; chunk++) {
    int64_t end = min_int64((chunk + 1) * length, r->reduced.count);
    for (Run run = run_first(&r->kept, 0, r->kept.count, MAX_WIDTH); run.length > 0;
         run_next(&run)) {
      fold(r, totals, &run, chunk * length, end);
      Element *partials = r->partials + chunk * r->kept.count + run.position;
      for (int64_t j = 0; j < run.length; j++) partials[j] = totals[j];
    }
  }
}

static void combine_chunks(const Reduction *r) {
  Element totals[MAX_WIDTH];
  for (Run run = run_first(&r->kept, 0, r->kept.count, MAX_WIDTH); run.length > 0; run_next(&run)) {
    start_totals(r->id, r->wide, totals, run.length);
    r->wide->reduce_columns(r->id, totals, r->partials + run.position, run.length, r->chunks,
                            r->kept.count);
    finish_totals(r, totals, &run);
  }
}

static void split_dimensions(Reduction *r, const Tensor *x, const Tensor *out,
                             const ReduceAttrs *attrs) {
  Shape kept = tensor_shape(x);
  Shape reduced = kept;
  int64_t out_strides[MAX_RANK] = {0};
  for (int d = 0, out_dim = 0; d < x->ndim; d++) {
    if (has_dim(attrs->dims, d)) {
      kept.dims[d] = 1;
      out_dim += attrs->keepdim;
    } else {
      reduced.dims[d] = 1;
      out_strides[d] = out->strides[out_dim++];
    }
  }
  iterator_init(&r->kept, kept.ndim, kept.dims);
  iterator_add_strided(&r->kept, out, out_strides);
  iterator_add(&r->kept, x);
  iterator_sort(&r->kept, IN);
  iterator_merge(&r->kept);
  iterator_init(&r->reduced, reduced.ndim, reduced.dims);
  iterator_add(&r->reduced, x);
  iterator_sort(&r->reduced, 0);
  iterator_merge(&r->reduced);
}

static bool prefers_columns(const Reduction *r) {
  int64_t across = llabs(r->kept.strides[IN][0]);
  int64_t along = llabs(r->reduced.strides[0][0]);
  if (r->reduced.shape[0] < SHORT_ROW && r->kept.shape[0] >= SHORT_ROW) return true;
  return across != 0 && (across < along || along == 0);
}

static int64_t count_chunks(const Reduction *r) {
  if (r->kept.count > (r->by_columns ? 4 * MAX_WIDTH : SHORT_ROW)) return 1;
  int64_t by_work = r->kept.count * r->reduced.count / (2 * (int64_t)GRAIN_LIGHT);
  int64_t chunks = min_int64(min_int64(by_work, r->reduced.count / MIN_CHUNK_ROWS), MAX_CHUNKS);
  return max_int64(chunks & ~1, 1);
}

bool cpu_reduce(Context *ctx, const Call *call) {
  const Tensor *x = call->inputs[0];
  const Tensor *out = call->outputs[0];
  Reduction r;
  r.id = call->op->id;
  r.in = x->dtype;
  r.out = out->dtype;
  r.lane = numeric_lane_for(out->dtype);
  r.wide = lane_for(dtype_is_float(out->dtype) ? DTYPE_FLOAT64 : DTYPE_INT64);
  split_dimensions(&r, x, out, call->attrs);
  r.by_columns = prefers_columns(&r);
  r.chunks = count_chunks(&r);
  if (r.chunks == 1) {
    int64_t grain = divide_up(2 * (int64_t)GRAIN_LIGHT, max_int64(r.reduced.count, 1));
    parallel_for(ctx, r.kept.count, grain, reduce_outputs, &r);
    return true;
  }
  r.partials = scope_allocate(ctx, r.chunks * r.kept.count, sizeof(Element));
  if (!r.partials) return false;
  parallel_for(ctx, r.chunks, 1, reduce_chunks, &r);
  combine_chunks(&r);
  return true;
}
