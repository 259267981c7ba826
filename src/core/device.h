// A device has memory and a queue of work of its own. Kernels only join the queue, in order.
//
// The `data` of storage on a device is an address that the host cannot read. Adding bytes to it
// gives the address of a later byte, as for any other.
#ifndef WICK_CORE_DEVICE_H
#define WICK_CORE_DEVICE_H

#include "core/context.h"

// What a device remembers of a plan's last replay, so as to start the next at less cost.
typedef struct Recording Recording;

struct Device {
  bool has_float64;

  // Both count the bytes in the context's allocator.
  void *(*allocate)(Context *ctx, Device *device, size_t size);
  void (*deallocate)(Context *ctx, Device *device, void *data, size_t size);

  // Waits for the queue. Like a download, it fails if a kernel has met a bad value meanwhile.
  bool (*synchronize)(Context *ctx, Device *device);

  // These bracket a replay, unless the first gives false. `*recording` starts out NULL.
  bool (*begin_replay)(Device *device, Recording **recording);
  bool (*end_replay)(Context *ctx, Device *device);
  void (*forget_replay)(Device *device, Recording *recording);
};

// Waits for each device that is open.
bool synchronize_devices(Context *ctx);

#endif
