// safetensors: the header's length in 8 bytes, a JSON header that gives each tensor's dtype, shape
// and range of bytes, and then those bytes, row-major and without gaps. All is little-endian.
#ifndef WICK_IO_SAFETENSORS_H
#define WICK_IO_SAFETENSORS_H

#include "io/elements.h"

typedef struct {
  const char **texts; // each key, and then its value
  int64_t count;      // of both together
} Metadata;

// What it gives lasts as long as the scope.
bool read_safetensors(Context *ctx, const char *path, NamedList *tensors, Metadata *metadata);

// Names and metadata are UTF-8, and the tensors readable. It reorders the list.
bool write_safetensors(Context *ctx, const char *path, NamedList tensors, Metadata metadata);

#endif
