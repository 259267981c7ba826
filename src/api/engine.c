#include "api/engine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "backend/cpu/cpu.h"
#include "backend/gpu/gpu.h"
#include "backend/reference/reference.h"
#include "core/lift.h"
#include "einops/einops.h"
#include "ops/random.h"

// As in PyTorch, runs differ until the program sets a seed.
static int64_t arbitrary_seed(const Context *ctx) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (now.tv_sec * 1000000000 + now.tv_nsec) ^ (int64_t)((uintptr_t)ctx << 16);
}

static bool choose_default_backend(Context *ctx) {
  const char *name = getenv("WICK_BACKEND");
  if (!name || !*name) return true;
  const Backend *backend = find_backend(ctx, name);
  if (!backend && ctx->has_failed) return extend_error(ctx, " (WICK_BACKEND asks for it)"), false;
  if (!backend) {
    return fail(
        ctx, "WICK_BACKEND is '%.40s', but the backends are cpu, reference, cuda and opencl", name);
  }
  ctx->default_backend = backend;
  return true;
}

bool engine_open(Context *ctx) {
  *ctx = (Context){.allocator = allocator_new(),
                   .is_recording = true,
                   .default_dtype = DTYPE_FLOAT32,
                   .default_backend = &cpu_backend,
                   .backends = {&cpu_backend, &reference_backend},
                   .n_backends = 2,
                   .open_device = gpu_backend_named,
                   .n_threads = cpu_default_threads()};
  bool ok =
      cpu_start(ctx) && choose_default_backend(ctx) && seed_generator(ctx, arbitrary_seed(ctx));
  scope_close(ctx, 0);
  return ok;
}

void engine_close(Context *ctx) {
  scope_close(ctx, 0);
  tensor_replace(ctx, &ctx->random_state, NULL);
  while (ctx->n_levels > 0) level_close(ctx, ctx->levels[0].id);
  free_plans(ctx);
  gpu_close_all(ctx);
  deallocate(ctx, ctx->temporaries, ctx->temporaries_capacity * sizeof(Tensor *));
  ctx->temporaries = NULL;
  ctx->temporaries_capacity = 0;
  allocator_empty_cache(&ctx->allocator);
}

bool engine_set_threads(Context *ctx, int64_t count) {
  if (count < 1 || count > MAX_THREADS) {
    return fail(ctx, "n must be from 1 to %d, not %" PRId64, MAX_THREADS, count);
  }
  ctx->n_threads = (int)count;
  return true;
}

int engine_usable_backends(Context *ctx, const char *names[MAX_BACKENDS + MAX_DEVICES]) {
  int count = 0;
  for (; count < ctx->n_backends; count++) names[count] = ctx->backends[count]->name;
  for (int i = 0; i < MAX_DEVICES; i++) {
    const char *name = gpu_backend_name(i);
    if (!backend_named(ctx, name) && gpu_backend_named(ctx, name)) names[count++] = name;
    clear_error(ctx);
  }
  return count;
}

const char *engine_instruction_set(void) { return cpu_instruction_set(); }

double engine_processor_quota(void) { return cpu_quota(); }
