#include "binding/stack.h"

#include <pthread.h>
#include <stdint.h>

enum { DEEPEST_OP_BYTES = 160 << 10 };

// Stacks grow down.
static uintptr_t find_stack_end(void) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void *end = NULL;
  size_t size;
  pthread_attr_getstack(&attributes, &end, &size);
  pthread_attr_destroy(&attributes);
  return (uintptr_t)end;
}

bool is_stack_low(void) {
  static _Thread_local uintptr_t end;
  if (!end) end = find_stack_end();
  return (uintptr_t)__builtin_frame_address(0) - end < DEEPEST_OP_BYTES;
}
