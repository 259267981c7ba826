// The caller posts a job, opens a seat for each share but the first, and runs that one. A worker
// polls its own seat, so it gets the same rows from one op to the next and finds them in its cache,
// and no two workers contend for a line. The caller then takes the shares that are still open, so
// it never waits for a thread to wake. A worker reads the job only after it has taken its share,
// and the job cannot end while that is running.
#include "backend/cpu/pool.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#include "core/shape.h"

// An idle thread polls this often between offers of its processor to others, and a worker makes
// this many offers before it sleeps: a few hundred microseconds, which spans the gaps between ops.
enum { POLLS_PER_YIELD = 64, YIELDS_BEFORE_SLEEP = 256 };

// The default may be 128 KiB, which is too little for a task, or 8 MiB, which would add up under a
// limit on address space. The libraries' thread-local data is taken from it.
enum { STACK_BYTES = 2 << 20 };

typedef struct {
  Task task;
  const void *job;
  int64_t count;
  int parts;
} Posting;

typedef struct {
  _Alignas(64) atomic_bool is_open;
  atomic_bool is_asleep;
  pthread_cond_t wake;
} Seat;

static struct {
  Seat seats[MAX_THREADS]; // by share
  _Alignas(64) Posting posting;
  femode_t mode; // the caller's rounding and the like, so that no result depends on who computes it
  _Alignas(64) atomic_int unfinished;
  _Alignas(64) int n_workers;
  pthread_mutex_t owner; // held by the thread whose job is posted
  pthread_mutex_t sleep_lock;
} pool = {.owner = PTHREAD_MUTEX_INITIALIZER, .sleep_lock = PTHREAD_MUTEX_INITIALIZER};

static Share share_of(int64_t count, int parts, int part) {
  int64_t size = count / parts, extra = count % parts;
  int64_t begin = part * size + min_int64(part, extra);
  return (Share){begin, begin + size + (part < extra), part};
}

static void run_share(const Posting *posting, int part) {
  posting->task(posting->job, share_of(posting->count, posting->parts, part));
}

static bool run_if_open(Seat *seat) {
  if (!atomic_load(&seat->is_open) || !atomic_exchange(&seat->is_open, false)) return false;
  fesetmode(&pool.mode);
  run_share(&pool.posting, (int)(seat - pool.seats));
  atomic_fetch_sub(&pool.unfinished, 1);
  return true;
}

static void rest(unsigned polls) {
  if (polls % POLLS_PER_YIELD == 0) {
    sched_yield();
    return;
  }
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

static void sleep_until_open(Seat *seat) {
  pthread_mutex_lock(&pool.sleep_lock);
  atomic_store(&seat->is_asleep, true);
  if (!atomic_load(&seat->is_open)) pthread_cond_wait(&seat->wake, &pool.sleep_lock);
  atomic_store(&seat->is_asleep, false);
  pthread_mutex_unlock(&pool.sleep_lock);
}

static void *work(void *seat) {
  for (;;) {
    for (unsigned polls = 1; polls < POLLS_PER_YIELD * YIELDS_BEFORE_SLEEP; polls++) {
      if (run_if_open(seat)) polls = 1;
      rest(polls);
    }
    sleep_until_open(seat);
  }
  return NULL;
}

// Only the thread that forked exists in the child.
static void forget_workers(void) {
  pthread_mutex_init(&pool.owner, NULL);
  pthread_mutex_init(&pool.sleep_lock, NULL);
  for (int part = 1; part < MAX_THREADS; part++) {
    pool.seats[part].is_open = pool.seats[part].is_asleep = false;
  }
  pool.n_workers = 0;
}

// Before any thread can hold a lock.
__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}

static bool start_worker(Seat *seat) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_cond_init(&seat->wake, NULL);
  pthread_t thread;
  bool has_started = pthread_create(&thread, &attributes, work, seat) == 0;
  pthread_attr_destroy(&attributes);
  return has_started;
}

// Workers block every signal, which leaves signals to the host's threads. If the system refuses a
// thread, the caller does its shares.
static void hire_workers(int wanted) {
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  while (pool.n_workers < wanted && start_worker(&pool.seats[pool.n_workers + 1])) pool.n_workers++;
  pthread_sigmask(SIG_SETMASK, &old, NULL);
}

// One fence serves all the seats: either a worker sees its seat open, or it is seen asleep.
static void open_seats(int parts) {
  for (int part = 1; part < parts; part++) {
    atomic_store_explicit(&pool.seats[part].is_open, true, memory_order_release);
  }
  atomic_thread_fence(memory_order_seq_cst);
  for (int part = 1; part < parts; part++) {
    if (!atomic_load(&pool.seats[part].is_asleep)) continue;
    pthread_mutex_lock(&pool.sleep_lock);
    pthread_cond_signal(&pool.seats[part].wake);
    pthread_mutex_unlock(&pool.sleep_lock);
  }
}

static void run_on_pool(const Posting *posting) {
  int helpers = posting->parts - 1;
  if (pool.n_workers < helpers) hire_workers(helpers);
  pool.posting = *posting;
  fegetmode(&pool.mode);
  atomic_store_explicit(&pool.unfinished, helpers, memory_order_relaxed);
  open_seats(posting->parts);
  run_share(posting, 0);
  for (int part = helpers; part > 0; part--) run_if_open(&pool.seats[part]);
  for (unsigned polls = 1; atomic_load(&pool.unfinished) > 0; polls++) rest(polls);
}

static void run_posting(const Posting *posting) {
  if (pthread_mutex_trylock(&pool.owner) == 0) {
    run_on_pool(posting);
    pthread_mutex_unlock(&pool.owner);
  } else {
    for (int part = 0; part < posting->parts; part++) run_share(posting, part);
  }
}

int count_parts(const Context *ctx, int64_t count, int64_t grain) {
  if (count / 2 < grain || count < 2) return 1;
  return (int)min_int64(count / max_int64(grain, 1), ctx->n_threads);
}

void parallel_for(const Context *ctx, int64_t count, int64_t grain, Task task, const void *job) {
  int parts = count_parts(ctx, count, grain);
  if (parts == 1) {
    task(job, (Share){0, count, 0});
  } else {
    run_posting(&(Posting){task, job, count, parts});
  }
}

// The items of one share that no thread has taken.
typedef struct {
  _Alignas(64) atomic_int_fast64_t next;
  int64_t end;
} Queue;

typedef struct {
  Task task;
  const void *job;
  Queue *queues;
  int parts;
} Queues;

static void drain_queues(const void *job, Share own) {
  const Queues *all = job;
  for (int turn = 0; turn < all->parts; turn++) {
    Queue *queue = &all->queues[(own.part + turn) % all->parts];
    while (atomic_load(&queue->next) < queue->end && !is_interrupted()) {
      int64_t item = atomic_fetch_add(&queue->next, 1);
      if (item < queue->end) all->task(all->job, (Share){item, item + 1, own.part});
    }
  }
}

void parallel_items(int64_t count, int parts, Task task, const void *job) {
  if (parts == 1) {
    task(job, (Share){0, count, 0});
    return;
  }
  Queue queues[MAX_THREADS];
  for (int part = 0; part < parts; part++) {
    Share share = share_of(count, parts, part);
    atomic_init(&queues[part].next, share.begin);
    queues[part].end = share.end;
  }
  run_posting(&(Posting){drain_queues, &(Queues){task, job, queues, parts}, parts, parts});
}
