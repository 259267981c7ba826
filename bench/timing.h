// The clock and the median, for the programs of this folder.
#ifndef WICK_BENCH_TIMING_H
#define WICK_BENCH_TIMING_H

#include <stdlib.h>
#include <time.h>

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline int compare(const void *first, const void *second) {
  double x = *(const double *)first, y = *(const double *)second;
  return (x > y) - (x < y);
}

// Leaves the samples sorted.
static inline double median(double *samples, size_t count) {
  qsort(samples, count, sizeof *samples, compare);
  return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

#endif
