// The driver for OpenCL 1.2, with CLBlast for products.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/gpu/drivers/clblast.h"
#include "backend/gpu/drivers/library.h"
#include "backend/gpu/drivers/opencl_api.h"
#include "backend/gpu/drivers/opencl_exit.h"
#include "backend/gpu/texts.h"

enum {
  MAX_FOUND = 32,
  MOST_GROUP_SIZE = 256,
  THREADS_PER_UNIT = 1024,
  COMMANDS_PER_MARKER = 512,
  MOST_STAGED_BYTES = 16 << 20,
};

typedef struct {
  Driver driver;
  OpenClApi api;
  void *device, *context, *queue;
  const char *options;
  OpenQueue listed;
  void *marker;
  size_t unmarked; // commands since then, counting an upload by its size
} OpenCl;

#define SYMBOL(name) \
  { #name, offsetof(OpenClApi, name) }

static const Symbol opencl_symbols[] = {SYMBOL(clGetPlatformIDs),
                                        SYMBOL(clGetDeviceIDs),
                                        SYMBOL(clGetDeviceInfo),
                                        SYMBOL(clCreateContext),
                                        SYMBOL(clCreateCommandQueue),
                                        SYMBOL(clCreateBuffer),
                                        SYMBOL(clCreateProgramWithSource),
                                        SYMBOL(clCreateProgramWithBinary),
                                        SYMBOL(clBuildProgram),
                                        SYMBOL(clGetProgramInfo),
                                        SYMBOL(clGetProgramBuildInfo),
                                        SYMBOL(clCreateKernel),
                                        SYMBOL(clSetKernelArg),
                                        SYMBOL(clEnqueueNDRangeKernel),
                                        SYMBOL(clEnqueueReadBuffer),
                                        SYMBOL(clEnqueueWriteBuffer),
                                        SYMBOL(clEnqueueCopyBuffer),
                                        SYMBOL(clEnqueueMarkerWithWaitList),
                                        SYMBOL(clWaitForEvents),
                                        SYMBOL(clFlush),
                                        SYMBOL(clFinish),
                                        SYMBOL(clReleaseEvent),
                                        SYMBOL(clReleaseMemObject),
                                        SYMBOL(clReleaseKernel),
                                        SYMBOL(clReleaseProgram),
                                        SYMBOL(clReleaseCommandQueue),
                                        SYMBOL(clReleaseContext),
                                        {0}};

static void *buffer_of(Handle handle) { return (void *)(uintptr_t)handle; }

static bool is_short_of_memory(int status) {
  return status <= OCL_MEM_OBJECT_ALLOCATION_FAILURE && status >= OCL_OUT_OF_HOST_MEMORY;
}

static bool check(Context *ctx, int status, const char *deed) {
  if (status == 0) return true;
  return fail(ctx, "%sOpenCL could not %s (error %d)",
              is_short_of_memory(status) ? "out of memory: " : "", deed, status);
}

// OpenCL's queue has no bound, so the host lets it grow to two stretches between markers.
static bool keep_pace(Context *ctx, OpenCl *cl, size_t weight) {
  finish_queues_at_exit();
  cl->unmarked += weight;
  if (cl->unmarked < COMMANDS_PER_MARKER) return check(ctx, cl->api.clFlush(cl->queue), "go on");
  int status = 0;
  if (cl->marker) {
    status = cl->api.clWaitForEvents(1, &cl->marker);
    cl->api.clReleaseEvent(cl->marker);
  }
  cl->marker = NULL;
  cl->unmarked = 0;
  if (status == 0) status = cl->api.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, &cl->marker);
  return check(ctx, status, "run its queue");
}

static Handle allocate_block(Context *ctx, Driver *driver, size_t size) {
  const OpenCl *cl = (OpenCl *)driver;
  int status;
  void *buffer = cl->api.clCreateBuffer(cl->context, OCL_MEM_READ_WRITE, size, NULL, &status);
  if (!is_short_of_memory(status)) check(ctx, status, "allocate");
  return (uintptr_t)buffer;
}

static void release_block(Driver *driver, Handle handle) {
  ((OpenCl *)driver)->api.clReleaseMemObject(buffer_of(handle));
}

// A write that blocks would wait for the queue, so a buffer of its own takes the bytes at once.
static bool upload(Context *ctx, Driver *driver, Place to, const void *from, size_t size) {
  OpenCl *cl = (OpenCl *)driver;
  void *target = buffer_of(to.handle), *staged = NULL;
  int status;
  if (size <= MOST_STAGED_BYTES) {
    staged = cl->api.clCreateBuffer(cl->context, OCL_MEM_COPY_HOST_PTR, size, from, &status);
  }
  if (!staged) {
    status =
        cl->api.clEnqueueWriteBuffer(cl->queue, target, true, to.offset, size, from, 0, NULL, NULL);
    return check(ctx, status, "upload");
  }
  status =
      cl->api.clEnqueueCopyBuffer(cl->queue, staged, target, 0, to.offset, size, 0, NULL, NULL);
  cl->api.clReleaseMemObject(staged);
  return check(ctx, status, "upload") &&
         keep_pace(ctx, cl, 1 + size * COMMANDS_PER_MARKER / MOST_STAGED_BYTES);
}

static bool download(Context *ctx, Driver *driver, void *to, Place from, size_t size) {
  const OpenCl *cl = (OpenCl *)driver;
  int status = cl->api.clEnqueueReadBuffer(cl->queue, buffer_of(from.handle), true, from.offset,
                                           size, to, 0, NULL, NULL);
  return check(ctx, status, "download");
}

static bool wait_for_queue(Context *ctx, Driver *driver) {
  const OpenCl *cl = (OpenCl *)driver;
  return check(ctx, cl->api.clFinish(cl->queue), "run its queue");
}

static void *refuse_program(Context *ctx, const OpenCl *cl, void *program, int status) {
  size_t size = 0;
  cl->api.clGetProgramBuildInfo(program, cl->device, OCL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log) {
    cl->api.clGetProgramBuildInfo(program, cl->device, OCL_PROGRAM_BUILD_LOG, size, log, NULL);
  }
  record_error(ctx, "OpenCL could not compile a kernel (error %d): %s", status, log ? log : "");
  free(log);
  return NULL;
}

static void *binary_of(Context *ctx, const OpenCl *cl, void *program, size_t *size) {
  int status =
      cl->api.clGetProgramInfo(program, OCL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL);
  void *binary = status == 0 ? malloc(*size) : NULL;
  if (status == 0) {
    status = binary ? cl->api.clGetProgramInfo(program, OCL_PROGRAM_BINARIES, sizeof binary,
                                               &binary, NULL)
                    : OCL_OUT_OF_HOST_MEMORY;
  }
  if (check(ctx, status, "hand over a kernel")) return binary;
  free(binary);
  return NULL;
}

static void *compile(Context *ctx, Driver *driver, const char *source, size_t *size) {
  const OpenCl *cl = (OpenCl *)driver;
  int status;
  void *program = cl->api.clCreateProgramWithSource(cl->context, 1, &source, NULL, &status);
  if (!check(ctx, status, "take a kernel")) return NULL;
  status = cl->api.clBuildProgram(program, 1, &cl->device, cl->options, NULL, NULL);
  void *binary =
      status == 0 ? binary_of(ctx, cl, program, size) : refuse_program(ctx, cl, program, status);
  cl->api.clReleaseProgram(program);
  return binary;
}

// The kernel keeps its program.
static void *load(Driver *driver, const void *binary, size_t size) {
  const OpenCl *cl = (OpenCl *)driver;
  void *program =
      cl->api.clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, &binary, NULL, NULL);
  if (!program) return NULL;
  bool is_built = cl->api.clBuildProgram(program, 1, &cl->device, cl->options, NULL, NULL) == 0;
  void *kernel = is_built ? cl->api.clCreateKernel(program, "entry", NULL) : NULL;
  cl->api.clReleaseProgram(program);
  return kernel;
}

static void unload(Driver *driver, void *kernel) {
  ((OpenCl *)driver)->api.clReleaseKernel(kernel);
}

static int launch(const OpenCl *cl, const Command *command) {
  uint32_t n = (uint32_t)command->n_buffers;
  int status = 0;
  for (uint32_t i = 0; status == 0 && i <= n; i++) {
    size_t n_words = i < n ? 1 : (size_t)command->n_words - n;
    status =
        cl->api.clSetKernelArg(command->kernel, i, n_words * sizeof(uint64_t), &command->words[i]);
  }
  if (status != 0) return status;
  size_t local = (size_t)cl->driver.group_size, global = (size_t)command->n_groups * local;
  return cl->api.clEnqueueNDRangeKernel(cl->queue, command->kernel, 1, NULL, &global, &local, 0,
                                        NULL, NULL);
}

static bool run(Context *ctx, Driver *driver, const Command *command) {
  OpenCl *cl = (OpenCl *)driver;
  bool ok = command->kernel ? check(ctx, launch(cl, command), "launch a kernel")
                            : clblast_multiply(ctx, &cl->api, cl->queue, command);
  return ok && keep_pace(ctx, cl, 1);
}

static void close_driver(Driver *driver) {
  OpenCl *cl = (OpenCl *)driver;
  unlist_queue(&cl->listed);
  if (cl->marker) cl->api.clReleaseEvent(cl->marker);
  if (cl->queue) cl->api.clReleaseCommandQueue(cl->queue);
  if (cl->context) cl->api.clReleaseContext(cl->context);
  free(cl);
}

// A number of at most 64 bits, on a little-endian host; 0 if the device does not tell.
static uint64_t number_about(const OpenCl *cl, void *device, uint32_t what) {
  uint64_t value = 0;
  cl->api.clGetDeviceInfo(device, what, sizeof value, &value, NULL);
  return value;
}

typedef struct {
  char text[160];
} Name;

static Name text_about(const OpenCl *cl, void *device, uint32_t what) {
  Name name = {""};
  cl->api.clGetDeviceInfo(device, what, sizeof name.text - 1, name.text, NULL);
  return name;
}

static uint32_t list_devices(const OpenCl *cl, void *devices[MAX_FOUND]) {
  void *platforms[MAX_FOUND];
  uint32_t n_platforms = 0, count = 0;
  cl->api.clGetPlatformIDs(MAX_FOUND, platforms, &n_platforms);
  for (uint32_t i = 0; i < n_platforms && i < MAX_FOUND && count < MAX_FOUND; i++) {
    uint32_t found = 0, room = MAX_FOUND - count;
    cl->api.clGetDeviceIDs(platforms[i], OCL_DEVICE_TYPE_ALL, room, devices + count, &found);
    count += found < room ? found : room;
  }
  return count;
}

// By its number from 1, or by a part of its name.
static void *device_called(Context *ctx, const OpenCl *cl, void **devices, uint32_t count,
                           const char *wanted) {
  char *end;
  unsigned long number = strtoul(wanted, &end, 10);
  if (!*end && number >= 1 && number <= count) return devices[number - 1];
  for (uint32_t i = 0; *end && i < count; i++) {
    if (strcasestr(text_about(cl, devices[i], OCL_DEVICE_NAME).text, wanted)) return devices[i];
  }
  record_error(ctx, "WICK_OPENCL_DEVICE is '%.40s', but the devices are", wanted);
  for (uint32_t i = 0; i < count; i++) {
    extend_error(ctx, "%s %u: %s", i ? ";" : "", i + 1,
                 text_about(cl, devices[i], OCL_DEVICE_NAME).text);
  }
  return NULL;
}

static void *choose_device(Context *ctx, const OpenCl *cl) {
  void *devices[MAX_FOUND];
  uint32_t count = list_devices(cl, devices);
  if (count == 0) {
    return fail(ctx, "there is no OpenCL device; install your GPU's OpenCL driver, or to run on "
                     "the processor the package pocl-opencl-icd");
  }
  const char *wanted = getenv("WICK_OPENCL_DEVICE");
  if (wanted && *wanted) return device_called(ctx, cl, devices, count, wanted);
  for (uint32_t i = 0; i < count; i++) {
    if (number_about(cl, devices[i], OCL_DEVICE_TYPE) & OCL_DEVICE_TYPE_GPU) return devices[i];
  }
  return devices[0];
}

static void describe_device(OpenCl *cl) {
  Driver *driver = &cl->driver;
  void *device = cl->device;
  uint64_t most_threads = number_about(cl, device, OCL_DEVICE_MAX_WORK_GROUP_SIZE);
  driver->group_size = MOST_GROUP_SIZE;
  while (driver->group_size > 1 && (uint64_t)driver->group_size > most_threads) {
    driver->group_size /= 2;
  }
  driver->n_threads =
      THREADS_PER_UNIT * (int64_t)number_about(cl, device, OCL_DEVICE_MAX_COMPUTE_UNITS);
  driver->argument_bytes = number_about(cl, device, OCL_DEVICE_MAX_PARAMETER_SIZE);
  if (driver->argument_bytes > MAX_ARGUMENT_BYTES) driver->argument_bytes = MAX_ARGUMENT_BYTES;
  driver->memory = number_about(cl, device, OCL_DEVICE_GLOBAL_MEM_SIZE);
  driver->memory -= headroom_in(driver->memory);
  driver->largest_block = number_about(cl, device, OCL_DEVICE_MAX_MEM_ALLOC_SIZE);
  driver->has_float64 = number_about(cl, device, OCL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  bool can_round =
      number_about(cl, device, OCL_DEVICE_SINGLE_FP_CONFIG) & OCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  cl->options =
      can_round ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt" : "-cl-std=CL1.2 -w";
  snprintf(driver->identity, sizeof driver->identity, "%s, %s, %s",
           text_about(cl, device, OCL_DEVICE_NAME).text,
           text_about(cl, device, OCL_DEVICE_VERSION).text,
           text_about(cl, device, OCL_DRIVER_VERSION).text);
}

static bool connect(Context *ctx, OpenCl *cl) {
  Library opencl = {"libOpenCL.so.1", "the package ocl-icd-libopencl1", opencl_symbols};
  if (!load_library(ctx, opencl, &cl->api) || !clblast_load(ctx, &cl->api)) return false;
  if (!(cl->device = choose_device(ctx, cl))) return false;
  describe_device(cl);
  int status;
  cl->context = cl->api.clCreateContext(NULL, 1, &cl->device, NULL, NULL, &status);
  if (status == 0) cl->queue = cl->api.clCreateCommandQueue(cl->context, cl->device, 0, &status);
  if (!check(ctx, status, "open the device")) return false;
  cl->listed = (OpenQueue){.finish = cl->api.clFinish, .queue = cl->queue};
  list_queue(&cl->listed);
  return true;
}

Driver *open_opencl(Context *ctx) {
  OpenCl *cl = calloc(1, sizeof *cl);
  if (!cl) return fail_for_memory(ctx, "cannot allocate a driver");
  cl->driver = (Driver){.dialect = opencl_text,
                        .allocate = allocate_block,
                        .release = release_block,
                        .upload = upload,
                        .download = download,
                        .wait = wait_for_queue,
                        .compile = compile,
                        .load = load,
                        .unload = unload,
                        .run = run,
                        .close = close_driver};
  if (connect(ctx, cl)) return &cl->driver;
  close_driver(&cl->driver);
  return NULL;
}
