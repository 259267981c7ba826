#include "backend/gpu/programs.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "backend/gpu/disk_cache.h"
#include "backend/gpu/source.h"
#include "backend/gpu/state.h"

typedef struct Loaded {
  struct Loaded *next;
  void *kernel;
  size_t size;
  char recipe[];
} Loaded;

static void *load_saved(Driver *driver, const char *source) {
  size_t size;
  void *binary = disk_cache_find(source, &size);
  void *kernel = binary ? driver->load(driver, binary, size) : NULL;
  free(binary);
  return kernel;
}

static void *load_fresh(Context *ctx, Driver *driver, const char *source) {
  size_t size;
  void *binary = driver->compile(ctx, driver, source, &size);
  void *kernel = binary ? driver->load(driver, binary, size) : NULL;
  if (kernel) disk_cache_keep(source, binary, size);
  free(binary);
  return kernel ? kernel : fail(ctx, "the device could not load a kernel that was compiled for it");
}

static void *load(Context *ctx, Gpu *gpu, const Recipe *recipe) {
  char *source = gpu_check_usable(ctx, gpu) ? write_source(ctx, gpu->driver, recipe) : NULL;
  if (!source) return NULL;
  void *kernel = load_saved(gpu->driver, source);
  if (!kernel) kernel = load_fresh(ctx, gpu->driver, source);
  free(source);
  return kernel;
}

void *program_for(Context *ctx, Gpu *gpu, const Recipe *recipe) {
  size_t size = recipe_size(recipe);
  Loaded **chain = &gpu->programs.chains[crc32_z(0, (const Bytef *)recipe, size) % PROGRAM_CHAINS];
  for (const Loaded *loaded = *chain; loaded; loaded = loaded->next) {
    if (loaded->size == size && memcmp(loaded->recipe, recipe, size) == 0) return loaded->kernel;
  }
  Loaded *loaded = malloc(sizeof *loaded + size);
  if (!loaded) return fail_for_memory(ctx, "cannot keep a kernel");
  *loaded = (Loaded){*chain, load(ctx, gpu, recipe), size};
  if (!loaded->kernel) {
    free(loaded);
    return NULL;
  }
  memcpy(loaded->recipe, recipe, size);
  *chain = loaded;
  return loaded->kernel;
}

void programs_close(Gpu *gpu) {
  for (int i = 0; i < PROGRAM_CHAINS; i++) {
    for (Loaded *loaded = gpu->programs.chains[i], *next; loaded; loaded = next) {
      next = loaded->next;
      gpu->driver->unload(gpu->driver, loaded->kernel);
      free(loaded);
    }
  }
}
