// All the state of one engine. A context is used by one thread at a time.
//
// The engine never aborts, prints or longjmps. A call that fails records why and returns NULL or
// false, and an op that is given NULL returns NULL, so a formula needs one check, at its end.
#ifndef WICK_CORE_CONTEXT_H
#define WICK_CORE_CONTEXT_H

#include "core/allocator.h"
#include "core/dtype.h"

typedef struct Backend Backend;
typedef struct Callbacks Callbacks;
typedef struct Device Device;
typedef struct Level Level;
typedef struct Node Node;
typedef struct Tensor Tensor;
typedef struct Tracer Tracer;

// A function of the program that runs the engine, by that program's number for it. 0 is none.
typedef int Callback;

enum { MAX_ERROR_LENGTH = 1024, MAX_BACKENDS = 256, MAX_DEVICES = 2, MAX_THREADS = 256 };

typedef struct Context {
  Allocator allocator;

  // The tensors that open scopes own, oldest first.
  Tensor **temporaries;
  size_t n_temporaries, temporaries_capacity;

  bool is_recording;   // whether ops record nodes for the gradients that their inputs need
  bool is_mapping;     // a function is running under vmap, and may draw no random numbers
  uint64_t checkpoint; // the number of nodes made when the open checkpoint began, or 0
  // Nodes keep these two for messages, so the strings last as long as the context.
  const char *caller;  // the function that the user called
  const char *site;    // the user's line, if someone has asked for it
  uint64_t nodes_made; // numbers the nodes, so that a consumer sorts after its producers
  Node *dying_nodes;   // unreferenced nodes whose inputs are still to be released
  bool is_freeing_nodes;

  Level *levels; // those that are open
  size_t n_levels, levels_capacity;
  uint64_t levels_made;

  Tracer *tracer; // that of the open trace, or NULL
  uint32_t traces_made;

  const Callbacks *callbacks;
  uint64_t callbacks_made;  // calls, over all time
  size_t n_graph_callbacks; // the hooks and custom rules that nodes hold
  bool detects_anomalies;   // a backward pass fails at the first rule that makes a NaN
  Callback observer;        // is told of every event
  bool is_in_event;
  uint64_t storage_made;     // bytes, over all time
  double flops;              // counted while there is an observer
  uint64_t n_fallbacks;      // the kernels that a device has left to the cpu backend, over all time
  uint64_t n_graph_launches; // of CUDA graphs
  uint64_t n_transfers;      // the copies between the host and a device

  // A gradient check runs a function on substitutes for all the tensors that are older than it.
  uint64_t epoch; // which new storage is marked with; 0 outside a check

  DType default_dtype;
  const Backend *default_backend;
  const Backend *backends[MAX_BACKENDS];
  int n_backends;
  const Backend *device_backends[MAX_DEVICES]; // each is NULL until it is first asked for
  // Gives NULL without an error unless the name is a device's.
  const Backend *(*open_device)(struct Context *ctx, const char *name);
  uint64_t backend_changes; // counts registrations, after which plans may have the wrong kernels
  int n_threads;
  Tensor *random_state;
  struct PlanCache *plans; // of einops

  bool has_failed;
  bool is_out_of_memory; // the failure may go away once garbage is collected
  uint16_t n_draws;      // of random numbers, since the error was last cleared
  char error[MAX_ERROR_LENGTH];
} Context;

// Keeps the first error since `clear_error`. The message does not name the function that the
// user called; the caller of the engine adds that.
__attribute__((format(printf, 2, 3), cold)) void record_error(Context *ctx, const char *format,
                                                              ...);

// Adds to the message of the error that has been recorded.
__attribute__((format(printf, 2, 3), cold)) void extend_error(Context *ctx, const char *format,
                                                              ...);

// Records an error and gives NULL, which serves as false too: `return fail(ctx, ...)`.
#define fail(ctx, ...) (record_error(ctx, __VA_ARGS__), NULL)

// The same, for an error that may go away once garbage is collected. It begins "out of memory: ".
#define fail_for_memory(ctx, ...) \
  ((ctx)->is_out_of_memory |= !(ctx)->has_failed, fail(ctx, "out of memory: " __VA_ARGS__))

// For a call that has failed after changing something, and so must not be made again.
static inline void forbid_retry(Context *ctx) { ctx->is_out_of_memory = false; }

static inline void clear_error(Context *ctx) {
  ctx->has_failed = false;
  ctx->is_out_of_memory = false;
  ctx->n_draws = 0;
}

// Sets whether ops record nodes, and gives the earlier setting.
static inline bool set_recording(Context *ctx, bool is_recording) {
  bool was_recording = ctx->is_recording;
  ctx->is_recording = is_recording;
  return was_recording;
}

#endif
