#include "backend/gpu/queue.h"

#include <stdlib.h>
#include <string.h>

#include "backend/gpu/device/parameters.h"
#include "backend/gpu/state.h"
#include "core/position.h"

// A plan that needs the host more often than this has its later commands run one by one.
enum { MAX_STRETCHES = 32 };

// The commands between two points at which a plan needs the host.
typedef struct {
  Batch last;
  void *graph;
} Stretch;

struct Recording {
  Stretch stretches[MAX_STRETCHES];
};

static bool flush(Context *ctx, Gpu *gpu) {
  Queue *queue = &gpu->queue;
  if (!gpu_check_usable(ctx, gpu)) return false;
  if (queue->held.count == 0) return true;
  Stretch *stretch = &queue->recording->stretches[queue->n_flushed++];
  Batch spare = stretch->last;
  bool ok = gpu->driver->replay(ctx, gpu->driver, &stretch->graph, &queue->held, &spare);
  stretch->last = queue->held;
  queue->held = (Batch){.first = spare.first, .capacity = spare.capacity};
  return ok;
}

static bool hold(Context *ctx, Batch *batch, const Command *command) {
  size_t size = command_size(command);
  if (batch->size + size > batch->capacity) {
    size_t capacity = 2 * (batch->size + size);
    Command *first = realloc(batch->first, capacity);
    if (!first) return fail(ctx, "out of memory: cannot hold a plan's %zu commands", batch->count);
    batch->first = first;
    batch->capacity = capacity;
  }
  memcpy((char *)batch->first + batch->size, command, size);
  batch->size += size;
  batch->count++;
  return true;
}

bool queue_submit(Context *ctx, Gpu *gpu, const Command *command) {
  Queue *queue = &gpu->queue;
  if (!gpu_check_usable(ctx, gpu)) return false;
  if (queue->recording && queue->n_flushed < MAX_STRETCHES) return hold(ctx, &queue->held, command);
  return gpu->driver->run(ctx, gpu->driver, command);
}

bool queue_upload(Context *ctx, Gpu *gpu, Place to, const void *from, size_t size) {
  ctx->n_transfers++;
  return flush(ctx, gpu) && gpu->driver->upload(ctx, gpu->driver, to, from, size);
}

static bool clear_fault(Context *ctx, Gpu *gpu) {
  Place scratch = {gpu->queue.scratch, 0};
  return gpu->driver->upload(ctx, gpu->driver, scratch, &(Fault){0}, sizeof(Fault));
}

static bool check_fault(Context *ctx, Gpu *gpu) {
  Fault fault;
  if (gpu->queue.n_unchecked == 0) return true;
  Place scratch = {gpu->queue.scratch, 0};
  if (!gpu->driver->download(ctx, gpu->driver, &fault, scratch, sizeof fault)) return false;
  if (fault.is_set && !clear_fault(ctx, gpu)) return false;
  gpu->queue.n_unchecked = 0;
  if (!fault.is_set) return true;
  int64_t offset;
  resolve_position(ctx, fault.position, fault.extent, (int)fault.dim, fault.kind, &offset);
  const char *caller = (const char *)(uintptr_t)fault.caller;
  extend_error(ctx, " (in %s, which '%s' has run since a value was last read)",
               caller ? caller : "an op", gpu->backend.name);
  return false;
}

bool queue_download(Context *ctx, Gpu *gpu, void *to, Place from, size_t size) {
  ctx->n_transfers++;
  return flush(ctx, gpu) && check_fault(ctx, gpu) &&
         gpu->driver->download(ctx, gpu->driver, to, from, size);
}

bool queue_wait(Context *ctx, Gpu *gpu) {
  return flush(ctx, gpu) && gpu->driver->wait(ctx, gpu->driver);
}

bool queue_expect_fault(Context *ctx, Gpu *gpu) {
  enum { MOST_UNCHECKED = 4096 };
  Queue *queue = &gpu->queue;
  if (queue->n_unchecked == MOST_UNCHECKED) {
    if (!queue_wait(ctx, gpu) || !check_fault(ctx, gpu)) return false;
  }
  queue->n_unchecked++;
  return true;
}

bool gpu_synchronize(Context *ctx, Device *device) {
  Gpu *gpu = (Gpu *)device;
  return gpu_is_inherited(gpu) || (queue_wait(ctx, gpu) && check_fault(ctx, gpu));
}

// A plan that another one's hook calls joins that one's recording.
bool gpu_begin_replay(Device *device, Recording **recording) {
  Gpu *gpu = (Gpu *)device;
  if (!gpu->driver->replay || gpu->queue.recording) return false;
  if (!*recording) *recording = calloc(1, sizeof **recording);
  gpu->queue.recording = *recording;
  gpu->queue.n_flushed = 0;
  return *recording != NULL;
}

bool gpu_end_replay(Context *ctx, Device *device) {
  Gpu *gpu = (Gpu *)device;
  bool ok = flush(ctx, gpu);
  gpu->queue.recording = NULL;
  return ok;
}

// A state may be closed from a hook of the plan that is being replayed.
void gpu_forget_replay(Device *device, Recording *recording) {
  Gpu *gpu = (Gpu *)device;
  if (gpu->queue.recording == recording) {
    gpu->queue.recording = NULL;
    gpu->queue.held.count = gpu->queue.held.size = 0;
  }
  for (Stretch *s = recording->stretches; s < recording->stretches + MAX_STRETCHES; s++) {
    if (s->graph && !gpu_is_inherited(gpu)) gpu->driver->forget(gpu->driver, s->graph);
    free(s->last.first);
  }
  free(recording);
}

bool queue_open(Context *ctx, Gpu *gpu) {
  size_t size = sizeof(Fault) + 2 * sizeof(Word) * MAX_PARTIALS;
  gpu->queue.scratch = gpu->driver->allocate(ctx, gpu->driver, size);
  gpu->memory.held += size;
  if (!gpu->queue.scratch) return fail(ctx, "the device's memory is full");
  return clear_fault(ctx, gpu);
}

void queue_close(Gpu *gpu) {
  Context unheard = {0};
  gpu->driver->wait(&unheard, gpu->driver);
  if (gpu->queue.scratch) gpu->driver->release(gpu->driver, gpu->queue.scratch);
  free(gpu->queue.held.first);
}
