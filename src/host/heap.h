// Lua's allocator in the wick executable.
#ifndef WICK_HOST_HEAP_H
#define WICK_HOST_HEAP_H

#include <stddef.h>

enum { LARGEST_SPARE = 128 };

// Small blocks that Lua has freed, by their exact size. It starts out zeroed.
typedef struct {
  struct Spare *spares[LARGEST_SPARE + 1];
  size_t spare_bytes;
} Heap;

// A lua_Alloc. Its blocks are malloc's, so it can take over from Lua's own.
void *heap_resize(void *heap, void *block, size_t old_size, size_t size);

void heap_close(Heap *heap);

#endif
