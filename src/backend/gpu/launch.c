#include "backend/gpu/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void launch_start(Launch *launch, const Backend *backend, Body body, OpId op, DType dtype) {
  launch->gpu = gpu_of(backend);
  launch->n_words = 0;
  Recipe *recipe = &launch->recipe;
  memset(recipe, 0, offsetof(Recipe, terms));
  recipe->body = body;
  recipe->op = op;
  recipe->real = computed_as(dtype);
  recipe->element = dtype;
}

int launch_reads(Launch *launch, const Tensor *tensor) {
  int slot = launch->recipe.n_tensors++;
  launch->tensors[slot] = tensor;
  launch->is_written[slot] = false;
  launch->recipe.is_wide |=
      (int64_t)tensor->storage->size > MOST_NARROW * dtype_size(tensor->dtype);
  return slot;
}

int launch_writes(Launch *launch, const Tensor *tensor) {
  int slot = launch_reads(launch, tensor);
  launch->is_written[slot] = true;
  return slot;
}

void launch_give(Launch *launch, const void *words, size_t size) {
  size_t first = launch->n_words;
  launch->n_words += size / sizeof(Word);
  if (launch->n_words <= MAX_WORDS) memcpy(launch->words + first, words, size);
}

static Divisor divisor_of(int64_t extent) {
  if (extent == 1 || extent > MOST_NARROW) return (Divisor){.extent = extent};
  uint64_t d = (uint64_t)extent;
  uint32_t shift = 64 - (uint32_t)__builtin_clzll(d - 1);
  return (Divisor){extent, (uint32_t)((((1ull << shift) - d) << 32) / d + 1), shift};
}

static int padded_rank(int rank) { return rank < LEAST_RANK ? LEAST_RANK : rank; }

void launch_give_walk(Launch *launch, const Walk *walk) {
  Recipe *recipe = &launch->recipe;
  recipe->rank = padded_rank(walk->rank);
  recipe->n_walkers = walk->n_walkers;
  recipe->is_wide |= walk->count > MOST_NARROW;
  launch_give(launch, &walk->count, sizeof walk->count);
  for (int d = 0; d < recipe->rank; d++) {
    Divisor divisor = divisor_of(d < walk->rank ? walk->extents[d] : 1);
    launch_give(launch, &divisor, sizeof divisor);
  }
  for (int w = 0; w < walk->n_walkers; w++) {
    int64_t strides[MAX_RANK];
    for (int d = 0; d < recipe->rank; d++) strides[d] = d < walk->rank ? walk->strides[d][w] : 0;
    launch_give(launch, strides, recipe->rank * sizeof *strides);
  }
}

Word pack_number(Scalar value, DType compute) {
  Element element = {.int64 = 0};
  scalar_store(&element, computed_as(compute), scalar_convert(value, compute));
  return computed_as(compute) == DTYPE_FLOAT32 ? (uint32_t)element.int32 : element.int64;
}

size_t launch_size(int rank, int n_tensors) {
  size_t dims = (size_t)padded_rank(rank), count = (size_t)n_tensors;
  return (2 * (1 + count) + 1 + count * dims) * sizeof(Word) + dims * sizeof(Divisor);
}

static bool check_launch(Context *ctx, const Launch *launch, size_t n_words, int64_t n_groups) {
  const char *name = launch->gpu->backend.name;
  for (int i = 0; i < launch->recipe.n_tensors; i++) {
    const Backend *backend = launch->tensors[i]->storage->backend;
    if (gpu_of(backend) == launch->gpu) continue;
    return fail(ctx, "a kernel of '%s' was given a tensor on '%s'", name, backend->name);
  }
  if (n_words * sizeof(Word) > launch->gpu->driver->argument_bytes) {
    return fail(ctx, "'%s' cannot take %d tensors that are strided in %d dimensions", name,
                launch->recipe.n_tensors, launch->recipe.rank);
  }
  return n_groups <= INT32_MAX ||
         fail(ctx, "'%s' cannot launch %" PRId64 " groups of threads at once", name, n_groups);
}

bool launch_groups(Context *ctx, const Launch *launch, int64_t count) {
  if (count == 0) return true;
  Gpu *gpu = launch->gpu;
  size_t n_buffers = 1 + (size_t)launch->recipe.n_tensors;
  size_t n_words = 2 * n_buffers + launch->n_words;
  if (!check_launch(ctx, launch, n_words, count)) return false;
  union {
    Command command;
    char room[sizeof(Command) + MAX_ARGUMENT_BYTES];
  } space;
  Command *command = &space.command;
  *command = (Command){program_for(ctx, gpu, &launch->recipe), count, (int32_t)n_buffers,
                       (int32_t)n_words};
  for (size_t i = 0; i < n_buffers; i++) {
    Place place = i == 0                      ? (Place){gpu->queue.scratch, 0}
                  : launch->is_written[i - 1] ? place_to_write(launch->tensors[i - 1])
                                              : place_to_read(launch->tensors[i - 1]);
    command->words[i] = place.handle;
    command->words[n_buffers + i] = place.offset;
  }
  memcpy(command->words + 2 * n_buffers, launch->words, launch->n_words * sizeof(Word));
  return command->kernel && queue_submit(ctx, gpu, command);
}

bool launch_threads(Context *ctx, const Launch *launch, int64_t count) {
  return launch_groups(ctx, launch, divide_up(count, launch->gpu->driver->group_size));
}
