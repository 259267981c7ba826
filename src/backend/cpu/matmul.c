// Batched matrix products. The threads share out the batch, and blocks of each product where the
// batch is too small for that. Each block goes to BLAS or to the lane's own kernel.
#include <limits.h>
#include <math.h>

#include "backend/cpu/blas.h"
#include "backend/cpu/drivers.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/openblas.h"
#include "backend/cpu/pool.h"

enum { C, A, B };

// Blocks hold whole strips and vectors of the lane's kernel. Fetching an operand's element costs
// about as much as so many multiplications.
enum { ROW_UNIT = 6, COLUMN_UNIT = 16, COST_OF_A = 32, COST_OF_B = 48 };

typedef struct {
  Product product; // the first of the batch
  Iterator batch;
  const Lane *lane;
  bool uses_blas;
  const ProductAttrs *attrs; // may be NULL
  int64_t height, width;     // of a block
  int64_t row_blocks, column_blocks;
} Products;

// Narrows a product to one of its blocks.
static void take_block(const Products *all, int64_t block, Product *p) {
  int64_t size = dtype_size(all->lane->dtype);
  int64_t row = block / all->column_blocks * all->height;
  int64_t column = block % all->column_blocks * all->width;
  p->m = min_int64(all->height, p->m - row);
  p->n = min_int64(all->width, p->n - column);
  p->a.data = (const char *)p->a.data + row * p->a.row_stride * size;
  p->b.data = (const char *)p->b.data + column * p->b.column_stride * size;
  p->c = (char *)p->c + (row * p->c_stride + column) * size;
  if (p->bias) p->bias = (const char *)p->bias + column * size;
}

// Each thread does so for the block that it has just made, which is still in its cache.
static void activate(const Products *all, const Product *p) {
  int64_t rows_at_once = p->c_stride == p->n ? p->m : 1;
  for (int64_t i = 0; i < p->m; i += rows_at_once) {
    char *row = (char *)p->c + i * p->c_stride * dtype_size(all->lane->dtype);
    all->lane->map(all->attrs->activation, &(Tile){row, {row}, .n = rows_at_once * p->n});
  }
}

// The items are the blocks of all the products.
static void multiply_share(const void *job, Share share) {
  const Products *all = job;
  int64_t blocks = all->row_blocks * all->column_blocks;
  Run item = run_first(&all->batch, share.begin / blocks, all->batch.count, 1);
  int64_t block = share.begin % blocks;
  for (int64_t i = share.begin; i < share.end && !is_interrupted(); i++) {
    Product p = all->product;
    p.a.data = item.data[A];
    p.b.data = item.data[B];
    p.c = item.data[C];
    if (blocks > 1) take_block(all, block, &p);
    if (all->uses_blas) {
      blas_multiply(&p, all->lane->dtype);
    } else {
      all->lane->multiply(&p);
    }
    if (all->attrs) activate(all, &p);
    if (++block < blocks) continue;
    block = 0;
    run_next(&item);
  }
}

static double multiplications(const Product *p) {
  return (double)p->m * (double)p->n * (double)p->k;
}

static int64_t block_length(int64_t extent, int64_t blocks, int64_t unit) {
  return blocks == 1 ? extent : min_int64(divide_up(extent, blocks * unit) * unit, extent);
}

// Of the grids with a block for each thread at most, takes the one whose block is done soonest.
static void cut_blocks(const Context *ctx, Products *all) {
  const Product *p = &all->product;
  int64_t threads = all->batch.count >= 4 * (int64_t)ctx->n_threads ? 1 : ctx->n_threads;
  double work = multiplications(p) * (p->m == 1 || p->n == 1 ? GRAIN_PRODUCT / GRAIN_LIGHT : 1);
  threads = (int64_t)fmax(fmin((double)threads, work / GRAIN_PRODUCT), 1);
  all->row_blocks = all->column_blocks = 1;
  double least = INFINITY;
  for (int64_t rows = threads; rows > 0 && threads > 1; rows--) {
    int64_t height = block_length(p->m, rows, ROW_UNIT);
    int64_t width = block_length(p->n, threads / rows, COLUMN_UNIT);
    double cost = (double)(height + COST_OF_B) * (double)(width + COST_OF_A);
    if (cost >= least) continue;
    least = cost;
    all->height = height;
    all->width = width;
    all->row_blocks = divide_up(p->m, height);
    all->column_blocks = divide_up(p->n, width);
  }
}

static bool blas_can_multiply(const Product *p, const Lane *lane) {
  return dtype_is_float(lane->dtype) && p->k > 0 && p->c_stride <= INT_MAX &&
         blas_can_read(&p->a, p->m, p->k) && blas_can_read(&p->b, p->k, p->n);
}

// Measured over a grid of shapes: BLAS packs both operands, which pays only where every side is
// long, and sooner where the lane's kernel would have to gather the rows of a.
static bool favours_blas(const Product *p) {
  return min_int64(min_int64(p->m, p->n), p->k) >= (p->a.column_stride == 1 ? 1536 : 768);
}

bool cpu_matmul(Context *ctx, const Call *call) {
  Products all;
  all.attrs = call->attrs;
  all.lane = lane_for(call->outputs[0]->dtype);
  Tensor *c = stage_output(ctx, call->outputs[0], all.lane->dtype);
  Tensor *a = stage_matrices(ctx, call->inputs[0], all.lane->dtype);
  Tensor *b = stage_matrices(ctx, call->inputs[1], all.lane->dtype);
  Tensor *bias = call->n_inputs > 2 ? stage_input(ctx, call->inputs[2], all.lane->dtype) : NULL;
  if (!a || !b || !c || (call->n_inputs > 2 && !bias)) return false;

  all.product = (Product){.m = c->shape[c->ndim - 2],
                          .n = c->shape[c->ndim - 1],
                          .k = a->shape[a->ndim - 1],
                          .a = matrix_of(a, false),
                          .b = matrix_of(b, call->op->id == OP_LINEAR),
                          .bias = bias ? tensor_data(bias) : NULL,
                          .c_stride = c->shape[c->ndim - 1]};
  all.uses_blas = blas_can_multiply(&all.product, all.lane) && favours_blas(&all.product) &&
                  blas_has_buffers(ctx->n_threads);
  walk_batch(&all.batch, 3, (Tensor *[]){c, a, b});
  cut_blocks(ctx, &all);
  int64_t blocks = all.row_blocks * all.column_blocks;
  int64_t grain =
      blocks > 1 ? 1 : (int64_t)(GRAIN_PRODUCT / (multiplications(&all.product) + TILE)) + 1;
  parallel_for(ctx, all.batch.count * blocks, grain, multiply_share, &all);
  unstage_output(ctx, call->outputs[0], c);
  return true;
}
