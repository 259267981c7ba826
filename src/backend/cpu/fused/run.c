// Runs a program.
#include "backend/cpu/drivers.h"
#include "backend/cpu/fused/program.h"
#include "backend/cpu/pool.h"

// One thread's state.
typedef struct {
  const Program *program;
  char *places[MAX_REGISTERS + MAX_STREAMS];
  _Alignas(64) char registers[REGISTER_FILE_BYTES];
} Machine;

static void move_tile(const Machine *m, const FusedStep *step, int64_t rows) {
  const Location *at = &step->location;
  int64_t width = m->program->width;
  int64_t length = at->row_stride == at->stride * width ? rows * width : width;
  char *outer = m->places[at->place];
  char *own = m->places[step->kind == STEP_LOAD ? step->out : step->in[0]];
  for (int64_t left = rows * width; left > 0; left -= length) {
    if (step->kind == STEP_LOAD) {
      step->lane->load(own, outer, at->dtype, at->stride, length);
    } else {
      step->lane->store(outer, at->dtype, at->stride, own, length);
    }
    outer += at->row_stride;
    own += length * dtype_size(step->lane->dtype);
  }
}

// Points the streams at a row, and gives how many rows a tile may have from there.
static int64_t seek(Machine *m, int64_t row) {
  const Program *p = m->program;
  int64_t at[MAX_RANK];
  int last = p->ndim - 1;
  for (int d = 0; d < last; d++) {
    at[d] = row % p->shape[d];
    row /= p->shape[d];
  }
  at[last] = row;
  for (int s = 0; s < p->n_streams; s++) {
    char *data = tensor_data(p->streams[s].tensor);
    for (int d = 0; d <= last; d++) data += at[d] * p->streams[s].strides[d];
    m->places[MAX_REGISTERS + s] = data;
  }
  return min_int64(p->tile_rows, p->shape[0] - at[0]);
}

static void start(Machine *m, const Program *p) {
  m->program = p;
  m->places[0] = m->registers; // which also stands for the inputs that a map lacks
  for (int r = 1; r < p->n_registers; r++) m->places[r] = m->places[r - 1] + p->register_bytes;
  if (p->n_fixed > 0) seek(m, 0);
  for (int i = 0; i < p->n_fixed; i++) move_tile(m, &p->steps[i], p->tile_rows);
}

// The processor's own prefetching works only while a step reads a stream, and then that step waits.
// So each step asks for its share of the next tile, which arrives during the others' arithmetic.
static void prefetch_share(const Machine *m, int step) {
  const Program *p = m->program;
  for (int i = 0; i < p->n_prefetches; i++) {
    const Prefetch *stream = &p->prefetches[i];
    uintptr_t next = (uintptr_t)m->places[stream->place] + stream->tile_bytes;
    uintptr_t end = (uintptr_t)min_int64((step + 1) * stream->share, stream->tile_bytes);
    for (uintptr_t at = (uintptr_t)step * (uintptr_t)stream->share; at < end; at += CACHE_LINE) {
      __builtin_prefetch((const void *)(next + at)); // NOLINT(performance-no-int-to-ptr)
    }
  }
}

static void run_step(const Machine *m, const FusedStep *step, int64_t rows) {
  if (step->kind == STEP_LOAD || step->kind == STEP_STORE) {
    move_tile(m, step, rows);
    return;
  }
  char *const *places = m->places;
  Tile tile = {.out = places[step->out],
               .in = {places[step->in[0]], places[step->in[1]], places[step->in[2]]},
               .n = rows * m->program->width};
  if (step->kind == STEP_PAIR) {
    step->lane->map_pair(step->first, step->second, &tile);
  } else {
    step->lane->map(step->id, &tile);
  }
}

// Runs the tile that starts at `row`, and gives its count of rows.
static int64_t run_tile(Machine *m, int64_t row, int64_t end) {
  const Program *p = m->program;
  int64_t rows = min_int64(seek(m, row), end - row);
  for (int i = p->n_fixed; i < p->n_steps; i++) {
    prefetch_share(m, i - p->n_fixed);
    run_step(m, &p->steps[i], rows);
  }
  return rows;
}

// The items are rows.
static void map_share(const void *job, Share share) {
  Machine m;
  start(&m, job);
  for (int64_t row = share.begin; row < share.end && !is_interrupted();) {
    row += run_tile(&m, row, share.end);
  }
}

// Folds the n elements from position `first` on into totals that start at output `base`.
static void fold_tile(const Fold *fold, Element *totals, int64_t base, const char *x, int64_t first,
                      int64_t n) {
  int64_t line = fold->by_columns ? fold->kept : fold->reduced;
  int64_t at = first % line, output = first / line;
  while (n > 0) {
    int64_t length = min_int64(n, line - at), lines = 1;
    if (fold->by_columns) {
      if (length == line) lines = n / line;
      fold->lane->reduce_columns(fold->id, totals + at, x, length, lines, line);
    } else {
      fold->lane->reduce_row(fold->id, totals + (output++ - base), x, length);
    }
    x += lines * length * dtype_size(fold->lane->dtype);
    n -= lines * length;
    at = 0;
  }
}

static void store_totals(const Fold *fold, Element *totals, int64_t base, int64_t count) {
  for (int64_t j = 0; fold->id == OP_MEAN && j < count; j++) {
    totals[j].float64 /= (double)fold->reduced;
  }
  int64_t size = dtype_size(fold->out->dtype);
  fold->wide->store((char *)tensor_data(fold->out) + base * size, fold->out->dtype, size, totals,
                    count);
}

// The items are chunks.
static void fold_share(const void *job, Share share) {
  const Program *p = job;
  const Fold *fold = &p->fold;
  Machine m;
  start(&m, p);
  Element own[MAX_TOTALS];
  for (int64_t chunk = share.begin; chunk < share.end; chunk++) {
    int64_t row = chunk * fold->chunk_rows, end = min_int64(row + fold->chunk_rows, p->n_rows);
    int64_t base = fold->partials ? 0 : row * p->width / fold->reduced;
    int64_t count = fold->partials ? fold->kept : (end - row) * p->width / fold->reduced;
    Element *totals = fold->partials ? fold->partials + chunk * fold->kept : own;
    start_totals(fold->id, fold->wide, totals, count);
    for (int64_t rows; row < end && !is_interrupted(); row += rows) {
      rows = run_tile(&m, row, end);
      fold_tile(fold, totals, base, m.places[fold->place], row * p->width, rows * p->width);
    }
    if (!fold->partials) store_totals(fold, totals, base, count);
  }
}

bool cpu_run_region(Context *ctx, const void *prepared) {
  const Program *p = prepared;
  const Fold *fold = &p->fold;
  if (!fold->out) {
    parallel_for(ctx, p->n_rows, p->grain, map_share, p);
    return true;
  }
  parallel_for(ctx, fold->chunks, max_int64(p->grain / fold->chunk_rows, 1), fold_share, p);
  if (!fold->partials) return true;
  fold->wide->reduce_columns(fold->id, fold->partials, fold->partials + fold->kept, fold->kept,
                             fold->chunks - 1, fold->kept);
  store_totals(fold, fold->partials, 0, fold->kept);
  return true;
}
