// A collection frees thousands of tensors' handles at once, far more than malloc keeps at hand.
#include "host/heap.h"

#include <stdlib.h>
#include <string.h>

// A build for a memory checker keeps none, like the engine's allocator.
#if defined(WICK_CACHE_CEILING) && WICK_CACHE_CEILING == 0
enum { MOST_SPARE_BYTES = 0 };
#else
enum { MOST_SPARE_BYTES = 4 << 20 };
#endif

typedef struct Spare {
  struct Spare *next;
} Spare;

static void *take(Heap *heap, size_t size) {
  Spare *spare = size <= LARGEST_SPARE ? heap->spares[size] : NULL;
  if (!spare) return malloc(size);
  heap->spares[size] = spare->next;
  __builtin_prefetch(spare->next, 1);
  heap->spare_bytes -= size;
  return spare;
}

static void give_back(Heap *heap, Spare *block, size_t size) {
  if (size < sizeof *block || size > LARGEST_SPARE || heap->spare_bytes + size > MOST_SPARE_BYTES) {
    free(block);
    return;
  }
  block->next = heap->spares[size];
  heap->spares[size] = block;
  heap->spare_bytes += size;
}

// Small blocks from realloc would join the lists without ever having left them, and pile up there.
static void *resize(Heap *heap, void *block, size_t old_size, size_t size) {
  if (size > LARGEST_SPARE) return realloc(block, size);
  void *moved = take(heap, size);
  if (!moved) return NULL;
  memcpy(moved, block, old_size < size ? old_size : size);
  give_back(heap, block, old_size);
  return moved;
}

void *heap_resize(void *heap, void *block, size_t old_size, size_t size) {
  if (size > 0) return block ? resize(heap, block, old_size, size) : take(heap, size);
  if (block) give_back(heap, block, old_size);
  return NULL;
}

void heap_close(Heap *heap) {
  for (size_t size = 1; size <= LARGEST_SPARE; size++) {
    while (heap->spares[size]) free(take(heap, size));
  }
}
