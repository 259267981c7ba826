// Host memory, counted and cached. Freed blocks wait in lists by size and are reused most recent
// first, so that a loop meets warm memory and a small tensor costs no malloc.
#ifndef WICK_CORE_ALLOCATOR_H
#define WICK_CORE_ALLOCATOR_H

#include <stddef.h>

struct Context;

enum { SIZE_CLASSES = 192 };

typedef struct {
  struct FreeBlock *free_lists[SIZE_CLASSES];
  size_t live;       // bytes asked for and not yet given back
  size_t peak;       // the most that was live; users restart it
  size_t high_water; // the same, never restarted; it bounds the cache
  size_t cached, ceiling;
} Allocator;

Allocator allocator_new(void);

static inline void count_live(Allocator *allocator, size_t size) {
  allocator->live += size;
  if (allocator->live <= allocator->peak) return;
  allocator->peak = allocator->live;
  if (allocator->peak > allocator->high_water) allocator->high_water = allocator->peak;
}

// Uninitialized memory, or NULL with an error. It is malloc's, so `free` can take it over.
void *allocate(struct Context *ctx, size_t size);

// `size` is the one that the block was allocated with. Ignores NULL.
void deallocate(struct Context *ctx, void *block, size_t size);

// Doubles an array of `*capacity` items and updates the capacity. On failure it gives NULL, and
// the array stays as it was.
void *grow_array(struct Context *ctx, void *items, size_t *capacity, size_t item_size);

// Gives every cached block back to the system.
void allocator_empty_cache(Allocator *allocator);

#endif
