// Moving elements as bytes, whatever their dtype.
#ifndef WICK_BACKEND_CPU_MOVE_H
#define WICK_BACKEND_CPU_MOVE_H

#include <stdint.h>
#include <string.h>

static inline void move_element(char *to, const char *from, int64_t size) {
  // Each constant size compiles to one load and one store.
  switch (size) {
  case 1: memcpy(to, from, 1); break;
  case 2: memcpy(to, from, 2); break;
  case 4: memcpy(to, from, 4); break;
  default: memcpy(to, from, 8); break;
  }
}

// Strides count bytes.
void move_elements(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t n,
                   int64_t size);

#endif
