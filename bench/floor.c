// Times bare arithmetic and bare memory traffic for bench/figures.lua: floor THREADS.
//
// A line of input is "fma SECONDS FLOPS", "read SECONDS BYTES" or "copy SECONDS BYTES". The answer
// is the median time that the threads need for so much work, over so many seconds of trying.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "timing.h"

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64 };
#elif defined(__AVX2__)
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif

typedef float Vector __attribute__((vector_size(VECTOR_BYTES)));

// Enough chains to hide a multiply-add's latency, and enough streams to keep the prefetchers busy.
enum { CHAINS = 12, STREAMS = 4, MAX_SAMPLES = 1000, HUGE_PAGE = 2 << 20 };

// One thread's share of a job: `count` vectors, or for multiply_add as many steps of every chain.
typedef Vector Job(const Vector *from, Vector *to, size_t count);

static Vector multiply_add(const Vector *from, Vector *to, size_t count) {
  Vector chains[CHAINS], factor = from[0], term = to[0], total = {0};
  for (int c = 0; c < CHAINS; c++) chains[c] = term + (float)c;
  for (size_t i = 0; i < count; i++) {
    for (int c = 0; c < CHAINS; c++) chains[c] = chains[c] * factor + term;
  }
  for (int c = 0; c < CHAINS; c++) total += chains[c];
  return total;
}

static Vector read_streams(const Vector *from, Vector *to, size_t count) {
  (void)to;
  Vector sums[STREAMS] = {0}, total = {0};
  size_t length = count / STREAMS;
  for (size_t i = 0; i < length; i++) {
    for (size_t s = 0; s < STREAMS; s++) sums[s] += from[s * length + i];
  }
  for (int s = 0; s < STREAMS; s++) total += sums[s];
  return total;
}

static Vector copy_streams(const Vector *from, Vector *to, size_t count) {
  size_t length = count / STREAMS;
  for (size_t i = 0; i < length; i++) {
    for (size_t s = 0; s < STREAMS; s++) to[s * length + i] = from[s * length + i];
  }
  return to[0];
}

static Vector copy_by_library(const Vector *from, Vector *to, size_t count) {
  memcpy(to, from, count * sizeof *to);
  return to[0];
}

typedef struct {
  int threads;
  Vector *from, *to;
  size_t share; // The vectors that each thread has of each buffer.
} Bench;

static Vector *new_buffer(size_t count) {
  size_t bytes = (count * sizeof(Vector) / HUGE_PAGE + 1) * HUGE_PAGE;
  Vector *buffer = aligned_alloc(HUGE_PAGE, bytes);
  if (!buffer) exit(EXIT_FAILURE);
  madvise(buffer, bytes, MADV_HUGEPAGE);
  for (size_t i = 0; i < count; i++) buffer[i] = (Vector){0} + 0.5f;
  return buffer;
}

static double measure(const Bench *bench, Job *job, size_t count, double seconds) {
  double samples[MAX_SAMPLES];
  size_t taken = 0;
  for (double deadline = now() + seconds; taken < 3 || (taken < MAX_SAMPLES && now() < deadline);) {
    double started = now();
#pragma omp parallel for num_threads(bench->threads)
    for (int thread = 0; thread < bench->threads; thread++) {
      size_t first = (size_t)thread * bench->share;
      volatile Vector kept = job(bench->from + first, bench->to + first, count);
      (void)kept;
    }
    samples[taken++] = now() - started;
  }
  return median(samples, taken);
}

static double answer(const char *job, double seconds, double amount, int threads) {
  size_t vectors = (size_t)(amount / threads / VECTOR_BYTES);
  Bench bench = {.threads = threads, .share = strcmp(job, "fma") == 0 ? 1 : vectors};
  bench.from = new_buffer((size_t)threads * bench.share);
  bench.to = new_buffer((size_t)threads * bench.share);
  double time;
  if (strcmp(job, "fma") == 0) {
    size_t flops_per_step = sizeof(Vector) / sizeof(float) * 2 * CHAINS;
    time = measure(&bench, multiply_add, (size_t)(amount / threads) / flops_per_step, seconds);
  } else if (strcmp(job, "read") == 0) {
    time = measure(&bench, read_streams, vectors, seconds);
  } else {
    time = fmin(measure(&bench, copy_streams, vectors, seconds),
                measure(&bench, copy_by_library, vectors, seconds));
  }
  free(bench.from);
  free(bench.to);
  return time;
}

int main(int argc, char **argv) {
  int threads = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
  for (char line[100]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char *rest;
    const char *job = strtok_r(line, " ", &rest);
    double seconds = strtod(rest, &rest);
    printf("%g\n", answer(job, seconds, strtod(rest, NULL), threads));
  }
  return EXIT_SUCCESS;
}
