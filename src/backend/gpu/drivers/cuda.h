// What the files of the CUDA driver share.
#ifndef WICK_BACKEND_GPU_DRIVERS_CUDA_H
#define WICK_BACKEND_GPU_DRIVERS_CUDA_H

#include "backend/gpu/drivers/cuda_api.h"
#include "backend/gpu/drivers/driver.h"

typedef struct {
  Driver driver;
  CudaApi api;
  int device;
  void *context, *stream, *blas;
  uint64_t workspace; // of cuBLAS, which may allocate none inside a graph
  char target[48];    // NVRTC's option
  bool takes_ptx;     // the device is newer than NVRTC, so the driver finishes the compiling
} Cuda;

typedef struct {
  void *module, *function;
} CudaKernel;

// Makes the context the calling thread's, which may be another in each call.
Cuda *cuda_enter(Driver *driver);

bool cuda_check(Context *ctx, const Cuda *cuda, int status, const char *deed);

// Load the three libraries: the driver's first, and the others in the version that it can run.
bool cuda_load_driver(Context *ctx, CudaApi *api);
bool cuda_load_toolkit(Context *ctx, CudaApi *api);

// `arguments` has room for a pointer to each word.
KernelNode cuda_describe(const Cuda *cuda, const Command *command, void **arguments);

// Gives a status of cuBLAS.
int cuda_multiply(const Cuda *cuda, const Command *command);

bool cuda_replay(Context *ctx, Driver *driver, void **graph, const Batch *batch,
                 const Batch *earlier);
void cuda_forget(Driver *driver, void *forgotten);

#endif
