// What an einsum pattern comes to for its operands' shapes. Each different axis is a label.
#ifndef WICK_EINOPS_EINSUM_H
#define WICK_EINOPS_EINSUM_H

#include "einops/einops.h"

typedef uint64_t LabelSet;

static inline LabelSet label_bit(int label) { return (LabelSet)1 << label; }

// The labels of a tensor's axes. Axes of extent 1 are left out, which is how they broadcast.
typedef struct {
  uint8_t count;
  uint8_t items[MAX_RANK];
} Labels;

LabelSet set_of_labels(const Labels *labels);

// One operand takes the place of its product with a later one. Only the labels in `kept` remain.
typedef struct {
  int into, from;
  LabelSet kept;
} Contraction;

typedef struct {
  int n_operands;
  int n_summed; // labels, with those of extent 1
  int64_t extents[MAX_AXES];
  Labels output;
  Shape result;
  struct {
    Labels labels;
    LabelSet kept;           // the others are its own, and are summed first
    Contraction contraction; // the one at this place in the order; there is one fewer
  } operands[MAX_EINSUM_OPERANDS];
} EinsumPlan;

// Sets all but what `order_contractions` does.
bool label_axes(Context *ctx, const Request *request, TensorList operands, EinsumPlan *plan);

void order_contractions(EinsumPlan *plan);

#endif
