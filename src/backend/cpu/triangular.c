// Triangular systems. The threads share out the batch, and the columns of each right-hand side
// where the batch is too small for that.
#include "backend/cpu/blas.h"
#include "backend/cpu/drivers.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/openblas.h"
#include "backend/cpu/pool.h"

enum { X, T };

// The fewest multiplications, and the fewest columns, that are worth another thread.
enum { SOLVE_GRAIN = 1 << 17, BLOCK_COLUMNS = 16 };

// Measured: up to this n n k, the lane's own kernel is faster than BLAS.
enum { SMALL_SYSTEM = 1200 };

typedef struct {
  TriangularSystem first;
  DType dtype;
  Iterator batch;
  int64_t blocks;
} Systems;

static bool has_zero(const void *values, DType dtype, int64_t count, int64_t step) {
  for (int64_t i = 0; i < count; i++) {
    if (real_at(values, dtype, i * step) == 0) return true;
  }
  return false;
}

static bool check_diagonals(Context *ctx, Tensor *t) {
  int64_t n = t->shape[t->ndim - 1];
  int64_t step = t->strides[t->ndim - 2] + t->strides[t->ndim - 1];
  Iterator it;
  walk_batch(&it, 1, &t);
  for (Run run = run_first(&it, 0, it.count, INT64_MAX); run.length > 0; run_next(&run)) {
    for (int64_t i = 0; i < run.length; i++) {
      if (!has_zero(run.data[0] + i * it.strides[0][0], t->dtype, n, step)) continue;
      Shape batch = shape_of(t->ndim - 2, t->shape);
      return refuse_matrix(ctx, &batch, run.position + i, "is singular");
    }
  }
  return true;
}

static bool is_small(const TriangularSystem *system) {
  return system->n * system->n * system->k <= SMALL_SYSTEM;
}

static void solve(const TriangularSystem *system, DType dtype) {
  if (is_small(system)) {
    lane_for(dtype)->substitute(system);
  } else {
    blas_solve(system, dtype);
  }
}

// The items are the blocks of all the systems.
static void solve_share(const void *job, Share share) {
  const Systems *all = job;
  TriangularSystem system = all->first;
  Run item = run_first(&all->batch, share.begin / all->blocks, all->batch.count, 1);
  int64_t block = share.begin % all->blocks;
  int64_t width = divide_up(system.k, all->blocks * BLOCK_COLUMNS) * BLOCK_COLUMNS;
  for (int64_t i = share.begin; i < share.end && !is_interrupted(); i++) {
    system.k = min_int64(width, all->first.k - block * width);
    system.t.data = item.data[T];
    if (system.k > 0) {
      system.x.data =
          item.data[X] + block * width * system.x.column_stride * dtype_size(all->dtype);
      solve(&system, all->dtype);
    }
    if (++block < all->blocks) continue;
    block = 0;
    run_next(&item);
  }
}

bool cpu_triangular_solve(Context *ctx, const Call *call) {
  const Triangle *triangle = call->attrs;
  Tensor *x = call->outputs[0];
  Tensor *t = stage_matrices(ctx, call->inputs[1], x->dtype);
  if (!t || (!triangle->has_unit_diagonal && !check_diagonals(ctx, t))) return false;
  copy_values(ctx, x, call->inputs[0]);
  int64_t n = x->shape[x->ndim - 2];
  int64_t k = x->shape[x->ndim - 1];
  Systems all = {.first = {n, k, matrix_of(t, false), matrix_of(x, false), *triangle},
                 .dtype = x->dtype,
                 .blocks = 1};
  walk_batch(&all.batch, 2, (Tensor *[]){x, t});
  if (all.batch.count < 4 * (int64_t)ctx->n_threads) {
    all.blocks = count_parts(ctx, k, max_int64(BLOCK_COLUMNS, SOLVE_GRAIN / (n * n)));
  }
  int64_t grain = all.blocks > 1 ? 1 : divide_up(SOLVE_GRAIN, n * n * k + TILE);
  int64_t count = all.batch.count * all.blocks;
  if (!is_small(&all.first) && !blas_require_buffers(ctx, count_parts(ctx, count, grain))) {
    return false;
  }
  parallel_for(ctx, count, grain, solve_share, &all);
  return true;
}
