#include "backend/cpu/lapack/batch.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/pool.h"

// In multiplications: what a call costs before any, and what is worth another of wick's threads.
static const double call_cost = 1 << 11, thread_grain = 1 << 17;

// Measured: below this size OpenBLAS's threads slow its factorizations down.
static const double threaded_size = 1 << 26;

enum { CACHE_LINE = 64 };

typedef struct {
  int64_t offset;
  const char *text;
} Fault;

typedef struct {
  Routine routine;
  Problem first;
  int64_t steps[MAX_ARRAYS]; // bytes from one matrix's array to the next one's
  char *workspaces;          // one for each part
  int64_t work_bytes, workspace_bytes;
  Fault *faults; // the first of each part
} Job;

static void run_share(const void *opaque, Share share) {
  const Job *job = opaque;
  Problem problem = job->first;
  char *workspace = job->workspaces + share.part * job->workspace_bytes;
  problem.work = workspace;
  problem.integers = (lapack_int *)(workspace + job->work_bytes);
  Fault fault = {0};
  for (int64_t i = share.begin; i < share.end && !fault.text && !is_interrupted(); i++) {
    for (int k = 0; k < MAX_ARRAYS; k++) {
      if (problem.arrays[k]) problem.arrays[k] = (char *)job->first.arrays[k] + i * job->steps[k];
    }
    fault = (Fault){i, job->routine(&problem)};
  }
  job->faults[share.part] = fault;
}

static int64_t whole_lines(int64_t bytes) { return divide_up(bytes, CACHE_LINE) * CACHE_LINE; }

// LAPACK gives the size as a float, which in float32 may have been rounded down.
static bool size_workspace(Context *ctx, Job *job) {
  Element wanted = {0};
  Problem query = job->first;
  query.work = &wanted;
  query.integers = &job->first.integers_size;
  query.work_size = query.integers_size = WORK_QUERY;
  job->routine(&query);
  double size = ceil(real_at(&wanted, query.dtype, 0) * (1 + FLT_EPSILON));
  if (!(size >= 1 && size <= INT_MAX)) {
    return fail(ctx, "a %d by %d matrix is too large for LAPACK's 32-bit integers", query.m,
                query.n);
  }
  job->first.work_size = (lapack_int)size;
  job->work_bytes = whole_lines(job->first.work_size * dtype_size(query.dtype));
  job->workspace_bytes =
      job->work_bytes + whole_lines(job->first.integers_size * (int64_t)sizeof(lapack_int));
  return true;
}

static Job describe(const Call *call, const Batch *batch, int64_t count) {
  const Tensor *a = call->inputs[0];
  Job job = {.routine = batch->routine,
             .first = {.call = call,
                       .dtype = a->dtype,
                       .m = (lapack_int)a->shape[a->ndim - 2],
                       .n = (lapack_int)a->shape[a->ndim - 1]}};
  for (int k = 0; k < MAX_ARRAYS; k++) {
    const Tensor *array = batch->arrays[k];
    if (!array) continue;
    job.first.arrays[k] = tensor_data(array);
    job.steps[k] = array->numel / count * dtype_size(array->dtype);
  }
  return job;
}

bool run_batch(Context *ctx, const Call *call, const Batch *batch) {
  Shape shape = shape_of(call->inputs[0]->ndim - 2, call->inputs[0]->shape);
  int64_t count;
  if (!shape_count(ctx, &shape, &count)) return false;
  Job job = describe(call, batch, count);
  double m = job.first.m, n = job.first.n;
  double size = m * n * fmin(m, n);
  int64_t grain = (int64_t)(thread_grain / ((size + call_cost) * batch->cost)) + 1;
  int parts = count_parts(ctx, count, grain);
  bool has_idle_threads = count == 1 && ctx->n_threads > 1;
  bool is_shared = has_idle_threads && batch->uses_pool;
  int callers = is_shared && size >= thread_grain ? ctx->n_threads : parts;
  if (!batch->is_in_lane && !blas_require_buffers(ctx, callers)) return false;
  if (batch->needs_work && !size_workspace(ctx, &job)) return false;
  job.workspaces = scope_allocate(ctx, parts, (size_t)job.workspace_bytes);
  job.faults = scope_allocate(ctx, parts, sizeof(Fault));
  if (!job.workspaces || !job.faults) return false;

  if (is_shared) job.first.pool = ctx;
  bool is_blas_threaded =
      has_idle_threads && !is_shared && size >= threaded_size && blas_take_threads(ctx->n_threads);
  parallel_for(ctx, count, grain, run_share, &job);
  if (is_blas_threaded) blas_return_threads();
  for (const Fault *fault = job.faults; fault < job.faults + parts; fault++) {
    if (fault->text) return refuse_matrix(ctx, &shape, fault->offset, fault->text);
  }
  return true;
}

Tensor *new_matrices(Context *ctx, const Tensor *model, int64_t rows, int64_t columns) {
  Layout layout = {.dtype = model->dtype, .shape = tensor_shape(model)};
  layout.shape.dims[model->ndim - 2] = rows;
  layout.shape.dims[model->ndim - 1] = columns;
  layout_make_column_major(&layout);
  return tensor_new(ctx, model->backend, &layout);
}

Tensor *corner(Context *ctx, const Tensor *matrices, int64_t rows, int64_t columns) {
  if (!matrices) return NULL;
  Layout layout;
  tensor_layout(matrices, &layout);
  layout.shape.dims[matrices->ndim - 2] = rows;
  layout.shape.dims[matrices->ndim - 1] = columns;
  return tensor_view(ctx, matrices, &layout);
}

Tensor *working_copy(Context *ctx, const Tensor *matrices) {
  const int64_t *shape = matrices->shape + matrices->ndim - 2;
  Tensor *copy = new_matrices(ctx, matrices, shape[0], shape[1]);
  if (copy) copy_values(ctx, copy, matrices);
  return copy;
}
