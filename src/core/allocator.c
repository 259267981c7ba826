#include "core/allocator.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "core/context.h"

// The most that the cache may hold. Build with 0 so that a memory checker sees every free.
#ifndef WICK_CACHE_CEILING
#define WICK_CACHE_CEILING (512 << 20)
#endif

enum {
  CACHE_FLOOR = 16 << 20,
  CACHE_LINE = 64,
  HUGE_PAGE = 2 << 20,
  // Sizes are rounded up to a multiple of 32 as far as 1024, and by at most an eighth beyond.
  SMALL_STEP = 32,
  SMALL_LIMIT_BITS = 10,
  SMALL_LIMIT = 1 << SMALL_LIMIT_BITS,
  SMALL_CLASSES = SMALL_LIMIT / SMALL_STEP,
  CLASSES_PER_DOUBLING = 8,
};

typedef struct FreeBlock {
  struct FreeBlock *next;
  size_t size;
} FreeBlock;

typedef struct {
  size_t index; // past the lists for a block too large to cache
  size_t size;
} SizeClass;

static SizeClass size_class(size_t size) {
  if (WICK_CACHE_CEILING == 0) return (SizeClass){SIZE_CLASSES, size}; // and every overrun
  if (size <= SMALL_LIMIT) {
    size_t index = size ? (size - 1) / SMALL_STEP : 0;
    return (SizeClass){index, (index + 1) * SMALL_STEP};
  }
  size_t bits = 63 - (size_t)__builtin_clzll(size - 1);
  size_t step = ((size_t)1 << bits) / CLASSES_PER_DOUBLING;
  size_t steps = (size - 1) / step;
  size_t doublings = bits - SMALL_LIMIT_BITS;
  size_t index = SMALL_CLASSES + doublings * CLASSES_PER_DOUBLING + steps - CLASSES_PER_DOUBLING;
  return (SizeClass){index, (steps + 1) * step};
}

// Lua and the libraries cannot empty the cache when they are refused memory, so under a limit it
// takes only a small share.
Allocator allocator_new(void) {
  enum { SHARES_OF_LIMIT = 16 };
  struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  rlim_t share = limit.rlim_cur / SHARES_OF_LIMIT;
  return (Allocator){.ceiling = share > WICK_CACHE_CEILING ? WICK_CACHE_CEILING : share};
}

static void *take_cached(Allocator *allocator, size_t index) {
  FreeBlock *block = index < SIZE_CLASSES ? allocator->free_lists[index] : NULL;
  if (!block) return NULL;
  allocator->free_lists[index] = block->next;
  __builtin_prefetch(block->next, 1); // it was freed a collection ago, and has left the cache
  allocator->cached -= block->size;
  return block;
}

// Frees cached blocks, the largest first, until at most `limit` bytes are left.
static void trim_cache(Allocator *allocator, size_t limit) {
  for (size_t index = SIZE_CLASSES; index-- > 0;) {
    while (allocator->cached > limit && allocator->free_lists[index]) {
      free(take_cached(allocator, index));
    }
  }
}

void allocator_empty_cache(Allocator *allocator) { trim_cache(allocator, 0); }

// Huge pages spare a fresh buffer most of its page faults. The advice may be ignored.
static void advise_huge_pages(char *block, size_t size) {
#ifdef MADV_HUGEPAGE
  size_t lead = -(uintptr_t)block % HUGE_PAGE;
  if (size >= lead + HUGE_PAGE) {
    madvise(block + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  }
#endif
}

static void *system_allocate(size_t size) {
  if (size <= SMALL_LIMIT) return malloc(size);
  void *block;
  if (posix_memalign(&block, CACHE_LINE, size) != 0) return NULL;
  advise_huge_pages(block, size);
  return block;
}

static void *allocate_fresh(Context *ctx, size_t size, size_t rounded_size) {
  void *block = system_allocate(rounded_size);
  if (block) return block;
  allocator_empty_cache(&ctx->allocator);
  block = system_allocate(rounded_size);
  if (block) return block;
  return fail_for_memory(ctx, "cannot allocate %zu bytes (%zu are in use)", size,
                         ctx->allocator.live);
}

void *allocate(Context *ctx, size_t size) {
  Allocator *allocator = &ctx->allocator;
  SizeClass class = size_class(size);
  void *block = take_cached(allocator, class.index);
  if (!block) block = allocate_fresh(ctx, size, class.size);
  if (!block) return NULL;
  count_live(allocator, size);
  return block;
}

// The cache holds no more than the program has ever used at once, which is all that a loop needs.
static size_t cache_limit(const Allocator *allocator) {
  size_t limit = allocator->high_water + CACHE_FLOOR;
  return limit > allocator->ceiling ? allocator->ceiling : limit;
}

void deallocate(Context *ctx, void *block, size_t size) {
  if (!block) return;
  Allocator *allocator = &ctx->allocator;
  allocator->live -= size;
  SizeClass class = size_class(size);
  size_t limit = cache_limit(allocator);
  if (class.index >= SIZE_CLASSES || class.size > limit) {
    free(block);
    return;
  }
  if (allocator->cached + class.size > limit) trim_cache(allocator, (limit - class.size) / 4 * 3);
  FreeBlock *entry = block;
  *entry = (FreeBlock){allocator->free_lists[class.index], class.size};
  allocator->free_lists[class.index] = entry;
  allocator->cached += class.size;
}

void *grow_array(Context *ctx, void *items, size_t *capacity, size_t item_size) {
  size_t larger_capacity = *capacity ? 2 * *capacity : 32;
  void *larger = allocate(ctx, larger_capacity * item_size);
  if (!larger) return NULL;
  if (items) memcpy(larger, items, *capacity * item_size);
  deallocate(ctx, items, *capacity * item_size);
  *capacity = larger_capacity;
  return larger;
}
