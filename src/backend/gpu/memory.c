#include "backend/gpu/memory.h"

#include <stdlib.h>
#include <string.h>

#include "backend/gpu/state.h"

enum {
  OFFSET_BITS = 40,
  MAX_BLOCKS = 1 << (63 - OFFSET_BITS),
  SMALLEST_BITS = 9,
  CLASSES_PER_DOUBLING = 4,
  CACHE_FLOOR = 64 << 20,
  MOST_REMEMBERED = 16 << 10,
};

typedef struct Block {
  Handle handle; // 0 if the number is vacant
  size_t size;
  uint32_t next; // in its list
  uint32_t n_remembered;
  char *remembered; // its first bytes
} Block;

typedef struct {
  size_t index, size;
} SizeClass;

// A size is rounded up by at most a quarter.
static SizeClass size_class(size_t size) {
  if (size <= 1 << SMALLEST_BITS) return (SizeClass){0, 1 << SMALLEST_BITS};
  size_t bits = 63 - (size_t)__builtin_clzll(size - 1);
  size_t step = ((size_t)1 << bits) / CLASSES_PER_DOUBLING, steps = (size - 1) / step + 1;
  return (SizeClass){(bits - SMALLEST_BITS - 1) * CLASSES_PER_DOUBLING + steps, steps * step};
}

// A block starts in the middle of its addresses, since a plan may point before it, for a view with
// an offset.
static const size_t MIDDLE = (size_t)1 << (OFFSET_BITS - 1);

static uint32_t number_at(const void *address) { return (uintptr_t)address >> OFFSET_BITS; }
static size_t offset_at(const void *address) { return (uintptr_t)address % (2 * MIDDLE) - MIDDLE; }

static Block *block_of(const Storage *storage) {
  return &gpu_of(storage->backend)->memory.blocks[number_at(storage->data)];
}

static void forget_upload(Block *block) {
  free(block->remembered);
  block->remembered = NULL;
  block->n_remembered = 0;
}

static uint32_t pop(Memory *memory, uint32_t *list) {
  uint32_t number = *list;
  if (number) *list = memory->blocks[number].next;
  return number;
}

static void push(Memory *memory, uint32_t *list, uint32_t number) {
  memory->blocks[number].next = *list;
  *list = number;
}

static bool empty_cache(Context *ctx, Gpu *gpu) {
  Memory *memory = &gpu->memory;
  if (!queue_wait(ctx, gpu)) return false;
  for (size_t index = 0; index < SIZE_CLASSES; index++) {
    for (uint32_t number; (number = pop(memory, &memory->free_lists[index]));) {
      gpu->driver->release(gpu->driver, memory->blocks[number].handle);
      memory->blocks[number].handle = 0;
      push(memory, &memory->vacant, number);
    }
  }
  memory->held -= memory->cached;
  memory->cached = 0;
  return true;
}

static bool reserve_number(Context *ctx, Memory *memory) {
  if (memory->vacant) return true;
  if (memory->n_blocks + 1 >= memory->capacity) {
    uint32_t capacity = memory->capacity ? 2 * memory->capacity : 256;
    Block *blocks =
        capacity <= MAX_BLOCKS ? realloc(memory->blocks, capacity * sizeof(Block)) : NULL;
    if (!blocks) return fail_for_memory(ctx, "cannot keep %u blocks on a device", memory->n_blocks);
    memory->blocks = blocks;
    memory->capacity = capacity;
  }
  memory->blocks[++memory->n_blocks] = (Block){0};
  push(memory, &memory->vacant, memory->n_blocks);
  return true;
}

// OpenCL may promise memory that it does not have, so the device's size is checked first.
static Handle ask_driver(Context *ctx, Gpu *gpu, size_t size) {
  Driver *driver = gpu->driver;
  return gpu->memory.held + size <= driver->memory ? driver->allocate(ctx, driver, size) : 0;
}

// As on the host, the cache holds about as much as was ever in use.
static uint32_t allocate_fresh(Context *ctx, Gpu *gpu, size_t size) {
  Memory *memory = &gpu->memory;
  if (!gpu_check_usable(ctx, gpu) || !reserve_number(ctx, memory)) return 0;
  if (memory->cached > memory->high_water + CACHE_FLOOR && !empty_cache(ctx, gpu)) return 0;
  Handle handle = ask_driver(ctx, gpu, size);
  if (!handle && !ctx->has_failed && empty_cache(ctx, gpu)) handle = ask_driver(ctx, gpu, size);
  if (!handle) {
    (void)fail_for_memory(ctx, "cannot allocate %zu bytes on '%s' (%zu of its %zu are in use)",
                          size, gpu->backend.name, memory->held, gpu->driver->memory);
    return 0;
  }
  uint32_t number = pop(memory, &memory->vacant);
  memory->blocks[number] = (Block){.handle = handle, .size = size};
  memory->held += size;
  return number;
}

void *gpu_allocate(Context *ctx, Device *device, size_t size) {
  Gpu *gpu = (Gpu *)device;
  Memory *memory = &gpu->memory;
  size_t largest = gpu->driver->largest_block < MIDDLE ? gpu->driver->largest_block : MIDDLE;
  if (size > largest) {
    return fail(ctx,
                "out of memory: cannot allocate %zu bytes on '%s', whose blocks have at most %zu",
                size, gpu->backend.name, largest);
  }
  SizeClass class = size_class(size);
  uint32_t number = pop(memory, &memory->free_lists[class.index]);
  if (number) memory->cached -= memory->blocks[number].size;
  if (!number) number = allocate_fresh(ctx, gpu, class.size < largest ? class.size : largest);
  if (!number) return NULL;
  size_t in_use = memory->held - memory->cached;
  if (in_use > memory->high_water) memory->high_water = in_use;
  count_live(&ctx->allocator, size);
  return (void *)(((uintptr_t)number << OFFSET_BITS) + MIDDLE);
}

void gpu_deallocate(Context *ctx, Device *device, void *data, size_t size) {
  Memory *memory = &((Gpu *)device)->memory;
  Block *block = &memory->blocks[number_at(data)];
  forget_upload(block);
  push(memory, &memory->free_lists[size_class(size).index], number_at(data));
  memory->cached += block->size;
  ctx->allocator.live -= size;
}

static Place place_in(const Storage *storage, size_t offset) {
  return (Place){block_of(storage)->handle, offset_at(storage->data) + offset};
}

static const void *remembered_at(const Block *block, size_t offset, size_t size) {
  return block->remembered && offset + size <= block->n_remembered ? block->remembered + offset
                                                                   : NULL;
}

bool gpu_upload(Context *ctx, Storage *to, size_t offset, const void *from, size_t size) {
  Block *block = block_of(to);
  Place place = place_in(to, offset);
  const void *present = remembered_at(block, place.offset, size);
  if (size == 0 || (present && memcmp(present, from, size) == 0)) return true;
  forget_upload(block);
  if (!queue_upload(ctx, gpu_of(to->backend), place, from, size)) return false;
  if (place.offset == 0 && size <= MOST_REMEMBERED && (block->remembered = malloc(size))) {
    memcpy(block->remembered, from, size);
    block->n_remembered = (uint32_t)size;
  }
  return true;
}

bool gpu_download(Context *ctx, void *to, const Storage *from, size_t offset, size_t size) {
  return size == 0 || queue_download(ctx, gpu_of(from->backend), to, place_in(from, offset), size);
}

// An empty view's offset may lie outside its storage.
Place place_to_read(const Tensor *tensor) {
  int64_t offset = tensor->numel > 0 ? tensor->offset * dtype_size(tensor->dtype) : 0;
  return place_in(tensor->storage, (size_t)offset);
}

Place place_to_write(const Tensor *tensor) {
  forget_upload(block_of(tensor->storage));
  return place_to_read(tensor);
}

const void *remembered_elements(const Tensor *tensor) {
  size_t size = (size_t)(tensor->numel * dtype_size(tensor->dtype));
  if (!tensor->is_contiguous) return NULL;
  return remembered_at(block_of(tensor->storage), place_to_read(tensor).offset, size);
}

void memory_close(Gpu *gpu) {
  Memory *memory = &gpu->memory;
  for (uint32_t number = 1; number <= memory->n_blocks; number++) {
    Block *block = &memory->blocks[number];
    forget_upload(block);
    if (block->handle) gpu->driver->release(gpu->driver, block->handle);
  }
  free(memory->blocks);
}
