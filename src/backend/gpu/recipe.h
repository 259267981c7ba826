// All that a kernel's source depends on. Sizes, strides and numbers are not among that: they are
// given at each launch, so that one kernel serves every shape.
#ifndef WICK_BACKEND_GPU_RECIPE_H
#define WICK_BACKEND_GPU_RECIPE_H

#include "core/dtype.h"
#include "core/op_id.h"

// The file of device/ that has the kernel's `run`.
typedef enum {
  BODY_MAP,
  BODY_FOLD,
  BODY_SOFTMAX,
  BODY_NORMALIZE,
  BODY_INDEX,
  BODY_WINDOWS,
  BODY_RANGE,
  BODY_RANDOM,
  BODY_UPDATE,
  BODY_COUNT
} Body;

typedef enum { TERM_TENSOR, TERM_NUMBER, TERM_OP } TermKind;

// One value of a formula.
typedef struct {
  uint8_t kind, dtype;
  uint8_t slot;                     // among the tensors or the numbers
  uint8_t op, compute, operands[3]; // those are earlier terms
  bool is_stored;                   // in the tensor of that slot
} Term;

static inline int count_operands(const Term *term) {
  return term->op == OP_COPY ? 1 : pointwise_arity(term->op);
}

// A walk is padded to the least rank, so that few kernels differ by that alone.
enum { MAX_TERMS = 80, LEAST_RANK = 4 };

// Its bytes are compared, as far as its last term.
typedef struct {
  uint8_t body, op;
  uint8_t real, element, other_element; // the dtypes that it computes in, and of its tensors
  uint8_t rank, n_walkers, n_tensors, n_numbers;
  bool is_wide;  // its positions need 64 bits
  uint8_t value; // the term that a fold takes
  uint8_t n_terms;
  Term terms[MAX_TERMS];
} Recipe;

_Static_assert(OP_COUNT <= UINT8_MAX, "a recipe holds an op in a byte");

static inline size_t recipe_size(const Recipe *recipe) {
  return offsetof(Recipe, terms) + recipe->n_terms * sizeof(Term);
}

// What a dtype is computed in: int64, float32 or float64.
static inline DType computed_as(DType dtype) {
  if (!dtype_is_float(dtype)) return DTYPE_INT64;
  return dtype == DTYPE_FLOAT64 ? dtype : DTYPE_FLOAT32;
}

#endif
