// Waiting for MPI without keeping a processor from others, as its own MPI_Wait would.
#ifndef WICK_MPI_WAITING_H
#define WICK_MPI_WAITING_H

#include <mpi.h>
#include <stdbool.h>

// Also moves every other transfer along.
bool are_done(int count, MPI_Request *requests);

void wait_for(int count, MPI_Request *requests);

// Sleeps for the time between two looks at a transfer.
void pause_briefly(void);

#endif
