// The iterative decompositions, by divide and conquer: singular values, eigenvalues, and least
// squares. On NaN or infinity they may loop or print, so those are refused first.
#include <math.h>
#include <string.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/lapack/batch.h"
#include "backend/cpu/lapack/lapack.h"
#include "backend/cpu/matrices.h"

static const char *const not_finite = "contains NaN or infinity";

enum { MATRIX, VALUES, U, VH };

static bool is_matrix_finite(const Problem *p) {
  return is_query(p) || are_finite(p->arrays[MATRIX], p->dtype, (int64_t)p->m * p->n);
}

// The full factor of a matrix without elements, which LAPACK leaves unwritten.
static const char *fill_identity(const Problem *p) {
  lapack_int side = p->m + p->n;
  LAPACK(p, laset, 'A', side, side, 0, 1, p->arrays[p->m > 0 ? U : VH], side);
  return NULL;
}

static const char *decompose_singular(const Problem *p) {
  if (!is_matrix_finite(p)) return not_finite;
  lapack_int k = lesser_side(p);
  if (is_query(p)) p->integers[0] = 8 * k;
  bool is_full = ((const FactorAttrs *)p->call->attrs)->is_full;
  char job = (char)(!p->arrays[U] ? 'N' : is_full ? 'A' : 'S');
  lapack_int info =
      LAPACK(p, gesdd, job, p->m, p->n, p->arrays[MATRIX], p->m, p->arrays[VALUES], p->arrays[U],
             p->m, p->arrays[VH], is_full ? p->n : k, p->work, p->work_size, p->integers);
  return info ? "has singular values that do not converge" : NULL;
}

bool lapack_svd(Context *ctx, const Call *call) {
  Batch batch = {.routine = decompose_singular, .needs_work = true, .cost = 20};
  for (int i = 0; i < call->n_outputs; i++) batch.arrays[VALUES + i] = call->outputs[i];
  if (call->inputs[0]->numel == 0) {
    batch.routine = fill_identity;
    batch.needs_work = false;
  } else if (!(batch.arrays[MATRIX] = working_copy(ctx, call->inputs[0]))) {
    return false;
  }
  return run_batch(ctx, call, &batch);
}

static bool is_triangle_finite(const Problem *p, bool is_upper) {
  for (int64_t j = 0; j < p->n && !is_query(p); j++) {
    const void *part = element_at(p, MATRIX, j * p->n + (is_upper ? 0 : j));
    if (!are_finite(part, p->dtype, is_upper ? j + 1 : p->n - j)) return false;
  }
  return true;
}

static const char *decompose_symmetric(const Problem *p) {
  bool is_upper = ((const FactorAttrs *)p->call->attrs)->reads_upper;
  if (!is_triangle_finite(p, is_upper)) return not_finite;
  lapack_int info = LAPACK(p, syevd, p->call->n_outputs > 1 ? 'V' : 'N', is_upper ? 'U' : 'L', p->n,
                           p->arrays[MATRIX], p->n, p->arrays[VALUES], p->work, p->work_size,
                           p->integers, p->integers_size);
  return info ? "has eigenvalues that do not converge" : NULL;
}

bool lapack_eigh(Context *ctx, const Call *call) {
  const Tensor *a = call->inputs[0];
  int64_t n = a->shape[a->ndim - 1];
  Tensor *vectors = call->n_outputs > 1 ? call->outputs[1] : new_matrices(ctx, a, n, n);
  if (!vectors) return false;
  copy_values(ctx, vectors, a);
  return run_batch(ctx, call,
                   &(Batch){.routine = decompose_symmetric,
                            .needs_work = true,
                            .cost = 10,
                            .arrays = {vectors, call->outputs[0]}});
}

// B has room for the solution, which takes its place.
enum { B = 2, SOLUTION };

static const char *solve_least_squares(const Problem *p) {
  const Tensor *b = p->call->inputs[1];
  lapack_int columns = (lapack_int)b->shape[b->ndim - 1];
  lapack_int lead = p->m > p->n ? p->m : p->n;
  if (!is_matrix_finite(p)) return not_finite;
  for (int64_t j = 0; j < columns && !is_query(p); j++) {
    if (!are_finite(element_at(p, B, j * lead), p->dtype, p->m)) return "has NaN or infinity in B";
  }
  // gelsd would take a share outside (0, 1) to mean the precision of the dtype.
  double rcond = fmin(fmax(((const LstsqAttrs *)p->call->attrs)->rcond, 0x1p-126), 1 - 0x1p-24);
  lapack_int rank;
  lapack_int info =
      LAPACK(p, gelsd, p->m, p->n, columns, p->arrays[MATRIX], p->m, p->arrays[B], lead,
             p->arrays[VALUES], rcond, &rank, p->work, p->work_size, p->integers);
  if (!is_query(p)) {
    LAPACK(p, lacpy, 'A', p->n, columns, p->arrays[B], lead, p->arrays[SOLUTION], p->n);
  }
  return info ? "has singular values that do not converge" : NULL;
}

bool lapack_lstsq(Context *ctx, const Call *call) {
  const Tensor *a = call->inputs[0];
  Tensor *x = call->outputs[0];
  int64_t m = a->shape[a->ndim - 2];
  int64_t n = a->shape[a->ndim - 1];
  int64_t columns = x->shape[x->ndim - 1];
  if (m == 0) {
    memset(tensor_data(x), 0, (size_t)(x->numel * dtype_size(x->dtype)));
    return true;
  }
  Batch batch = {.routine = solve_least_squares,
                 .needs_work = true,
                 .cost = 10,
                 .arrays = {working_copy(ctx, a), new_matrices(ctx, a, min_int64(m, n), 1),
                            new_matrices(ctx, a, max_int64(m, n), columns), x}};
  Tensor *given = corner(ctx, batch.arrays[B], m, columns);
  if (!batch.arrays[MATRIX] || !batch.arrays[VALUES] || !given) return false;
  copy_values(ctx, given, call->inputs[1]);
  return run_batch(ctx, call, &batch);
}
