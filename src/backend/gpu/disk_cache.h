// Compiled kernels, by their source, in wick/kernels under XDG_CACHE_HOME or ~/.cache. A file that
// is missing, damaged or cannot be written costs only the time to compile.
#ifndef WICK_BACKEND_GPU_DISK_CACHE_H
#define WICK_BACKEND_GPU_DISK_CACHE_H

#include <stddef.h>

// From malloc, or NULL.
void *disk_cache_find(const char *source, size_t *size);

void disk_cache_keep(const char *source, const void *binary, size_t size);

#endif
