#include "backend/gpu/drivers/opencl_exit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

// `exit` calls a thread's destructors before all else. A function from `atexit` would come after
// the destructors that a driver registers later, as it compiles.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's, which no header declares
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *in_this_library);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static OpenQueue *queues;
static _Atomic pid_t owner; // a child of fork has none of the drivers' threads

void list_queue(OpenQueue *open) {
  pthread_mutex_lock(&lock);
  owner = getpid();
  open->next = queues;
  queues = open;
  pthread_mutex_unlock(&lock);
}

void unlist_queue(const OpenQueue *open) {
  pthread_mutex_lock(&lock);
  OpenQueue **link = &queues;
  while (*link && *link != open) link = &(*link)->next;
  if (*link) *link = open->next;
  pthread_mutex_unlock(&lock);
}

static void finish_queues(void *unused) {
  (void)unused;
  if (getpid() != owner) return;
  pthread_mutex_lock(&lock);
  for (const OpenQueue *open = queues; open; open = open->next) open->finish(open->queue);
  pthread_mutex_unlock(&lock);
}

void finish_queues_at_exit(void) {
  static _Thread_local bool is_arranged;
  if (!is_arranged) __cxa_thread_atexit_impl(finish_queues, NULL, &lock);
  is_arranged = true;
}
