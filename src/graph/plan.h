// A plan: the kernels that one call of a function ran, in order, on views of buffers.
//
// Views, gradients, vmap and jvp have all been worked out while tracing, and leave only kernels
// here. An operand is an ordinary tensor header whose storage is part of a buffer, so a replay sets
// each buffer's data and calls the kernels as `apply` would have.
#ifndef WICK_GRAPH_PLAN_H
#define WICK_GRAPH_PLAN_H

#include "core/device.h"
#include "core/node.h"
#include "core/region.h"
#include "graph/containers.h"

typedef struct Buffer Buffer;
typedef struct Export Export;
typedef struct Instruction Instruction;
typedef struct NodeModel NodeModel;
typedef struct Source Source;
typedef struct Wait Wait;

// What a pass notes about a buffer. Positions count instructions from 1, and 0 is none.
typedef struct {
  size_t first_write, last_write, last_use;
  int64_t n_reads;
  union {
    bool is_needed;
    Buffer *replacement;
    const Tensor *saved_view;
    struct {
      const Tensor *view; // through which the open groups see it
      uint8_t readers, writers;
      bool has_other_views;
      int n_inner_reads;
    };
  };
} Notes;

typedef enum {
  BUFFER_TEMPORARY,
  BUFFER_CONSTANT,
  BUFFER_OUTER, // the storage of an argument or of a captured tensor
} BufferKind;

struct Buffer {
  Storage storage;
  BufferKind kind;
  bool is_mutable;   // it is written in place; any other temporary is written just once
  bool escapes;      // the program gets to see this temporary, so each call needs a fresh one
  bool is_exclusive; // no other outer buffer may turn out to be the same storage
  Storage *real;     // owned, except by an outer buffer; only a constant has it between calls
  Buffer *arena;     // of which any other temporary is a part
  int64_t offset;    // the bytes from the start of `real` or `arena` to its own
  Wait *waits;       // see saved.h; the latest first
  uint64_t watched_version;
  Notes notes;
};

static inline Buffer *buffer_of(const Tensor *operand) { return (Buffer *)operand->storage; }

// Whether a hook could read or write it.
static inline bool is_exposed(const Buffer *buffer) {
  return buffer->kind == BUFFER_OUTER || buffer->escapes;
}

// Whether it holds one value, which only the plan's own instructions see.
static inline bool is_private_value(const Buffer *buffer) {
  return buffer->kind == BUFFER_TEMPORARY && !buffer->escapes && !buffer->is_mutable;
}

typedef enum {
  RUNS_KERNEL,
  RUNS_DECOMPOSITION,
  RUNS_REGION,   // its call has what the parts read from memory, and what they store
  RUNS_CALLBACK, // the outputs are copies of what the function gives
  BINDS_GRAD,
  BACKS_UP, // a copy, which is copied back if a later instruction fails
} Action;

struct Instruction {
  Action action;
  Risk risk;
  Call call;
  const char *caller, *site; // for errors; the site may be NULL
  union {
    Kernel kernel;
    struct {
      Instruction **parts;
      int n_parts;
      void *prepared;
      size_t prepared_size;
    };
    struct {
      Callback function;
      bool is_recording;
      Export **linked;       // for each input, NULL unless it is given with its graph
      uint64_t nodes_before; // that the trace had numbered
      size_t callbacks_before;
    };
    struct {
      Source *owner;
      Export *grad; // NULL for nil
    };
  };
};

// The inputs, followed by the outputs, lie in one array.
static inline int count_operands(const Instruction *instruction) {
  return instruction->call.n_inputs + instruction->call.n_outputs;
}

// How a tensor takes part in autodiff.
typedef struct {
  bool requires_grad;
  bool collects;    // its gradient, in `.grad`
  bool has_history; // the gradient goes on to other tensors
  Callback hook;
} Standing;

// One way by which a tensor from outside reaches the function: as an argument, as the `.grad` of an
// earlier source, or by being captured.
struct Source {
  Tensor *current;  // in the present call
  Tensor *original; // owned; after the trace, only if it is captured or has a hook
  Tensor *stand_in; // owned, during the trace
  Tensor *view;
  Standing standing;
  Source *grad_of;
  Source *same_as; // an earlier source of the same tensor, which has all the rest
  Source *sibling; // an earlier one of another tensor that starts at the same place
  bool is_captured;
  bool flips_requires_grad;

  bool touches_grad, reads_grad, had_grad, binds_grad, awaits_binding;
  Export *bound;    // `.grad`, as far as the instructions have set it
  Buffer *reusable; // that of the new gradient, if it may take the storage of the old
  size_t reused_at; // the position at which that is first written
  Tensor *old_grad; // in the present call
};

// Where a tensor stands in a graph: at a source's own node, at a node made for the call, or
// nowhere.
typedef struct {
  const Source *source;
  const NodeModel *node;
  int output;
} Link;

// A tensor that outlives the call: a result, a `.grad`, or what a hook may keep.
struct Export {
  Tensor *current;
  Tensor *traced;       // owned, during the trace
  const Source *source; // if it is that very tensor; otherwise there is the rest
  Tensor *view;
  Link link;
  bool collects;
  Export *grad;
};

// The passes, in the order in which they run.
typedef enum {
  PASS_DEAD_CODE,
  PASS_CONSTANT_FOLDING,
  PASS_COMMON_SUBEXPRESSIONS,
  PASS_POOLING_FUSION,
  PASS_MATMUL_FUSION,
  PASS_POINTWISE_FUSION,
  PASS_BUFFER_REUSE,
  PASS_COUNT
} PassId;

// What an op consults besides its arguments.
typedef struct {
  bool is_recording;
  DType default_dtype;
  const Backend *default_backend;
  uint64_t backend_changes;
} Setting;

// Starts out zeroed.
typedef struct {
  Slab slab;
  List instructions, buffers, sources, exports, results, history;
  List outer, fresh, placed; // the outer buffers, those allocated for a call, and arenas' parts
  List regions;
  List awaited;       // the buffers that have waits
  size_t n_arguments; // the first of the sources
  uint64_t n_nodes;   // that the trace numbered
  Setting setting;
  struct Trace *trace; // until it is closed
  Device *device;      // the first that its kernels use, if any
  Recording *recording;

  bool skips[PASS_COUNT];
  int64_t savings[PASS_COUNT]; // the instructions that each pass removed
  size_t n_traced;
  size_t n_revocable; // the instructions before the first write that has no backup
  bool prunes_hooks;  // a callback that has outputs runs only if they are needed

  bool is_ready;            // to be matched with a call, and, unless it is eager, to be run
  const char *eager_reason; // if set, it only stands for calls that cannot be compiled
  bool is_running, calls_back;
  const Instruction *failed; // in the last call, if any
} Plan;

Buffer *buffer_new(Context *ctx, Plan *plan, BufferKind kind, const Backend *backend, size_t size);

// A header like the tensor's on a buffer, or without values if that is NULL.
Tensor *operand_new(Context *ctx, Plan *plan, const Tensor *like, Buffer *buffer);

// Its call has room for so many operands, and is otherwise unset.
Instruction *instruction_new(Context *ctx, Plan *plan, Action action, int n_inputs, int n_outputs);

// Gives a buffer storage, which it then owns unless it is outer. Fails for NULL.
bool buffer_bind(Buffer *buffer, Storage *real);

// An operand as a tensor of the scope, on the storage that its buffer now has.
Tensor *materialize(Context *ctx, const Tensor *operand);

void plan_free(Context *ctx, Plan *plan);

#endif
