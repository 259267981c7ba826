#include "backend/gpu/drivers/clblast.h"

#include "backend/gpu/drivers/library.h"

// From a size that depends on the device, CLBlast's batched routine takes another path, which
// ignores the offset and the stride of a matrix that needs no padding. So it gets only products
// that are smaller than that on every device, and only as many as are worth compiling it for.
enum { LEAST_INDIRECT_SIDE = 64, LEAST_BATCH = 16 };

#define SYMBOL(name) \
  { #name, offsetof(OpenClApi, name) }

bool clblast_load(Context *ctx, OpenClApi *api) {
  static const Symbol symbols[] = {SYMBOL(CLBlastSgemm),
                                   SYMBOL(CLBlastDgemm),
                                   SYMBOL(CLBlastSgemmStridedBatched),
                                   SYMBOL(CLBlastDgemmStridedBatched),
                                   {0}};
  return load_library(ctx, (Library){"libclblast.so.1", "the package libclblast1", symbols}, api);
}

// All counts are of elements.
typedef struct {
  void *buffer;
  size_t offset, leading, stride;
  int form;
} Operand;

typedef struct {
  const Product *product;
  size_t rows, columns, depth;
  Operand a, b, c;
} Gemm;

static Operand operand_of(const Command *command, int i) {
  const Product *p = product_of(command);
  return (Operand){(void *)(uintptr_t)command->words[i],
                   command->words[3 + i] / (p->is_double ? sizeof(double) : sizeof(float)),
                   (size_t)p->of[i].leading, (size_t)p->of[i].stride,
                   p->of[i].is_transposed ? CLBLAST_TRANSPOSED : CLBLAST_AS_IT_IS};
}

// CLBlast's kernels count the elements of a buffer in an int.
static bool is_within_reach(const Gemm *g, Operand x, size_t rows, size_t columns) {
  size_t last = x.offset + (size_t)(g->product->count - 1) * x.stride;
  return last + (x.form == CLBLAST_TRANSPOSED ? columns : rows) * x.leading <= INT32_MAX;
}

static int multiply_one(const OpenClApi *api, void *queue, const Gemm *g, size_t i) {
  const Product *p = g->product;
  Operand a = g->a, b = g->b, c = g->c;
  a.offset += i * a.stride;
  b.offset += i * b.stride;
  c.offset += i * c.stride;
  if (p->is_double) {
    return api->CLBlastDgemm(CLBLAST_ROW_MAJOR, a.form, b.form, g->rows, g->columns, g->depth,
                             p->alpha, a.buffer, a.offset, a.leading, b.buffer, b.offset, b.leading,
                             p->beta, c.buffer, c.offset, c.leading, &queue, NULL);
  }
  return api->CLBlastSgemm(CLBLAST_ROW_MAJOR, a.form, b.form, g->rows, g->columns, g->depth,
                           (float)p->alpha, a.buffer, a.offset, a.leading, b.buffer, b.offset,
                           b.leading, (float)p->beta, c.buffer, c.offset, c.leading, &queue, NULL);
}

static int multiply_batch(const OpenClApi *api, void *queue, const Gemm *g) {
  const Product *p = g->product;
  Operand a = g->a, b = g->b, c = g->c;
  if (p->is_double) {
    return api->CLBlastDgemmStridedBatched(
        CLBLAST_ROW_MAJOR, a.form, b.form, g->rows, g->columns, g->depth, p->alpha, a.buffer,
        a.offset, a.leading, a.stride, b.buffer, b.offset, b.leading, b.stride, p->beta, c.buffer,
        c.offset, c.leading, c.stride, (size_t)p->count, &queue, NULL);
  }
  return api->CLBlastSgemmStridedBatched(
      CLBLAST_ROW_MAJOR, a.form, b.form, g->rows, g->columns, g->depth, (float)p->alpha, a.buffer,
      a.offset, a.leading, a.stride, b.buffer, b.offset, b.leading, b.stride, (float)p->beta,
      c.buffer, c.offset, c.leading, c.stride, (size_t)p->count, &queue, NULL);
}

static bool suits_batching(const Product *p) {
  double volume = (double)p->rows * (double)p->columns * (double)p->depth;
  return p->count >= LEAST_BATCH &&
         volume < LEAST_INDIRECT_SIDE * LEAST_INDIRECT_SIDE * LEAST_INDIRECT_SIDE;
}

bool clblast_multiply(Context *ctx, const OpenClApi *api, void *queue, const Command *command) {
  const Product *p = product_of(command);
  Gemm g = {p,
            (size_t)p->rows,
            (size_t)p->columns,
            (size_t)p->depth,
            operand_of(command, 0),
            operand_of(command, 1),
            operand_of(command, 2)};
  if (!is_within_reach(&g, g.a, g.rows, g.depth) || !is_within_reach(&g, g.b, g.depth, g.columns) ||
      !is_within_reach(&g, g.c, g.rows, g.columns)) {
    return fail(ctx, "CLBlast cannot multiply past the first 2^31 elements of a block of memory");
  }
  int status = suits_batching(p) ? multiply_batch(api, queue, &g) : 0;
  for (size_t i = 0; !suits_batching(p) && status == 0 && i < (size_t)p->count; i++) {
    status = multiply_one(api, queue, &g, i);
  }
  return status == 0 || fail(ctx, "CLBlast could not multiply (error %d)", status);
}
