#include "graph/containers.h"

#include <string.h>

typedef struct SlabBlock {
  struct SlabBlock *older;
  size_t size;
  int64_t data[];
} SlabBlock;

// Blocks double in size, so that a small plan is small and a large one makes few allocations.
void *slab_take(Context *ctx, Slab *slab, size_t size) {
  enum { FIRST_BLOCK = 2 << 10, LARGEST_BLOCK = 4 << 20 };
  size = (size + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
  if (!slab->newest || slab->used + size > slab->newest->size) {
    size_t block_size = slab->newest ? 2 * slab->newest->size : FIRST_BLOCK;
    if (block_size > LARGEST_BLOCK) block_size = LARGEST_BLOCK;
    if (block_size < sizeof(SlabBlock) + size) block_size = sizeof(SlabBlock) + size;
    SlabBlock *block = allocate(ctx, block_size);
    if (!block) return NULL;
    *block = (SlabBlock){slab->newest, block_size};
    *slab = (Slab){block, sizeof(SlabBlock)};
  }
  void *piece = (char *)slab->newest + slab->used;
  slab->used += size;
  return memset(piece, 0, size);
}

void *slab_copy(Context *ctx, Slab *slab, const void *bytes, size_t size) {
  void *copy = slab_take(ctx, slab, size);
  return copy ? memcpy(copy, bytes, size) : NULL;
}

void slab_free(Context *ctx, Slab *slab) {
  while (slab->newest) {
    SlabBlock *block = slab->newest;
    slab->newest = block->older;
    deallocate(ctx, block, block->size);
  }
}

bool list_add(Context *ctx, List *list, void *item) {
  if (!item) return false;
  if (list->count == list->capacity) {
    void **larger = grow_array(ctx, list->items, &list->capacity, sizeof(void *));
    if (!larger) return false;
    list->items = larger;
  }
  list->items[list->count++] = item;
  return true;
}

void list_free(Context *ctx, List *list) {
  deallocate(ctx, list->items, list->capacity * sizeof(void *));
  *list = (List){0};
}

typedef struct TableEntry {
  uint64_t key;
  void *value;
} TableEntry;

// The key's entry, or the empty one where it belongs. The capacity is a power of two.
static TableEntry *entry_for(const Table *table, uint64_t key) {
  size_t at = (size_t)(key * 0x9e3779b97f4a7c15u >> 32);
  for (;; at++) {
    TableEntry *entry = &table->entries[at & (table->capacity - 1)];
    if (entry->key == key || entry->key == 0) return entry;
  }
}

void *table_get(const Table *table, uint64_t key) {
  return table->count > 0 ? entry_for(table, key)->value : NULL;
}

static bool grow_table(Context *ctx, Table *table) {
  Table larger = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : 32};
  larger.entries = allocate(ctx, larger.capacity * sizeof(TableEntry));
  if (!larger.entries) return false;
  memset(larger.entries, 0, larger.capacity * sizeof(TableEntry));
  for (size_t i = 0; i < table->capacity; i++) {
    if (table->entries[i].key) *entry_for(&larger, table->entries[i].key) = table->entries[i];
  }
  table_free(ctx, table);
  *table = larger;
  return true;
}

bool table_set(Context *ctx, Table *table, uint64_t key, void *value) {
  if (2 * table->count >= table->capacity && !grow_table(ctx, table)) return false;
  TableEntry *entry = entry_for(table, key);
  table->count += entry->key == 0;
  *entry = (TableEntry){key, value};
  return true;
}

void table_free(Context *ctx, Table *table) {
  deallocate(ctx, table->entries, table->capacity * sizeof(TableEntry));
  *table = (Table){0};
}
