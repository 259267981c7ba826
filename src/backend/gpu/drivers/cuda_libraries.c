// Finds CUDA's libraries.
#include <stdio.h>

#include "backend/gpu/drivers/cuda.h"
#include "backend/gpu/drivers/library.h"

enum { OLDEST_MAJOR = 12, VERSIONS_PER_MAJOR = 1000 };

#define SYMBOL(name) \
  { #name, offsetof(CudaApi, name) }

static const Symbol driver_symbols[] = {SYMBOL(cuInit),
                                        SYMBOL(cuDriverGetVersion),
                                        SYMBOL(cuGetErrorString),
                                        SYMBOL(cuDeviceGetCount),
                                        SYMBOL(cuDeviceGet),
                                        SYMBOL(cuDeviceGetAttribute),
                                        SYMBOL(cuDeviceTotalMem_v2),
                                        SYMBOL(cuDevicePrimaryCtxRetain),
                                        SYMBOL(cuDevicePrimaryCtxRelease_v2),
                                        SYMBOL(cuCtxSetCurrent),
                                        SYMBOL(cuStreamCreate),
                                        SYMBOL(cuStreamSynchronize),
                                        SYMBOL(cuStreamDestroy_v2),
                                        SYMBOL(cuMemGetInfo_v2),
                                        SYMBOL(cuMemAlloc_v2),
                                        SYMBOL(cuMemFree_v2),
                                        SYMBOL(cuMemcpyHtoDAsync_v2),
                                        SYMBOL(cuMemcpyDtoHAsync_v2),
                                        SYMBOL(cuModuleLoadData),
                                        SYMBOL(cuModuleGetFunction),
                                        SYMBOL(cuModuleUnload),
                                        SYMBOL(cuLaunchKernel),
                                        SYMBOL(cuStreamBeginCapture_v2),
                                        SYMBOL(cuStreamEndCapture),
                                        SYMBOL(cuGraphCreate),
                                        SYMBOL(cuGraphDestroy),
                                        SYMBOL(cuGraphAddKernelNode_v2),
                                        SYMBOL(cuGraphAddChildGraphNode),
                                        SYMBOL(cuGraphInstantiateWithFlags),
                                        SYMBOL(cuGraphExecKernelNodeSetParams_v2),
                                        SYMBOL(cuGraphExecChildGraphNodeSetParams),
                                        SYMBOL(cuGraphLaunch),
                                        SYMBOL(cuGraphExecDestroy),
                                        {0}};

static const Symbol nvrtc_symbols[] = {SYMBOL(nvrtcVersion),
                                       SYMBOL(nvrtcGetNumSupportedArchs),
                                       SYMBOL(nvrtcGetSupportedArchs),
                                       SYMBOL(nvrtcCreateProgram),
                                       SYMBOL(nvrtcCompileProgram),
                                       SYMBOL(nvrtcGetProgramLogSize),
                                       SYMBOL(nvrtcGetProgramLog),
                                       SYMBOL(nvrtcGetCUBINSize),
                                       SYMBOL(nvrtcGetCUBIN),
                                       SYMBOL(nvrtcGetPTXSize),
                                       SYMBOL(nvrtcGetPTX),
                                       SYMBOL(nvrtcDestroyProgram),
                                       {0}};

static const Symbol cublas_symbols[] = {SYMBOL(cublasCreate_v2),
                                        SYMBOL(cublasDestroy_v2),
                                        SYMBOL(cublasSetStream_v2),
                                        SYMBOL(cublasSetWorkspace_v2),
                                        SYMBOL(cublasGetStatusString),
                                        SYMBOL(cublasSgemm_v2),
                                        SYMBOL(cublasSgemmStridedBatched),
                                        SYMBOL(cublasDgemmStridedBatched),
                                        {0}};

bool cuda_load_driver(Context *ctx, CudaApi *api) {
  Library driver = {"libcuda.so.1", "NVIDIA's driver, from version 525 on", driver_symbols};
  return load_library(ctx, driver, api);
}

// A driver runs what was made for its own major version, or for an older one. The error is that of
// its own.
static bool load_newest(Context *ctx, CudaApi *api, const char *stem, const Symbol *symbols) {
  int version = 0;
  api->cuDriverGetVersion(&version);
  int newest = version / VERSIONS_PER_MAJOR;
  char file[64];
  Library library = {file, "the CUDA toolkit; put its lib64 on LD_LIBRARY_PATH", symbols};
  for (int major = newest; major >= OLDEST_MAJOR; major--) {
    snprintf(file, sizeof file, "%s.so.%d", stem, major);
    if (load_library(ctx, library, api)) return clear_error(ctx), true;
  }
  return fail(ctx, "NVIDIA's driver is for CUDA %d, and %d is the oldest that will do", newest,
              OLDEST_MAJOR);
}

bool cuda_load_toolkit(Context *ctx, CudaApi *api) {
  return load_newest(ctx, api, "libnvrtc", nvrtc_symbols) &&
         load_newest(ctx, api, "libcublas", cublas_symbols);
}
