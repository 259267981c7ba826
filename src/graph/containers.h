// What a plan is stored in. Each starts out zeroed, and a failure to grow is the context's error.
#ifndef WICK_GRAPH_CONTAINERS_H
#define WICK_GRAPH_CONTAINERS_H

#include "core/context.h"

// Memory that is handed out in small pieces and freed as a whole.
typedef struct {
  struct SlabBlock *newest;
  size_t used; // of that block
} Slab;

// Zeroed memory, and a copy of some bytes.
void *slab_take(Context *ctx, Slab *slab, size_t size);
void *slab_copy(Context *ctx, Slab *slab, const void *bytes, size_t size);
void slab_free(Context *ctx, Slab *slab);

typedef struct {
  void **items;
  size_t count, capacity;
} List;

// Fails for NULL, which is taken for an earlier failure.
bool list_add(Context *ctx, List *list, void *item);
void list_free(Context *ctx, List *list);

// Pointers by keys other than 0.
typedef struct {
  struct TableEntry *entries;
  size_t count, capacity;
} Table;

void *table_get(const Table *table, uint64_t key);
bool table_set(Context *ctx, Table *table, uint64_t key, void *value);
void table_free(Context *ctx, Table *table);

static inline uint64_t key_of(const void *object) { return (uintptr_t)object; }

// A key made of several numbers. Others may have the same, so check what it finds.
static inline uint64_t mix_key(uint64_t key, uint64_t number) {
  key = (key ^ number) * 0x9e3779b97f4a7c15u;
  return (key ^ key >> 29) | 1;
}

#endif
