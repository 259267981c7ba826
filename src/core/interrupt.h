// Stopping the engine from a signal handler. Like a signal, this belongs to the process. Only the
// wick executable, which has one engine, enables it; anywhere else nothing here is ever written.
//
// A long kernel polls `is_interrupted`, and may then leave its outputs unfinished, since whoever
// runs a kernel calls `take_interrupt` next. A write in place runs under a hold, and so is whole.
#ifndef WICK_CORE_INTERRUPT_H
#define WICK_CORE_INTERRUPT_H

#include <stdatomic.h>

#include "core/context.h"

typedef struct {
  bool are_enabled;
  atomic_bool is_pending;
  int n_holds; // changes only between kernels
} Interrupts;

extern __attribute__((visibility("hidden"))) Interrupts interrupts;

// Any thread of a kernel may ask. Once it is true, it stays so until the kernel has ended.
static inline bool is_interrupted(void) {
  bool is_pending = atomic_load_explicit(&interrupts.is_pending, memory_order_relaxed);
  return __builtin_expect(is_pending, false) && interrupts.n_holds == 0;
}

// Between these two, which nest, an interrupt waits.
static inline void hold_interrupts(void) {
  if (interrupts.are_enabled) interrupts.n_holds++;
}

static inline void release_interrupts(void) {
  if (interrupts.n_holds > 0) interrupts.n_holds--;
}

// Makes the interrupt the context's error, in place of any that unfinished values have caused.
__attribute__((cold)) void record_interrupt(Context *ctx);

// Gives whether there was one, which is then no longer pending.
static inline bool take_interrupt(Context *ctx) {
  if (!is_interrupted()) return false;
  record_interrupt(ctx);
  return true;
}

#endif
