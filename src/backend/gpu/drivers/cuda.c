// The driver for CUDA, with NVRTC for kernels and cuBLAS for products.
#include "backend/gpu/drivers/cuda.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/gpu/texts.h"

enum {
  GROUP_SIZE = 256,
  THREADS_PER_PROCESSOR = 2048,
  WORKSPACE_SIZE = 32 << 20, // as cuBLAS asks for on Hopper
  MAX_ARCHITECTURES = 128,
};

Cuda *cuda_enter(Driver *driver) {
  Cuda *cuda = (Cuda *)driver;
  cuda->api.cuCtxSetCurrent(cuda->context);
  return cuda;
}

bool cuda_check(Context *ctx, const Cuda *cuda, int status, const char *deed) {
  if (status == 0) return true;
  const char *reason = NULL;
  cuda->api.cuGetErrorString(status, &reason);
  return fail(ctx, "CUDA could not %s: %s (error %d)", deed, reason ? reason : "?", status);
}

static bool check_blas(Context *ctx, const Cuda *cuda, int status, const char *deed) {
  return status == 0 ||
         fail(ctx, "cuBLAS could not %s: %s", deed, cuda->api.cublasGetStatusString(status));
}

static Handle allocate_block(Context *ctx, Driver *driver, size_t size) {
  const Cuda *cuda = cuda_enter(driver);
  uint64_t address = 0;
  size_t unused, total;
  int status = cuda->api.cuMemGetInfo_v2(&unused, &total);
  if (status == 0 && size + headroom_in(total) > unused) return 0;
  if (status == 0) status = cuda->api.cuMemAlloc_v2(&address, size);
  if (status != CUDA_IS_OUT_OF_MEMORY) cuda_check(ctx, cuda, status, "allocate");
  return status == 0 ? address : 0;
}

static void release_block(Driver *driver, Handle handle) {
  cuda_enter(driver)->api.cuMemFree_v2(handle);
}

// From memory that is not pinned, the call returns once it has a copy of the bytes.
static bool upload(Context *ctx, Driver *driver, Place to, const void *from, size_t size) {
  const Cuda *cuda = cuda_enter(driver);
  int status = cuda->api.cuMemcpyHtoDAsync_v2(to.handle + to.offset, from, size, cuda->stream);
  return cuda_check(ctx, cuda, status, "upload");
}

static bool wait_for_queue(Context *ctx, Driver *driver) {
  const Cuda *cuda = cuda_enter(driver);
  return cuda_check(ctx, cuda, cuda->api.cuStreamSynchronize(cuda->stream), "run its queue");
}

static bool download(Context *ctx, Driver *driver, void *to, Place from, size_t size) {
  const Cuda *cuda = cuda_enter(driver);
  int status = cuda->api.cuMemcpyDtoHAsync_v2(to, from.handle + from.offset, size, cuda->stream);
  return cuda_check(ctx, cuda, status, "download") && wait_for_queue(ctx, driver);
}

// What a pair of NVRTC's functions gives, from malloc.
static char *fetch(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                   size_t *size) {
  char *bytes = get_size(program, size) == 0 ? malloc(*size) : NULL;
  if (bytes && get(program, bytes) == 0) return bytes;
  free(bytes);
  return NULL;
}

static void *compile(Context *ctx, Driver *driver, const char *source, size_t *size) {
  const Cuda *cuda = (Cuda *)driver;
  const CudaApi *api = &cuda->api;
  const char *options[] = {cuda->target, "--std=c++17", "--device-as-default-execution-space",
                           "--fmad=false", "--disable-warnings"};
  void *program;
  int status = api->nvrtcCreateProgram(&program, source, "wick.cu", 0, NULL, NULL);
  if (status != 0) return fail(ctx, "NVRTC could not take a kernel (error %d)", status);
  status = api->nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
  char *binary = NULL;
  if (status == 0) {
    binary = cuda->takes_ptx ? fetch(program, api->nvrtcGetPTXSize, api->nvrtcGetPTX, size)
                             : fetch(program, api->nvrtcGetCUBINSize, api->nvrtcGetCUBIN, size);
  }
  if (!binary) {
    char *log = fetch(program, api->nvrtcGetProgramLogSize, api->nvrtcGetProgramLog, size);
    record_error(ctx, "NVRTC could not compile a kernel (error %d): %s", status, log ? log : "");
    free(log);
  }
  api->nvrtcDestroyProgram(&program);
  return binary;
}

static void unload(Driver *driver, void *loaded) {
  CudaKernel *kernel = loaded;
  if (kernel->module) cuda_enter(driver)->api.cuModuleUnload(kernel->module);
  free(kernel);
}

static void *load(Driver *driver, const void *binary, size_t size) {
  (void)size;
  const CudaApi *api = &cuda_enter(driver)->api;
  CudaKernel *kernel = calloc(1, sizeof *kernel);
  if (!kernel) return NULL;
  if (api->cuModuleLoadData(&kernel->module, binary) != 0) {
    kernel->module = NULL;
  } else if (api->cuModuleGetFunction(&kernel->function, kernel->module, "entry") == 0) {
    return kernel;
  }
  unload(driver, kernel);
  return NULL;
}

KernelNode cuda_describe(const Cuda *cuda, const Command *command, void **arguments) {
  for (int i = 0; i <= command->n_buffers; i++) arguments[i] = (void *)&command->words[i];
  return (KernelNode){.function = ((const CudaKernel *)command->kernel)->function,
                      .grid = {(unsigned)command->n_groups, 1, 1},
                      .block = {(unsigned)cuda->driver.group_size, 1, 1},
                      .arguments = arguments};
}

// cuBLAS is column-major, so it is asked for the transpose: B^T A^T.
int cuda_multiply(const Cuda *cuda, const Command *command) {
  const Product *p = product_of(command);
  const uint64_t *words = command->words;
  uint64_t a = words[0] + words[3], b = words[1] + words[4], c = words[2] + words[5];
  int turns_a = (int)p->of[0].is_transposed, turns_b = (int)p->of[1].is_transposed;
  int lda = (int)p->of[0].leading, ldb = (int)p->of[1].leading, ldc = (int)p->of[2].leading;
  int m = (int)p->columns, n = (int)p->rows, k = (int)p->depth;
  if (p->is_double) {
    return cuda->api.cublasDgemmStridedBatched(cuda->blas, turns_b, turns_a, m, n, k, &p->alpha, b,
                                               ldb, p->of[1].stride, a, lda, p->of[0].stride,
                                               &p->beta, c, ldc, p->of[2].stride, (int)p->count);
  }
  float alpha = (float)p->alpha, beta = (float)p->beta;
  if (p->count == 1) {
    return cuda->api.cublasSgemm_v2(cuda->blas, turns_b, turns_a, m, n, k, &alpha, b, ldb, a, lda,
                                    &beta, c, ldc);
  }
  return cuda->api.cublasSgemmStridedBatched(cuda->blas, turns_b, turns_a, m, n, k, &alpha, b, ldb,
                                             p->of[1].stride, a, lda, p->of[0].stride, &beta, c,
                                             ldc, p->of[2].stride, (int)p->count);
}

static bool run(Context *ctx, Driver *driver, const Command *command) {
  const Cuda *cuda = cuda_enter(driver);
  if (!command->kernel) return check_blas(ctx, cuda, cuda_multiply(cuda, command), "multiply");
  void *arguments[MAX_ARGUMENT_BYTES / sizeof(uint64_t)];
  KernelNode node = cuda_describe(cuda, command, arguments);
  int status = cuda->api.cuLaunchKernel(node.function, node.grid[0], 1, 1, node.block[0], 1, 1, 0,
                                        cuda->stream, arguments, NULL);
  return cuda_check(ctx, cuda, status, "launch a kernel");
}

static void close_driver(Driver *driver) {
  Cuda *cuda = (Cuda *)driver;
  if (cuda->context) cuda_enter(driver);
  if (cuda->blas) cuda->api.cublasDestroy_v2(cuda->blas);
  if (cuda->workspace) cuda->api.cuMemFree_v2(cuda->workspace);
  if (cuda->stream) cuda->api.cuStreamDestroy_v2(cuda->stream);
  if (cuda->context) cuda->api.cuDevicePrimaryCtxRelease_v2(cuda->device);
  free(cuda);
}

// Under mpirun, the ranks of a machine take its devices in turn.
static bool choose_device(Context *ctx, Cuda *cuda) {
  int count = 0, status = cuda->api.cuInit(0);
  if (status == 0) status = cuda->api.cuDeviceGetCount(&count);
  if (status == CUDA_HAS_NO_DEVICE || (status == 0 && count == 0)) {
    return fail(ctx, "NVIDIA's driver finds no device; see nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
  const char *rank = getenv("OMPI_COMM_WORLD_LOCAL_RANK");
  if (status == 0) {
    unsigned long ordinal = rank ? strtoul(rank, NULL, 10) % (unsigned long)count : 0;
    status = cuda->api.cuDeviceGet(&cuda->device, (int)ordinal);
  }
  return cuda_check(ctx, cuda, status, "start");
}

static int attribute(const Cuda *cuda, int which) {
  int value = 0;
  cuda->api.cuDeviceGetAttribute(&value, which, cuda->device);
  return value;
}

static bool choose_target(Context *ctx, Cuda *cuda) {
  int own = 10 * attribute(cuda, CUDA_CAPABILITY_MAJOR) + attribute(cuda, CUDA_CAPABILITY_MINOR);
  int known[MAX_ARCHITECTURES], count = 0, nearest = 0, major = 0, minor = 0;
  cuda->api.nvrtcVersion(&major, &minor);
  cuda->api.nvrtcGetNumSupportedArchs(&count);
  if (count > MAX_ARCHITECTURES || cuda->api.nvrtcGetSupportedArchs(known) != 0) count = 0;
  for (int i = 0; i < count; i++) {
    if (known[i] <= own && known[i] > nearest) nearest = known[i];
  }
  if (nearest == 0) {
    return fail(ctx, "the device, an sm_%d, is too old for NVRTC %d.%d", own, major, minor);
  }
  cuda->takes_ptx = nearest != own;
  snprintf(cuda->target, sizeof cuda->target, "--gpu-architecture=%s_%d",
           cuda->takes_ptx ? "compute" : "sm", nearest);
  snprintf(cuda->driver.identity, sizeof cuda->driver.identity, "NVRTC %d.%d %s", major, minor,
           cuda->target);
  return true;
}

static bool open_device(Context *ctx, Cuda *cuda) {
  const CudaApi *api = &cuda->api;
  int status = api->cuDevicePrimaryCtxRetain(&cuda->context, cuda->device);
  if (status == 0) status = api->cuCtxSetCurrent(cuda->context);
  if (status == 0) status = api->cuDeviceTotalMem_v2(&cuda->driver.memory, cuda->device);
  if (status == 0) status = api->cuStreamCreate(&cuda->stream, CUDA_STREAM_IS_INDEPENDENT);
  if (status == 0) status = api->cuMemAlloc_v2(&cuda->workspace, WORKSPACE_SIZE);
  if (!cuda_check(ctx, cuda, status, "open the device")) return false;
  cuda->driver.largest_block = cuda->driver.memory;
  cuda->driver.n_threads = (int64_t)THREADS_PER_PROCESSOR * attribute(cuda, CUDA_PROCESSOR_COUNT);

  // Setting the stream resets the workspace, and so comes first.
  status = api->cublasCreate_v2(&cuda->blas);
  if (status == 0) status = api->cublasSetStream_v2(cuda->blas, cuda->stream);
  if (status == 0) status = api->cublasSetWorkspace_v2(cuda->blas, cuda->workspace, WORKSPACE_SIZE);
  return check_blas(ctx, cuda, status, "start");
}

Driver *open_cuda(Context *ctx) {
  Cuda *cuda = calloc(1, sizeof *cuda);
  if (!cuda) return fail_for_memory(ctx, "cannot allocate a driver");
  cuda->driver = (Driver){.dialect = cuda_text,
                          .group_size = GROUP_SIZE,
                          .argument_bytes = MAX_ARGUMENT_BYTES,
                          .has_float64 = true,
                          .allocate = allocate_block,
                          .release = release_block,
                          .upload = upload,
                          .download = download,
                          .wait = wait_for_queue,
                          .compile = compile,
                          .load = load,
                          .unload = unload,
                          .run = run,
                          .replay = cuda_replay,
                          .forget = cuda_forget,
                          .close = close_driver};
  if (cuda_load_driver(ctx, &cuda->api) && choose_device(ctx, cuda) &&
      cuda_load_toolkit(ctx, &cuda->api) && choose_target(ctx, cuda) && open_device(ctx, cuda)) {
    return &cuda->driver;
  }
  close_driver(&cuda->driver);
  return NULL;
}
