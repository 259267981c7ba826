#include "backend/cpu/drivers.h"
#include "backend/cpu/iterator.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/pool.h"

// Operand 0 is the output, and the inputs follow.
typedef struct {
  OpId id;
  const Lane *lane;
  Iterator it;
  DType dtypes[MAX_OPERANDS];
  const Lane *lanes[MAX_OPERANDS]; // the form in which the kernel takes or gives each operand
} Map;

static void map_run(const Map *map, const Run *run, TileBuffer *buffers, const void **repeated) {
  const Iterator *it = &map->it;
  Tile tile = {.n = run->length};
  for (int k = 1; k < it->n_operands; k++) {
    int64_t stride = it->strides[k][0];
    if (stride != 0) {
      tile.in[k - 1] =
          lane_view(map->lanes[k], &buffers[k], run->data[k], map->dtypes[k], stride, tile.n);
      continue;
    }
    // A repeated value fills its buffer once, for as long as the runs stay on it.
    if (repeated[k] != run->data[k]) {
      map->lanes[k]->load(&buffers[k], run->data[k], map->dtypes[k], 0,
                          min_int64(it->shape[0], TILE));
      repeated[k] = run->data[k];
    }
    tile.in[k - 1] = &buffers[k];
  }
  int64_t stride = it->strides[0][0];
  bool is_direct = map->dtypes[0] == map->lanes[0]->dtype && stride == dtype_size(map->dtypes[0]);
  tile.out = is_direct ? (void *)run->data[0] : &buffers[0];
  map->lane->map(map->id, &tile);
  if (!is_direct) map->lanes[0]->store(run->data[0], map->dtypes[0], stride, tile.out, tile.n);
}

static void map_share(const void *job, Share share) {
  const Map *map = job;
  TileBuffer buffers[MAX_OPERANDS];
  const void *repeated[MAX_OPERANDS] = {0};
  for (Run run = run_first(&map->it, share.begin, share.end, TILE); run.length > 0;
       run_next(&run)) {
    map_run(map, &run, buffers, repeated);
  }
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

static int64_t grain(OpId id) {
  bool is_heavy = (id >= OP_EXP && id <= OP_DIGAMMA && id != OP_SQUARE && id != OP_RELU) ||
                  (id >= OP_FLOOR_DIVIDE && id <= OP_HYPOT) ||
                  (id >= OP_LOGADDEXP && id <= OP_POLYGAMMA);
  return is_heavy ? GRAIN_HEAVY : GRAIN_LIGHT;
}

bool cpu_pointwise(Context *ctx, const Call *call) {
  const PointwiseAttrs *attrs = call->attrs;
  const Tensor *out = call->outputs[0];
  Map map;
  map.id = call->op->id;
  map.lane = lane_for(attrs->compute);
  bool divides = map.id == OP_FLOOR_DIVIDE || map.id == OP_REMAINDER;
  if (divides && attrs->compute == DTYPE_INT64 && contains_zero(call->inputs[1])) {
    return fail(ctx, "integer division by zero");
  }

  for (int k = 0; k < MAX_OPERANDS; k++) map.lanes[k] = map.lane;
  if (is_predicate(map.id)) map.lanes[0] = lane_for(DTYPE_BOOL);
  if (map.id == OP_WHERE) map.lanes[1] = lane_for(DTYPE_BOOL);
  if (map_one_tile(&map, call)) return true;

  iterator_init(&map.it, out->ndim, out->shape);
  for (int k = 0; k <= call->n_inputs; k++) {
    const Tensor *operand = k == 0 ? out : call->inputs[k - 1];
    iterator_add(&map.it, operand);
    map.dtypes[k] = operand->dtype;
  }
  iterator_sort(&map.it, 0);
  iterator_merge(&map.it);
  parallel_for(ctx, out->numel, grain(map.id), map_share, &map);
  return true;
}
