// cuBLAS's products, as its manual defines them, with its checks of their arguments.
#include <cublas_v2.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

struct cublasContext {
  CUstream stream;
  bool has_workspace;
};

// A batch of matrices, of which element (i, j) is at i * down + j * across.
typedef struct {
  char *data;
  long long down, across, stride;
} Matrices;

typedef struct {
  long long element_size, m, n, k, count;
  double alpha, beta;
  Matrices a, b, c;
} Gemm;

static char *element_at(const Gemm *g, Matrices x, long long batch, long long i, long long j) {
  return x.data + (batch * x.stride + i * x.down + j * x.across) * g->element_size;
}

static double get(const Gemm *g, Matrices x, long long batch, long long i, long long j) {
  const void *element = element_at(g, x, batch, i, j);
  return g->element_size == sizeof(float) ? *(const float *)element : *(const double *)element;
}

static void multiply_one(const Gemm *g, long long batch, long long i, long long j) {
  double sum = 0;
  for (long long t = 0; t < g->k; t++) sum += get(g, g->a, batch, i, t) * get(g, g->b, batch, t, j);
  sum = g->alpha * sum + (g->beta == 0 ? 0 : g->beta * get(g, g->c, batch, i, j));
  void *element = element_at(g, g->c, batch, i, j);
  if (g->element_size == sizeof(float)) {
    *(float *)element = (float)sum;
  } else {
    *(double *)element = sum;
  }
}

static void multiply(const Work *work) {
  Gemm g;
  memcpy(&g, work->arguments, sizeof g);
  for (long long at = 0; at < g.count * g.m * g.n; at++) {
    multiply_one(&g, at / g.m / g.n, at % g.m, at / g.m % g.n);
  }
}

static Matrices matrices(const void *data, cublasOperation_t form, int leading, long long stride) {
  bool is_transposed = form == CUBLAS_OP_T;
  return (Matrices){(char *)data, is_transposed ? leading : 1, is_transposed ? 1 : leading, stride};
}

static bool is_valid(const Gemm *g, Matrices x, long long rows, long long columns) {
  bool are_lines_apart = (x.down == 1 && x.across >= rows) || (x.across == 1 && x.down >= columns);
  const char *end = element_at(g, x, g->count - 1, rows - 1, columns - 1) + g->element_size;
  return are_lines_apart && is_allocated((CUdeviceptr)x.data, (size_t)(end - x.data));
}

static cublasStatus_t submit(cublasHandle_t blas, Gemm g) {
  if (!blas->has_workspace || !is_valid(&g, g.a, g.m, g.k) || !is_valid(&g, g.b, g.k, g.n) ||
      !is_valid(&g, g.c, g.m, g.n)) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  Work work = {.run = multiply};
  memcpy(work.arguments, &g, sizeof g);
  return enqueue(blas->stream, &work) ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t blas, cublasOperation_t a_form,
                                         cublasOperation_t b_form, int m, int n, int k,
                                         const float *alpha, const float *a, int lda,
                                         long long a_stride, const float *b, int ldb,
                                         long long b_stride, const float *beta, float *c, int ldc,
                                         long long c_stride, int count) {
  return submit(blas, (Gemm){sizeof *c, m, n, k, count, *alpha, *beta,
                             matrices(a, a_form, lda, a_stride), matrices(b, b_form, ldb, b_stride),
                             matrices(c, CUBLAS_OP_N, ldc, c_stride)});
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t blas, cublasOperation_t a_form,
                                         cublasOperation_t b_form, int m, int n, int k,
                                         const double *alpha, const double *a, int lda,
                                         long long a_stride, const double *b, int ldb,
                                         long long b_stride, const double *beta, double *c, int ldc,
                                         long long c_stride, int count) {
  return submit(blas, (Gemm){sizeof *c, m, n, k, count, *alpha, *beta,
                             matrices(a, a_form, lda, a_stride), matrices(b, b_form, ldb, b_stride),
                             matrices(c, CUBLAS_OP_N, ldc, c_stride)});
}

cublasStatus_t cublasSgemm(cublasHandle_t blas, cublasOperation_t a_form, cublasOperation_t b_form,
                           int m, int n, int k, const float *alpha, const float *a, int lda,
                           const float *b, int ldb, const float *beta, float *c, int ldc) {
  return cublasSgemmStridedBatched(blas, a_form, b_form, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta,
                                   c, ldc, 0, 1);
}

cublasStatus_t cublasCreate(cublasHandle_t *blas) {
  *blas = calloc(1, sizeof **blas);
  counts.leaks++;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t blas) {
  free(blas);
  counts.leaks--;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t blas, cudaStream_t stream) {
  *blas = (struct cublasContext){stream, false};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t blas, void *workspace, size_t size) {
  blas->has_workspace = is_allocated((CUdeviceptr)workspace, size);
  return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_INVALID_VALUE ? "an invalid value" : "a failed launch";
}
