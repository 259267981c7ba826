// How the engine reaches functions of the program that runs it: hooks, custom rules and kernels.
//
// Such a function may use the engine in turn, so whoever calls one holds a reference to every
// tensor that it uses afterwards.
#ifndef WICK_CORE_CALLBACKS_H
#define WICK_CORE_CALLBACKS_H

#include "core/context.h"

typedef struct Event Event;

typedef struct {
  Tensor *const *args; // any may be NULL; a number arrives as a plain value
  int n_args;
  Tensor **results; // of the innermost scope, and NULL where the function gave none
  int n_results;
} Exchange;

struct Callbacks {
  // The function runs in the context's grad mode. Its error becomes the context's.
  bool (*call)(Context *ctx, Callback function, const Exchange *exchange);
  bool (*report)(Context *ctx, Callback observer, const Event *event);

  // A plan's functions live and die with the plan, and have numbers that count only while it is
  // made or run. The first of these gives a function such a number; the second, an ordinary one.
  Callback (*lodge)(Context *ctx, Callback function);
  Callback (*share)(Context *ctx, Callback function);

  // After running out of memory: collects garbage, which runs the program's finalizers, and clears
  // the error. It gives false if that cannot help.
  bool (*reclaim)(Context *ctx);
  // Writes "file:line" for the line of the program that is running, or nothing.
  void (*locate)(Context *ctx, char *text, size_t size);

  // The engine has no more use for the function, if any. This runs none of the program's code.
  void (*forget)(Context *ctx, Callback function);
};

#endif
