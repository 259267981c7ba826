// Ops that are written as patterns of named axes. An error shows the pattern with a caret under
// its fault, and the shapes that it met.
#ifndef WICK_EINOPS_EINOPS_H
#define WICK_EINOPS_EINOPS_H

#include "ops/axes.h"
#include "ops/join.h"

enum { MAX_PATTERN_LENGTH = 4096, MAX_AXES = 64, MAX_EINSUM_OPERANDS = 64 };

typedef struct {
  const char *bytes;
  size_t length;
} Text;

typedef struct {
  int count;
  struct {
    Text name;
    int64_t extent;
  } items[MAX_AXES];
} Sizes;

// FORM_EINOPS has its reductions and sizes in the pattern.
typedef enum { FORM_REARRANGE, FORM_REDUCE, FORM_REPEAT, FORM_EINOPS, FORM_EINSUM } Form;

typedef struct {
  Form form;
  Reduction reduction; // for FORM_REDUCE
  Text pattern;
  Sizes sizes;
} Request;

// In the order in which they are taken.
enum {
  STEP_SPLIT = 1,
  STEP_REDUCE = 2,
  STEP_PERMUTE = 4,
  STEP_PERMUTE_AND_COMPOSE = 8,
  STEP_ADD_AXES = 16,
  STEP_MERGE = 32,
};

// What a request comes to for one shape.
typedef struct {
  unsigned steps;
  Shape split;
  Reduction reductions[MAX_RANK]; // of the split axes
  int n_kept;
  int order[MAX_RANK]; // of those that are kept
  Shape expanded;
  DimSet added;
  Shape result;
  int group_lengths[MAX_RANK]; // how many axes merge into each dimension of the result
} Plan;

bool plan_einops(Context *ctx, const Request *request, const Shape *shape, Plan *plan);
Tensor *op_einops(Context *ctx, const Request *request, Tensor *x);

// The operands' dtypes promote.
Tensor *op_einsum(Context *ctx, const Request *request, TensorList tensors);

// The extent of each named axis. The names lie in the pattern.
bool parse_shape(Context *ctx, Text text, const Shape *shape, Sizes *sizes);

// Each has a shape for each part: that of the axes which the pattern's * stands for.
Tensor *op_pack(Context *ctx, Text text, TensorList parts, Shape *shapes);
TensorList op_unpack(Context *ctx, Text text, Tensor *packed, const Shape *shapes, int count);

void free_plans(Context *ctx);

#endif
