// The part of OpenCL 1.2 and of CLBlast that wick calls. Every object is a `void *` here.
#ifndef WICK_BACKEND_GPU_DRIVERS_OPENCL_API_H
#define WICK_BACKEND_GPU_DRIVERS_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

// Each has its name in the standard, after CL_.
enum {
  OCL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
  OCL_OUT_OF_RESOURCES = -5,
  OCL_OUT_OF_HOST_MEMORY = -6,
  OCL_DEVICE_TYPE_GPU = 1 << 2,
  OCL_DEVICE_TYPE = 0x1000,
  OCL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
  OCL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
  OCL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010,
  OCL_DEVICE_MAX_PARAMETER_SIZE = 0x1017,
  OCL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
  OCL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
  OCL_DEVICE_NAME = 0x102B,
  OCL_DRIVER_VERSION = 0x102D,
  OCL_DEVICE_VERSION = 0x102F,
  OCL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
  OCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
  OCL_MEM_READ_WRITE = 1 << 0,
  OCL_MEM_COPY_HOST_PTR = 1 << 5,
  OCL_PROGRAM_BINARY_SIZES = 0x1165,
  OCL_PROGRAM_BINARIES = 0x1166,
  OCL_PROGRAM_BUILD_LOG = 0x1183,
};

#define OCL_DEVICE_TYPE_ALL 0xFFFFFFFF

enum { CLBLAST_ROW_MAJOR = 101, CLBLAST_AS_IT_IS = 111, CLBLAST_TRANSPOSED = 112 };

typedef struct {
  int (*clGetPlatformIDs)(uint32_t room, void **platforms, uint32_t *count);
  int (*clGetDeviceIDs)(void *platform, uint64_t type, uint32_t room, void **devices,
                        uint32_t *count);
  int (*clGetDeviceInfo)(void *device, uint32_t what, size_t room, void *value, size_t *size);
  void *(*clCreateContext)(const intptr_t *properties, uint32_t count, void *const *devices,
                           void *notify, void *data, int *status);
  void *(*clCreateCommandQueue)(void *context, void *device, uint64_t properties, int *status);
  void *(*clCreateBuffer)(void *context, uint64_t flags, size_t size, const void *host,
                          int *status);
  void *(*clCreateProgramWithSource)(void *context, uint32_t count, const char **strings,
                                     const size_t *lengths, int *status);
  void *(*clCreateProgramWithBinary)(void *context, uint32_t count, void *const *devices,
                                     const size_t *sizes, const void **binaries, int *statuses,
                                     int *status);
  int (*clBuildProgram)(void *program, uint32_t count, void *const *devices, const char *options,
                        void *notify, void *data);
  int (*clGetProgramInfo)(void *program, uint32_t what, size_t room, void *value, size_t *size);
  int (*clGetProgramBuildInfo)(void *program, void *device, uint32_t what, size_t room, void *value,
                               size_t *size);
  void *(*clCreateKernel)(void *program, const char *name, int *status);
  int (*clSetKernelArg)(void *kernel, uint32_t index, size_t size, const void *value);
  int (*clEnqueueNDRangeKernel)(void *queue, void *kernel, uint32_t rank, const size_t *offset,
                                const size_t *global, const size_t *local, uint32_t n_waits,
                                void *const *waits, void **event);
  int (*clEnqueueReadBuffer)(void *queue, void *buffer, uint32_t blocks, size_t offset, size_t size,
                             void *host, uint32_t n_waits, void *const *waits, void **event);
  int (*clEnqueueWriteBuffer)(void *queue, void *buffer, uint32_t blocks, size_t offset,
                              size_t size, const void *host, uint32_t n_waits, void *const *waits,
                              void **event);
  int (*clEnqueueCopyBuffer)(void *queue, void *from, void *to, size_t from_offset,
                             size_t to_offset, size_t size, uint32_t n_waits, void *const *waits,
                             void **event);
  int (*clEnqueueMarkerWithWaitList)(void *queue, uint32_t n_waits, void *const *waits,
                                     void **event);
  int (*clWaitForEvents)(uint32_t count, void *const *events);
  int (*clFlush)(void *queue);
  int (*clFinish)(void *queue);
  int (*clReleaseEvent)(void *event);
  int (*clReleaseMemObject)(void *buffer);
  int (*clReleaseKernel)(void *kernel);
  int (*clReleaseProgram)(void *program);
  int (*clReleaseCommandQueue)(void *queue);
  int (*clReleaseContext)(void *context);

  int (*CLBlastSgemm)(int layout, int transposes_a, int transposes_b, size_t m, size_t n, size_t k,
                      float alpha, void *a, size_t a_offset, size_t a_leading, void *b,
                      size_t b_offset, size_t b_leading, float beta, void *c, size_t c_offset,
                      size_t c_leading, void **queue, void **event);
  int (*CLBlastDgemm)(int layout, int transposes_a, int transposes_b, size_t m, size_t n, size_t k,
                      double alpha, void *a, size_t a_offset, size_t a_leading, void *b,
                      size_t b_offset, size_t b_leading, double beta, void *c, size_t c_offset,
                      size_t c_leading, void **queue, void **event);
  int (*CLBlastSgemmStridedBatched)(int layout, int transposes_a, int transposes_b, size_t m,
                                    size_t n, size_t k, float alpha, void *a, size_t a_offset,
                                    size_t a_leading, size_t a_stride, void *b, size_t b_offset,
                                    size_t b_leading, size_t b_stride, float beta, void *c,
                                    size_t c_offset, size_t c_leading, size_t c_stride,
                                    size_t count, void **queue, void **event);
  int (*CLBlastDgemmStridedBatched)(int layout, int transposes_a, int transposes_b, size_t m,
                                    size_t n, size_t k, double alpha, void *a, size_t a_offset,
                                    size_t a_leading, size_t a_stride, void *b, size_t b_offset,
                                    size_t b_leading, size_t b_stride, double beta, void *c,
                                    size_t c_offset, size_t c_leading, size_t c_stride,
                                    size_t count, void **queue, void **event);
} OpenClApi;

#endif
