// The exchanges of rows that the pivots of an LU factorization stand for.
#include <inttypes.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/lapack/lapack.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/move.h"
#include "backend/cpu/pool.h"

enum { TO, FROM, SWAPS };

typedef struct {
  Iterator batch;
  Matrix to, from;
  int64_t rows, columns, n_pivots, size;
  bool reverse;
  int32_t *sources; // for each part, the row that each row comes from
} Swaps;

static void trace_rows(const Swaps *swaps, const int64_t *pivots, int32_t *sources) {
  for (int32_t row = 0; row < swaps->rows; row++) sources[row] = row;
  for (int64_t i = 0; i < swaps->n_pivots; i++) {
    int64_t row = swaps->reverse ? swaps->n_pivots - 1 - i : i;
    int32_t source = sources[row];
    sources[row] = sources[pivots[row] - 1];
    sources[pivots[row] - 1] = source;
  }
}

// Writes in the order of the target's memory.
static void move_rows(const Swaps *swaps, const int32_t *sources, char *to, const char *from) {
  int64_t size = swaps->size;
  int64_t row_step = swaps->from.row_stride * size;
  int64_t column_step = swaps->from.column_stride * size;
  if (swaps->to.row_stride > 1) {
    for (int64_t row = 0; row < swaps->rows; row++, to += swaps->columns * size) {
      move_elements(to, size, from + sources[row] * row_step, column_step, swaps->columns, size);
    }
    return;
  }
  for (int64_t column = 0; column < swaps->columns; column++, from += column_step) {
    for (int64_t row = 0; row < swaps->rows; row++, to += size) {
      move_element(to, from + sources[row] * row_step, size);
    }
  }
}

static void swap_share(const void *job, Share share) {
  const Swaps *swaps = job;
  int32_t *sources = swaps->sources + share.part * (swaps->rows + TILE);
  const Iterator *batch = &swaps->batch;
  for (Run run = run_first(batch, share.begin, share.end, INT64_MAX); run.length > 0;
       run_next(&run)) {
    for (int64_t i = 0; i < run.length; i++) {
      trace_rows(swaps, (const int64_t *)(run.data[SWAPS] + i * batch->strides[SWAPS][0]), sources);
      move_rows(swaps, sources, run.data[TO] + i * batch->strides[TO][0],
                run.data[FROM] + i * batch->strides[FROM][0]);
    }
  }
}

// The pivots as one-column matrices, if each names a row.
static Tensor *stage_pivots(Context *ctx, Tensor *pivots, int64_t rows) {
  Tensor *staged = stage_input(ctx, pivots, DTYPE_INT64);
  if (!staged) return NULL;
  const int64_t *values = tensor_data(staged);
  for (int64_t i = 0; i < staged->numel; i++) {
    if (values[i] < 1 || values[i] > rows) {
      return fail(ctx, "the pivots must lie between 1 and %d, but one is %" PRId64, (int)rows,
                  values[i]);
    }
  }
  Layout layout;
  tensor_layout(staged, &layout);
  layout.strides[staged->ndim] = 1;
  layout.shape.dims[layout.shape.ndim++] = 1;
  return tensor_view(ctx, staged, &layout);
}

// LAPACK's laswp would need a copy first, and knows only column-major matrices.
bool lapack_swap_rows(Context *ctx, const Call *call) {
  Tensor *to = call->outputs[0];
  Swaps swaps = {.to = matrix_of(to, false),
                 .from = matrix_of(call->inputs[0], false),
                 .rows = to->shape[to->ndim - 2],
                 .columns = to->shape[to->ndim - 1],
                 .size = dtype_size(to->dtype),
                 .reverse = ((const SwapAttrs *)call->attrs)->reverse};
  Tensor *pivots = stage_pivots(ctx, call->inputs[1], swaps.rows);
  if (!pivots) return false;
  swaps.n_pivots = pivots->shape[pivots->ndim - 2];
  walk_batch(&swaps.batch, 3, (Tensor *[]){to, call->inputs[0], pivots});
  int64_t grain = divide_up(GRAIN_HEAVY, swaps.rows * swaps.columns);
  int parts = count_parts(ctx, swaps.batch.count, grain);
  swaps.sources = scope_allocate(ctx, parts * (swaps.rows + TILE), sizeof(int32_t));
  if (swaps.sources) parallel_for(ctx, swaps.batch.count, grain, swap_share, &swaps);
  return swaps.sources != NULL;
}
