// Runs a LAPACK routine on each matrix of a batch.
//
// Only LAPACKE's column-major `_work` functions are called. The others transpose into copies,
// allocate without counting, and print. So does LAPACK for a bad argument, such as a leading
// dimension of 0 or a norm that is NaN, which is why none may reach it.
#ifndef WICK_BACKEND_CPU_LAPACK_BATCH_H
#define WICK_BACKEND_CPU_LAPACK_BATCH_H

#include <lapacke.h>

#include "backend/cpu/openblas.h"
#include "core/primitive.h"

// Measured: up to this side, the lane's own factorizations are faster than LAPACK's.
enum { SMALL_SIDE = 24 };

// For factoring by panels. Measured: the pool gains from SHARED_SIDE on, and the width matters
// little from 32 to 128. Threads share strips of rows or columns.
enum { SHARED_SIDE = 200, PANEL_WIDTH = 64, STRIP = 16, STRIPS_GRAIN = 4 };

enum { MAX_ARRAYS = 4, WORK_QUERY = -1 };

// One matrix of m rows and n columns, and the arrays that go with it.
typedef struct {
  const Call *call;
  const Context *pool; // for `parallel_for`, if the routine uses it and this matrix may
  DType dtype;
  lapack_int m, n;
  void *arrays[MAX_ARRAYS];
  // If `work_size` is WORK_QUERY, the routine leaves the sizes that it wants in these two.
  void *work;
  lapack_int *integers;
  lapack_int work_size, integers_size;
} Problem;

static inline bool is_query(const Problem *p) { return p->work_size == WORK_QUERY; }

static inline lapack_int lesser_side(const Problem *p) { return p->m < p->n ? p->m : p->n; }

// Calls a routine in the problem's precision, and gives its `info`.
#define LAPACK(problem, name, ...)                                                              \
  (blas_begin_turn(), blas_end_turn((problem)->dtype == DTYPE_FLOAT32                           \
                                        ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__) \
                                        : LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)))

// Gives what is wrong with the matrix, as `refuse_matrix` takes it, or NULL.
typedef const char *(*Routine)(const Problem *problem);

typedef struct {
  Routine routine;
  bool needs_work;
  bool is_in_lane; // it calls neither LAPACK nor BLAS
  bool uses_pool;  // on a lone matrix, rather than the threads of OpenBLAS
  int cost;        // its time, in LU factorizations of the same matrix
  // They have the batch of the call's first input, without gaps. Any may be NULL.
  Tensor *arrays[MAX_ARRAYS];
} Batch;

bool run_batch(Context *ctx, const Call *call, const Batch *batch);

// Uninitialized column-major matrices with the batch and dtype of `model`.
Tensor *new_matrices(Context *ctx, const Tensor *model, int64_t rows, int64_t columns);

// The first rows and columns of each matrix, as a view.
Tensor *corner(Context *ctx, const Tensor *matrices, int64_t rows, int64_t columns);

// A column-major copy, which a routine may spoil.
Tensor *working_copy(Context *ctx, const Tensor *matrices);

static inline void *element_at(const Problem *problem, int array, int64_t offset) {
  return (char *)problem->arrays[array] + offset * dtype_size(problem->dtype);
}

// In the first array, which is the matrix.
static inline void *place_of(const Problem *problem, int64_t row, int64_t column) {
  return element_at(problem, 0, row + column * problem->m);
}

#endif
