#include <stdatomic.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/pool.h"

// A result of this size will have left the caches before it is read, so it goes past them, which
// spares fetching what it overwrites.
enum { STREAMED_BYTES = 12 << 20, CACHE_LINE = 64 };

// From so many pieces on, a thread that is done helps the others.
enum { PIECES_PER_THREAD = 8 };

// Operand 0 is the output, and the inputs follow. Each position of the iterator stands for a row
// of `width` elements: one, unless the innermost dimension is short.
typedef struct {
  OpId id;
  const Lane *lane;
  Iterator it;
  int64_t width;
  int64_t strides[MAX_OPERANDS]; // within a row
  DType dtypes[MAX_OPERANDS];
  const Lane *lanes[MAX_OPERANDS]; // the form in which the kernel takes or gives each operand
  bool may_stream;
} Map;

static void choose_rows(Map *map) {
  Iterator *it = &map->it;
  map->width = it->ndim > 1 && it->shape[0] < SHORT_MAP_ROW ? it->shape[0] : 1;
  for (int k = 0; k < it->n_operands; k++) map->strides[k] = it->strides[k][0];
  if (map->width == 1) return;
  iterator_drop(it, 0);
  iterator_merge(it);
}

// Whether an operand's rows follow on from each other, so that they make one strided stretch.
static bool has_joined_rows(const Map *map, int k) {
  return map->it.strides[k][0] == map->strides[k] * map->width;
}

static const void *load_rows(const Map *map, int k, TileBuffer *buffer, const char *from,
                             int64_t rows) {
  const Lane *lane = map->lanes[k];
  if (has_joined_rows(map, k)) {
    return lane_view(lane, buffer, from, map->dtypes[k], map->strides[k], rows * map->width);
  }
  for (int64_t i = 0; i < rows; i++) {
    lane->load((char *)buffer + i * map->width * dtype_size(lane->dtype),
               from + i * map->it.strides[k][0], map->dtypes[k], map->strides[k], map->width);
  }
  return buffer;
}

static void store_rows(const Map *map, char *to, const TileBuffer *buffer, int64_t rows) {
  const Lane *lane = map->lanes[0];
  int64_t rows_at_once = has_joined_rows(map, 0) ? rows : 1;
  for (int64_t i = 0; i < rows; i += rows_at_once) {
    lane->store(to + i * map->it.strides[0][0], map->dtypes[0], map->strides[0],
                (const char *)buffer + i * map->width * dtype_size(lane->dtype),
                rows_at_once * map->width);
  }
}

static void map_share(const void *job, Share share) {
  const Map *map = job;
  const Iterator *it = &map->it;
  int64_t most_rows = min_int64(TILE / map->width, it->shape[0]);
  bool writes_directly = has_joined_rows(map, 0) && map->dtypes[0] == map->lanes[0]->dtype &&
                         map->strides[0] == dtype_size(map->dtypes[0]);
  TileBuffer buffers[MAX_OPERANDS];
  const char *repeated[MAX_OPERANDS] = {0};
  Tile tile;
  for (Run run = run_first(it, share.begin, share.end, most_rows);
       run.length > 0 && !is_interrupted(); run_next(&run)) {
    for (int k = 1; k < it->n_operands; k++) {
      if (it->strides[k][0] != 0) {
        tile.in[k - 1] = load_rows(map, k, &buffers[k], run.data[k], run.length);
      } else if (repeated[k] != run.data[k]) {
        // A row that repeats fills its buffer once, for as long as the runs stay on it.
        tile.in[k - 1] = load_rows(map, k, &buffers[k], run.data[k], most_rows);
        repeated[k] = run.data[k];
      }
    }
    tile.n = run.length * map->width;
    tile.out = writes_directly ? (void *)run.data[0] : &buffers[0];
    tile.streams = map->may_stream && writes_directly && (uintptr_t)tile.out % CACHE_LINE == 0;
    map->lane->map(map->id, &tile);
    if (!writes_directly) store_rows(map, run.data[0], &buffers[0], run.length);
  }
  if (map->may_stream) atomic_thread_fence(memory_order_seq_cst);
}

// Each piece starts a cache line if the output does.
static void map_pieces(const void *job, Share pieces) {
  const Map *map = job;
  int64_t end = min_int64(pieces.end * GRAIN_LIGHT, map->it.count);
  map_share(map, (Share){pieces.begin * GRAIN_LIGHT, end, pieces.part});
}

// Small operands that are contiguous or single values need no iterator.
static bool map_one_tile(const Map *map, const Call *call) {
  const Tensor *out = call->outputs[0];
  if (out->numel > TILE || !out->is_contiguous || out->dtype != map->lanes[0]->dtype) return false;
  TileBuffer buffers[MAX_OPERANDS - 1];
  Tile tile = {.out = tensor_data(out), .n = out->numel};
  for (int k = 0; k < call->n_inputs; k++) {
    const Tensor *in = call->inputs[k];
    if (in->numel != 1 && (in->numel != tile.n || !in->is_contiguous)) return false;
    int64_t stride = in->numel == 1 ? 0 : dtype_size(in->dtype);
    tile.in[k] =
        lane_view(map->lanes[k + 1], &buffers[k], tensor_data(in), in->dtype, stride, tile.n);
  }
  map->lane->map(map->id, &tile);
  return true;
}

static bool contains_zero(const Tensor *integers) {
  Iterator it;
  iterator_init(&it, integers->ndim, integers->shape);
  iterator_add(&it, integers);
  iterator_merge(&it);
  TileBuffer buffer;
  for (Run run = run_first(&it, 0, it.count, TILE); run.length > 0; run_next(&run)) {
    const int64_t *values = lane_view(lane_for(DTYPE_INT64), &buffer, run.data[0], integers->dtype,
                                      it.strides[0][0], run.length);
    for (int64_t i = 0; i < run.length; i++) {
      if (values[i] == 0) return true;
    }
  }
  return false;
}

int64_t pointwise_grain(OpId id) {
  bool is_heavy = (id >= OP_EXP && id <= OP_DIGAMMA && id != OP_SQUARE && id != OP_RELU) ||
                  (id >= OP_FLOOR_DIVIDE && id <= OP_HYPOT) ||
                  (id >= OP_LOGADDEXP && id <= OP_POLYGAMMA);
  return is_heavy ? GRAIN_HEAVY : GRAIN_LIGHT;
}

bool divides_integers(const Call *call) {
  return (call->op->id == OP_FLOOR_DIVIDE || call->op->id == OP_REMAINDER) &&
         ((const PointwiseAttrs *)call->attrs)->compute == DTYPE_INT64;
}

bool cpu_pointwise(Context *ctx, const Call *call) {
  const PointwiseAttrs *attrs = call->attrs;
  const Tensor *out = call->outputs[0];
  Map map;
  map.id = call->op->id;
  map.lane = lane_for(attrs->compute);
  if (divides_integers(call) && contains_zero(call->inputs[1])) {
    return fail(ctx, "integer division by zero");
  }

  for (int k = 0; k < MAX_OPERANDS; k++) map.lanes[k] = map.lane;
  if (is_predicate(map.id)) map.lanes[0] = lane_for(DTYPE_BOOL);
  if (map.id == OP_WHERE) map.lanes[1] = lane_for(DTYPE_BOOL);
  if (map_one_tile(&map, call)) return true;

  map.may_stream = out->numel * dtype_size(out->dtype) >= STREAMED_BYTES;
  iterator_init(&map.it, out->ndim, out->shape);
  for (int k = 0; k <= call->n_inputs; k++) {
    const Tensor *operand = k == 0 ? out : call->inputs[k - 1];
    iterator_add(&map.it, operand);
    map.dtypes[k] = operand->dtype;
    if (k > 0 && tensor_data(operand) == tensor_data(out)) map.may_stream = false;
  }
  iterator_sort(&map.it, 0);
  iterator_merge(&map.it);
  choose_rows(&map);
  int64_t pieces = divide_up(map.it.count, GRAIN_LIGHT);
  if (pieces >= PIECES_PER_THREAD * (int64_t)ctx->n_threads) {
    parallel_items(pieces, ctx->n_threads, map_pieces, &map);
  } else {
    parallel_for(ctx, map.it.count, pointwise_grain(map.id) / map.width, map_share, &map);
  }
  return true;
}
