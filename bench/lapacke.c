// Times bare LAPACKE calls as a runner of bench/runners.lua: lapacke THREADS.
//
// LAPACK is at its best here. The matrices are column-major, the workspace is ready, putting back
// the input that a call spoils is not timed, and it has one thread or all, whichever is faster.
#include <cblas.h>
#include <lapacke.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timing.h"

enum { N = 512, WORK = 8 * N * N, MAX_SAMPLES = 1000, TRIALS = 11, ORDER = LAPACK_COL_MAJOR };

static _Alignas(64) float general[N * N], positive[N * N];
static _Alignas(64) float a[N * N], b[N * N], u[N * N], vh[N * N], values[N], work[WORK];
static lapack_int integers[8 * N];

static int solve(void) { return LAPACKE_sgesv_work(ORDER, N, 1, a, N, integers, b, N); }
static int solve_many(void) { return LAPACKE_sgesv_work(ORDER, N, N, a, N, integers, b, N); }
static int cholesky(void) { return LAPACKE_spotrf_work(ORDER, 'L', N, a, N); }

static int qr(void) {
  return LAPACKE_sgeqrf_work(ORDER, N, N, a, N, values, work, WORK) ||
         LAPACKE_sorgqr_work(ORDER, N, N, N, a, N, values, work, WORK);
}

static int svd(void) {
  return LAPACKE_sgesdd_work(ORDER, 'A', N, N, a, N, values, u, N, vh, N, work, WORK, integers);
}

static int eigh(void) {
  return LAPACKE_ssyevd_work(ORDER, 'V', 'L', N, a, N, values, work, WORK, integers, 8 * N);
}

typedef struct {
  const char *name;
  int (*call)(void);
  const float *input;
} Workload;

static const Workload workloads[] = {
    {"solve", solve, general},
    {"solve_many", solve_many, general},
    {"cholesky", cholesky, positive},
    {"qr", qr, general},
    {"svd", svd, general},
    {"eigh", eigh, positive},
    {0},
};

static void make_inputs(void) {
  enum { NORMAL = 3 };
  LAPACKE_slarnv(NORMAL, (lapack_int[]){1, 2, 3, 5}, N * N, general);
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) {
      positive[i * N + j] = general[i * N + j] + general[j * N + i] + (float)(i == j ? N : 0);
    }
  }
}

static double time_call(const Workload *workload, int threads) {
  openblas_set_num_threads(threads);
  if (workload->call == solve_many) memcpy(b, positive, sizeof b);
  memcpy(b, positive, N * sizeof *b);
  memcpy(a, workload->input, sizeof a);
  double started = now();
  if (workload->call() != 0) exit(EXIT_FAILURE);
  return now() - started;
}

// Chosen apart from the timing, where the lesser of two noisy times would be too low.
static int faster_threads(const Workload *workload, int most) {
  int wins = 0;
  for (int i = 0; i < TRIALS; i++) wins += time_call(workload, most) < time_call(workload, 1);
  return 2 * wins > TRIALS ? most : 1;
}

static double measure(const Workload *workload, int threads, double seconds) {
  double samples[MAX_SAMPLES];
  size_t count = 0;
  for (double deadline = now() + seconds; count < 3 || (count < MAX_SAMPLES && now() < deadline);) {
    samples[count++] = time_call(workload, threads);
  }
  return median(samples, count);
}

int main(int argc, char **argv) {
  int threads = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
  int chosen[sizeof workloads / sizeof *workloads] = {0};
  make_inputs();
  for (char line[100]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char *rest;
    const char *name = strtok_r(line, " ", &rest);
    double seconds = strtod(rest, NULL);
    const Workload *workload = workloads;
    while (workload->name && strcmp(workload->name, name) != 0) workload++;
    if (workload->name) {
      int *count = &chosen[workload - workloads];
      if (!*count) *count = faster_threads(workload, threads);
      printf("%g\n", measure(workload, *count, seconds));
    } else {
      puts("none");
    }
  }
  return EXIT_SUCCESS;
}
