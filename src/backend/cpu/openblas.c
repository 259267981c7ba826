#include "backend/cpu/openblas.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/shape.h"

// CBLAS has no word for threads. A library other than OpenBLAS and BLIS keeps to its own settings.
__attribute__((weak)) void openblas_set_num_threads(int count);
__attribute__((weak)) void bli_thread_set_num_threads(int64_t count);
__attribute__((weak)) char *openblas_get_config(void);

// OpenBLAS maps a buffer when none is free, and never unmaps it.
__attribute__((weak)) void *blas_memory_alloc(int position);
__attribute__((weak)) void blas_memory_free(void *buffer);

// As it loads, OpenBLAS starts a thread with a buffer for each processor, unless its function of
// this name, which reads OPENBLAS_NUM_THREADS, gives fewer. The loader finds this one first.
__attribute__((visibility("default"), weak)) int openblas_num_threads_env(void) { return 1; }

// The margin covers a buffer's guard page, and the tables that a threaded routine allocates.
enum { BUFFER_BYTES = 128 << 20, MARGIN_BYTES = 4 << 20 };

// There is a buffer for each turn, and one for each helper, which is a thread of OpenBLAS's.
static struct {
  sem_t free_turns;
  int most_threads;     // that OpenBLAS was built for; it has room for twice as many buffers
  pthread_mutex_t lock; // guards the rest, and is held by whoever takes every turn
  int n_turns, n_helpers, n_buffers;
  bool are_helpers_running;
  void *buffers[2 * MAX_THREADS];
} blas = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool has_every_turn;

void blas_begin_turn(void) {
  while (!has_every_turn && sem_wait(&blas.free_turns) != 0) continue; // a signal came
}

int blas_end_turn(int result) {
  if (!has_every_turn) sem_post(&blas.free_turns);
  return result;
}

static void take_turns(void) {
  for (int i = 0; i < blas.n_turns; i++) blas_begin_turn();
}

static void return_turns(void) {
  for (int i = 0; i < blas.n_turns; i++) sem_post(&blas.free_turns);
}

static int count_free_turns(void) {
  int count = 0;
  sem_getvalue(&blas.free_turns, &count);
  return count;
}

// A child must not inherit a lock of OpenBLAS's from a thread that it lacks. OpenBLAS ends its
// helpers after this, and starts them again when it is next given a count of threads.
static void prepare_fork(void) {
  pthread_mutex_lock(&blas.lock);
  take_turns();
  blas.are_helpers_running = false;
}

static void resume_parent(void) {
  return_turns();
  pthread_mutex_unlock(&blas.lock);
}

static void resume_child(void) {
  sem_init(&blas.free_turns, 0, (unsigned)blas.n_turns);
  pthread_mutex_unlock(&blas.lock);
}

static void set_threads(int count) {
  if (openblas_set_num_threads) openblas_set_num_threads(count);
  if (bli_thread_set_num_threads) bli_thread_set_num_threads(count);
}

static int most_openblas_threads(void) {
  static const char key[] = "MAX_THREADS=";
  const char *setting = strstr(openblas_get_config(), key);
  return setting ? (int)min_int64(strtol(setting + strlen(key), NULL, 10), MAX_THREADS) : 1;
}

void blas_start(void) {
  if (openblas_get_config && blas_memory_alloc) {
    blas.most_threads = most_openblas_threads();
  } else { // another library finds its own memory
    blas.most_threads = blas.n_turns = MAX_THREADS;
    blas.n_buffers = 2 * MAX_THREADS;
  }
  sem_init(&blas.free_turns, 0, (unsigned)blas.n_turns);
  pthread_atfork(prepare_fork, resume_parent, resume_child);
  set_threads(1);
}

static bool has_room_for(int n_buffers) {
  size_t size = (size_t)max_int64(n_buffers - blas.n_buffers, 0) * BUFFER_BYTES + MARGIN_BYTES;
  void *room =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return room != MAP_FAILED && munmap(room, size) == 0;
}

static bool is_known(const void *buffer) {
  for (int i = 0; i < blas.n_buffers; i++) {
    if (blas.buffers[i] == buffer) return true;
  }
  return false;
}

// Holds the free buffers, so that OpenBLAS must map more. No turn may be in use.
static void map_buffers(int n_buffers) {
  void *held[2 * MAX_THREADS];
  int n_held = 0;
  while (blas.n_buffers < n_buffers) {
    void *buffer = held[n_held++] = blas_memory_alloc(0);
    if (!is_known(buffer)) blas.buffers[blas.n_buffers++] = buffer;
  }
  while (n_held > 0) blas_memory_free(held[--n_held]);
}

static void raise_turns(int n_turns) {
  if (n_turns <= blas.n_turns || !has_room_for(n_turns + blas.n_helpers)) return;
  take_turns();
  if (has_room_for(n_turns + blas.n_helpers)) { // the wait may have been long
    map_buffers(n_turns + blas.n_helpers);
    blas.n_turns = n_turns;
  }
  return_turns();
}

bool blas_has_buffers(int threads) {
  if (count_free_turns() >= threads) return true;
  pthread_mutex_lock(&blas.lock);
  raise_turns((int)min_int64(blas.n_turns - count_free_turns() + threads, blas.most_threads));
  raise_turns(1);
  bool has_any = blas.n_turns > 0;
  pthread_mutex_unlock(&blas.lock);
  return has_any;
}

bool blas_require_buffers(Context *ctx, int threads) {
  if (blas_has_buffers(threads)) return true;
  allocator_empty_cache(&ctx->allocator);
  return blas_has_buffers(threads) ||
         fail_for_memory(ctx, "OpenBLAS needs %d MiB of address space to work in",
                         BUFFER_BYTES >> 20);
}

static void *wait_at(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

static bool can_start_threads(int count) {
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  pthread_t threads[MAX_THREADS];
  int started = 0;
  pthread_mutex_lock(&gate);
  while (started < count && pthread_create(&threads[started], NULL, wait_at, &gate) == 0) started++;
  pthread_mutex_unlock(&gate);
  for (int i = 0; i < started; i++) pthread_join(threads[i], NULL);
  return started >= count;
}

static bool start_helpers(int count) {
  int n_helpers = (int)max_int64(count, blas.n_helpers);
  if (!has_room_for(blas.n_turns + n_helpers)) return false;
  map_buffers(blas.n_turns + n_helpers);
  if (!can_start_threads(n_helpers - (blas.are_helpers_running ? blas.n_helpers : 0))) return false;
  blas.n_helpers = n_helpers;
  blas.are_helpers_running = true;
  set_threads(count + 1);
  return true;
}

// Helpers block every signal, like the pool's workers.
bool blas_take_threads(int count) {
  pthread_mutex_lock(&blas.lock);
  take_turns();
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  has_every_turn = start_helpers((int)min_int64(count, blas.most_threads) - 1);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  if (has_every_turn) return true;
  return_turns();
  pthread_mutex_unlock(&blas.lock);
  return false;
}

void blas_return_threads(void) {
  set_threads(1);
  has_every_turn = false;
  return_turns();
  pthread_mutex_unlock(&blas.lock);
}
