// Softmax, and attention, which is products around one. It holds all its scores at once.
#include "backend/gpu/ops/kernels.h"
#include "backend/gpu/ops/product.h"
#include "backend/gpu/ops/staging.h"
#include "backend/gpu/ops/teams.h"

enum { QUERY, KEY, VALUE, MASK };

// The second input is a mask or a forward result, if there is one. The first may be the result.
typedef struct {
  OpId id;
  int dim;
  const Tensor *result, *input, *second;
  AttentionAttrs attention;
} Softmax;

static bool run_softmax(Context *ctx, Softmax s) {
  Launch launch;
  launch_start(&launch, s.result->storage->backend, BODY_SOFTMAX, s.id, s.result->dtype);
  launch_writes(&launch, s.result);
  launch_reads(&launch, s.input);
  if (s.second) launch_reads(&launch, s.second);
  Teams teams = launch_give_lines(&launch, s.result, s.dim, s.id == OP_ATTENTION);
  ScoreSettings settings = {s.attention.horizon, launch_pack(&launch, s.attention.scale)};
  launch_give(&launch, &settings, sizeof settings);
  return launch_teams(ctx, &launch, &teams);
}

bool gpu_softmax(Context *ctx, const Call *call) {
  const Tensor *out = call->outputs[0];
  Softmax s = {.id = call->op->id, .dim = ((const LineAttrs *)call->attrs)->dim, .result = out};
  if (!(s.input = converted(ctx, call->inputs[0], out->dtype))) return false;
  if (call->n_inputs > 1 && !(s.second = converted(ctx, call->inputs[1], out->dtype))) return false;
  return run_softmax(ctx, s);
}

static bool multiply(Context *ctx, const Tensor *c, const Tensor *a, const Tensor *b,
                     double scale) {
  return gpu_multiply(ctx, (Multiplication){c, a, b, scale, false});
}

// Each row of a against each row of b.
static const Tensor *pair_rows(Context *ctx, const Tensor *a, const Tensor *b) {
  if (!a || !b) return NULL;
  Shape shape = tensor_shape(a);
  shape.dims[shape.ndim - 1] = b->shape[b->ndim - 2];
  const Tensor *pairs = temporary_beside(ctx, a, a->dtype, &shape);
  return multiply(ctx, pairs, a, transposed(ctx, b), 1) ? pairs : NULL;
}

static const Tensor *find_weights(Context *ctx, const Tensor *queries, const Tensor *keys,
                                  const Tensor *mask, const AttentionAttrs *attrs) {
  const Tensor *scores = pair_rows(ctx, queries, keys);
  if (!scores) return NULL;
  Softmax s = {OP_ATTENTION, scores->ndim - 1, scores, scores, mask, *attrs};
  return run_softmax(ctx, s) ? scores : NULL;
}

bool gpu_attention(Context *ctx, const Call *call) {
  Tensor *const *inputs = call->inputs;
  const Tensor *mask = call->n_inputs > MASK ? inputs[MASK] : NULL;
  const Tensor *weights = find_weights(ctx, inputs[QUERY], inputs[KEY], mask, call->attrs);
  return multiply(ctx, call->outputs[0], weights, inputs[VALUE], 1);
}

bool gpu_attention_backward(Context *ctx, const Call *call) {
  const AttentionAttrs *attrs = call->attrs;
  Tensor *const *inputs = call->inputs + 1, *const *grads = call->outputs;
  const Tensor *grad = as_matrices(ctx, call->inputs[0]);
  const Tensor *queries = as_matrices(ctx, inputs[QUERY]), *keys = as_matrices(ctx, inputs[KEY]);
  const Tensor *mask = call->n_inputs > 1 + MASK ? inputs[MASK] : NULL;
  const Tensor *weights = find_weights(ctx, queries, keys, mask, attrs);
  const Tensor *slopes = pair_rows(ctx, grad, inputs[VALUE]);
  if (!weights || !slopes) return false;
  Softmax s = {OP_SOFTMAX_BACKWARD, slopes->ndim - 1, slopes, slopes, weights, *attrs};
  return run_softmax(ctx, s) && multiply(ctx, grads[QUERY], slopes, keys, attrs->scale) &&
         multiply(ctx, grads[KEY], transposed(ctx, slopes), queries, attrs->scale) &&
         multiply(ctx, grads[VALUE], transposed(ctx, weights), grad, 1);
}
