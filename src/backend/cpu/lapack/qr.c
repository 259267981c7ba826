// QR factorization. A small or narrow matrix goes to LAPACK whole. The others go by panels, each
// factored recursively, which lets the pool share the columns that their reflectors act on.
#include <math.h>
#include <string.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/lapack/batch.h"
#include "backend/cpu/lapack/lapack.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/pool.h"

// WORKING is A, then R above its reflectors, and at last Q. It is whichever of the two outputs is
// wide enough for A, or a copy if Q is not wanted.
enum { WORKING, SCALES, R, Q };

// Measured: panels gain from this side on, and most at this width.
enum { PANELED_SIDE = 96, BLOCK_WIDTH = 32 };

static lapack_int rows_of_r(const Problem *p) {
  const Tensor *r = p->call->outputs[0];
  return (lapack_int)r->shape[r->ndim - 2];
}

// Moves R, and the reflectors if Q is wanted, to their own arrays.
static void part_factors(const Problem *p) {
  int64_t size = dtype_size(p->dtype);
  int64_t rows = rows_of_r(p);
  if (p->arrays[Q] && p->arrays[Q] != p->arrays[WORKING]) {
    memcpy(p->arrays[Q], p->arrays[WORKING], (size_t)(size * p->m * p->m));
  }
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
  LAPACK(p, orgqr, p->m, rows_of_r(p), lesser_side(p), p->arrays[Q], p->m, p->arrays[SCALES],
         p->work, p->work_size);
}

static void query_qr(const Problem *p) {
  Element wanted = {0};
  reflect(p, &wanted);
  if (p->arrays[Q]) multiply_reflectors(p);
  set_real(p->work, p->dtype, 0,
           fmax(real_at(p->work, p->dtype, 0), real_at(&wanted, p->dtype, 0)));
}

static const char *factor_whole(const Problem *p) {
  if (is_query(p)) {
    query_qr(p);
    return NULL;
  }
  reflect(p, p->work);
  part_factors(p);
  if (p->arrays[Q]) multiply_reflectors(p);
  return NULL;
}

// The reflectors of the columns [first, first + width) as one, I - V T V^T, which is to act on the
// columns [column, end) of an array.
typedef struct {
  const Problem *problem;
  lapack_int first, width;
  void *v, *t;
  char transpose;
  int array;
  int64_t column, end;
} Block;

// The workspace is in lines of a block's width: one for each reflector, which hold every T; one for
// each column that a block acts on; and one for each row of a copy of V.
static void *work_line(const Problem *p, int64_t line) {
  int64_t width = min_int64(BLOCK_WIDTH, lesser_side(p));
  return (char *)p->work + line * width * dtype_size(p->dtype);
}

static int64_t lines_before_copy(const Problem *p) {
  return lesser_side(p) + max_int64(p->n, rows_of_r(p));
}

static Block block_at(const Problem *p, int array, lapack_int first) {
  return (Block){.problem = p,
                 .first = first,
                 .width = (lapack_int)min_int64(BLOCK_WIDTH, lesser_side(p) - first),
                 .v = element_at(p, array, first + (int64_t)first * p->m),
                 .t = work_line(p, first),
                 .array = array};
}

// The items are strips of columns.
static void apply_share(const void *job, Share share) {
  const Block *block = job;
  const Problem *p = block->problem;
  int64_t column = block->column + share.begin * STRIP;
  int64_t end = min_int64(block->column + share.end * STRIP, block->end);
  lapack_int count = (lapack_int)(end - column);
  LAPACK(p, larfb, 'L', block->transpose, 'F', 'C', p->m - block->first, count, block->width,
         block->v, p->m, block->t, block->width,
         element_at(p, block->array, block->first + column * p->m), p->m,
         work_line(p, lesser_side(p) + column), count);
}

static void apply_block(Block block, char transpose, int64_t column, int64_t end) {
  block.transpose = transpose;
  block.column = column;
  block.end = end;
  int64_t strips = divide_up(end - column, STRIP);
  if (strips == 0 || is_interrupted()) return;
  if (block.problem->pool) {
    parallel_for(block.problem->pool, strips, 1, apply_share, &block);
  } else {
    apply_share(&block, (Share){.end = strips});
  }
}

static void reflect_by_panels(const Problem *p) {
  for (lapack_int first = 0; first < lesser_side(p); first += BLOCK_WIDTH) {
    Block block = block_at(p, WORKING, first);
    LAPACK(p, geqrt3, p->m - first, block.width, block.v, p->m, block.t, block.width);
    apply_block(block, 'T', first + block.width, p->n);
  }
}

static void start_from_identity(const Problem *p, lapack_int first, lapack_int count) {
  int64_t top = (int64_t)first * p->m;
  LAPACK(p, laset, 'A', first, count, 0, 0, element_at(p, Q, top), p->m);
  LAPACK(p, laset, 'A', p->m - first, count, 0, 1, element_at(p, Q, top + first), p->m);
}

// The blocks act on the identity, the last one first, so that none touches the columns before it.
static void multiply_by_panels(const Problem *p) {
  lapack_int side = lesser_side(p);
  if (side < rows_of_r(p)) start_from_identity(p, side, rows_of_r(p) - side);
  void *copy = work_line(p, lines_before_copy(p));
  for (lapack_int first = side - 1 - (side - 1) % BLOCK_WIDTH; first >= 0; first -= BLOCK_WIDTH) {
    Block block = block_at(p, Q, first);
    LAPACK(p, lacpy, 'A', p->m - first, block.width, block.v, p->m, copy, p->m);
    block.v = copy;
    start_from_identity(p, first, block.width);
    apply_block(block, 'N', first, rows_of_r(p));
  }
}

static const char *factor_by_panels(const Problem *p) {
  if (is_query(p)) {
    int64_t lines = lines_before_copy(p) + (p->arrays[Q] ? p->m : 0);
    set_real(p->work, p->dtype, 0, (double)(lines * min_int64(BLOCK_WIDTH, lesser_side(p))));
    return NULL;
  }
  reflect_by_panels(p);
  part_factors(p);
  if (p->arrays[Q]) multiply_by_panels(p);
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
  bool has_panels = n >= PANELED_SIDE && m * n / PANELED_SIDE >= PANELED_SIDE;
  return run_batch(ctx, call,
                   &(Batch){.routine = has_panels ? factor_by_panels : factor_whole,
                            .needs_work = true,
                            .uses_pool = has_panels,
                            .cost = 5,
                            .arrays = {working, scales, call->outputs[0], q}});
}
