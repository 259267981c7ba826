// Sums over the ranks that travel while the program computes. All ranks must start the same ones in
// the same order, though at any point between their other calls.
#ifndef WICK_MPI_SUMS_H
#define WICK_MPI_SUMS_H

#include <dlpack/dlpack.h>
#include <pthread.h>

#include "mpi/calls.h"

// MPI moves data only inside its own functions, so a thread calls one now and then while a sum is
// under way. It takes `lock` for that, which the callers of everything here hold.
void sums_open(pthread_mutex_t *lock);
void sums_close(void);

// Starts adding up `terms` into `total`. It takes over the two owners of their memory, unless it
// gives false for a lack of memory.
bool sum_start(Elements terms, Elements total, DLManagedTensor *owners[2]);

// Waits for all that have been started.
void sums_finish(void);

// Over all time.
int64_t count_sums(void);

#endif
