// The part of CUDA 12's driver API, NVRTC and cuBLAS that wick calls. Every object is a `void *`.
#ifndef WICK_BACKEND_GPU_DRIVERS_CUDA_API_H
#define WICK_BACKEND_GPU_DRIVERS_CUDA_API_H

#include <stddef.h>
#include <stdint.h>

enum {
  CUDA_IS_OUT_OF_MEMORY = 2,
  CUDA_HAS_NO_DEVICE = 100,
  CUDA_PROCESSOR_COUNT = 16,
  CUDA_CAPABILITY_MAJOR = 75,
  CUDA_CAPABILITY_MINOR = 76,
  CUDA_STREAM_IS_INDEPENDENT = 1,
  CUDA_CAPTURE_IS_RELAXED = 2,
};

// CUDA_KERNEL_NODE_PARAMS_v2
typedef struct {
  void *function;
  unsigned grid[3], block[3], shared_bytes;
  void **arguments, **extra;
  void *kernel, *context;
} KernelNode;

typedef struct {
  int (*cuInit)(unsigned flags);
  int (*cuDriverGetVersion)(int *version);
  int (*cuGetErrorString)(int status, const char **text);
  int (*cuDeviceGetCount)(int *count);
  int (*cuDeviceGet)(int *device, int ordinal);
  int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
  int (*cuDeviceTotalMem_v2)(size_t *bytes, int device);
  int (*cuDevicePrimaryCtxRetain)(void **context, int device);
  int (*cuDevicePrimaryCtxRelease_v2)(int device);
  int (*cuCtxSetCurrent)(void *context);
  int (*cuStreamCreate)(void **stream, unsigned flags);
  int (*cuStreamSynchronize)(void *stream);
  int (*cuStreamDestroy_v2)(void *stream);
  int (*cuMemGetInfo_v2)(size_t *unused, size_t *total);
  int (*cuMemAlloc_v2)(uint64_t *address, size_t size);
  int (*cuMemFree_v2)(uint64_t address);
  int (*cuMemcpyHtoDAsync_v2)(uint64_t to, const void *from, size_t size, void *stream);
  int (*cuMemcpyDtoHAsync_v2)(void *to, uint64_t from, size_t size, void *stream);
  int (*cuModuleLoadData)(void **module, const void *image);
  int (*cuModuleGetFunction)(void **function, void *module, const char *name);
  int (*cuModuleUnload)(void *module);
  int (*cuLaunchKernel)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        void *stream, void **arguments, void **extra);

  int (*cuStreamBeginCapture_v2)(void *stream, int mode);
  int (*cuStreamEndCapture)(void *stream, void **graph);
  int (*cuGraphCreate)(void **graph, unsigned flags);
  int (*cuGraphDestroy)(void *graph);
  int (*cuGraphAddKernelNode_v2)(void **node, void *graph, void *const *after, size_t n_after,
                                 const KernelNode *kernel);
  int (*cuGraphAddChildGraphNode)(void **node, void *graph, void *const *after, size_t n_after,
                                  void *child);
  int (*cuGraphInstantiateWithFlags)(void **executable, void *graph, unsigned long long flags);
  int (*cuGraphExecKernelNodeSetParams_v2)(void *executable, void *node, const KernelNode *kernel);
  int (*cuGraphExecChildGraphNodeSetParams)(void *executable, void *node, void *child);
  int (*cuGraphLaunch)(void *executable, void *stream);
  int (*cuGraphExecDestroy)(void *executable);

  int (*nvrtcVersion)(int *major, int *minor);
  int (*nvrtcGetNumSupportedArchs)(int *count);
  int (*nvrtcGetSupportedArchs)(int *architectures);
  int (*nvrtcCreateProgram)(void **program, const char *source, const char *name, int n_headers,
                            const char *const *headers, const char *const *header_names);
  int (*nvrtcCompileProgram)(void *program, int n_options, const char *const *options);
  int (*nvrtcGetProgramLogSize)(void *program, size_t *size);
  int (*nvrtcGetProgramLog)(void *program, char *log);
  int (*nvrtcGetCUBINSize)(void *program, size_t *size);
  int (*nvrtcGetCUBIN)(void *program, char *binary);
  int (*nvrtcGetPTXSize)(void *program, size_t *size);
  int (*nvrtcGetPTX)(void *program, char *text);
  int (*nvrtcDestroyProgram)(void **program);

  int (*cublasCreate_v2)(void **blas);
  int (*cublasDestroy_v2)(void *blas);
  int (*cublasSetStream_v2)(void *blas, void *stream);
  int (*cublasSetWorkspace_v2)(void *blas, uint64_t workspace, size_t size);
  const char *(*cublasGetStatusString)(int status);
  int (*cublasSgemm_v2)(void *blas, int transposes_a, int transposes_b, int m, int n, int k,
                        const float *alpha, uint64_t a, int a_leading, uint64_t b, int b_leading,
                        const float *beta, uint64_t c, int c_leading);
  int (*cublasSgemmStridedBatched)(void *blas, int transposes_a, int transposes_b, int m, int n,
                                   int k, const float *alpha, uint64_t a, int a_leading,
                                   long long a_stride, uint64_t b, int b_leading,
                                   long long b_stride, const float *beta, uint64_t c, int c_leading,
                                   long long c_stride, int count);
  int (*cublasDgemmStridedBatched)(void *blas, int transposes_a, int transposes_b, int m, int n,
                                   int k, const double *alpha, uint64_t a, int a_leading,
                                   long long a_stride, uint64_t b, int b_leading,
                                   long long b_stride, const double *beta, uint64_t c,
                                   int c_leading, long long c_stride, int count);
} CudaApi;

#endif
