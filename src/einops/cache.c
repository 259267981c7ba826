#include "einops/cache.h"

#include <stdlib.h>
#include <string.h>

enum { SET_BITS = 7, SETS = 1 << SET_BITS, WAYS = 4 };

// The key's words, and then the plan.
typedef struct {
  size_t count;
  uint64_t words[];
} Entry;

// Each set has its most recently used entry first.
struct PlanCache {
  Entry *sets[SETS][WAYS];
};

// The place for so many more words, or NULL.
static uint64_t *key_extend(Key *key, size_t count) {
  key->count += count;
  return key->count <= MAX_KEY_WORDS ? key->words + key->count - count : NULL;
}

static void key_add_text(Key *key, Text text, uint64_t companion) {
  size_t count = 3 + text.length / sizeof(uint64_t);
  uint64_t *words = key_extend(key, count);
  if (!words) return;
  words[0] = companion;
  words[1] = text.length;
  words[count - 1] = 0;
  memcpy(words + 2, text.bytes, text.length);
}

void key_start(Key *key, const Request *request) {
  const Sizes *sizes = &request->sizes;
  key->count = 0;
  key_add_text(key, request->pattern, request->form | request->reduction << 8 | sizes->count << 16);
  for (int i = 0; i < sizes->count; i++) {
    key_add_text(key, sizes->items[i].name, (uint64_t)sizes->items[i].extent);
  }
}

void key_add_shape(Key *key, int ndim, const int64_t *dims) {
  uint64_t *words = key_extend(key, 1 + (size_t)ndim);
  if (!words) return;
  words[0] = (uint64_t)ndim;
  for (int d = 0; d < ndim; d++) words[1 + d] = (uint64_t)dims[d];
}

// Multiplying by 2^64 over the golden ratio leaves the high bits the best mixed.
static Entry **set_of(Context *ctx, const Key *key) {
  uint64_t hash = 0;
  for (size_t i = 0; i < key->count; i++) hash = (hash + key->words[i]) * 0x9E3779B97F4A7C15;
  return ctx->plans->sets[hash >> (64 - SET_BITS)];
}

static void put_first(Entry **set, int way, Entry *entry) {
  for (; way > 0; way--) set[way] = set[way - 1];
  set[0] = entry;
}

bool cache_get(Context *ctx, const Key *key, void *plan, size_t size) {
  if (!ctx->plans || key->count > MAX_KEY_WORDS) return false;
  Entry **set = set_of(ctx, key);
  for (int way = 0; way < WAYS && set[way]; way++) {
    Entry *entry = set[way];
    if (entry->count != key->count) continue;
    if (memcmp(entry->words, key->words, key->count * sizeof(uint64_t)) != 0) continue;
    memcpy(plan, entry->words + key->count, size);
    put_first(set, way, entry);
    return true;
  }
  return false;
}

// The memory is not the allocator's, whose counts are to show what a program itself keeps alive.
void cache_put(Context *ctx, const Key *key, const void *plan, size_t size) {
  if (!ctx->plans) ctx->plans = calloc(1, sizeof *ctx->plans);
  if (!ctx->plans || key->count > MAX_KEY_WORDS) return;
  Entry *entry = malloc(sizeof *entry + key->count * sizeof(uint64_t) + size);
  if (!entry) return;
  entry->count = key->count;
  memcpy(entry->words, key->words, key->count * sizeof(uint64_t));
  memcpy(entry->words + key->count, plan, size);
  Entry **set = set_of(ctx, key);
  free(set[WAYS - 1]);
  put_first(set, WAYS - 1, entry);
}

void free_plans(Context *ctx) {
  for (int set = 0; ctx->plans && set < SETS; set++) {
    for (int way = 0; way < WAYS; way++) free(ctx->plans->sets[set][way]);
  }
  free(ctx->plans);
  ctx->plans = NULL;
}
