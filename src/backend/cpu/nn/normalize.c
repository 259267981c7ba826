// The normalizations. Sums down the columns are made for blocks of rows, and those are added in
// doubles, so they are accurate and do not depend on the threads.
#include <math.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/pool.h"

enum { X, WEIGHT, BIAS, MEAN, VARIANCE, MOST_OPERANDS };
enum { BLOCK_ROWS = 32 };

typedef struct {
  const NormalizeAttrs *attrs;
  const Lane *lane;
  int64_t rows, columns, block_rows;
  const Tensor *in[MOST_OPERANDS];
  const Tensor *grad; // NULL in the forward pass
  const Tensor *out;
  const Tensor *sums;    // two rows for each block
  const Tensor *factors; // three rows, as `combine_deviations` takes them
} Norm;

static int64_t count_blocks(const Norm *n) { return divide_up(n->rows, n->block_rows); }

static void run_blocks(Context *ctx, const Norm *n, Task task) {
  parallel_for(ctx, count_blocks(n), GRAIN_LIGHT / 2 / (n->block_rows * n->columns) + 1, task, n);
}

static Deviations block_of(const Norm *n, int64_t block) {
  int64_t first = block * n->block_rows;
  return (Deviations){.rows = min_int64(n->block_rows, n->rows - first),
                      .columns = n->columns,
                      .x = address_in(n->in[X], first * n->columns),
                      .x_center = n->in[MEAN] ? tensor_data(n->in[MEAN]) : NULL,
                      .other = n->grad ? address_in(n->grad, first * n->columns) : NULL};
}

static void *block_out(const Norm *n, int64_t block) {
  return address_in(n->out, block * n->block_rows * n->columns);
}

static void rows_share(const void *job, Share share) {
  const Norm *n = job;
  for (int64_t block = share.begin; block < share.end; block++) {
    Deviations d = block_of(n, block);
    NormRows rows = {n->attrs,
                     d.rows,
                     d.columns,
                     d.x,
                     tensor_data(n->in[WEIGHT]),
                     tensor_data(n->in[BIAS]),
                     d.other,
                     block_out(n, block),
                     NULL};
    if (n->grad) {
      clear_elements(n->sums, 2 * block * n->columns, 2 * n->columns);
      rows.sums = address_in(n->sums, 2 * block * n->columns);
    }
    n->lane->normalize_rows(&rows);
  }
}

// Without a gradient, the deviations are multiplied by themselves.
static void sums_share(const void *job, Share share) {
  const Norm *n = job;
  for (int64_t block = share.begin; block < share.end; block++) {
    Deviations d = block_of(n, block);
    if (!d.other) {
      d.other = d.x;
      d.other_center = d.x_center;
    }
    n->lane->sum_deviations(&d, address_in(n->sums, 2 * block * n->columns));
  }
}

static void combine_share(const void *job, Share share) {
  const Norm *n = job;
  for (int64_t block = share.begin; block < share.end; block++) {
    Deviations d = block_of(n, block);
    if (d.other && n->attrs->kind == NORM_RUNNING) {
      // This gradient does not depend on x, which may not be finite. Its zero shifts serve as
      // centers.
      d = (Deviations){d.rows, d.columns, d.other, .x_center = address_in(n->factors, d.columns)};
    }
    n->lane->combine_deviations(&d, tensor_data(n->factors), block_out(n, block));
  }
}

// Runs a task that makes two sums for each column of each block, and gives their totals.
static double *total_blocks(Context *ctx, Norm *n, Task task) {
  int64_t width = 2 * n->columns;
  n->sums = tensor_empty(ctx, &host_backend, n->lane->dtype, &(Shape){2, {count_blocks(n), width}});
  double *totals = scope_zeroed(ctx, width, sizeof(double));
  if (!n->sums || !totals) return NULL;
  run_blocks(ctx, n, task);
  n->lane->reduce_columns(OP_SUM, totals, tensor_data(n->sums), width, count_blocks(n), width);
  return totals;
}

static double column_value(const Norm *n, int operand, int64_t j) {
  return real_at(tensor_data(n->in[operand]), n->lane->dtype, j);
}

// The result, or with the `totals` of a gradient that of x. The first totals become the weight's.
static bool normalize_columns(Context *ctx, Norm *n, double *totals) {
  int64_t columns = n->columns;
  n->factors = tensor_empty(ctx, &host_backend, n->lane->dtype, &(Shape){2, {3, columns}});
  if (!n->factors) return false;
  for (int64_t j = 0; j < columns; j++) {
    double scale = 1 / sqrt(column_value(n, VARIANCE, j) + n->attrs->eps);
    double gain = scale * column_value(n, WEIGHT, j);
    double factors[] = {gain, column_value(n, BIAS, j), gain};
    if (totals) {
      totals[j] *= scale;
      bool moves_moments = n->attrs->kind == NORM_BATCH;
      factors[0] = moves_moments ? -gain * scale * totals[j] / (double)n->rows : gain;
      factors[1] = moves_moments ? -gain * totals[columns + j] / (double)n->rows : 0;
    }
    for (int k = 0; k < 3; k++) {
      set_real(address_in(n->factors, k * columns), n->lane->dtype, j, factors[k]);
    }
  }
  run_blocks(ctx, n, combine_share);
  return true;
}

static bool stage(Context *ctx, const Call *call, int first, Norm *n) {
  const Tensor *x = call->inputs[first];
  *n = (Norm){.attrs = call->attrs,
              .lane = lane_for(x->dtype),
              .rows = x->shape[0],
              .columns = x->shape[1],
              .block_rows = BLOCK_ROWS,
              .out = call->outputs[0]};
  if (first > 0) n->grad = stage_input(ctx, call->inputs[0], x->dtype);
  for (int i = first; i < call->n_inputs; i++) {
    n->in[i - first] = stage_input(ctx, call->inputs[i], x->dtype);
  }
  return !ctx->has_failed;
}

bool cpu_normalize(Context *ctx, const Call *call) {
  Norm n;
  if (!stage(ctx, call, 0, &n)) return false;
  if (n.columns >= GRAIN_HEAVY) n.block_rows = 1;
  if (n.in[MEAN]) return normalize_columns(ctx, &n, NULL);
  run_blocks(ctx, &n, rows_share);
  return true;
}

static void store_totals(const Tensor *to, const double *totals, double factor) {
  for (int64_t j = 0; j < to->numel; j++) {
    set_real(tensor_data(to), to->dtype, j, totals[j] * factor);
  }
}

bool cpu_normalize_backward(Context *ctx, const Call *call) {
  Norm n;
  if (!stage(ctx, call, 1, &n)) return false;
  double *totals = total_blocks(ctx, &n, n.in[MEAN] ? sums_share : rows_share);
  if (!totals || (n.in[MEAN] && n.rows > 0 && !normalize_columns(ctx, &n, totals))) return false;
  store_totals(call->outputs[WEIGHT], totals, 1);
  store_totals(call->outputs[BIAS], totals + n.columns, 1);
  return true;
}

bool cpu_column_variance(Context *ctx, const Call *call) {
  Norm n;
  if (!stage(ctx, call, 0, &n)) return false;
  n.in[MEAN] = n.in[1];
  const double *totals = total_blocks(ctx, &n, sums_share);
  if (totals) store_totals(call->outputs[0], totals, 1 / (double)n.rows);
  return totals != NULL;
}
