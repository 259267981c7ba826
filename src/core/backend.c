#include "core/backend.h"

#include <stdio.h>
#include <string.h>

#include "core/device.h"

bool host_upload(Context *ctx, Storage *to, size_t offset, const void *from, size_t size) {
  (void)ctx;
  memcpy((char *)to->data + offset, from, size);
  return true;
}

bool host_download(Context *ctx, void *to, const Storage *from, size_t offset, size_t size) {
  (void)ctx;
  memcpy(to, (const char *)from->data + offset, size);
  return true;
}

static Kernel find_no_kernel(const Call *call) {
  (void)call;
  return NULL;
}

const Backend host_backend = {
    .name = "host",
    .upload = host_upload,
    .download = host_download,
    .find_kernel = find_no_kernel,
};

const Backend *backend_named(const Context *ctx, const char *name) {
  for (int i = 0; i < ctx->n_backends; i++) {
    if (strcmp(ctx->backends[i]->name, name) == 0) return ctx->backends[i];
  }
  return NULL;
}

const Backend *find_backend(Context *ctx, const char *name) {
  const Backend *backend = backend_named(ctx, name);
  return backend ? backend : ctx->open_device(ctx, name);
}

const Backend *require_backend(Context *ctx, const char *name) {
  const Backend *backend = find_backend(ctx, name);
  if (backend || ctx->has_failed) return backend;
  char names[256] = "";
  for (int i = 0; i < ctx->n_backends; i++) {
    size_t length = strlen(names);
    snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", ctx->backends[i]->name);
  }
  return fail(ctx,
              "no backend named '%.40s' is usable here; there are: %s, and for a GPU cuda and "
              "opencl",
              name, names);
}

bool synchronize_devices(Context *ctx) {
  for (int i = 0; i < MAX_DEVICES; i++) {
    Device *device = ctx->device_backends[i] ? ctx->device_backends[i]->device : NULL;
    if (device && !device->synchronize(ctx, device)) return false;
  }
  return true;
}
