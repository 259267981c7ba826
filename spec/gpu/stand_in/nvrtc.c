// Passes each source through the real NVRTC, and gives the host's build of it for a binary.
#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stand_in.h"

struct _nvrtcProgram {
  nvrtcProgram real;
  char *source;
  int built; // a file in memory
};

static void *real_function(const char *name) {
  static void *library;
  if (!library && !(library = dlopen(REAL_NVRTC, RTLD_NOW))) abort();
  return dlsym(library, name);
}

#define REAL(name) ((__typeof__(&(name)))real_function(#name))

// No toolkit has this minor version, so wick keeps these binaries apart from real ones.
nvrtcResult nvrtcVersion(int *major, int *minor) {
  nvrtcResult status = REAL(nvrtcVersion)(major, minor);
  *minor += 100;
  return status;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return REAL(nvrtcGetNumSupportedArchs)(count); }
nvrtcResult nvrtcGetSupportedArchs(int *known) { return REAL(nvrtcGetSupportedArchs)(known); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int n_headers, const char *const *headers,
                               const char *const *header_names) {
  if (!(*program = malloc(sizeof **program))) return NVRTC_ERROR_OUT_OF_MEMORY;
  **program = (struct _nvrtcProgram){NULL, strdup(source), memfd_create("built", MFD_CLOEXEC)};
  return REAL(nvrtcCreateProgram)(&(*program)->real, source, name, n_headers, headers,
                                  header_names);
}

static bool build_for_host(nvrtcProgram program) {
  char command[1024];
  snprintf(command, sizeof command, "%s -x c++ - -o /proc/%d/fd/%d", HOST_COMPILER, getpid(),
           program->built);
  FILE *compiler = popen(command, "w"); // NOLINT(cert-env33-c)
  if (!compiler) return false;
  fprintf(compiler, "#include \"device.hpp\"\n%s\nEXPORT(entry)\n", program->source);
  return pclose(compiler) == 0;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int n_options, const char *const *options) {
  counts.compiles++;
  nvrtcResult status = REAL(nvrtcCompileProgram)(program->real, n_options, options);
  size_t size = 0;
  if (status == NVRTC_SUCCESS) status = REAL(nvrtcGetCUBINSize)(program->real, &size);
  if (status != NVRTC_SUCCESS) return status;
  return size > 0 && build_for_host(program) ? NVRTC_SUCCESS : NVRTC_ERROR_INTERNAL_ERROR;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size) {
  return REAL(nvrtcGetProgramLogSize)(program->real, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
  return REAL(nvrtcGetProgramLog)(program->real, log);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size) {
  *size = sizeof *size + (size_t)lseek(program->built, 0, SEEK_END);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) {
  size_t size = (size_t)lseek(program->built, 0, SEEK_END);
  memcpy(image, &size, sizeof size);
  bool is_read = pread(program->built, image + sizeof size, size, 0) == (ssize_t)size;
  return is_read ? NVRTC_SUCCESS : NVRTC_ERROR_INTERNAL_ERROR;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size) {
  return nvrtcGetCUBINSize(program, size);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *image) { return nvrtcGetCUBIN(program, image); }

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  nvrtcResult status = REAL(nvrtcDestroyProgram)(&(*program)->real);
  close((*program)->built);
  free((*program)->source);
  free(*program);
  return status;
}
