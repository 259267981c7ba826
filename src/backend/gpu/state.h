// An open device, as the files of this folder share it.
#ifndef WICK_BACKEND_GPU_STATE_H
#define WICK_BACKEND_GPU_STATE_H

#include "backend/gpu/drivers/driver.h"
#include "backend/gpu/memory.h"
#include "backend/gpu/programs.h"
#include "backend/gpu/queue.h"
#include "core/device.h"
#include "core/region.h"

struct Gpu {
  Device device;
  Backend backend;
  Fuser fuser;
  Driver *driver;
  unsigned generation; // of the process that opened it, counting forks
  Memory memory;
  Programs programs;
  Queue queue;
};

// The backend may be one in Lua that is based on a GPU's.
static inline Gpu *gpu_of(const Backend *backend) { return (Gpu *)backend->device; }

// Whether this process is a fork of the one that opened the device, and so may not call its driver.
bool gpu_is_inherited(const Gpu *gpu);

// Fails if so.
bool gpu_check_usable(Context *ctx, const Gpu *gpu);

#endif
