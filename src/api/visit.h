// What the functions of wick.h share: an engine as they see it, and the start and end of a call.
#ifndef WICK_API_VISIT_H
#define WICK_API_VISIT_H

#include "ops/join.h"
#include "wick.h"

// A language that has an engine inside it, and whose functions the engine may call.
typedef struct {
  void (*before_call)(Context *ctx);
  // If one of those functions is what failed, it writes that error's text, and forgets the error.
  void (*after_failure)(Context *ctx, char *text, size_t size);
} Owner;

struct wick_engine {
  Context *ctx;
  const Owner *owner;         // NULL if the context is the engine's own
  wick_tensor *newest, *kept; // two lists
  uint64_t tensors_given;
  char error[MAX_ERROR_LENGTH];
};

struct wick_tensor {
  wick_engine *engine;        // NULL for a kept one that has outlived it
  wick_tensor *older, **link; // the next in its list, and the pointer there that leads to this one
  uint64_t number;
  Tensor *tensor;
  Tensor *viewed; // keeps what `wick_view` described, though a script moves the tensor
};

// Empties the tensors that the C program still has, before the engine closes.
void recall_tensors(wick_engine *engine);

// One call of a function of wick.h. It may lie inside a call from Lua, whose state it puts back.
typedef struct {
  wick_engine *engine;
  Context *ctx;
  Scope scope;
  const char *name, *outer_caller;
  bool was_recording;
  uint64_t outer_checkpoint;
} Visit;

// The name lasts as long as the engine.
Visit visit_open(wick_engine *engine, const char *name);

// Gives `ok`, unless there was an error, which it then keeps for `wick_error`.
bool visit_close(const Visit *visit, bool ok);

// Closes the visit, and gives the result to the caller.
wick_tensor *visit_return(const Visit *visit, Tensor *result);

// NULL stays NULL in these three.
wick_tensor *hand_out(const Visit *visit, Tensor *tensor);
Tensor *take_tensor(const Visit *visit, const wick_tensor *tensor);
TensorList take_tensors(const Visit *visit, int count, wick_tensor *const *tensors);

// That of the first operand which is not a number.
const Backend *backend_among(const Context *ctx, int count, Tensor *const *operands);

// Fails while a script's tensors stand for others, which those of the C program would not.
bool check_can_compute(Context *ctx);

#endif
