// Runs a group's threads as coroutines, each as far as the next barrier. The groups, and the
// threads between two barriers, go backwards, which shows up code that counts on an order.
#include <setjmp.h>
#include <stdlib.h>
#include <ucontext.h>

#include "stand_in.h"

enum { MAX_THREADS = 256, STACK_SIZE = 64 << 10 };

typedef struct {
  jmp_buf resume;
  bool is_started, is_done;
  _Alignas(64) char stack[STACK_SIZE];
} Thread;

static Thread threads[MAX_THREADS];
static jmp_buf scheduler;
static const Work *present;
static unsigned group, place;

// Unlike swapcontext, these make no system call.
static void wait_for_group(void) {
  if (!_setjmp(threads[place].resume)) _longjmp(scheduler, 1);
}

static void serve(void) {
  for (;;) {
    present->thread(present->arguments, group, place, wait_for_group);
    threads[place].is_done = true;
    wait_for_group();
  }
}

static void resume(void) {
  if (_setjmp(scheduler)) return;
  Thread *thread = &threads[place];
  if (thread->is_started) _longjmp(thread->resume, 1);
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = thread->stack, .ss_size = STACK_SIZE};
  makecontext(&context, serve, 0);
  thread->is_started = true;
  setcontext(&context);
}

// A barrier that only some of the threads reach would hang a device.
static bool run_to_barrier(void) {
  unsigned n_done = 0;
  for (place = present->group_size; place-- > 0;) {
    threads[place].is_done = false;
    resume();
    n_done += threads[place].is_done;
  }
  if (n_done > 0 && n_done < present->group_size) abort();
  return n_done == 0;
}

void run_groups(const Work *work) {
  if (work->group_size > MAX_THREADS) abort();
  present = work;
  for (group = work->n_groups; group-- > 0;) {
    while (run_to_barrier()) continue;
  }
}
