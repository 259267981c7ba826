// Pointwise ops in one kernel, whose values may be stored, and one of them folded.
#ifndef WICK_BACKEND_GPU_OPS_FORMULA_H
#define WICK_BACKEND_GPU_OPS_FORMULA_H

#include "backend/gpu/launch.h"

typedef struct {
  Launch launch;
  const Tensor *views[MAX_TERMS]; // whose value each term is, if any tensor's
  Word numbers[MAX_TERMS];
  int64_t count; // of the elements
  FoldSettings fold;
} Formula;

void formula_start(Formula *formula, const Backend *backend);

// Each of these three gives a term. A number is converted to the dtype that it is computed in.
int formula_read(Formula *formula, const Tensor *tensor, DType compute);
int formula_apply(Formula *formula, OpId id, PointwiseAttrs dtypes, const int *operands);
int formula_convert(Formula *formula, int term, DType dtype);

// The term is one that was applied or converted, and has the tensor's dtype.
void formula_store(Formula *formula, int term, const Tensor *tensor);

// A reduction, or the search for an extreme's position.
typedef struct {
  OpId id;
  DimSet dims;
  const Tensor *input, *output;
} Reduction;

// One of these two ends a formula, whose tensors broadcast to the model or the reduction's input.
void formula_map(Formula *formula, const Tensor *model);
void formula_fold(Formula *formula, Reduction reduction);

bool formula_run(Context *ctx, const Formula *formula);

// Whole formulas. The first converts and broadcasts.
bool gpu_copy(Context *ctx, const Tensor *to, const Tensor *from);
bool gpu_reduce(Context *ctx, Reduction reduction);

#endif
