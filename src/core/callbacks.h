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

  // These two run none of the program's code. A function starts out pinned: alive, even though
  // only the engine refers to it.
  void (*pin)(Context *ctx, Callback function, bool is_pinned);
  void (*forget)(Context *ctx, Callback function);
};

#endif
