// The caller posts a job and takes its first share. Workers claim the others by counting down
// `unclaimed`, and the caller claims whatever is left, so it never waits for a thread to wake.
// A worker reads the job only after a claim, and the job cannot end while that share is running.
#include "backend/cpu/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "core/shape.h"

// An idle thread polls this often between offers of its processor to others, and a worker makes
// this many offers before it sleeps: a few hundred microseconds, which spans the gaps between ops.
enum { POLLS_PER_YIELD = 64, YIELDS_BEFORE_SLEEP = 256 };

typedef struct {
  Task task;
  const void *job;
  int64_t count;
  int parts;
} Posting;

// The two counters that threads poll have cache lines of their own.
static struct {
  _Alignas(64) atomic_int unclaimed;
  Posting posting;
  _Alignas(64) atomic_int unfinished;
  _Alignas(64) atomic_int n_asleep;
  int n_workers;
  pthread_mutex_t owner; // held by the thread whose job is posted
  pthread_mutex_t sleep_lock;
  pthread_cond_t wake;
} pool = {.owner = PTHREAD_MUTEX_INITIALIZER,
          .sleep_lock = PTHREAD_MUTEX_INITIALIZER,
          .wake = PTHREAD_COND_INITIALIZER};

static void run_share(const Posting *posting, int part) {
  int64_t size = posting->count / posting->parts;
  int64_t extra = posting->count % posting->parts;
  int64_t begin = part * size + min_int64(part, extra);
  posting->task(posting->job, (Share){begin, begin + size + (part < extra), part});
}

static bool run_unclaimed_share(void) {
  int part = atomic_load(&pool.unclaimed);
  while (part > 0) {
    if (atomic_compare_exchange_weak(&pool.unclaimed, &part, part - 1)) {
      run_share(&pool.posting, part);
      atomic_fetch_sub(&pool.unfinished, 1);
      return true;
    }
  }
  return false;
}

static void rest(unsigned polls) {
  if (polls % POLLS_PER_YIELD == 0) {
    sched_yield();
    return;
  }
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

static void sleep_until_posted(void) {
  pthread_mutex_lock(&pool.sleep_lock);
  atomic_fetch_add(&pool.n_asleep, 1);
  if (atomic_load(&pool.unclaimed) == 0) pthread_cond_wait(&pool.wake, &pool.sleep_lock);
  atomic_fetch_sub(&pool.n_asleep, 1);
  pthread_mutex_unlock(&pool.sleep_lock);
}

static void *work(void *unused) {
  (void)unused;
  for (;;) {
    for (unsigned polls = 1; polls < POLLS_PER_YIELD * YIELDS_BEFORE_SLEEP; polls++) {
      if (run_unclaimed_share()) polls = 1;
      rest(polls);
    }
    sleep_until_posted();
  }
  return NULL;
}

// Only the thread that forked exists in the child.
static void forget_workers(void) {
  pthread_mutex_init(&pool.owner, NULL);
  pthread_mutex_init(&pool.sleep_lock, NULL);
  pthread_cond_init(&pool.wake, NULL);
  pool.n_workers = 0;
  pool.unclaimed = pool.unfinished = pool.n_asleep = 0;
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_workers); }

// Workers block every signal, which leaves signals to the host's threads. If the system refuses a
// thread, the others do its shares.
static void hire_workers(int wanted) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  pthread_t thread;
  while (pool.n_workers < wanted && pthread_create(&thread, NULL, work, NULL) == 0) {
    pthread_detach(thread);
    pool.n_workers++;
  }
  pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static void wake_workers(int wanted) {
  int asleep = atomic_load(&pool.n_asleep);
  int missing = wanted - (pool.n_workers - asleep);
  if (asleep == 0 || missing <= 0) return;
  pthread_mutex_lock(&pool.sleep_lock);
  for (int i = 0; i < missing; i++) pthread_cond_signal(&pool.wake);
  pthread_mutex_unlock(&pool.sleep_lock);
}

static void run_on_pool(const Posting *posting) {
  int helpers = posting->parts - 1;
  if (pool.n_workers < helpers) hire_workers(helpers);
  pool.posting = *posting;
  atomic_store(&pool.unfinished, helpers);
  atomic_store(&pool.unclaimed, helpers);
  wake_workers(helpers);
  run_share(posting, 0);
  for (unsigned polls = 1; atomic_load(&pool.unfinished) > 0; polls++) {
    if (!run_unclaimed_share()) rest(polls);
  }
}

int count_parts(const Context *ctx, int64_t count, int64_t grain) {
  if (count / 2 < grain || count < 2) return 1;
  return (int)min_int64(count / max_int64(grain, 1), ctx->n_threads);
}

void parallel_for(const Context *ctx, int64_t count, int64_t grain, Task task, const void *job) {
  Posting posting = {task, job, count, count_parts(ctx, count, grain)};
  if (posting.parts == 1) {
    task(job, (Share){0, count, 0});
  } else if (pthread_mutex_trylock(&pool.owner) == 0) {
    run_on_pool(&posting);
    pthread_mutex_unlock(&pool.owner);
  } else {
    for (int part = 0; part < posting.parts; part++) run_share(&posting, part);
  }
}

int cpu_default_threads(void) {
  int64_t count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
  return (int)max_int64(1, min_int64(count, MAX_THREADS));
}
