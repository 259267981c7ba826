// A backend owns memory and kernels. Only a backend reads the storage that it allocated, which
// may be on a device; everything above it goes through `upload` and `download`.
#ifndef WICK_CORE_BACKEND_H
#define WICK_CORE_BACKEND_H

#include "core/context.h"

typedef struct Call Call;
typedef struct Fuser Fuser;
typedef struct Lift Lift;
typedef struct Loan Loan;

typedef struct {
  int64_t refs;
  uint64_t version; // counts writes, so that a node can tell that a saved value has changed
  uint64_t epoch;   // the context's, when it was made
  const Backend *backend;
  size_t size;
  void *data;
  Lift *lift;     // in place of data, under vmap or jvp
  Loan *loan;     // if the program around the engine has the memory too
  uint32_t trace; // if not 0, the storage is symbolic, and `data` is that trace's to use
  uint32_t slot;  // where the last plan that met it keeps it; it counts only if that points back
} Storage;

// Writes the call's outputs, of which not all are empty. Inputs and outputs may have any
// strides, and an input that is a number lies in host memory. A kernel that can run in place has
// written nothing if it fails. The temporaries that it makes are released after it.
typedef bool (*Kernel)(Context *ctx, const Call *call);

struct Backend {
  const char *name;
  Device *device; // NULL if its storage is host memory
  // Offsets and sizes count bytes. Host memory is free for other use once these return.
  bool (*upload)(Context *ctx, Storage *to, size_t offset, const void *from, size_t size);
  bool (*download)(Context *ctx, void *to, const Storage *from, size_t offset, size_t size);
  // NULL where the backend has no kernel for this call; the op's decomposition then runs.
  Kernel (*find_kernel)(const Call *call);
  const Fuser *fuser; // may be NULL
  bool calls_back;    // some kernels are functions of the program's
};

// Plain memory without kernels: numbers and scratch space live here.
extern const Backend host_backend;

// For backends whose storage is host memory.
bool host_upload(Context *ctx, Storage *to, size_t offset, const void *from, size_t size);
bool host_download(Context *ctx, void *to, const Storage *from, size_t offset, size_t size);

// A registered backend, or NULL without an error.
const Backend *backend_named(const Context *ctx, const char *name);

// The same, or else that of a device, which is opened. It is an error if that cannot be used.
const Backend *find_backend(Context *ctx, const char *name);

// The same, but an unknown name is an error too, which lists the known ones.
const Backend *require_backend(Context *ctx, const char *name);

#endif
