#include "mpi/sums.h"

#include <signal.h>
#include <stdlib.h>

#include "mpi/waiting.h"

typedef struct Sum {
  struct Sum *earlier;
  DLManagedTensor *owners[2]; // they keep the memory, even once the Lua state has closed
  int n_requests;
  MPI_Request requests[];
} Sum;

static struct {
  MPI_Comm ranks;
  Sum *latest;
  int64_t count;
  pthread_cond_t has_work;
} sums = {.has_work = PTHREAD_COND_INITIALIZER};

static bool is_any_under_way(void) {
  for (Sum *sum = sums.latest; sum; sum = sum->earlier) {
    if (!are_done(sum->n_requests, sum->requests)) return true;
  }
  return false;
}

static void *keep_sums_moving(void *lock) {
  for (;;) {
    pthread_mutex_lock(lock);
    if (!is_any_under_way()) pthread_cond_wait(&sums.has_work, lock);
    pthread_mutex_unlock(lock);
    pause_briefly();
  }
  return NULL;
}

// Signals are for the program's own thread. Without this one, sums move when they are waited for.
static void start_mover(pthread_mutex_t *lock) {
  sigset_t all, earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  pthread_t mover;
  if (pthread_create(&mover, NULL, keep_sums_moving, lock) == 0) pthread_detach(mover);
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}

void sums_open(pthread_mutex_t *lock) {
  MPI_Comm_dup(MPI_COMM_WORLD, &sums.ranks);
  int level;
  MPI_Query_thread(&level);
  if (level >= MPI_THREAD_SERIALIZED) start_mover(lock);
}

void sums_close(void) {
  sums_finish();
  MPI_Comm_free(&sums.ranks);
}

// Not in place, for which Open MPI would send the whole of the data along each edge of a tree.
bool sum_start(Elements terms, Elements total, DLManagedTensor *owners[2]) {
  int n_requests = (int)((terms.count + MOST_ELEMENTS - 1) / MOST_ELEMENTS);
  Sum *sum = malloc(sizeof *sum + (size_t)n_requests * sizeof(MPI_Request));
  if (!sum) return false;
  *sum = (Sum){sums.latest, {owners[0], owners[1]}, n_requests};
  for (int i = 0; i < n_requests; i++) {
    int64_t first = (int64_t)i * MOST_ELEMENTS;
    Elements from = piece_of(terms, first), to = piece_of(total, first);
    MPI_Iallreduce(from.data, to.data, (int)from.count, from.type, MPI_SUM, sums.ranks,
                   &sum->requests[i]);
  }
  sums.latest = sum;
  sums.count++;
  pthread_cond_signal(&sums.has_work);
  return true;
}

void sums_finish(void) {
  while (sums.latest) {
    Sum *sum = sums.latest;
    wait_for(sum->n_requests, sum->requests);
    for (int i = 0; i < 2; i++) sum->owners[i]->deleter(sum->owners[i]);
    sums.latest = sum->earlier;
    free(sum);
  }
}

int64_t count_sums(void) { return sums.count; }
