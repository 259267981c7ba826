// What an observer is told of each op that runs, and of each step of a backward pass.
#ifndef WICK_CORE_EVENT_H
#define WICK_CORE_EVENT_H

#include "core/primitive.h"

typedef struct Event {
  const char *name;
  bool is_backward;
  bool is_decomposed; // the backend had no kernel for it
  bool is_open;
  double start, seconds;
  uint64_t bytes; // of the storage that was allocated meanwhile
  double flops;
  uint64_t n_fallbacks; // to the cpu backend
} Event;

// Seconds of wall time, from an arbitrary start.
double wall_time(void);

void event_open(Context *ctx, Event *event, const char *name, bool is_backward);
bool event_close(Context *ctx, Event *event, bool ok);

// An event ends when the devices have done its work.
// What runs inside an event counts toward that, and has no event of its own. Nothing runs
// during a trace.
static inline void event_start(Context *ctx, Event *event, const char *name, bool is_backward) {
  event->is_open = false;
  if (ctx->observer && !ctx->is_in_event && !ctx->tracer) event_open(ctx, event, name, is_backward);
}

// Gives `ok`, unless the observer fails. Work that has failed is not reported.
static inline bool event_finish(Context *ctx, Event *event, bool ok) {
  return event->is_open ? event_close(ctx, event, ok) : ok;
}

// Adds the floating-point operations of a kernel to the context's count: two for each term of a
// matrix product, and one for each element of a pointwise op, a reduction or a scan.
void count_flops(Context *ctx, const Call *call);

#endif
