// LU factorization. A batch goes to LAPACK matrix by matrix. A large matrix goes by panels, so that
// the pool can share the columns beside each.
#include <float.h>
#include <math.h>

#include "backend/cpu/blas.h"
#include "backend/cpu/drivers.h"
#include "backend/cpu/lapack/batch.h"
#include "backend/cpu/lapack/lapack.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/pool.h"

enum { MATRIX, PIVOTS };

// The columns [first, end), once they are factored.
typedef struct {
  const Problem *problem;
  lapack_int first, end;
} Panel;

static void exchange_rows(const Problem *p, Panel pivots, int64_t column, int64_t count) {
  LAPACK(p, laswp, (lapack_int)count, place_of(p, 0, column), p->m, pivots.first + 1, pivots.end,
         p->arrays[PIVOTS], 1);
}

// Eliminates the panel from the columns after it. The items are strips of those.
static void update_share(const void *job, Share share) {
  const Panel *panel = job;
  const Problem *p = panel->problem;
  int64_t column = panel->end + share.begin * STRIP;
  int64_t count = min_int64(panel->end + share.end * STRIP, p->n) - column;
  int64_t width = panel->end - panel->first;
  exchange_rows(p, *panel, column, count);
  Matrix beside = {place_of(p, panel->first, column), 1, p->m};
  TriangularSystem system = {width,
                             count,
                             {place_of(p, panel->first, panel->first), 1, p->m},
                             beside,
                             {.has_unit_diagonal = true}};
  blas_solve(&system, p->dtype);
  Deduction deduction = {.rows = p->m - panel->end,
                         .columns = count,
                         .depth = width,
                         .lead = p->m,
                         .a = place_of(p, panel->end, panel->first),
                         .b = beside.data,
                         .c = place_of(p, panel->end, column)};
  blas_subtract_product(&deduction, p->dtype);
}

// Each panel takes the exchanges of all later ones at once. The items are the panels but the last.
static void catch_up_share(const void *job, Share share) {
  const Problem *p = job;
  lapack_int side = lesser_side(p);
  for (int64_t column = share.begin * PANEL_WIDTH; column < share.end * PANEL_WIDTH;
       column += PANEL_WIDTH) {
    exchange_rows(p, (Panel){p, (lapack_int)column + PANEL_WIDTH, side}, column, PANEL_WIDTH);
  }
}

static bool factor_by_panels(const Problem *p) {
  lapack_int side = lesser_side(p);
  lapack_int *pivots = p->arrays[PIVOTS];
  bool is_regular = true;
  for (Panel panel = {.problem = p}; panel.first < side; panel.first = panel.end) {
    if (is_interrupted()) return true;
    panel.end = (lapack_int)min_int64(panel.first + PANEL_WIDTH, side);
    is_regular &= LAPACK(p, getrf, p->m - panel.first, panel.end - panel.first,
                         place_of(p, panel.first, panel.first), p->m, pivots + panel.first) == 0;
    for (lapack_int i = panel.first; i < panel.end; i++) pivots[i] += panel.first;
    if (panel.end < p->n) {
      parallel_for(p->pool, divide_up(p->n - panel.end, STRIP), STRIPS_GRAIN, update_share, &panel);
    }
  }
  parallel_for(p->pool, (side - 1) / PANEL_WIDTH, 1, catch_up_share, p);
  return is_regular;
}

static const char *verdict(const Problem *p, bool is_regular) {
  return !is_regular && ((const LuAttrs *)p->call->attrs)->refuses_singular ? "is singular" : NULL;
}

static const char *factor_in_lane(const Problem *p) {
  return verdict(p,
                 lane_for(p->dtype)->factor_lu(p->arrays[MATRIX], p->m, p->n, p->arrays[PIVOTS]));
}

static const char *factor_by_lapack(const Problem *p) {
  if (p->pool && lesser_side(p) >= SHARED_SIDE) return verdict(p, factor_by_panels(p));
  return verdict(p, LAPACK(p, getrf, p->m, p->n, p->arrays[MATRIX], p->m, p->arrays[PIVOTS]) == 0);
}

static bool factor_all(Context *ctx, const Call *call, Routine routine) {
  copy_values(ctx, call->outputs[MATRIX], call->inputs[0]);
  Batch batch = {.routine = routine,
                 .is_in_lane = routine == factor_in_lane,
                 .uses_pool = true,
                 .cost = 1,
                 .arrays = {call->outputs[MATRIX], call->outputs[PIVOTS]}};
  return run_batch(ctx, call, &batch);
}

static bool has_subnormal_pivot(const Tensor *lu, int64_t m, int64_t n) {
  double least = lu->dtype == DTYPE_FLOAT32 ? FLT_MIN : DBL_MIN;
  for (int64_t start = 0; start < lu->numel; start += m * n) {
    for (int64_t j = 0; j < min_int64(m, n); j++) {
      double size = fabs(real_at(tensor_data(lu), lu->dtype, start + j * (m + 1)));
      if (size > 0 && size < least) return true;
    }
  }
  return false;
}

// OpenBLAS multiplies by a pivot's reciprocal, which overflows for a subnormal one. The lane
// divides.
bool lapack_lu(Context *ctx, const Call *call) {
  const Tensor *lu = call->outputs[MATRIX];
  int64_t m = lu->shape[lu->ndim - 2], n = lu->shape[lu->ndim - 1];
  if (max_int64(m, n) > SMALL_SIDE) {
    if (!factor_all(ctx, call, factor_by_lapack)) return false;
    if (!has_subnormal_pivot(lu, m, n)) return true;
  }
  return factor_all(ctx, call, factor_in_lane);
}
