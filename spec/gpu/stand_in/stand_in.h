// CUDA's three libraries, played by the processor, so that the cuda backend can be tried without a
// GPU. They are built on the toolkit's own headers, and so hold wick to the real calls and structs.
// Each kernel passes the real NVRTC, and then runs as the host's C++ compiler has built it.
//
// Nothing here shows how a GPU, its driver or cuBLAS behaves, or how fast.
#ifndef WICK_SPEC_STAND_IN_H
#define WICK_SPEC_STAND_IN_H

#include <cuda.h>
#include <stdbool.h>

enum { MAX_ARGUMENT_BYTES = 4096 };

// A launch or a product, with a copy of its arguments.
typedef struct Work {
  void (*run)(const struct Work *work);
  void (*thread)(const char *arguments, unsigned group, unsigned place, void (*wait)(void));
  unsigned n_groups, group_size;
  _Alignas(8) char arguments[MAX_ARGUMENT_BYTES];
} Work;

// Runs it, unless the stream is being captured.
CUresult enqueue(CUstream stream, const Work *work);

// Whether a stream is being captured, and has taken the work.
bool is_captured(const Work *work);

// Fails for arguments that a launch cannot have.
CUresult describe_launch(const CUDA_KERNEL_NODE_PARAMS *launch, Work *work);

// The `run` of a launch.
void run_groups(const Work *work);

// Whether the bytes lie in one block of the device's.
bool is_allocated(CUdeviceptr address, size_t size);

// What is printed when the context is released, if STAND_IN_REPORT is set.
extern struct Counts {
  long compiles, launches, waits, allocations, graphs, graph_launches, node_updates, leaks;
} counts;

#endif
