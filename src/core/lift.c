#include "core/lift.h"

#include "core/node.h"

bool level_open(Context *ctx, Level *level) {
  if (ctx->n_levels == ctx->levels_capacity) {
    Level *larger = grow_array(ctx, ctx->levels, &ctx->levels_capacity, sizeof(Level));
    if (!larger) return false;
    ctx->levels = larger;
  }
  level->id = ++ctx->levels_made;
  ctx->levels[ctx->n_levels++] = *level;
  return true;
}

// Coroutines may close their levels in any order.
void level_close(Context *ctx, uint64_t id) {
  const Level *level = level_find(ctx, id);
  if (!level) return;
  ctx->levels[level - ctx->levels] = ctx->levels[--ctx->n_levels];
  if (ctx->n_levels > 0) return;
  deallocate(ctx, ctx->levels, ctx->levels_capacity * sizeof(Level));
  ctx->levels = NULL;
  ctx->levels_capacity = 0;
}

const Level *level_find(const Context *ctx, uint64_t id) {
  for (size_t i = ctx->n_levels; i-- > 0;) {
    if (ctx->levels[i].id == id) return &ctx->levels[i];
  }
  return NULL;
}

const Level *highest_level(int count, Tensor *const *tensors) {
  const Level *highest = NULL;
  for (int i = 0; i < count; i++) {
    const Lift *lift = lift_of(tensors[i]);
    if (lift && (!highest || lift->level.id > highest->id)) highest = &lift->level;
  }
  return highest;
}

static int depth_of(const Tensor *tensor) {
  return tensor && lift_of(tensor) ? lift_of(tensor)->depth : 0;
}

// The lift gets headers of its own, which nothing can take out of their graph.
Tensor *tensor_lift(Context *ctx, const Level *level, Tensor *value, Tensor *tangent) {
  if (!value) return NULL;
  Lift lift = {.level = *level, .depth = 1 + (int)max_int64(depth_of(value), depth_of(tangent))};
  if (lift.depth > MAX_LIFT_DEPTH) {
    return fail(ctx, "vmap and jvp are nested more than %d deep", MAX_LIFT_DEPTH);
  }
  lift.value = tensor_alias(ctx, value);
  lift.tangent = tensor_alias(ctx, tangent);
  if (!lift.value || (tangent && !lift.tangent)) return NULL;
  Layout layout;
  tensor_layout(value, &layout);
  if (level->is_map) layout_remove_dim(&layout, 0);
  return tensor_new_lifted(ctx, &layout, &lift);
}

Tensor *tensor_settle(Context *ctx, Tensor *tensor) {
  while (tensor && lift_of(tensor) && !level_find(ctx, lift_of(tensor)->level.id)) {
    if (lift_of(tensor)->level.is_map) {
      return fail(ctx, "a tensor from inside vmap is used after that has returned; have the "
                       "function return it instead");
    }
    tensor = lift_of(tensor)->value;
  }
  return tensor;
}

bool tensor_is_mapped(const Tensor *tensor) {
  for (const Lift *lift = lift_of(tensor); lift; lift = lift_of(lift->value)) {
    if (lift->level.is_map) return true;
  }
  return false;
}

bool tensor_has_tangent(const Context *ctx, const Tensor *tensor) {
  for (const Lift *lift = lift_of(tensor); lift; lift = lift_of(lift->value)) {
    if (!lift->level.is_map && level_find(ctx, lift->level.id)) return true;
  }
  return false;
}
