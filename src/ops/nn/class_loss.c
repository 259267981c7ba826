// The losses of a choice among classes.
#include <inttypes.h>

#include "ops/convert.h"
#include "ops/index.h"
#include "ops/nn/loss.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/softmax.h"
#include "ops/view.h"

static int class_dim(const Tensor *input) { return input->ndim > 1; }

static bool check_classes(Context *ctx, const Tensor *input, const ClassLoss *options) {
  if (!check_float(ctx, input) || !check_has_dims(ctx, input)) return false;
  const int64_t *classes = &input->shape[class_dim(input)];
  if (options->weight && !tensor_has_shape(options->weight, 1, classes)) {
    return fail(ctx, "there are %" PRId64 " classes, but the weight has shape %s", *classes,
                tensor_shape_text(options->weight).text);
  }
  double smoothing = options->label_smoothing;
  return (smoothing >= 0 && smoothing <= 1) ||
         fail(ctx, "label_smoothing must lie between 0 and 1, not %g", smoothing);
}

static bool check_labels(Context *ctx, const Tensor *input, const Tensor *labels) {
  if (!check_index_dtype(ctx, labels)) return false;
  Shape wanted = tensor_shape(input);
  shape_remove(&wanted, class_dim(input));
  return tensor_has_shape(labels, wanted.ndim, wanted.dims) ||
         fail(ctx, "an input of shape %s needs labels of shape %s, not %s",
              tensor_shape_text(input).text, shape_text(&wanted).text,
              tensor_shape_text(labels).text);
}

// The class weights, broadcast over the input.
static Tensor *weights_like(Context *ctx, Tensor *weight, const Tensor *input) {
  weight = op_like(ctx, weight, input);
  for (int d = 2; d < input->ndim; d++) weight = op_unsqueeze(ctx, weight, 1);
  return op_expand_like(ctx, weight, input);
}

static Tensor *at_labels(Context *ctx, Tensor *x, int dim, Tensor *labels) {
  return op_reshape_like(ctx, op_gather_labels(ctx, x, dim, op_unsqueeze(ctx, labels, dim)),
                         labels);
}

// Each sample's weighted log-likelihood, with some of it spread evenly over the classes.
static Tensor *likelihoods(Context *ctx, Tensor *log_p, Tensor *weights, Tensor *labels,
                           double smoothing) {
  int dim = class_dim(log_p);
  Tensor *own = at_labels(ctx, log_p, dim, labels);
  if (weights) own = op_mul(ctx, own, at_labels(ctx, weights, dim, labels));
  if (smoothing == 0) return own;
  Tensor *even =
      op_reduce(ctx, OP_MEAN, weights ? op_mul(ctx, log_p, weights) : log_p, dim_bit(dim), false);
  return op_add(ctx, op_scale(ctx, own, 1 - smoothing), op_scale(ctx, even, smoothing));
}

// The mean is over the weights of the labels that count. Ignored samples are chosen away, not
// multiplied by 0, so that they get the gradient 0 even when the mean is 0 / 0.
static Tensor *label_loss(Context *ctx, Tensor *log_p, Tensor *labels, const ClassLoss *options) {
  if (!log_p || !check_labels(ctx, log_p, labels)) return NULL;
  Tensor *weights = options->weight ? weights_like(ctx, options->weight, log_p) : NULL;
  if (options->weight && !weights) return NULL;
  Tensor *counts = NULL;
  if (options->ignores) {
    counts = op_binary(ctx, OP_NE, labels, integer(ctx, options->ignore_index));
    labels = op_where(ctx, counts, labels, integer(ctx, 1));
  }
  Tensor *losses = op_neg(ctx, likelihoods(ctx, log_p, weights, labels, options->label_smoothing));
  if (options->ignores) losses = op_where(ctx, counts, losses, real(ctx, 0));
  if (options->reduction != REDUCTION_MEAN || (!weights && !options->ignores)) {
    return reduce_losses(ctx, losses, options->reduction);
  }
  Tensor *shares = weights ? at_labels(ctx, weights, class_dim(log_p), labels) : counts;
  if (weights && options->ignores) shares = op_where(ctx, counts, shares, real(ctx, 0));
  return op_div(ctx, op_reduce_all(ctx, OP_SUM, losses), op_reduce_all(ctx, OP_SUM, shares));
}

static Tensor *probability_loss(Context *ctx, Tensor *log_p, Tensor *target,
                                const ClassLoss *options) {
  if (!log_p) return NULL;
  if (options->ignores) return fail(ctx, "ignore_index needs labels, not probabilities");
  int dim = class_dim(log_p);
  double smoothing = options->label_smoothing;
  if (smoothing > 0) {
    Tensor *even = real(ctx, smoothing / (double)log_p->shape[dim]);
    target = op_add(ctx, op_scale(ctx, target, 1 - smoothing), even);
  }
  if (options->weight) target = op_mul(ctx, target, weights_like(ctx, options->weight, log_p));
  Tensor *losses =
      op_neg(ctx, op_reduce(ctx, OP_SUM, op_mul(ctx, log_p, target), dim_bit(dim), false));
  return reduce_losses(ctx, losses, options->reduction);
}

Tensor *op_nll_loss(Context *ctx, Tensor *log_probabilities, Tensor *labels,
                    const ClassLoss *options) {
  if (!check_classes(ctx, log_probabilities, options)) return NULL;
  return op_like(ctx, label_loss(ctx, op_widen(ctx, log_probabilities), labels, options),
                 log_probabilities);
}

Tensor *op_cross_entropy(Context *ctx, Tensor *logits, Tensor *target, const ClassLoss *options) {
  if (!check_classes(ctx, logits, options) || !target) return NULL;
  Tensor *log_p = op_log_softmax(ctx, op_widen(ctx, logits), class_dim(logits));
  bool has_probabilities = dtype_is_float(target->dtype) && tensors_same_shape(target, logits);
  return op_like(ctx,
                 (has_probabilities ? probability_loss : label_loss)(ctx, log_p, target, options),
                 logits);
}
