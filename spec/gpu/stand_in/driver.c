// The device, its memory and its modules. STAND_IN_DEVICES and STAND_IN_MEMORY (in MiB) set it up.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stand_in.h"

enum { MOST_POISONED = 1 << 20 };

struct Counts counts;

typedef struct Block {
  struct Block *next;
  size_t size;
  char bytes[];
} Block;

struct CUmod_st {
  int file;
  void *library;
};

static Block *blocks;
static size_t in_use;
static char the_context, the_stream;
static _Thread_local CUcontext current;

static long setting(const char *name, long otherwise) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : otherwise;
}

CUresult cuInit(unsigned flags) {
  if (flags) return CUDA_ERROR_INVALID_VALUE;
  return setting("STAND_IN_DEVICES", 1) > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { return *count = 1, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }

// NVRTC asks the driver for its private functions, and does without them.
CUresult cuGetExportTable(const void **table, const CUuuid *which) {
  *table = NULL;
  return which ? CUDA_ERROR_NOT_SUPPORTED : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult status, const char **text) {
  *text = status == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "refused by the stand-in";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 8; break;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 9; break;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 0; break;
  default: return CUDA_ERROR_INVALID_VALUE;
  }
  return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

static size_t free_memory(void) {
  return ((size_t)setting("STAND_IN_MEMORY", 8192) << 20) - in_use;
}

// As on a real device, not all of it can be had.
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  *bytes = 2 * (free_memory() + in_use);
  return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuMemGetInfo(size_t *unused, size_t *total) {
  *unused = free_memory();
  return current ? cuDeviceTotalMem(total, 0) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  *context = (CUcontext)&the_context;
  return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  if (getenv("STAND_IN_REPORT")) {
    printf("compiles=%ld launches=%ld waits=%ld allocations=%ld graphs=%ld graph_launches=%ld "
           "node_updates=%ld leaks=%ld\n",
           counts.compiles, counts.launches, counts.waits, counts.allocations, counts.graphs,
           counts.graph_launches, counts.node_updates, counts.leaks);
  }
  return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

static CUresult check_stream(CUstream stream) {
  if (current != (CUcontext)&the_context) return CUDA_ERROR_INVALID_CONTEXT;
  return stream == (CUstream)&the_stream ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  *stream = (CUstream)&the_stream;
  return flags == CU_STREAM_NON_BLOCKING ? check_stream(*stream) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamDestroy(CUstream stream) { return check_stream(stream); }
CUresult cuStreamSynchronize(CUstream stream) { return counts.waits++, check_stream(stream); }

// Fresh memory begins with NaNs.
CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  if (!current || size == 0) return CUDA_ERROR_INVALID_VALUE;
  Block *block = size <= free_memory() ? malloc(sizeof *block + size) : NULL;
  if (!block) return CUDA_ERROR_OUT_OF_MEMORY;
  *block = (Block){blocks, size};
  memset(block->bytes, 0xFF, size < MOST_POISONED ? size : MOST_POISONED);
  blocks = block;
  in_use += size;
  counts.allocations++;
  counts.leaks++;
  *address = (CUdeviceptr)block->bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  for (Block **link = &blocks; *link; link = &(*link)->next) {
    Block *block = *link;
    if ((CUdeviceptr)block->bytes != address) continue;
    *link = block->next;
    in_use -= block->size;
    counts.leaks--;
    free(block);
    return CUDA_SUCCESS;
  }
  abort();
}

bool is_allocated(CUdeviceptr address, size_t size) {
  for (const Block *block = blocks; block; block = block->next) {
    CUdeviceptr start = (CUdeviceptr)block->bytes;
    if (address >= start && address + size <= start + block->size) return true;
  }
  return false;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
  if (!is_allocated(to, size)) return CUDA_ERROR_INVALID_VALUE;
  memcpy((void *)to, from, size);
  return check_stream(stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) {
  if (!is_allocated(from, size)) return CUDA_ERROR_INVALID_VALUE;
  memcpy(to, (void *)from, size);
  return check_stream(stream);
}

// An image is a size and then a shared library. Its file stays open, since that names it.
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  size_t size;
  memcpy(&size, image, sizeof size);
  int file = memfd_create("kernel", MFD_CLOEXEC);
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
  bool is_written = write(file, (const char *)image + sizeof size, size) == (ssize_t)size;
  void *library = is_written ? dlopen(path, RTLD_NOW) : NULL;
  if (!library || !(*module = malloc(sizeof **module))) return CUDA_ERROR_INVALID_IMAGE;
  **module = (struct CUmod_st){file, library};
  counts.leaks++;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  *function = module->library;
  return dlsym(module->library, name) ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleUnload(CUmodule module) {
  dlclose(module->library);
  close(module->file);
  free(module);
  counts.leaks--;
  return CUDA_SUCCESS;
}

CUresult describe_launch(const CUDA_KERNEL_NODE_PARAMS *launch, Work *work) {
  *work = (Work){.run = run_groups, .n_groups = launch->gridDimX, .group_size = launch->blockDimX};
  *(void **)&work->thread = dlsym(launch->func, "run_thread");
  const size_t *(*sizes_of)(void);
  *(void **)&sizes_of = dlsym(launch->func, "argument_sizes");
  size_t used = 0;
  for (const size_t *sizes = sizes_of(), *size = sizes; *size; used += *size++) {
    if (used + *size > MAX_ARGUMENT_BYTES) return CUDA_ERROR_INVALID_VALUE;
    memcpy(work->arguments + used, launch->kernelParams[size - sizes], *size);
  }
  bool is_line = launch->gridDimY * launch->gridDimZ * launch->blockDimY * launch->blockDimZ == 1;
  bool is_plain = !launch->extra && !launch->sharedMemBytes && !launch->kern && !launch->ctx;
  return is_line && is_plain && work->n_groups > 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult enqueue(CUstream stream, const Work *work) {
  CUresult status = check_stream(stream);
  if (status != CUDA_SUCCESS || is_captured(work)) return status;
  counts.launches++;
  work->run(work);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
  CUDA_KERNEL_NODE_PARAMS launch = {function, grid_x,       grid_y,    grid_z, block_x, block_y,
                                    block_z,  shared_bytes, arguments, extra,  NULL,    NULL};
  Work work;
  CUresult status = describe_launch(&launch, &work);
  return status == CUDA_SUCCESS ? enqueue(stream, &work) : status;
}
