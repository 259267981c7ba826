// Puts a launch together: a recipe, its tensors, and its parameters in the order of `Params`.
#ifndef WICK_BACKEND_GPU_LAUNCH_H
#define WICK_BACKEND_GPU_LAUNCH_H

#include "backend/gpu/device/parameters.h"
#include "backend/gpu/state.h"
#include "backend/gpu/walk.h"

enum { MAX_WORDS = MAX_ARGUMENT_BYTES / sizeof(Word) };

typedef struct {
  Gpu *gpu;
  Recipe recipe;
  const Tensor *tensors[MAX_TERMS];
  bool is_written[MAX_TERMS];
  size_t n_words; // of the parameters; if they are too many, they are counted but not kept
  Word words[MAX_WORDS];
} Launch;

// The kernel's tensors are of `dtype`, and it computes in the type that suits that.
void launch_start(Launch *launch, const Backend *backend, Body body, OpId op, DType dtype);

// Each adds a tensor, and gives its slot.
int launch_reads(Launch *launch, const Tensor *tensor);
int launch_writes(Launch *launch, const Tensor *tensor);

// Each adds to the parameters.
void launch_give(Launch *launch, const void *words, size_t size);
void launch_give_walk(Launch *launch, const Walk *walk);

// A number as the kernel unpacks it, for the dtype that it computes in.
Word pack_number(Scalar value, DType compute);

static inline Word launch_pack(const Launch *launch, double value) {
  return pack_number(scalar_real(value), launch->recipe.real);
}

// The bytes that a launch takes for a walk and its tensors, with the scratch space.
size_t launch_size(int rank, int n_tensors);

// With a thread for each of `count`, or with so many groups of threads. None is no launch at all.
bool launch_threads(Context *ctx, const Launch *launch, int64_t count);
bool launch_groups(Context *ctx, const Launch *launch, int64_t count);

// Past this, a kernel's sums of positions might not fit 32 bits.
enum { MOST_NARROW = 1 << 30 };

#endif
