// Shared libraries that are loaded at run time. None is ever unloaded, since each keeps threads.
#ifndef WICK_BACKEND_GPU_DRIVERS_LIBRARY_H
#define WICK_BACKEND_GPU_DRIVERS_LIBRARY_H

#include "core/context.h"

// A function of a library, and the offset of its pointer in a struct of them.
typedef struct {
  const char *name;
  size_t offset;
} Symbol;

typedef struct {
  const char *file;
  const char *origin;    // where a user gets it
  const Symbol *symbols; // up to one without a name
} Library;

// Sets the pointers in `functions`.
bool load_library(Context *ctx, Library library, void *functions);

#endif
