#include "backend/gpu/ops/product.h"

#include <limits.h>
#include <string.h>

#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/staging.h"

static int64_t rows_of(const Tensor *x) { return x->shape[x->ndim - 2]; }
static int64_t columns_of(const Tensor *x) { return x->shape[x->ndim - 1]; }

// The step between lines along `dim`, if they are contiguous and apart, or else 0.
static int64_t leading_step(const Tensor *x, int dim, int other) {
  if (x->shape[dim] > 1 && x->strides[dim] != 1) return 0;
  int64_t step = x->shape[other] > 1 ? x->strides[other] : x->shape[dim];
  return step >= x->shape[dim] && step <= INT_MAX ? step : 0;
}

// Whether the tensor's matrices, over the model's batch, are evenly spaced and each as BLAS wants.
static bool describe_matrices(const Tensor *x, const Tensor *model, Matrices *matrices) {
  Walk walk;
  walk_start(&walk, 1);
  walk_row_major(&walk, &x, model, all_dims(model->ndim - 2));
  int64_t by_rows = leading_step(x, x->ndim - 1, x->ndim - 2);
  *matrices = (Matrices){.is_transposed = by_rows == 0,
                         .leading = by_rows ? by_rows : leading_step(x, x->ndim - 2, x->ndim - 1),
                         .stride = walk.rank > 0 ? walk.strides[0][0] : 0};
  return walk.rank <= 1 && matrices->stride >= 0 && matrices->leading > 0;
}

static const Tensor *temporary_batch(Context *ctx, const Tensor *x, const Tensor *model) {
  Shape shape = tensor_shape(model);
  shape.dims[shape.ndim - 2] = rows_of(x);
  shape.dims[shape.ndim - 1] = columns_of(x);
  return temporary_beside(ctx, x, x->dtype, &shape);
}

static const Tensor *readable_by_blas(Context *ctx, const Tensor *x, const Tensor *model) {
  Matrices matrices;
  if (describe_matrices(x, model, &matrices)) return x;
  const Tensor *copy = temporary_batch(ctx, x, model);
  return gpu_copy(ctx, copy, x) ? copy : NULL;
}

const Tensor *as_matrices(Context *ctx, const Tensor *x) {
  return x ? readable_by_blas(ctx, x, x) : NULL;
}

static bool submit(Context *ctx, Multiplication m) {
  Product product = {.is_double = m.c->dtype == DTYPE_FLOAT64,
                     .count = m.c->numel / rows_of(m.c) / columns_of(m.c),
                     .rows = rows_of(m.c),
                     .columns = columns_of(m.c),
                     .depth = columns_of(m.a),
                     .alpha = m.scale,
                     .beta = m.accumulates};
  if (max_int64(max_int64(product.count, product.depth), max_int64(product.rows, product.columns)) >
      INT_MAX) {
    return fail(ctx, "a product of %s by %s has an extent past BLAS's limit of 2^31 - 1",
                tensor_shape_text(m.a).text, tensor_shape_text(m.b).text);
  }
  union {
    Command command;
    char room[sizeof(Command) + 6 * sizeof(Word) + sizeof product];
  } space;
  Command *command = &space.command;
  *command = (Command){.n_buffers = 3, .n_words = 6 + sizeof product / sizeof(Word)};
  const Tensor *tensors[] = {m.a, m.b, m.c};
  for (int i = 0; i < 3; i++) {
    describe_matrices(tensors[i], m.c, &product.of[i]);
    Place place = i < 2 ? place_to_read(tensors[i]) : place_to_write(tensors[i]);
    command->words[i] = place.handle;
    command->words[3 + i] = place.offset;
  }
  memcpy(command->words + 6, &product, sizeof product);
  return queue_submit(ctx, gpu_of(m.c->storage->backend), command);
}

bool gpu_multiply(Context *ctx, Multiplication m) {
  if (!m.a || !m.b || !m.c) return false;
  if (m.c->numel == 0) return true;
  if (m.a->numel == 0) {
    return m.accumulates || gpu_copy(ctx, m.c, tensor_number(ctx, scalar_integer(0)));
  }
  const Tensor *result = m.c;
  Matrices matrices;
  if (!describe_matrices(result, result, &matrices) || matrices.is_transposed) {
    m.c = m.accumulates ? copied_as(ctx, result, result->dtype)
                        : temporary_batch(ctx, result, result);
  }
  m.a = readable_by_blas(ctx, m.a, result);
  m.b = readable_by_blas(ctx, m.b, result);
  return m.a && m.b && m.c && submit(ctx, m) && (m.c == result || gpu_copy(ctx, result, m.c));
}

bool finish_product(Context *ctx, const Tensor *out, const Tensor *sums, const Tensor *bias,
                    OpId activation) {
  PointwiseAttrs dtypes = {sums->dtype, out->dtype};
  Formula formula;
  formula_start(&formula, out->storage->backend);
  int value = formula_read(&formula, sums, dtypes.compute);
  if (bias) {
    int operands[3] = {value, formula_read(&formula, bias, dtypes.compute)};
    value = formula_apply(&formula, OP_ADD, dtypes, operands);
  }
  formula_store(&formula, formula_apply(&formula, activation, dtypes, (int[3]){value}), out);
  formula_map(&formula, out);
  return formula_run(ctx, &formula);
}
