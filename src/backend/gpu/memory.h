// A device's memory, counted and cached. The queue runs in order, so a block that is freed may be
// used again at once, though the kernels that use it have yet to run.
//
// OpenCL has no addresses, so these are made up: a block's number, and below it an offset.
#ifndef WICK_BACKEND_GPU_MEMORY_H
#define WICK_BACKEND_GPU_MEMORY_H

#include "backend/gpu/drivers/driver.h"
#include "core/tensor.h"

typedef struct Gpu Gpu;

typedef struct {
  struct Block *blocks; // by number, from 1
  uint32_t n_blocks, capacity;
  uint32_t vacant;                   // a list of the numbers that have no block
  uint32_t free_lists[SIZE_CLASSES]; // and of the cached blocks
  size_t held, cached, high_water;   // in bytes; the last is the most that was held and not cached
} Memory;

// The device's.
void *gpu_allocate(Context *ctx, Device *device, size_t size);
void gpu_deallocate(Context *ctx, Device *device, void *data, size_t size);

// The backend's.
bool gpu_upload(Context *ctx, Storage *to, size_t offset, const void *from, size_t size);
bool gpu_download(Context *ctx, void *to, const Storage *from, size_t offset, size_t size);

// Where a tensor's first element is. The second is for a tensor that is about to be written.
Place place_to_read(const Tensor *tensor);
Place place_to_write(const Tensor *tensor);

// The host remembers a small upload until the block is next written. These are the elements of a
// contiguous tensor as it has them, or NULL.
const void *remembered_elements(const Tensor *tensor);

// The queue must be empty.
void memory_close(Gpu *gpu);

#endif
