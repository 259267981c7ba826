#include "ops/matmul.h"

#include <inttypes.h>

#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/tangents.h"
#include "ops/view.h"

static bool check_dtypes(Context *ctx, const Tensor *a, const Tensor *b) {
  if (a->dtype != b->dtype) {
    return fail(ctx, "cannot multiply %s by %s; convert one with to()", dtype_name(a->dtype),
                dtype_name(b->dtype));
  }
  return a->dtype != DTYPE_BOOL || fail(ctx, "not defined for bool; convert with to()");
}

static bool refuse_shapes(Context *ctx, const Tensor *a, const Tensor *b, int64_t in_a,
                          int64_t in_b) {
  return fail(ctx, "cannot multiply %s by %s: %" PRId64 " ~= %" PRId64, tensor_shape_text(a).text,
              tensor_shape_text(b).text, in_a, in_b);
}

// Checks the operands as the user gave them, vectors included.
static bool check_operands(Context *ctx, const Tensor *a, const Tensor *b) {
  if (a->ndim == 0 || b->ndim == 0) {
    return fail(ctx, "cannot multiply %s by %s: both need a dimension; use * for a single value",
                tensor_shape_text(a).text, tensor_shape_text(b).text);
  }
  int64_t columns = a->shape[a->ndim - 1];
  int64_t rows = b->shape[b->ndim > 1 ? b->ndim - 2 : 0];
  if (columns != rows) return refuse_shapes(ctx, a, b, columns, rows);
  for (int back = 3; back <= a->ndim && back <= b->ndim; back++) {
    int64_t in_a = a->shape[a->ndim - back];
    int64_t in_b = b->shape[b->ndim - back];
    if (in_a != in_b && in_a != 1 && in_b != 1) return refuse_shapes(ctx, a, b, in_a, in_b);
  }
  return check_dtypes(ctx, a, b);
}

static bool infer_matmul(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  const Tensor *a = call->inputs[0];
  const Tensor *b = call->inputs[1];
  Shape *shape = &layout->shape;
  *shape = shape_of(a->ndim - 2, a->shape);
  if (!shape_broadcast(ctx, shape, b->ndim - 2, b->shape)) return false;
  shape->dims[shape->ndim++] = a->shape[a->ndim - 2];
  shape->dims[shape->ndim++] = b->shape[b->ndim - 1];
  layout->dtype = a->dtype;
  layout_make_row_major(layout);
  return true;
}

static bool is_column_major(const Tensor *x) {
  return !x->is_contiguous && x->strides[x->ndim - 2] == 1;
}

// left right, in the memory order of `model`, so that a gradient needs no transposing later.
static Tensor *product_like(Context *ctx, Tensor *left, Tensor *right, const Tensor *model) {
  if (left && right && (left->numel == 0 || right->numel == 0)) return op_zeros_like(ctx, model);
  if (!is_column_major(model)) return op_matmul(ctx, left, right);
  Tensor *transposed =
      op_matmul(ctx, op_matrix_transpose(ctx, right), op_matrix_transpose(ctx, left));
  return op_matrix_transpose(ctx, transposed);
}

static Tensor *matmul_rule(Context *ctx, const Backward *b) {
  Tensor *other = op_matrix_transpose(ctx, b->inputs[!b->input]);
  if (b->input == 0) return product_like(ctx, b->grad, other, b->inputs[0]);
  return product_like(ctx, other, b->grad, b->inputs[1]);
}

static Tensor *matmul_term(Context *ctx, const Forward *f, int input) {
  if (input == 0) return op_matmul(ctx, f->tangents[0], f->inputs[1]);
  return op_matmul(ctx, f->inputs[0], f->tangents[1]);
}

static Tensor *matmul_tangent(Context *ctx, const Forward *f) {
  return sum_of_terms(ctx, f, matmul_term);
}

// Against one matrix that all the examples share, they are the rows of a single product.
static bool batch_matmul(Context *ctx, MappedCall *batch) {
  Tensor *a = batch->call.inputs[0], *b = batch->call.inputs[1];
  if (b->ndim == 2) return batch_gives(batch, op_matmul(ctx, a, b));
  if (a->ndim > 2 || b->shape[b->ndim - 1] > 1) return batch_matrices(ctx, batch);
  Tensor *rows = op_matmul(ctx, op_matrix_transpose(ctx, b), op_matrix_transpose(ctx, a));
  return batch_gives(batch, op_matrix_transpose(ctx, rows));
}

static const Primitive matmul_op = {.id = OP_MATMUL,
                                    .name = "matmul",
                                    .infer = infer_matmul,
                                    .vjp = matmul_rule,
                                    .jvp = matmul_tangent,
                                    .batch = batch_matmul,
                                    .reads = {READS_SECOND, READS_FIRST}};

// The leading dimensions of x as the rows of one matrix.
static Tensor *as_rows(Context *ctx, Tensor *x) {
  if (x->ndim == 2) return x;
  return x->ndim == 1 ? op_unsqueeze(ctx, x, 0) : op_flatten(ctx, x, 0, x->ndim - 2);
}

// Gives a product of `as_rows(x)` the leading dimensions of x again.
static Tensor *restore_rows(Context *ctx, Tensor *product, const Tensor *x) {
  if (!product || x->ndim == 2) return product;
  Shape shape = tensor_shape(x);
  shape.dims[shape.ndim - 1] = product->shape[1];
  return op_reshape(ctx, product, &shape);
}

static Tensor *multiply(Context *ctx, Tensor *a, Tensor *b) {
  return apply(ctx, &matmul_op, 2, (Tensor *[]){a, b}, NULL, 0);
}

// A batch against one matrix is one tall product. That is faster, and the matrix's gradient is
// then one product too, rather than a batch of them to be summed.
Tensor *op_matmul(Context *ctx, Tensor *a, Tensor *b) {
  if (!a || !b || !check_operands(ctx, a, b)) return NULL;
  if (b->ndim == 1) {
    return op_squeeze(ctx, op_matmul(ctx, a, op_unsqueeze(ctx, b, 1)), dim_bit(a->ndim - 1));
  }
  if (b->ndim == 2 && (a->ndim <= 2 || a->is_contiguous || needs_gradient(ctx, 1, &b))) {
    return restore_rows(ctx, multiply(ctx, as_rows(ctx, a), b), a);
  }
  if (a->ndim == 1) {
    return op_squeeze(ctx, multiply(ctx, op_unsqueeze(ctx, a, 0), b), dim_bit(b->ndim - 2));
  }
  return multiply(ctx, a, b);
}

static bool infer_linear(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  layout->dtype = call->inputs[0]->dtype;
  layout->shape = shape_of(2, (int64_t[]){call->inputs[0]->shape[0], call->inputs[1]->shape[0]});
  layout_make_row_major(layout);
  return true;
}

static Tensor *linear_rule(Context *ctx, const Backward *b) {
  if (b->input == 2) return b->grad;
  if (b->input == 0) return product_like(ctx, b->grad, b->inputs[1], b->inputs[0]);
  return product_like(ctx, op_matrix_transpose(ctx, b->grad), b->inputs[0], b->inputs[1]);
}

static bool decompose_linear(Context *ctx, const Call *call) {
  Tensor *weight = op_matrix_transpose(ctx, op_widen(ctx, call->inputs[1]));
  Tensor *y = op_matmul(ctx, op_widen(ctx, call->inputs[0]), weight);
  if (call->n_inputs > 2) y = op_add(ctx, y, call->inputs[2]);
  call->outputs[0] = op_like(ctx, y, call->inputs[0]);
  return call->outputs[0] != NULL;
}

static Tensor *linear_term(Context *ctx, const Forward *f, int input) {
  if (input == 2) return f->tangents[2];
  if (input == 0) return op_linear(ctx, f->tangents[0], f->inputs[1], NULL);
  return op_linear(ctx, f->inputs[0], f->tangents[1], NULL);
}

static Tensor *linear_layer_tangent(Context *ctx, const Forward *f) {
  return sum_of_terms(ctx, f, linear_term);
}

static bool batch_linear(Context *ctx, MappedCall *b) {
  Tensor **inputs = b->call.inputs;
  bool has_bias = b->call.n_inputs > 2;
  bool maps_bias = has_bias && b->is_mapped[2];
  if (!b->is_mapped[1] && !maps_bias) {
    return batch_gives(b, op_linear(ctx, inputs[0], inputs[1], has_bias ? &inputs[2] : NULL));
  }
  if (maps_bias) inputs[2] = op_unsqueeze(ctx, inputs[2], 1);
  return decompose_linear(ctx, &b->call);
}

static const Primitive linear_op = {.id = OP_LINEAR,
                                    .name = "linear",
                                    .infer = infer_linear,
                                    .vjp = linear_rule,
                                    .jvp = linear_layer_tangent,
                                    .batch = batch_linear,
                                    .reads = {READS_SECOND, READS_FIRST},
                                    .decompose = decompose_linear};

static bool check_linear(Context *ctx, const Tensor *x, const Tensor *weight) {
  if (!check_has_dims(ctx, x) || !weight) return false;
  if (weight->ndim != 1 && weight->ndim != 2) {
    return fail(ctx, "the weight must be a matrix, not shape %s", tensor_shape_text(weight).text);
  }
  int64_t given = x->shape[x->ndim - 1];
  int64_t wanted = weight->shape[weight->ndim - 1];
  if (given != wanted) {
    return fail(ctx,
                "an input of shape %s does not suit a weight of shape %s: %" PRId64 " ~= %" PRId64,
                tensor_shape_text(x).text, tensor_shape_text(weight).text, given, wanted);
  }
  return check_dtypes(ctx, x, weight);
}

Tensor *op_linear(Context *ctx, Tensor *x, Tensor *weight, Tensor *const *bias) {
  if (!check_linear(ctx, x, weight) || (bias && !*bias)) return NULL;
  bool fuses_bias = bias && weight->ndim == 2 && (*bias)->dtype == x->dtype &&
                    tensor_has_shape(*bias, 1, weight->shape);
  Tensor *y;
  if (weight->ndim == 1) {
    y = op_matmul(ctx, x, weight);
  } else {
    Tensor *inputs[] = {as_rows(ctx, x), weight, fuses_bias ? *bias : NULL};
    y = restore_rows(ctx, apply(ctx, &linear_op, 2 + fuses_bias, inputs, NULL, 0), x);
  }
  return bias && !fuses_bias ? op_add(ctx, y, op_expand_like(ctx, *bias, y)) : y;
}

Tensor *op_outer(Context *ctx, Tensor *a, Tensor *b) {
  return op_mul(ctx, op_unsqueeze(ctx, a, 1), b);
}

// Adds the rank's worth of extents of 1 in front, as broadcasting would.
static int64_t extent_at(const Tensor *x, int ndim, int dim) {
  return dim < ndim - x->ndim ? 1 : x->shape[dim - (ndim - x->ndim)];
}

// A broadcast product, with each dimension of b just inside the same one of a.
Tensor *op_kron(Context *ctx, Tensor *a, Tensor *b) {
  if (!a || !b) return NULL;
  Shape result = {.ndim = a->ndim > b->ndim ? a->ndim : b->ndim};
  Shape spread_a = {0}, spread_b = {0};
  for (int d = 0; d < result.ndim; d++) {
    int64_t extents[] = {extent_at(a, result.ndim, d), extent_at(b, result.ndim, d)};
    if (!multiply_extents(ctx, extents[0], extents[1], &result.dims[d])) return NULL;
    for (int own = 0; own < 2; own++) {
      if (extents[own] == 1) continue;
      if (!shape_insert(ctx, &spread_a, spread_a.ndim, own == 0 ? extents[0] : 1)) return NULL;
      spread_b.dims[spread_b.ndim++] = own == 1 ? extents[1] : 1;
    }
  }
  DType dtype = promoted_dtype(ctx, 2, (Tensor *[]){a, b});
  Tensor *product = op_mul(ctx, op_reshape(ctx, a, &spread_a), op_reshape(ctx, b, &spread_b));
  return op_reshape(ctx, op_cast(ctx, product, dtype), &result);
}

Tensor *op_trace(Context *ctx, Tensor *x) {
  if (x && x->ndim != 2) {
    return fail(ctx, "needs a matrix, not shape %s", tensor_shape_text(x).text);
  }
  return op_reduce_all(ctx, OP_SUM, op_diagonal(ctx, x, 0, 0, 1));
}

// x as a matrix whose rows run over the summed dimensions. Its other extents join `free`.
static Tensor *summed_as_rows(Context *ctx, Tensor *x, int count, const int *dims, Shape *free) {
  int front[MAX_RANK];
  for (int i = 0; i < count; i++) front[i] = i;
  Tensor *moved = op_movedim(ctx, x, count, dims, front);
  if (!moved) return NULL;
  Shape matrix = {2, {1, 1}};
  for (int d = 0; d < moved->ndim; d++) {
    matrix.dims[d >= count] *= moved->shape[d];
    if (d >= count && !shape_insert(ctx, free, free->ndim, moved->shape[d])) return NULL;
  }
  return op_reshape(ctx, moved, &matrix);
}

Tensor *op_tensordot(Context *ctx, Tensor *a, Tensor *b, int count, const int *a_dims,
                     const int *b_dims) {
  for (int i = 0; a && b && i < count; i++) {
    int64_t in_a = a->shape[a_dims[i]];
    int64_t in_b = b->shape[b_dims[i]];
    if (in_a == in_b) continue;
    if (in_a != 1 && in_b != 1) return refuse_shapes(ctx, a, b, in_a, in_b), NULL;
    // An extent of 1 broadcasts, which comes to summing the other operand first.
    if (in_a == 1) b = op_like(ctx, op_reduce(ctx, OP_SUM, b, dim_bit(b_dims[i]), true), b);
    if (in_b == 1) a = op_like(ctx, op_reduce(ctx, OP_SUM, a, dim_bit(a_dims[i]), true), a);
  }
  Shape result = {0};
  Tensor *left = op_matrix_transpose(ctx, summed_as_rows(ctx, a, count, a_dims, &result));
  Tensor *right = summed_as_rows(ctx, b, count, b_dims, &result);
  return op_reshape(ctx, op_matmul(ctx, left, right), &result);
}
