#include "backend/cpu/move.h"

__attribute__((always_inline)) static inline void move_each(char *restrict to, int64_t to_stride,
                                                            const char *restrict from,
                                                            int64_t from_stride, int64_t n,
                                                            int64_t size) {
  if (from_stride == 0 && to_stride == size) {
    for (int64_t i = 0; i < n; i++) move_element(to + i * size, from, size);
  } else {
    for (int64_t i = 0; i < n; i++) move_element(to + i * to_stride, from + i * from_stride, size);
  }
}

void move_elements(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t n,
                   int64_t size) {
  if (to_stride == size && from_stride == size) {
    memmove(to, from, (size_t)(n * size));
    return;
  }
  switch (size) {
  case 1: move_each(to, to_stride, from, from_stride, n, 1); break;
  case 2: move_each(to, to_stride, from, from_stride, n, 2); break;
  case 4: move_each(to, to_stride, from, from_stride, n, 4); break;
  default: move_each(to, to_stride, from, from_stride, n, 8); break;
  }
}
