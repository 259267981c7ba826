// Gives each temporary that does not escape a place in its backend's arena, which it holds from its
// first use to its last. A call then allocates the arenas and its results, and nothing else.
#include <string.h>

#include "graph/passes/passes.h"

// With a bound on the holes that are remembered, finding one takes constant time.
enum { ALIGNMENT = 64, MAX_HOLES = 64 };

typedef struct {
  int64_t start, end;
} Hole;

typedef struct {
  Buffer *arena;
  Hole holes[MAX_HOLES + 1]; // in order, and apart
  int n_holes;
} Space;

static int64_t room_for(const Buffer *buffer) {
  return divide_up((int64_t)buffer->storage.size, ALIGNMENT) * ALIGNMENT;
}

static int64_t size_of(const Hole *hole) { return hole->end - hole->start; }

static void remove_hole(Space *space, int at) {
  space->n_holes--;
  memmove(&space->holes[at], &space->holes[at + 1], (size_t)(space->n_holes - at) * sizeof(Hole));
}

// The smallest hole that has room, or -1.
static int best_hole(const Space *space, int64_t room) {
  int best = -1;
  for (int i = 0; i < space->n_holes; i++) {
    int64_t size = size_of(&space->holes[i]);
    if (size >= room && (best < 0 || size < size_of(&space->holes[best]))) best = i;
  }
  return best;
}

static int64_t take_room(Space *space, int64_t room) {
  int at = best_hole(space, room);
  int64_t start = (int64_t)space->arena->storage.size;
  if (at >= 0) {
    start = space->holes[at].start;
    space->holes[at].start += room;
    if (size_of(&space->holes[at]) == 0) remove_hole(space, at);
    return start;
  }
  if (space->n_holes > 0 && space->holes[space->n_holes - 1].end == start) {
    start = space->holes[--space->n_holes].start;
  }
  space->arena->storage.size = (size_t)(start + room);
  return start;
}

static void give_back(Space *space, Hole hole) {
  Hole *holes = space->holes;
  int at = 0;
  while (at < space->n_holes && holes[at].end < hole.start) at++;
  while (at < space->n_holes && holes[at].start <= hole.end) {
    hole = (Hole){min_int64(hole.start, holes[at].start), max_int64(hole.end, holes[at].end)};
    remove_hole(space, at);
  }
  memmove(&holes[at + 1], &holes[at], (size_t)(space->n_holes++ - at) * sizeof(Hole));
  holes[at] = hole;
  if (space->n_holes > MAX_HOLES) remove_hole(space, best_hole(space, 0));
}

static Space *space_for(Context *ctx, Plan *plan, Table *spaces, const Backend *backend) {
  Space *space = table_get(spaces, key_of(backend));
  if (space) return space;
  space = scope_zeroed(ctx, 1, sizeof *space);
  if (!space) return NULL;
  space->arena = buffer_new(ctx, plan, BUFFER_TEMPORARY, backend, 0);
  bool ok =
      list_add(ctx, &plan->fresh, space->arena) && table_set(ctx, spaces, key_of(backend), space);
  return ok ? space : NULL;
}

static bool place_operands(Context *ctx, Plan *plan, Table *spaces, size_t position) {
  const Instruction *instruction = plan->instructions.items[position - 1];
  for (int i = 0; i < count_operands(instruction); i++) {
    Buffer *buffer = buffer_of(instruction->call.inputs[i]);
    if (buffer->kind != BUFFER_TEMPORARY || buffer->escapes || buffer->arena) continue;
    Space *space = space_for(ctx, plan, spaces, buffer->storage.backend);
    if (!space || !list_add(ctx, &plan->placed, buffer)) return false;
    if (room_for(buffer) > INT64_MAX / 2 - (int64_t)space->arena->storage.size) {
      return fail(ctx, "out of memory: the size of the plan's temporaries overflows");
    }
    buffer->arena = space->arena;
    buffer->offset = take_room(space, room_for(buffer));
  }
  if (plan->skips[PASS_BUFFER_REUSE] || instruction->action == BACKS_UP) return true;
  for (int i = 0; i < count_operands(instruction); i++) {
    Buffer *buffer = buffer_of(instruction->call.inputs[i]);
    if (!buffer->arena || buffer->notes.last_use != position || room_for(buffer) == 0) continue;
    buffer->notes.last_use = 0;
    give_back(table_get(spaces, key_of(buffer->storage.backend)),
              (Hole){buffer->offset, buffer->offset + room_for(buffer)});
  }
  return true;
}

// A new gradient may overwrite the old one once nothing can go wrong but for a lack of memory.
static void offer_old_grads(const Plan *plan) {
  size_t last_risk = last_at_risk(plan, RISK_VALUES);
  for (size_t i = 0; i < plan->sources.count && !plan->calls_back; i++) {
    Source *source = plan->sources.items[i];
    Buffer *buffer = source->bound && !source->reads_grad ? buffer_of(source->bound->view) : NULL;
    if (!buffer || buffer->kind != BUFFER_TEMPORARY || buffer->notes.first_write <= last_risk) {
      continue;
    }
    source->reusable = buffer;
    source->reused_at = buffer->notes.first_write;
  }
}

bool place_buffers(Context *ctx, Plan *plan) {
  bool ok = true;
  for (size_t i = 0; ok && i < plan->buffers.count; i++) {
    Buffer *buffer = plan->buffers.items[i];
    if (buffer->kind == BUFFER_TEMPORARY && buffer->escapes) {
      ok = list_add(ctx, &plan->fresh, buffer);
    }
  }
  Table spaces = {0};
  for (size_t position = 1; ok && position <= plan->instructions.count; position++) {
    ok = place_operands(ctx, plan, &spaces, position);
  }
  table_free(ctx, &spaces);
  if (!plan->skips[PASS_BUFFER_REUSE]) offer_old_grads(plan);
  return ok;
}
