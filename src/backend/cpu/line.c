// Ops that need a whole line at once: scans, softmax, sorting and searching. Their kernels take
// contiguous lines in a lane's type; other operands go there and back through a blocked copy.
#include "backend/cpu/drivers.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/pool.h"
#include "backend/cpu/sort.h"

typedef struct {
  OpId id;
  const LineAttrs *attrs;
  const Lane *lane;
  int64_t count, length; // of the input's lines
  int n_inputs;
  Tensor *inputs[2];
  Tensor *out, *staged_out;
  uint64_t *scratch;
} Lines;

static bool stage_lines(Context *ctx, const Call *call, const Lane *lane, DType out_dtype,
                        Lines *lines) {
  const LineAttrs *attrs = call->attrs;
  *lines = (Lines){.id = call->op->id,
                   .attrs = attrs,
                   .lane = lane,
                   .count = call->outputs[0]->numel / attrs->length,
                   .length = call->inputs[0]->shape[attrs->dim],
                   .n_inputs = call->n_inputs};
  for (int k = 0; k < call->n_inputs; k++) {
    lines->inputs[k] =
        stage_input(ctx, with_dim_last(ctx, call->inputs[k], attrs->dim), lane->dtype);
    if (!lines->inputs[k]) return false;
  }
  lines->out = with_dim_last(ctx, call->outputs[0], attrs->dim);
  lines->staged_out = stage_output(ctx, lines->out, out_dtype);
  return lines->staged_out != NULL;
}

static void *line_of(const Tensor *staged, int64_t line) {
  return (char *)tensor_data(staged) +
         line * staged->shape[staged->ndim - 1] * dtype_size(staged->dtype);
}

static Tile line_tile(const Lines *lines, int64_t line) {
  Tile tile = {.out = line_of(lines->staged_out, line), .n = lines->length};
  for (int k = 0; k < lines->n_inputs; k++) tile.in[k] = line_of(lines->inputs[k], line);
  return tile;
}

// A line costs about as much as this many more elements would.
enum { LINE_OVERHEAD = 32 };

static int64_t line_grain(const Lines *lines) {
  return divide_up(GRAIN_HEAVY, lines->length + LINE_OVERHEAD);
}

static void run_lines(Context *ctx, const Lines *lines, Task task) {
  parallel_for(ctx, lines->count, line_grain(lines), task, lines);
  unstage_output(ctx, lines->out, lines->staged_out);
}

static void scan_share(const void *job, Share share) {
  const Lines *lines = job;
  for (int64_t line = share.begin; line < share.end && !is_interrupted(); line++) {
    Tile tile = line_tile(lines, line);
    lines->lane->scan(lines->id, lines->attrs->reverse, &tile);
  }
}

static void softmax_share(const void *job, Share share) {
  const Lines *lines = job;
  for (int64_t line = share.begin; line < share.end && !is_interrupted(); line++) {
    Tile tile = line_tile(lines, line);
    lines->lane->softmax(lines->id, &tile);
  }
}

static bool map_lines(Context *ctx, const Call *call, Task task) {
  const Lane *lane = numeric_lane_for(call->outputs[0]->dtype);
  Lines lines;
  if (!stage_lines(ctx, call, lane, lane->dtype, &lines)) return false;
  run_lines(ctx, &lines, task);
  return true;
}

bool cpu_scan(Context *ctx, const Call *call) { return map_lines(ctx, call, scan_share); }
bool cpu_softmax(Context *ctx, const Call *call) { return map_lines(ctx, call, softmax_share); }

static int64_t sort_words(const Lines *lines) { return (1 + SORT_SCRATCH_WORDS) * lines->length; }

static void argsort_share(const void *job, Share share) {
  const Lines *lines = job;
  uint64_t *keys = lines->scratch + share.part * sort_words(lines);
  for (int64_t line = share.begin; line < share.end && !is_interrupted(); line++) {
    Tile tile = line_tile(lines, line);
    lines->lane->sort_keys(keys, tile.in[0], tile.n);
    for (int64_t i = 0; lines->attrs->reverse && i < tile.n; i++) keys[i] = ~keys[i];
    sort_positions(tile.out, lines->attrs->length, keys, tile.n, keys + tile.n);
  }
}

bool cpu_argsort(Context *ctx, const Call *call) {
  Lines lines;
  if (!stage_lines(ctx, call, numeric_lane_for(call->inputs[0]->dtype), DTYPE_INT64, &lines)) {
    return false;
  }
  int parts = count_parts(ctx, lines.count, line_grain(&lines));
  lines.scratch = scope_allocate(ctx, parts * sort_words(&lines), sizeof(uint64_t));
  if (!lines.scratch) return false;
  run_lines(ctx, &lines, argsort_share);
  return true;
}

typedef struct {
  const Lane *lane;
  bool goes_right;
  Tensor *sorted, *values, *out;
} Search;

// The items are the values of all the rows.
static void search_share(const void *job, Share share) {
  const Search *search = job;
  int64_t width = search->values->shape[1];
  int64_t size = dtype_size(search->lane->dtype);
  for (int64_t first = share.begin; first < share.end && !is_interrupted();) {
    Tile tile = {.out = (int64_t *)tensor_data(search->out) + first,
                 .in = {(char *)tensor_data(search->values) + first * size},
                 .n = min_int64(min_int64(share.end - first, width - first % width), GRAIN_LIGHT)};
    search->lane->search(line_of(search->sorted, first / width), search->sorted->shape[1],
                         search->goes_right, &tile);
    first += tile.n;
  }
}

bool cpu_search(Context *ctx, const Call *call) {
  const Lane *lane = numeric_lane_for(call->inputs[0]->dtype);
  Search search = {.lane = lane,
                   .goes_right = ((const SearchAttrs *)call->attrs)->goes_right,
                   .sorted = stage_input(ctx, call->inputs[0], lane->dtype),
                   .values = stage_input(ctx, call->inputs[1], lane->dtype),
                   .out = stage_output(ctx, call->outputs[0], DTYPE_INT64)};
  if (!search.sorted || !search.values || !search.out) return false;
  parallel_for(ctx, search.out->numel, GRAIN_HEAVY, search_share, &search);
  unstage_output(ctx, call->outputs[0], search.out);
  return true;
}
