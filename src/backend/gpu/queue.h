// The work that a device has been given, in order. While a plan is replayed, its commands are held
// back until the host needs them done, so that the driver gets them as one graph.
#ifndef WICK_BACKEND_GPU_QUEUE_H
#define WICK_BACKEND_GPU_QUEUE_H

#include "backend/gpu/drivers/driver.h"
#include "core/device.h"

typedef struct Gpu Gpu;

// What a reduction may leave in the scratch space for its second pass, at 16 bytes each.
enum { MAX_PARTIALS = 1 << 16 };

typedef struct {
  Handle scratch;
  int n_unchecked;      // the kernels that have followed indices which the host has not seen
  Recording *recording; // of the replay that is under way, if any
  size_t n_flushed;     // stretches of it
  Batch held;
} Queue;

bool queue_open(Context *ctx, Gpu *gpu);
void queue_close(Gpu *gpu);

bool queue_submit(Context *ctx, Gpu *gpu, const Command *command);
bool queue_upload(Context *ctx, Gpu *gpu, Place to, const void *from, size_t size);

// Both wait for all earlier work. A download also fails if a kernel has met a bad index.
bool queue_download(Context *ctx, Gpu *gpu, void *to, Place from, size_t size);
bool queue_wait(Context *ctx, Gpu *gpu);

// To be told before a kernel follows such indices. A program that reads no value would never hear
// of a bad one, so after very many this waits, and may fail.
bool queue_expect_fault(Context *ctx, Gpu *gpu);

// The device's.
bool gpu_synchronize(Context *ctx, Device *device);
bool gpu_begin_replay(Device *device, Recording **recording);
bool gpu_end_replay(Context *ctx, Device *device);
void gpu_forget_replay(Device *device, Recording *recording);

#endif
