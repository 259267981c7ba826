// The backends for GPUs, which are one body of code over two drivers.
#ifndef WICK_BACKEND_GPU_GPU_H
#define WICK_BACKEND_GPU_GPU_H

#include "core/backend.h"

// For each of the MAX_DEVICES.
const char *gpu_backend_name(int which);

// The context's `open_device`.
const Backend *gpu_backend_named(Context *ctx, const char *name);

// No tensor or plan may be left on them.
void gpu_close_all(Context *ctx);

#endif
