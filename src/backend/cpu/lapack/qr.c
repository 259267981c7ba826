// QR factorization.
#include <math.h>
#include <string.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/lapack/batch.h"
#include "backend/cpu/lapack/lapack.h"
#include "backend/cpu/matrices.h"

// WORKING is A, then R above its reflectors, and at last Q. It is whichever of the two outputs is
// wide enough for A, or a copy if Q is not wanted.
enum { WORKING, SCALES, R, Q };

static lapack_int rows_of_r(const Problem *p) {
  const Tensor *r = p->call->outputs[0];
  return (lapack_int)r->shape[r->ndim - 2];
}

static void keep_upper_triangle(const Problem *p) {
  int64_t size = dtype_size(p->dtype);
  int64_t rows = rows_of_r(p);
  for (int64_t j = 0; j < p->n; j++) {
    int64_t kept = min_int64(j + 1, rows);
    char *column = element_at(p, R, j * rows);
    memmove(column, element_at(p, WORKING, j * p->m), (size_t)(kept * size));
    memset(column + kept * size, 0, (size_t)((rows - kept) * size));
  }
}

static void reflect(const Problem *p, void *work) {
  LAPACK(p, geqrf, p->m, p->n, p->arrays[WORKING], p->m, p->arrays[SCALES], work, p->work_size);
}

static void multiply_reflectors(const Problem *p) {
  LAPACK(p, orgqr, p->m, rows_of_r(p), p->m < p->n ? p->m : p->n, p->arrays[Q], p->m,
         p->arrays[SCALES], p->work, p->work_size);
}

static void query_qr(const Problem *p) {
  Element wanted = {0};
  reflect(p, &wanted);
  if (p->arrays[Q]) multiply_reflectors(p);
  set_real(p->work, p->dtype, 0,
           fmax(real_at(p->work, p->dtype, 0), real_at(&wanted, p->dtype, 0)));
}

static const char *factor_qr(const Problem *p) {
  if (p->work_size == WORK_QUERY) {
    query_qr(p);
    return NULL;
  }
  reflect(p, p->work);
  if (p->arrays[Q] && p->arrays[Q] != p->arrays[WORKING]) {
    memcpy(p->arrays[Q], p->arrays[WORKING], (size_t)(dtype_size(p->dtype) * p->m * p->m));
  }
  keep_upper_triangle(p);
  if (p->arrays[Q]) multiply_reflectors(p);
  return NULL;
}

bool lapack_qr(Context *ctx, const Call *call) {
  const Tensor *a = call->inputs[0];
  int64_t m = a->shape[a->ndim - 2];
  int64_t n = a->shape[a->ndim - 1];
  Tensor *q = call->n_outputs > 1 ? call->outputs[1] : NULL;
  Tensor *working = m < n ? call->outputs[0] : q ? q : new_matrices(ctx, a, m, n);
  Tensor *part = corner(ctx, working, m, n);
  Tensor *scales = new_matrices(ctx, a, min_int64(m, n), 1);
  if (!part || !scales) return false;
  if (a->numel > 0) copy_values(ctx, part, a);
  return run_batch(ctx, call,
                   &(Batch){.routine = factor_qr,
                            .needs_work = true,
                            .cost = 5,
                            .arrays = {working, scales, call->outputs[0], q}});
}
