// A primitive is an op that the engine knows by its rules. All else is composed from primitives.
#ifndef WICK_CORE_PRIMITIVE_H
#define WICK_CORE_PRIMITIVE_H

#include "core/attrs.h"
#include "core/op_id.h"
#include "core/tensor.h"

typedef struct Primitive Primitive;

// One use of a primitive. Rules, kernels and nodes all see an op in this form.
struct Call {
  const Primitive *op;
  Tensor **inputs, **outputs;
  int n_inputs, n_outputs;
  const void *attrs;
  size_t attrs_size;
  const Backend *backend; // where the outputs live; if NULL, where the inputs do
};

// What a derivative rule is given. Inputs always have their shape and dtype. They have values, and
// outputs exist, only where the primitive's `reads` say that the rule needs them.
typedef struct {
  Tensor *const *inputs;
  int n_inputs;
  Tensor *const *outputs;
  int n_outputs;
  const void *attrs;
  Tensor *const *grads; // one for each output; NULL where none arrived
  Tensor *grad;         // the first of them
  int input;            // the input whose gradient is wanted
} Backward;

// For the call's first input.
static inline Backward backward_of(const Call *call, Tensor *const *grads) {
  return (Backward){.inputs = call->inputs,
                    .n_inputs = call->n_inputs,
                    .outputs = call->outputs,
                    .n_outputs = call->n_outputs,
                    .attrs = call->attrs,
                    .grads = grads,
                    .grad = grads[0]};
}

// What a rule of forward mode is given.
typedef struct {
  const Call *call;                       // which has run
  Tensor *const *inputs, *const *outputs; // the call's
  Tensor *const *tangents;                // one for each input; NULL where that is constant
  Tensor *tangent;                        // the first of them
  int output;                             // the output whose tangent is wanted
} Forward;

// A call under vmap, on the whole batch at once. A rule may change it.
typedef struct {
  Call call;             // its mapped inputs have the batch as a new first dimension
  const bool *is_mapped; // by input
  int64_t size;
} MappedCall;

// The values that a rule reads. The third input stands for all later ones too.
enum { READS_FIRST = 1, READS_SECOND = 2, READS_REST = 4, READS_OUTPUT = 8, READS_SLOTS = 3 };
enum { READS_BOTH = READS_FIRST | READS_SECOND, READS_ALL = READS_BOTH | READS_REST };

typedef enum {
  KIND_GENERAL,
  KIND_POINTWISE, // an output element depends on one element of each input, at its own position
  KIND_VIEW,      // the outputs share the first input's storage, so there is no kernel
  KIND_TRANSFER,  // the output is the contiguous input on another backend
} OpKind;

struct Primitive {
  const char *name;
  OpId id;
  OpKind kind;
  bool crosses_backends; // its input need not be on the call's backend

  // Checks the call and describes one of its outputs. It never reads values.
  bool (*infer)(Context *ctx, const Call *call, int output, Layout *layout);

  // The gradient of one input, by ordinary ops, so that it can be differentiated in turn. It may
  // have the broadcast shape and the promoted dtype: the caller undoes both. For a pointwise op it
  // is the chain rule, a derivative times `grad`, which serves forward mode as well.
  Tensor *(*vjp)(Context *ctx, const Backward *backward);
  // In place of `vjp`, for a fused op that finds its inputs' gradients together. Under vmap and jvp
  // it must be decomposed, so it has no `batch` rule.
  bool (*joint_vjp)(Context *ctx, const Backward *backward, Tensor **grads);
  uint8_t reads[READS_SLOTS]; // by the input whose gradient is wanted

  // The tangent of one output, which may have yet to be broadcast and converted. Without this
  // rule, forward mode transposes `vjp`, which is right for any op but takes more work.
  Tensor *(*jvp)(Context *ctx, const Forward *forward);

  // Sets the outputs, each with the batch as its first dimension.
  bool (*batch)(Context *ctx, MappedCall *batch);

  // Sets the outputs by other ops. It runs where a backend has no kernel, and in place of an op
  // that lacks a rule: of reverse mode when a derivative is needed, or `batch` under a transform.
  bool (*decompose)(Context *ctx, const Call *call);
  bool branches; // the decomposition reads values, so a plan runs it instead of tracing it
};

static inline bool has_float_output(const Call *call) {
  for (int i = 0; i < call->n_outputs; i++) {
    if (dtype_is_float(call->outputs[i]->dtype)) return true;
  }
  return false;
}

static inline int reads_slot(int input) { return input < READS_SLOTS ? input : READS_SLOTS - 1; }
static inline bool reads_input(unsigned reads, int input) { return reads >> reads_slot(input) & 1; }

#endif
