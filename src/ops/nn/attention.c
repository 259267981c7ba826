// Scaled dot-product attention. The fused op never holds all the scores: its gradient, a fused op
// as well, computes them again. Dropout and a mask that needs a gradient take the plain formula.
#include "ops/nn/attention.h"

#include <inttypes.h>
#include <math.h>

#include "ops/arrange.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/matmul.h"
#include "ops/pointwise.h"
#include "ops/random.h"
#include "ops/reduce.h"
#include "ops/softmax.h"
#include "ops/view.h"

enum { QUERY, KEY, VALUE, MASK };

static int64_t length_of(const Tensor *x) { return x->shape[x->ndim - 2]; }
static int64_t width_of(const Tensor *x) { return x->shape[x->ndim - 1]; }

static Tensor *hide_future(Context *ctx, Tensor *scores, int64_t horizon) {
  if (!scores || horizon >= width_of(scores)) return scores;
  Tensor *queries = op_unsqueeze(ctx, op_positions(ctx, scores->backend, length_of(scores)), 1);
  Tensor *keys = op_positions(ctx, scores->backend, width_of(scores));
  Tensor *is_past = op_binary(ctx, OP_LT, keys, op_add(ctx, queries, integer(ctx, horizon)));
  return op_where(ctx, is_past, scores, real(ctx, -INFINITY));
}

static Tensor *weights_of(Context *ctx, Tensor *const *inputs, int n_inputs,
                          const AttentionAttrs *attrs) {
  Tensor *scores = op_matmul(ctx, inputs[QUERY], op_matrix_transpose(ctx, inputs[KEY]));
  scores = op_scale(ctx, scores, attrs->scale);
  if (n_inputs > MASK) scores = op_add(ctx, scores, inputs[MASK]);
  scores = hide_future(ctx, scores, attrs->horizon);
  if (!scores) return NULL;
  int last = scores->ndim - 1;
  Tensor *is_hidden = op_binary(ctx, OP_EQ, scores, real(ctx, -INFINITY));
  Tensor *is_blind = op_reduce_truth(ctx, OP_AMIN, is_hidden, dim_bit(last), true);
  Tensor *weights = op_softmax(ctx, op_where(ctx, is_blind, real(ctx, 0), scores), last);
  return op_where(ctx, is_blind, real(ctx, 0), weights);
}

static bool decompose_attention(Context *ctx, const Call *call) {
  Tensor *weights = weights_of(ctx, call->inputs, call->n_inputs, call->attrs);
  call->outputs[0] = op_matmul(ctx, weights, call->inputs[VALUE]);
  return call->outputs[0] != NULL;
}

static bool decompose_backward(Context *ctx, const Call *call) {
  const AttentionAttrs *attrs = call->attrs;
  Tensor *grad = call->inputs[0], **inputs = call->inputs + 1;
  Tensor *weights = weights_of(ctx, inputs, call->n_inputs - 1, attrs);
  Tensor *pull = op_matmul(ctx, grad, op_matrix_transpose(ctx, inputs[VALUE]));
  Tensor *mean = op_reduce(ctx, OP_SUM, op_mul(ctx, pull, weights), dim_bit(grad->ndim - 1), true);
  Tensor *slopes = op_scale(ctx, op_mul(ctx, weights, op_sub(ctx, pull, mean)), attrs->scale);
  call->outputs[QUERY] = op_matmul(ctx, slopes, inputs[KEY]);
  call->outputs[KEY] = op_matmul(ctx, op_matrix_transpose(ctx, slopes), inputs[QUERY]);
  call->outputs[VALUE] = op_matmul(ctx, op_matrix_transpose(ctx, weights), grad);
  return !ctx->has_failed;
}

// In the model's order, so that heads which were split by a view can be merged by one.
static void lay_out_like(const Tensor *model, int64_t width, Layout *layout) {
  int64_t order[MAX_RANK] = {0};
  for (int d = 0; d < model->ndim - 1 && !tensor_overlaps_itself(model); d++) {
    order[d] = model->strides[d];
  }
  tensor_layout(model, layout);
  layout->shape.dims[model->ndim - 1] = width;
  layout_make_dense_like(layout, order);
}

static bool infer_attention(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  lay_out_like(call->inputs[QUERY], width_of(call->inputs[VALUE]), layout);
  return true;
}

static bool infer_backward(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx;
  lay_out_like(call->inputs[1 + output], width_of(call->inputs[1 + output]), layout);
  return true;
}

static const Primitive backward_op = {.id = OP_ATTENTION_BACKWARD,
                                      .name = "attention_backward",
                                      .infer = infer_backward,
                                      .decompose = decompose_backward};

static bool attention_rule(Context *ctx, const Backward *b, Tensor **grads) {
  return apply_backward_op(ctx, &backward_op, b, sizeof(AttentionAttrs), 3, grads);
}

static const Primitive attention_op = {.id = OP_ATTENTION,
                                       .name = "attention",
                                       .infer = infer_attention,
                                       .joint_vjp = attention_rule,
                                       .reads = {READS_ALL, READS_ALL, READS_ALL},
                                       .decompose = decompose_attention};

static bool check_operands(Context *ctx, const Attention *a) {
  const Tensor *q = a->query, *k = a->key, *v = a->value;
  if (!check_float(ctx, q)) return false;
  if (k->dtype != q->dtype || v->dtype != q->dtype) {
    return fail(ctx, "the query, key and value are %s, %s and %s; convert them with to()",
                dtype_name(q->dtype), dtype_name(k->dtype), dtype_name(v->dtype));
  }
  int least = a->groups_heads ? 3 : 2;
  if (q->ndim < least || k->ndim < least || v->ndim < least || width_of(q) != width_of(k) ||
      length_of(k) != length_of(v)) {
    return fail(ctx,
                "the query, key and value must have shapes [..., L, E], [..., S, E] and "
                "[..., S, V]%s, not %s, %s and %s",
                a->groups_heads ? " with heads" : "", tensor_shape_text(q).text,
                tensor_shape_text(k).text, tensor_shape_text(v).text);
  }
  if (a->causality == CAUSAL_SQUARE && length_of(q) != length_of(k)) {
    return fail(ctx,
                "is_causal = true needs as many queries as keys, not %" PRId64 " and %" PRId64
                "; say \"upper_left\", or for a key-value cache \"lower_right\"",
                length_of(q), length_of(k));
  }
  return true;
}

static Tensor *repeat_heads(Context *ctx, Tensor *x, const Tensor *query) {
  int64_t heads = x->shape[x->ndim - 3], wanted = query->shape[query->ndim - 3];
  if (heads == wanted || heads == 1) return x;
  if (heads == 0 || wanted % heads != 0) {
    return fail(ctx, "%" PRId64 " heads of queries cannot share %" PRId64 " evenly", wanted, heads);
  }
  return op_repeat_each(ctx, x, x->ndim - 3, wanted / heads);
}

// Floats to add, with a column for each key.
static Tensor *additive_mask(Context *ctx, Tensor *mask, Tensor *const *inputs) {
  Shape scores = tensor_shape(inputs[QUERY]);
  scores.dims[scores.ndim - 1] = length_of(inputs[KEY]);
  bool fits = mask->ndim <= scores.ndim;
  for (int back = 1; fits && back <= mask->ndim; back++) {
    int64_t extent = mask->shape[mask->ndim - back];
    fits = extent == 1 || extent == scores.dims[scores.ndim - back];
  }
  if (!fits || dtype_category(mask->dtype) == CATEGORY_INTEGER) {
    return fail(ctx,
                "the mask must be bool or float, and broadcast to the scores' shape %s, but is "
                "%s of shape %s",
                shape_text(&scores).text, dtype_name(mask->dtype), tensor_shape_text(mask).text);
  }
  Shape own = mask->ndim > 0 ? tensor_shape(mask) : (Shape){1, {1}};
  own.dims[own.ndim - 1] = length_of(inputs[KEY]);
  if (mask->dtype == DTYPE_BOOL) {
    mask = op_where(ctx, mask, op_like(ctx, real(ctx, 0), inputs[QUERY]), real(ctx, -INFINITY));
  }
  return op_expand(ctx, op_like(ctx, mask, inputs[QUERY]), &own);
}

static bool share_batch(Context *ctx, Tensor **inputs) {
  Shape batch = {0};
  for (int i = QUERY; i <= VALUE; i++) {
    if (!inputs[i] || !shape_broadcast(ctx, &batch, inputs[i]->ndim - 2, inputs[i]->shape)) {
      return false;
    }
  }
  for (int i = QUERY; i <= VALUE; i++) {
    Shape shape = batch;
    shape.dims[shape.ndim++] = length_of(inputs[i]);
    shape.dims[shape.ndim++] = width_of(inputs[i]);
    inputs[i] = op_widen(ctx, inputs[i]);
    if (inputs[i] && !tensor_has_shape(inputs[i], shape.ndim, shape.dims)) {
      inputs[i] = op_expand(ctx, inputs[i], &shape);
    }
  }
  return !ctx->has_failed;
}

// Gives the count of the primitive's inputs, or 0 after an error.
static int prepare(Context *ctx, const Attention *a, Tensor **inputs, AttentionAttrs *attrs) {
  if (!check_operands(ctx, a)) return 0;
  inputs[QUERY] = a->query;
  inputs[KEY] = a->groups_heads ? repeat_heads(ctx, a->key, a->query) : a->key;
  inputs[VALUE] = a->groups_heads ? repeat_heads(ctx, a->value, a->query) : a->value;
  if (!share_batch(ctx, inputs)) return 0;
  int64_t n_keys = length_of(a->key);
  attrs->scale = a->scale ? *a->scale : 1 / sqrt((double)max_int64(width_of(a->query), 1));
  attrs->horizon = a->causality == CAUSAL_NOT ? n_keys : 1;
  if (a->causality == CAUSAL_LOWER_RIGHT) attrs->horizon += n_keys - length_of(a->query);
  if (!a->mask) return MASK;
  inputs[MASK] = additive_mask(ctx, a->mask, inputs);
  return inputs[MASK] ? MASK + 1 : 0;
}

Tensor *op_attention(Context *ctx, Attention a) {
  Tensor *inputs[MASK + 1];
  AttentionAttrs attrs;
  int count = prepare(ctx, &a, inputs, &attrs);
  if (count == 0) return NULL;
  if (a.dropout == 0 && !needs_derivative(ctx, count - MASK, inputs + MASK)) {
    return op_like(ctx, apply(ctx, &attention_op, count, inputs, &attrs, sizeof attrs), a.query);
  }
  Tensor *weights = op_dropout(ctx, weights_of(ctx, inputs, count, &attrs), a.dropout, true);
  return op_like(ctx, op_matmul(ctx, weights, inputs[VALUE]), a.query);
}

Tensor *op_attention_weights(Context *ctx, Attention a) {
  Tensor *inputs[MASK + 1];
  AttentionAttrs attrs;
  int count = prepare(ctx, &a, inputs, &attrs);
  if (count == 0) return NULL;
  Tensor *weights = op_dropout(ctx, weights_of(ctx, inputs, count, &attrs), a.dropout, true);
  return op_like(ctx, weights, a.query);
}
