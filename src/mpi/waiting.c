#include "mpi/waiting.h"

#include <sched.h>
#include <time.h>

enum { PAUSE_NANOSECONDS = 200000 };

// Ranks that keep step are seldom further apart, and sleeping would add to each of their waits.
static const double seconds_awake = 0.005;

bool are_done(int count, MPI_Request *requests) {
  int flag;
  MPI_Testall(count, requests, &flag, MPI_STATUSES_IGNORE);
  return flag;
}

void pause_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL); }

void wait_for(int count, MPI_Request *requests) {
  double start = MPI_Wtime();
  while (!are_done(count, requests)) {
    if (MPI_Wtime() - start < seconds_awake) {
      sched_yield();
    } else {
      pause_briefly();
    }
  }
}
