// The kernels that a device has loaded, by their recipes.
#ifndef WICK_BACKEND_GPU_PROGRAMS_H
#define WICK_BACKEND_GPU_PROGRAMS_H

#include "backend/gpu/recipe.h"
#include "core/context.h"

typedef struct Gpu Gpu;

enum { PROGRAM_CHAINS = 1024 };

typedef struct {
  struct Loaded *chains[PROGRAM_CHAINS];
} Programs;

// The driver's kernel: one that is loaded, or else on disk, or else compiled now.
void *program_for(Context *ctx, Gpu *gpu, const Recipe *recipe);

void programs_close(Gpu *gpu);

#endif
