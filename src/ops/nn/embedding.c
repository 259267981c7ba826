#include "ops/nn/embedding.h"

#include "ops/convert.h"
#include "ops/create.h"
#include "ops/index.h"
#include "ops/pointwise_rules.h"
#include "ops/reduce.h"
#include "ops/view.h"

static bool infer_frozen(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  tensor_layout(call->inputs[0], layout);
  return true;
}

// Unlike a detached tensor, it follows its input when a graph runs again.
static const Primitive frozen_op = {.id = OP_IDENTITY,
                                    .name = "padding_idx",
                                    .kind = KIND_VIEW,
                                    .infer = infer_frozen,
                                    .vjp = flat_rule,
                                    .jvp = symmetric_tangent,
                                    .batch = batch_leading};

Tensor *op_embedding(Context *ctx, Tensor *ids, Tensor *weight, const int64_t *padding) {
  if (weight->ndim != 2) {
    return fail(ctx, "the weight must be a matrix, not shape %s", tensor_shape_text(weight).text);
  }
  Tensor *rows = op_take_rows(ctx, weight, ids, POSITION_ID);
  if (!rows || !padding) return rows;
  int64_t row;
  if (!resolve_position(ctx, *padding, weight->shape[0], 0, POSITION_INDEX, &row)) {
    extend_error(ctx, " (in padding_idx)");
    return NULL;
  }
  Tensor *is_padding = op_binary(ctx, OP_EQ, ids, integer(ctx, row + 1));
  Tensor *frozen = apply(ctx, &frozen_op, 1, &rows, NULL, 0);
  return op_where(ctx, op_unsqueeze(ctx, is_padding, ids->ndim), frozen, rows);
}

static bool count_classes(Context *ctx, Tensor *labels, int64_t *count) {
  if (labels->numel == 0) return fail(ctx, "there are no labels, so num_classes is needed");
  Scalar largest;
  if (!read_item(ctx, op_reduce_all(ctx, OP_AMAX, labels), &largest)) return false;
  *count = max_int64(largest.integer, 1);
  return true;
}

Tensor *op_one_hot(Context *ctx, Tensor *labels, int64_t n_classes) {
  if (!check_index_dtype(ctx, labels)) return NULL;
  if (n_classes == -1 && !count_classes(ctx, labels, &n_classes)) return NULL;
  if (!check_at_least(ctx, "num_classes", n_classes, 1)) return NULL;
  Tensor *classes = op_positions(ctx, labels->backend, n_classes);
  Tensor *checked = op_take_rows(ctx, classes, labels, POSITION_LABEL);
  Tensor *is_hot = op_binary(ctx, OP_EQ, op_unsqueeze(ctx, checked, labels->ndim), classes);
  return op_cast(ctx, is_hot, DTYPE_INT64);
}
