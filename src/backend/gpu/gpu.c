#include "backend/gpu/gpu.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "backend/gpu/ops/kernels.h"
#include "backend/gpu/state.h"

static const struct {
  const char *name;
  Driver *(*open)(Context *ctx);
} kinds[MAX_DEVICES] = {{"cuda", open_cuda}, {"opencl", open_opencl}};

// A driver's threads do not survive a fork, and neither library starts them anew.
static unsigned generation;
static bool was_started[MAX_DEVICES];
static unsigned starting_generation[MAX_DEVICES];
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static void hold_opening(void) { pthread_mutex_lock(&opening); }
static void allow_opening(void) { pthread_mutex_unlock(&opening); }

static void enter_child(void) {
  generation++;
  allow_opening();
}

static void watch_forks(void) { pthread_atfork(hold_opening, allow_opening, enter_child); }

static void *refuse_fork(Context *ctx, const char *name) {
  return fail(ctx, "'%s' was opened before this process was forked, and is only the parent's",
              name);
}

bool gpu_is_inherited(const Gpu *gpu) { return gpu->generation != generation; }

bool gpu_check_usable(Context *ctx, const Gpu *gpu) {
  return !gpu_is_inherited(gpu) || refuse_fork(ctx, gpu->backend.name);
}

// The threads that a driver starts inherit the mask, and so leave signals to the program's own.
static Driver *open_driver(Context *ctx, int which) {
  if (was_started[which] && starting_generation[which] != generation) {
    return refuse_fork(ctx, kinds[which].name);
  }
  sigset_t all, earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  Driver *driver = kinds[which].open(ctx);
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  was_started[which] |= driver != NULL;
  starting_generation[which] = generation;
  return driver;
}

static void close_gpu(Gpu *gpu) {
  if (gpu_is_inherited(gpu)) return;
  queue_close(gpu);
  memory_close(gpu);
  programs_close(gpu);
  gpu->driver->close(gpu->driver);
  free(gpu);
}

static void describe(Gpu *gpu, const char *name, Driver *driver) {
  gpu->driver = driver;
  gpu->generation = generation;
  gpu->device = (Device){.has_float64 = driver->has_float64,
                         .allocate = gpu_allocate,
                         .deallocate = gpu_deallocate,
                         .synchronize = gpu_synchronize,
                         .begin_replay = gpu_begin_replay,
                         .end_replay = gpu_end_replay,
                         .forget_replay = gpu_forget_replay};
  gpu->fuser = (Fuser){gpu_risk_of, gpu_can_fuse, gpu_most_operands(driver), gpu_prepare_region,
                       gpu_run_region};
  gpu->backend = (Backend){.name = name,
                           .device = &gpu->device,
                           .upload = gpu_upload,
                           .download = gpu_download,
                           .find_kernel = gpu_find_kernel,
                           .fuser = &gpu->fuser};
}

static const Backend *open_gpu(Context *ctx, int which) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  Gpu *gpu = calloc(1, sizeof *gpu);
  if (!gpu) return fail_for_memory(ctx, "cannot allocate a backend");
  hold_opening();
  Driver *driver = open_driver(ctx, which);
  allow_opening();
  if (!driver) {
    free(gpu);
    return NULL;
  }
  describe(gpu, kinds[which].name, driver);
  if (queue_open(ctx, gpu)) return &gpu->backend;
  close_gpu(gpu);
  return NULL;
}

static void *explain_refusal(Context *ctx, const char *name) {
  char reason[MAX_ERROR_LENGTH];
  memcpy(reason, ctx->error, sizeof reason);
  if (ctx->is_out_of_memory) return NULL;
  ctx->has_failed = false;
  return fail(ctx, "no backend named '%s' is usable here: %s", name, reason);
}

const char *gpu_backend_name(int which) { return kinds[which].name; }

const Backend *gpu_backend_named(Context *ctx, const char *name) {
  for (int i = 0; i < MAX_DEVICES; i++) {
    if (strcmp(name, kinds[i].name) != 0) continue;
    if (!ctx->device_backends[i]) ctx->device_backends[i] = open_gpu(ctx, i);
    return ctx->device_backends[i] ? ctx->device_backends[i] : explain_refusal(ctx, name);
  }
  return NULL;
}

void gpu_close_all(Context *ctx) {
  for (int i = 0; i < MAX_DEVICES; i++) {
    if (ctx->device_backends[i]) close_gpu(gpu_of(ctx->device_backends[i]));
    ctx->device_backends[i] = NULL;
  }
}
