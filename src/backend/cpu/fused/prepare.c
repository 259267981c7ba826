// Turns a region into a program.
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/fused/program.h"

// A call takes at most three loads, a map and a store.
enum { MAX_STEPS = 5 * MAX_REGION_CALLS, MAX_CHUNKS = 64, FEW_OUTPUTS = 16, LEAST_FOLDED = 8 };

// Fewer elements are likely to be in a near cache already.
enum { LEAST_PREFETCHED = 1 << 17 };

typedef struct {
  const Region *region;
  Program program;
  Stream streams[MAX_STREAMS];
  FusedStep fixed[MAX_FIXED], steps[MAX_STEPS];
  int n_steps;
  int64_t element_size; // the largest in a register

  // By call, and then by operand with the output last: a stream, or else ~ the call that makes it.
  int origins[MAX_REGION_CALLS][4];
  int last_reader[MAX_REGION_CALLS];
  Location values[MAX_REGION_CALLS];
  int busy_until[MAX_REGISTERS]; // the last call that reads each
} Builder;

static bool is_reduction(const Call *call) { return call->op->id >= OP_SUM; }

// Gives false unless the reduced dimensions all come before the others, or all after them.
static bool describe_fold(const Call *call, Fold *fold) {
  const Tensor *x = call->inputs[0];
  DimSet dims = ((const ReduceAttrs *)call->attrs)->dims;
  *fold = (Fold){.out = call->outputs[0], .id = call->op->id, .kept = 1, .reduced = 1};
  int changes = 0, earlier = -1;
  for (int d = 0; d < x->ndim; d++) {
    if (x->shape[d] == 1) continue;
    int is_reduced = has_dim(dims, d);
    *(is_reduced ? &fold->reduced : &fold->kept) *= x->shape[d];
    changes += earlier >= 0 && earlier != is_reduced;
    fold->by_columns = changes > 0 && !is_reduced;
    earlier = is_reduced;
  }
  return x->is_contiguous && changes < 2;
}

// A copy that reorders, and a reduction of short rows, are faster in their own kernels.
bool cpu_can_fuse(const Call *call) {
  OpId id = call->op->id;
  if (id < POINTWISE_OP_COUNT) return !divides_integers(call);
  if (id == OP_COPY) return tensors_same_strides(call->inputs[0], call->outputs[0]);
  if (id < OP_SUM || id > OP_AMIN) return id == OP_FILL;
  Fold fold;
  if (!describe_fold(call, &fold)) return false;
  if (fold.by_columns) return fold.kept <= MAX_TOTALS;
  return fold.reduced >= LEAST_FOLDED || call->inputs[0]->numel <= TILE;
}

static int stream_for(Builder *b, const Tensor *tensor) {
  int *count = &b->program.n_streams;
  for (int s = *count - 1; s >= 0; s--) {
    if (tensors_same_view(b->streams[s].tensor, tensor)) return s;
  }
  b->streams[*count].tensor = tensor;
  return (*count)++;
}

static void find_origins(Builder *b) {
  const Region *region = b->region;
  for (int n = 0; n < region->count; n++) {
    const Call *call = region->calls[n];
    for (int i = 0; i < call->n_inputs; i++) {
      int maker = n - 1;
      while (maker >= 0 && region->calls[maker]->outputs[0]->storage != call->inputs[i]->storage) {
        maker--;
      }
      bool is_passed_on = maker >= 0 && !region->is_stored[maker];
      b->origins[n][i] = is_passed_on ? ~maker : stream_for(b, call->inputs[i]);
      if (is_passed_on) b->last_reader[maker] = n;
    }
    b->last_reader[n] = n;
    bool is_streamed = region->is_stored[n] && !is_reduction(call);
    b->origins[n][call->n_inputs] = is_streamed ? stream_for(b, call->outputs[0]) : ~n;
  }
}

static int64_t stride_along(const Stream *stream, const Tensor *domain, int dim) {
  return broadcast_stride(stream->tensor, domain->ndim, dim) * dtype_size(stream->tensor->dtype);
}

// Adds a dimension outside the others, as part of the last one if every stream allows that.
static void add_dimension(Builder *b, const Tensor *domain, int dim) {
  Program *p = &b->program;
  int last = p->ndim - 1;
  bool continues = last >= 0;
  for (int s = 0; continues && s < p->n_streams; s++) {
    const Stream *stream = &b->streams[s];
    continues = stride_along(stream, domain, dim) == stream->strides[last] * p->shape[last];
  }
  if (continues) {
    p->shape[last] *= domain->shape[dim];
    return;
  }
  for (int s = 0; s < p->n_streams; s++) {
    b->streams[s].strides[p->ndim] = stride_along(&b->streams[s], domain, dim);
  }
  p->shape[p->ndim++] = domain->shape[dim];
}

// The walk follows the memory of the outputs.
static void choose_dimensions(Builder *b) {
  const Tensor *domain = b->region->calls[0]->outputs[0];
  for (DimSet left = all_dims(domain->ndim); left;) {
    int next = 0;
    for (int d = 1; d < domain->ndim; d++) {
      bool is_nearer = llabs(domain->strides[d]) <= llabs(domain->strides[next]);
      if (has_dim(left, d) && (is_nearer || !has_dim(left, next))) next = d;
    }
    left &= ~dim_bit(next);
    if (domain->shape[next] > 1) add_dimension(b, domain, next);
  }
  Program *p = &b->program;
  bool has_rows = p->ndim > 1 && p->shape[0] < SHORT_MAP_ROW;
  p->width = has_rows ? p->shape[0] : 1;
  p->n_rows = domain->numel / p->width;
  for (int s = 0; s < p->n_streams; s++) {
    Stream *stream = &b->streams[s];
    if (p->ndim == 0) stream->strides[0] = dtype_size(stream->tensor->dtype);
    stream->stride = stream->strides[0];
    if (has_rows) memmove(stream->strides, stream->strides + 1, (p->ndim - 1) * sizeof(int64_t));
  }
  if (has_rows) memmove(p->shape, p->shape + 1, (size_t)--p->ndim * sizeof(int64_t));
  if (p->ndim == 0) p->shape[p->ndim++] = 1;
}

// A register that is the call's to write, and holds its value until another call has run.
static Location new_register(Builder *b, DType dtype, int call, int until) {
  int place = 0;
  while (place < b->program.n_registers && b->busy_until[place] >= call) place++;
  if (place == b->program.n_registers) b->program.n_registers++;
  b->busy_until[place] = until;
  b->element_size = max_int64(b->element_size, dtype_size(dtype));
  return (Location){place, dtype, dtype_size(dtype), dtype_size(dtype) * b->program.width};
}

static Location location_of(const Builder *b, int origin) {
  if (origin < 0) return b->values[~origin];
  const Stream *stream = &b->streams[origin];
  return (Location){MAX_REGISTERS + origin, stream->tensor->dtype, stream->stride,
                    stream->strides[0]};
}

static bool suits(const Builder *b, Location at, const Lane *lane) {
  return at.dtype == lane->dtype && at.stride == dtype_size(at.dtype) &&
         at.row_stride == at.stride * b->program.width;
}

// An output never stays in place, so such a stream is not written either.
static bool stays_in_place(const Builder *b, int origin) {
  for (int d = 0; origin >= 0 && d < b->program.ndim; d++) {
    if (b->streams[origin].strides[d] != 0) return false;
  }
  return origin >= 0;
}

// The place from which a call can read an operand in a lane's type.
static int fetch(Builder *b, int call, int origin, const Lane *lane) {
  Location at = location_of(b, origin);
  if (suits(b, at, lane)) return at.place;
  FusedStep load = {.kind = STEP_LOAD, .lane = lane, .location = at};
  int *n_fixed = &b->program.n_fixed;
  for (int i = 0; i < *n_fixed; i++) {
    if (b->fixed[i].location.place == at.place && b->fixed[i].lane == lane) return b->fixed[i].out;
  }
  if (*n_fixed < MAX_FIXED && stays_in_place(b, origin)) {
    load.out = new_register(b, lane->dtype, 0, MAX_REGION_CALLS).place;
    b->fixed[(*n_fixed)++] = load;
  } else {
    load.out = new_register(b, lane->dtype, call, call).place;
    b->steps[b->n_steps++] = load;
  }
  return load.out;
}

static Location destination_of(Builder *b, int n) {
  const Call *call = b->region->calls[n];
  b->values[n] = b->region->is_stored[n]
                     ? location_of(b, b->origins[n][call->n_inputs])
                     : new_register(b, call->outputs[0]->dtype, n, b->last_reader[n]);
  return b->values[n];
}

static void add_store(Builder *b, const Lane *lane, int from, Location to) {
  b->steps[b->n_steps++] = (FusedStep){STEP_STORE, .lane = lane, .in = {from}, .location = to};
}

static void add_copy(Builder *b, int n) {
  Location from = location_of(b, b->origins[n][0]), to = destination_of(b, n);
  const Lane *lane = conversion_lane(to.dtype, from.dtype);
  if (from.place == to.place) return;
  if (suits(b, to, lane)) {
    b->steps[b->n_steps++] =
        (FusedStep){STEP_LOAD, .lane = lane, .out = to.place, .location = from};
  } else {
    add_store(b, lane, fetch(b, n, b->origins[n][0], lane), to);
  }
}

static Arithmetic arithmetic_of(OpId id) {
  return id == OP_ADD ? ADDS : id == OP_SUB ? SUBTRACTS : id == OP_MUL ? MULTIPLIES : NO_ARITHMETIC;
}

// Adds a map to the step before it, if that makes a value for it alone, and both are arithmetic.
static bool joins_last_step(Builder *b, int n, const FusedStep *map) {
  if (b->n_steps == 0 || !map->lane->map_pair || !arithmetic_of(map->id)) return false;
  FusedStep *last = &b->steps[b->n_steps - 1];
  if (last->kind != STEP_MAP || last->lane != map->lane || !arithmetic_of(last->id)) return false;
  int own = map->in[1] == last->out;
  if (b->origins[n][own] != ~(n - 1) || b->last_reader[n - 1] != n) return false;
  if (map->in[own] != last->out || map->in[!own] == last->out) return false;
  last->kind = STEP_PAIR;
  last->first = arithmetic_of(last->id);
  last->second = map->id == OP_SUB && own == 1 ? SUBTRACTS_FROM : arithmetic_of(map->id);
  last->in[2] = map->in[!own];
  last->out = map->out;
  return true;
}

// Every value is rounded to its dtype, as it would be in memory.
static void add_map(Builder *b, int n) {
  const Call *call = b->region->calls[n];
  OpId id = call->op->id;
  const Lane *lane = lane_for(((const PointwiseAttrs *)call->attrs)->compute);
  FusedStep map = {STEP_MAP, id, .lane = lane};
  for (int i = 0; i < call->n_inputs; i++) {
    bool is_condition = id == OP_WHERE && i == 0;
    map.in[i] = fetch(b, n, b->origins[n][i], is_condition ? lane_for(DTYPE_BOOL) : lane);
  }
  const Lane *result = is_predicate(id) ? lane_for(DTYPE_BOOL) : lane;
  Location to = destination_of(b, n);
  map.out = suits(b, to, result) ? to.place : new_register(b, result->dtype, n, n).place;
  if (!joins_last_step(b, n, &map)) b->steps[b->n_steps++] = map;
  if (map.out != to.place) add_store(b, result, map.out, to);
}

// Gives the count of partial totals.
static int64_t add_fold(Builder *b, int n, int64_t grain) {
  const Program *p = &b->program;
  Fold *fold = &b->program.fold;
  describe_fold(b->region->calls[n], fold);
  fold->lane = numeric_lane_for(fold->out->dtype);
  fold->wide = lane_for(dtype_is_float(fold->out->dtype) ? DTYPE_FLOAT64 : DTYPE_INT64);
  fold->place = fetch(b, n, b->origins[n][0], fold->lane);
  bool has_partials = fold->by_columns || fold->kept < FEW_OUTPUTS;
  if (has_partials) {
    int64_t most = min_int64(MAX_CHUNKS, FEW_OUTPUTS * MAX_TOTALS / fold->kept);
    int64_t chunks = min_int64(p->n_rows * p->width / grain, most);
    fold->chunk_rows = divide_up(p->n_rows, max_int64(chunks & ~1, 1));
  } else {
    // Of a row and a reduced line, one is a multiple of the other.
    int64_t unit = max_int64(p->width, fold->reduced);
    int64_t elements = min_int64(grain, MAX_TOTALS * fold->reduced);
    fold->chunk_rows = max_int64(elements / unit, 1) * (unit / p->width);
  }
  fold->chunks = divide_up(p->n_rows, fold->chunk_rows);
  return has_partials ? fold->chunks * fold->kept : 0;
}

// The fewest elements that are worth another thread.
static int64_t grain_of(const Region *region) {
  int64_t weight = 0;
  for (int n = 0; n < region->count; n++) {
    weight += GRAIN_LIGHT / pointwise_grain(region->calls[n]->op->id);
  }
  return max_int64(GRAIN_LIGHT / max_int64(weight, 1), TILE);
}

// Registers lie a cache line more than a power of two apart, so that they do not share sets.
static void size_tiles(Builder *b) {
  Program *p = &b->program;
  int64_t tile = TILE;
  while (p->n_registers * (tile * b->element_size + CACHE_LINE) > REGISTER_FILE_BYTES) tile /= 2;
  p->tile_rows = min_int64(tile / p->width, p->shape[0]);
  p->register_bytes =
      divide_up(p->tile_rows * p->width * b->element_size, CACHE_LINE) * CACHE_LINE + CACHE_LINE;
}

static void choose_prefetches(Builder *b) {
  Program *p = &b->program;
  if (p->n_rows * p->width < LEAST_PREFETCHED || b->n_steps == 0) return;
  for (int s = 0; s < p->n_streams && p->n_prefetches < MAX_PREFETCHES; s++) {
    Location at = location_of(b, s);
    if (at.stride != dtype_size(at.dtype) || at.row_stride != at.stride * p->width) continue;
    int64_t bytes = p->tile_rows * at.row_stride;
    int64_t share = divide_up(bytes, (int64_t)b->n_steps * CACHE_LINE) * CACHE_LINE;
    p->prefetches[p->n_prefetches++] = (Prefetch){at.place, (int32_t)bytes, (int32_t)share};
  }
}

static Program *pack(Context *ctx, const Builder *b, int64_t n_partials, size_t *size) {
  size_t streams_size = (size_t)b->program.n_streams * sizeof(Stream);
  size_t n_steps = (size_t)b->program.n_fixed + (size_t)b->n_steps;
  *size = sizeof(Program) + streams_size + n_steps * sizeof(FusedStep) +
          (size_t)n_partials * sizeof(Element);
  Program *p = allocate(ctx, *size);
  if (!p) return NULL;
  *p = b->program;
  p->n_steps = (int)n_steps;
  p->streams = memcpy(p + 1, b->streams, streams_size);
  p->steps = memcpy(p->streams + p->n_streams, b->fixed, (size_t)p->n_fixed * sizeof(FusedStep));
  memcpy(p->steps + p->n_fixed, b->steps, (size_t)b->n_steps * sizeof(FusedStep));
  if (n_partials > 0) p->fold.partials = (Element *)(p->steps + n_steps);
  return p;
}

void *cpu_prepare_region(Context *ctx, const Region *region, size_t *size) {
  Builder b; // too large to clear for each of many small regions
  b.region = region;
  b.program = (Program){0};
  b.n_steps = 0;
  b.element_size = 1;
  find_origins(&b);
  choose_dimensions(&b);
  int64_t grain = grain_of(region), n_partials = 0;
  b.program.grain = divide_up(grain, b.program.width);
  for (int n = 0; n < region->count; n++) {
    if (is_reduction(region->calls[n])) {
      n_partials = add_fold(&b, n, grain);
    } else {
      (region->calls[n]->op->id < POINTWISE_OP_COUNT ? add_map : add_copy)(&b, n);
    }
  }
  size_tiles(&b);
  choose_prefetches(&b);
  return pack(ctx, &b, n_partials, size);
}
