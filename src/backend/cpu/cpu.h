// The cpu backend: vector kernels, one pool of threads, and BLAS.
//
// The files here are drivers: they deal with strides, dtypes and threads, and hand contiguous
// tiles to the kernels in kernels/, which are compiled once per lane and instruction set.
#ifndef WICK_BACKEND_CPU_H
#define WICK_BACKEND_CPU_H

#include "core/backend.h"

extern const Backend cpu_backend;

// Chooses the process's kernels, once: the best that the processor runs and WICK_ISA allows.
bool cpu_start(Context *ctx);

// "baseline", "avx2" or "avx512".
const char *cpu_instruction_set(void);

// How many processors' time the process's control groups allow, or infinity.
double cpu_quota(void);

// The processors that this process may keep busy.
int cpu_default_threads(void);

#endif
