// Times the cpu backend's own float32 product against BLAS's over a grid of shapes, on one thread.
// The rule in src/backend/cpu/matmul.c, which chooses between them, comes from this table.
#include <stdio.h>

#include "backend/cpu/blas.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/lane.h"
#include "timing.h"

enum { ROUNDS = 7, LONGEST_SIDE = 2048, MOST_ELEMENTS = LONGEST_SIDE * LONGEST_SIDE };

typedef enum { PLAIN, B_TRANSPOSED, A_TRANSPOSED, FORMS } Form;

static _Alignas(64) float a[MOST_ELEMENTS], b[MOST_ELEMENTS], c[MOST_ELEMENTS];

static void by_blas(const Product *product) { blas_multiply(product, DTYPE_FLOAT32); }

static double seconds_of(void (*multiply)(const Product *), const Product *p) {
  double started = now();
  int64_t calls = 1 + 100000000 / ((p->m + 32) * (p->n + 32) * p->k);
  for (int64_t i = 0; i < calls; i++) multiply(p);
  return now() - started;
}

static double lead_over_blas(int64_t m, int64_t n, int64_t k, Form form) {
  Product product = {m, n, k, {a, k, 1}, {b, n, 1}, .c = c, .c_stride = n};
  if (form == A_TRANSPOSED) product.a = (Matrix){a, 1, m};
  if (form == B_TRANSPOSED) product.b = (Matrix){b, 1, k};
  double ratios[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double own = seconds_of(lane_for(DTYPE_FLOAT32)->multiply, &product);
    ratios[round] = seconds_of(by_blas, &product) / own;
  }
  return median(ratios, ROUNDS);
}

int main(void) {
  static Context ctx;
  if (!cpu_start(&ctx)) return EXIT_FAILURE;
  for (int i = 0; i < MOST_ELEMENTS; i++) a[i] = b[i] = (float)(i % 7);
  const int64_t sides[] = {32, 128, 512, LONGEST_SIDE};
  printf("BLAS's time over wick's own, with %s: for a b, a b^T and a^T b.\n\n",
         cpu_instruction_set());
  puts("| m x n | k = 32 | 128 | 512 | 2048 |\n| --- | --- | --- | --- | --- |");
  for (int shape = 0; shape < 4 * 4; shape++) {
    int64_t m = sides[shape / 4], n = sides[shape % 4];
    printf("| %d x %d |", (int)m, (int)n);
    for (int depth = 0; depth < 4; depth++) {
      for (Form form = 0; form < FORMS; form++) {
        printf(" %.2f%s", lead_over_blas(m, n, sides[depth], form), form < FORMS - 1 ? "," : " |");
      }
    }
    puts("");
  }
  return EXIT_SUCCESS;
}
