// The process's one pool of threads. It starts on first use and starts again after `fork`.
#ifndef WICK_BACKEND_CPU_POOL_H
#define WICK_BACKEND_CPU_POOL_H

#include "core/interrupt.h"

// One thread's share of a job: the items [begin, end). `part` is below `count_parts`.
typedef struct {
  int64_t begin, end;
  int part;
} Share;

// A task may not touch the context.
typedef void (*Task)(const void *job, Share share);

// Into how many shares of at least `grain` items `parallel_for` splits `count` items.
int count_parts(const Context *ctx, int64_t count, int64_t grain);

// Runs `task` on every share and waits for them all. While another context is using the pool,
// the caller runs the same shares itself, so results do not depend on who else is at work.
void parallel_for(const Context *ctx, int64_t count, int64_t grain, Task task, const void *job);

// Shares out items in the same way among so many threads, but one that finishes early goes on to
// the items that others have not begun. So a task may get any items, and `part` names its thread.
// After an interrupt, some items may be left out.
void parallel_items(int64_t count, int parts, Task task, const void *job);

#endif
