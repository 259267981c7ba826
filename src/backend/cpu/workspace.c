#include "backend/cpu/workspace.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

static pthread_key_t key;
static bool has_key;

static void make_key(void) { has_key = pthread_key_create(&key, free) == 0; }

void *thread_workspace(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_key);
  if (!has_key) return NULL;
  void *workspace = pthread_getspecific(key);
  if (workspace) return workspace;
  workspace = aligned_alloc(64, WORKSPACE_BYTES);
  if (pthread_setspecific(key, workspace) == 0) return workspace;
  free(workspace);
  return NULL;
}
