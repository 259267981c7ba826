#include "mpi/job.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "mpi/sums.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Job job;
static pid_t member; // the process that joined; a child that it forks is no rank

void job_lock(void) { pthread_mutex_lock(&lock); }
void job_unlock(void) { pthread_mutex_unlock(&lock); }

static void share_processors(void) {
  enum { N_SETS = 8, N_PROCESSORS = N_SETS * CPU_SETSIZE };
  cpu_set_t allowed[N_SETS] = {0}; // the kernel refuses a mask that is shorter than its own
  sched_getaffinity(0, sizeof allowed, allowed);
  int users[N_PROCESSORS];
  for (int i = 0; i < N_PROCESSORS; i++) users[i] = CPU_ISSET_S(i, sizeof allowed, allowed) != 0;
  MPI_Comm machine;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &job.n_neighbours);
  MPI_Allreduce(MPI_IN_PLACE, users, N_PROCESSORS, MPI_INT, MPI_SUM, machine);
  MPI_Comm_free(&machine);
  for (int i = 0; i < N_PROCESSORS; i++) {
    if (CPU_ISSET_S(i, sizeof allowed, allowed)) job.processors += 1.0 / users[i];
  }
}

static void end_job(const char *reason, int status) {
  fprintf(stderr, "wick: rank %d of %d %s, which ends the job\n", job.rank + 1, job.size, reason);
  fflush(NULL);
  MPI_Abort(MPI_COMM_WORLD, status);
}

// Any other call that a rank makes meanwhile fails there, and is told that this rank has ended.
static void wait_for_all_to_end(void) {
  static const char intent[] = "has ended";
  Intent *intents = calloc((size_t)job.size, sizeof *intents);
  if (!intents) end_job("is out of memory", EXIT_FAILURE);
  while (!ranks_agree(intent, sizeof intent - 1, intents)) continue;
  free(intents);
  int64_t most_sums = count_sums();
  reduce_among_ranks((Elements){&most_sums, 1, MPI_INT64_T, sizeof most_sums}, MPI_MAX);
  if (count_sums() < most_sums) end_job("left a backward pass unfinished", EXIT_FAILURE);
}

// Only the exit's status tells a script that failed from one that finished, whatever program ran
// it. By now that program has printed the error.
static void leave(int status, void *unused) {
  (void)unused;
  if (getpid() != member) return;
  job_lock();
  if (status != EXIT_SUCCESS) end_job("has failed", status);
  fflush(NULL);
  wait_for_all_to_end();
  sums_close();
  calls_close();
  MPI_Finalize();
}

static void join(void) {
  int was_started, level;
  MPI_Initialized(&was_started);
  if (was_started) return;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.size);
  share_processors();
  calls_open();
  sums_open(&lock);
  member = getpid();
  on_exit(leave, NULL);
}

const Job *job_join(void) {
  job_lock();
  if (!member) join();
  job_unlock();
  return member ? &job : NULL;
}
