#include "core/census.h"

#include "core/lift.h"

int count_references(Counted holder) {
  if (holder.kind != COUNTED_NODE) return holder.kind == COUNTED_TENSOR ? 3 : 2;
  return count_kept(holder.object);
}

Counted reference_at(Counted holder, int i) {
  if (holder.kind == COUNTED_NODE) {
    return (Counted){COUNTED_TENSOR, ((Node *)holder.object)->call.inputs[i]};
  }
  if (holder.kind == COUNTED_STORAGE) {
    const Lift *lift = ((Storage *)holder.object)->lift;
    return (Counted){COUNTED_TENSOR, i == 0 ? lift->value : lift->tangent};
  }
  const Tensor *tensor = holder.object;
  if (i == 0) return (Counted){COUNTED_NODE, tensor->node};
  if (i == 1) return (Counted){COUNTED_TENSOR, tensor->grad};
  return (Counted){COUNTED_STORAGE, lift_of(tensor) ? tensor->storage : NULL};
}

static int64_t *refs_of(Counted counted) {
  if (counted.kind == COUNTED_NODE) return &((Node *)counted.object)->refs;
  if (counted.kind == COUNTED_STORAGE) return &((Storage *)counted.object)->refs;
  return &((Tensor *)counted.object)->refs;
}

// An object that finds no room is taken to be held from elsewhere, which is always safe.
static void let_go(Context *ctx, Census *census, Counted counted) {
  if (!counted.object || --*refs_of(counted) > 0 || ctx->has_failed) return;
  if (census->count == census->capacity) {
    Counted *larger = grow_array(ctx, census->items, &census->capacity, sizeof(Counted));
    if (!larger) return;
    census->items = larger;
  }
  census->items[census->count++] = counted;
}

// Counts down as freeing would, and then up again.
bool census_take(Context *ctx, Census *census, size_t count, Tensor *const *tensors) {
  *census = (Census){0};
  for (size_t i = 0; i < count; i++) let_go(ctx, census, (Counted){COUNTED_TENSOR, tensors[i]});
  for (size_t next = 0; next < census->count; next++) {
    Counted holder = census->items[next];
    for (int i = 0; i < count_references(holder); i++) let_go(ctx, census, reference_at(holder, i));
  }
  for (size_t i = 0; i < count; i++) tensors[i]->refs++;
  for (size_t next = 0; next < census->count; next++) {
    for (int i = 0; i < count_references(census->items[next]); i++) {
      Counted held = reference_at(census->items[next], i);
      if (held.object) ++*refs_of(held);
    }
  }
  return !ctx->has_failed;
}

void census_free(Context *ctx, Census *census) {
  deallocate(ctx, census->items, census->capacity * sizeof(Counted));
}
