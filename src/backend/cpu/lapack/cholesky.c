// The Cholesky factorization. A batch goes to LAPACK matrix by matrix. A large matrix goes by
// panels, so that the pool can share the work beside and below each diagonal block.
#include <math.h>
#include <string.h>

#include "backend/cpu/blas.h"
#include "backend/cpu/drivers.h"
#include "backend/cpu/lapack/batch.h"
#include "backend/cpu/lapack/lapack.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/pool.h"

// The columns [first, first + width) of a matrix, below which lie `below` rows.
typedef struct {
  const Problem *problem;
  int64_t first, width, below;
  int parts;
} Panel;

// Divides rows below the diagonal block by its factor's transpose. The items are strips of rows.
static void divide_share(const void *job, Share share) {
  const Panel *panel = job;
  const Problem *p = panel->problem;
  int64_t skipped = share.begin * STRIP;
  TriangularSystem system = {
      .n = panel->width,
      .k = min_int64(share.end * STRIP, panel->below) - skipped,
      .t = {place_of(p, panel->first, panel->first), 1, p->n},
      .x = {place_of(p, p->n - panel->below + skipped, panel->first), p->n, 1}};
  blas_solve(&system, p->dtype);
}

// Where a part's columns start, so that each has as much of the remaining triangle.
static int64_t part_start(const Panel *panel, int64_t part) {
  int64_t left = (int64_t)((double)panel->below * sqrt(1 - (double)part / panel->parts));
  return panel->problem->n - (part == 0 ? panel->below : left / STRIP * STRIP);
}

static void update_share(const void *job, Share share) {
  const Panel *panel = job;
  const Problem *p = panel->problem;
  int64_t first = part_start(panel, share.begin);
  Deduction update = {.rows = p->n - first,
                      .columns = part_start(panel, share.end) - first,
                      .depth = panel->width,
                      .lead = p->n,
                      .a = place_of(p, first, panel->first),
                      .c = place_of(p, first, first)};
  blas_subtract_square(&update, p->dtype);
}

static bool factor_by_panels(const Problem *p) {
  for (Panel panel = {.problem = p}; panel.first < p->n; panel.first += panel.width) {
    panel.width = min_int64(PANEL_WIDTH, p->n - panel.first);
    panel.below = p->n - panel.first - panel.width;
    void *block = place_of(p, panel.first, panel.first);
    if (LAPACK(p, potrf, 'L', (lapack_int)panel.width, block, p->n) != 0) return false;
    if (panel.below == 0 || is_interrupted()) break;
    int64_t strips = divide_up(panel.below, STRIP);
    panel.parts = count_parts(p->pool, strips, STRIPS_GRAIN);
    parallel_for(p->pool, strips, STRIPS_GRAIN, divide_share, &panel);
    parallel_for(p->pool, panel.parts, 1, update_share, &panel);
  }
  return true;
}

static bool factor(const Problem *p) {
  if (p->n <= SMALL_SIDE) return lane_for(p->dtype)->factor_cholesky(p->arrays[0], p->n);
  if (p->pool && p->n >= SHARED_SIDE) return factor_by_panels(p);
  return LAPACK(p, potrf, 'L', p->n, p->arrays[0], p->n) == 0;
}

// OpenBLAS lets NaN and infinity on the diagonal pass.
static const char *factor_and_clear(const Problem *p) {
  if (!factor(p)) return "is not positive definite";
  for (int64_t j = 0; j < p->n; j++) {
    void *column = place_of(p, 0, j);
    memset(column, 0, (size_t)(j * dtype_size(p->dtype)));
    if (!isfinite(real_at(column, p->dtype, j))) {
      return "is not positive definite: it leads to NaN or infinity";
    }
  }
  return NULL;
}

bool lapack_cholesky(Context *ctx, const Call *call) {
  Tensor *factors = call->outputs[0];
  copy_values(ctx, factors, call->inputs[0]);
  Batch batch = {.routine = factor_and_clear,
                 .is_in_lane = factors->shape[factors->ndim - 1] <= SMALL_SIDE,
                 .uses_pool = true,
                 .cost = 1,
                 .arrays = {factors}};
  return run_batch(ctx, call, &batch);
}
