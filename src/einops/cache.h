// Recent plans, by request and shapes. The cache has a fixed number of places, and a plan that
// cannot be kept is only made again.
#ifndef WICK_EINOPS_CACHE_H
#define WICK_EINOPS_CACHE_H

#include "einops/einops.h"

enum { MAX_KEY_WORDS = 512 };

typedef struct {
  size_t count; // past the maximum, it is no longer a key
  uint64_t words[MAX_KEY_WORDS];
} Key;

void key_start(Key *key, const Request *request);
void key_add_shape(Key *key, int ndim, const int64_t *dims);

// Plans are copied both ways, so that running one may make others.
bool cache_get(Context *ctx, const Key *key, void *plan, size_t size);
void cache_put(Context *ctx, const Key *key, const void *plan, size_t size);

#endif
