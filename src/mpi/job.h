// The process's part in an MPI job, from joining it to the process's exit.
#ifndef WICK_MPI_JOB_H
#define WICK_MPI_JOB_H

#include "mpi/calls.h"

typedef struct {
  int rank, size;
  int n_neighbours;  // the ranks on this machine, with this one
  double processors; // those that it may run on, each divided among the ranks that may too
} Job;

// Joins the job the first time. Gives NULL if the program has started MPI itself.
const Job *job_join(void);

// One thread at a time may be in MPI, and so in calls.h and sums.h.
void job_lock(void);
void job_unlock(void);

#endif
