#include "ops/nn/normalize.h"

#include <inttypes.h>
#include <math.h>

#include "ops/convert.h"
#include "ops/create.h"
#include "ops/nn/standardize.h"
#include "ops/norm.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/view.h"
#include "ops/write.h"

// The tensor may be absent.
static bool check_shape(Context *ctx, const char *name, const Tensor *tensor, const Shape *shape) {
  return !tensor || tensor_has_shape(tensor, shape->ndim, shape->dims) ||
         fail(ctx, "%s must have shape %s, not %s", name, shape_text(shape).text,
              tensor_shape_text(tensor).text);
}

static bool check_affine(Context *ctx, const Affine *affine, const Shape *shape) {
  return check_shape(ctx, "the weight", affine->weight, shape) &&
         check_shape(ctx, "the bias", affine->bias, shape);
}

// The dimensions before `dim` as the rows of a matrix in float32 or float64.
static Tensor *as_matrix(Context *ctx, Tensor *x, int dim) {
  if (!x) return NULL;
  Shape matrix = {2, {1, 1}};
  for (int d = 0; d < x->ndim; d++) matrix.dims[d >= dim] *= x->shape[d];
  return op_widen(ctx, x->ndim == 2 && dim == 1 ? x : op_reshape(ctx, x, &matrix));
}

// A value for each of the matrix's columns.
static Tensor *per_column(Context *ctx, Tensor *given, double otherwise, const Tensor *matrix) {
  if (given) return op_like(ctx, given->ndim == 1 ? given : op_flatten_all(ctx, given), matrix);
  Spec spec = {matrix->backend, matrix->dtype, {1, {matrix->shape[1]}}};
  return op_full(ctx, &spec, scalar_real(otherwise));
}

static Tensor *normalize_rows(Context *ctx, Tensor *x, int dim, NormKind kind, Affine affine) {
  Tensor *matrix = as_matrix(ctx, x, dim);
  if (!matrix) return NULL;
  Tensor *inputs[] = {matrix, per_column(ctx, affine.weight, 1, matrix),
                      per_column(ctx, affine.bias, 0, matrix)};
  return op_standardize(ctx, inputs, (NormalizeAttrs){affine.eps, kind});
}

Tensor *op_layer_norm(Context *ctx, Tensor *x, NormKind kind, const Shape *shape, Affine affine) {
  if (!check_float(ctx, x)) return NULL;
  int dim = x->ndim - shape->ndim;
  Shape last = dim < 0 ? (Shape){0} : shape_of(shape->ndim, x->shape + dim);
  if (last.ndim == 0 || !shapes_equal(&last, shape)) {
    return fail(ctx, "the input's shape %s does not end in the normalized_shape %s",
                tensor_shape_text(x).text, shape_text(shape).text);
  }
  if (!check_affine(ctx, &affine, shape)) return NULL;
  return op_like(ctx, op_reshape_like(ctx, normalize_rows(ctx, x, dim, kind, affine), x), x);
}

static bool check_channels(Context *ctx, const Tensor *x, const Affine *affine) {
  if (!check_float(ctx, x)) return false;
  if (x->ndim < 2) {
    return fail(ctx, "needs shape [batch, channels, ...], not %s", tensor_shape_text(x).text);
  }
  return check_affine(ctx, affine, &(Shape){1, {x->shape[1]}});
}

static Tensor *along_channels(Context *ctx, Tensor *vector, const Tensor *x) {
  for (int d = 2; x && d < x->ndim; d++) vector = op_unsqueeze(ctx, vector, 1);
  return op_like(ctx, vector, x);
}

Tensor *op_group_norm(Context *ctx, Tensor *x, int64_t groups, Affine affine) {
  if (!check_channels(ctx, x, &affine) || !check_at_least(ctx, "num_groups", groups, 1)) {
    return NULL;
  }
  if (x->shape[1] % groups != 0) {
    return fail(ctx, "the %" PRId64 " channels of shape %s cannot be split into %" PRId64 " groups",
                x->shape[1], tensor_shape_text(x).text, groups);
  }
  Tensor *flat = op_flatten(ctx, x, 1, x->ndim - 1);
  if (flat) flat = op_unflatten(ctx, flat, 1, &(Shape){2, {groups, flat->shape[1] / groups}});
  Tensor *y = normalize_rows(ctx, flat, 2, NORM_LAYER, (Affine){.eps = affine.eps});
  y = op_reshape_like(ctx, y, x);
  if (affine.weight) y = op_mul(ctx, y, along_channels(ctx, affine.weight, y));
  if (affine.bias) y = op_add(ctx, y, along_channels(ctx, affine.bias, y));
  return op_like(ctx, y, x);
}

static bool check_running(Context *ctx, const Tensor *x, const RunningMoments *running) {
  Shape channels = {1, {x->shape[1]}};
  if (!running->mean != !running->variance || (!running->mean && !running->is_training)) {
    return fail(ctx, "needs both running_mean and running_var, or while training neither");
  }
  if (running->is_training && x->numel == x->shape[1] && x->numel > 0) {
    return fail(ctx,
                "training needs more than one value for each channel, but the shape is %s; "
                "use a larger batch, or eval()",
                tensor_shape_text(x).text);
  }
  return !running->mean || (check_shape(ctx, "running_mean", running->mean, &channels) &&
                            check_shape(ctx, "running_var", running->variance, &channels) &&
                            check_float(ctx, running->mean) && check_float(ctx, running->variance));
}

// The running variance is the unbiased one.
static bool update_running(Context *ctx, const RunningMoments *running, Tensor *const *inputs) {
  double count = (double)inputs[NORM_INPUT]->shape[0];
  Tensor *unbiased = op_scale(ctx, inputs[NORM_VARIANCE], count / (count - 1));
  Tensor *mean[] = {running->mean, inputs[NORM_MEAN], running->momentum};
  Tensor *variance[] = {running->variance, unbiased, running->momentum};
  return unbiased && check_writable(ctx, running->variance, 2, variance + 1) &&
         op_pointwise_into(ctx, OP_LERP, mean) && op_pointwise_into(ctx, OP_LERP, variance);
}

static Tensor *normalize_columns(Context *ctx, Tensor *matrix, const RunningMoments *running,
                                 Affine affine) {
  if (!matrix) return NULL;
  Tensor *inputs[MAX_NORM_INPUTS] = {matrix, per_column(ctx, affine.weight, 1, matrix),
                                     per_column(ctx, affine.bias, 0, matrix)};
  if (!running->is_training) {
    // Copies, since training may update them before the backward pass.
    inputs[NORM_MEAN] = op_clone(ctx, op_like(ctx, running->mean, matrix));
    inputs[NORM_VARIANCE] = op_clone(ctx, op_like(ctx, running->variance, matrix));
    return op_standardize(ctx, inputs, (NormalizeAttrs){affine.eps, NORM_RUNNING});
  }
  Tensor *values = tensor_detach(ctx, matrix);
  inputs[NORM_MEAN] = op_reduce(ctx, OP_MEAN, values, dim_bit(0), false);
  inputs[NORM_VARIANCE] = op_column_variance(ctx, values, inputs[NORM_MEAN]);
  Tensor *y = op_standardize(ctx, inputs, (NormalizeAttrs){affine.eps, NORM_BATCH});
  return y && running->mean && y->numel > 0 && !update_running(ctx, running, inputs) ? NULL : y;
}

Tensor *op_batch_norm(Context *ctx, Tensor *x, const RunningMoments *running, Affine affine) {
  if (x->ndim == 1 && x->numel == 0) return op_clone(ctx, x);
  if (!check_channels(ctx, x, &affine) || !check_running(ctx, x, running)) return NULL;
  int channels = 1, last = x->ndim - 1;
  Tensor *pixels = op_movedim(ctx, x, 1, &channels, &last);
  Tensor *y = normalize_columns(ctx, as_matrix(ctx, pixels, last), running, affine);
  return op_like(ctx, op_movedim(ctx, op_reshape_like(ctx, y, pixels), 1, &last, &channels), x);
}

Tensor *op_unit_vectors(Context *ctx, Tensor *x, double p, DimSet dims, double eps) {
  Tensor *wide = op_widen(ctx, x);
  Tensor *norms =
      op_clamp(ctx, op_norm(ctx, wide, p, dims, true), real(ctx, eps), real(ctx, INFINITY));
  return op_like(ctx, op_div(ctx, wide, norms), x);
}

Tensor *op_cosine_similarity(Context *ctx, Tensor *a, Tensor *b, int64_t dim, double eps) {
  DType dtype = promoted_dtype(ctx, 2, (Tensor *[]){a, b});
  Shape shape = tensor_shape(a);
  int along;
  if (!shape_broadcast(ctx, &shape, b->ndim, b->shape) ||
      !resolve_dim(ctx, dim, shape.ndim, &along)) {
    return NULL;
  }
  Tensor *units[] = {a, b};
  for (int i = 0; i < 2; i++) {
    Tensor *whole = op_expand(ctx, op_widen(ctx, op_cast(ctx, units[i], dtype)), &shape);
    units[i] = op_unit_vectors(ctx, whole, 2, dim_bit(along), eps);
  }
  Tensor *products = op_mul(ctx, units[0], units[1]);
  return op_cast(ctx, op_reduce(ctx, OP_SUM, products, dim_bit(along), false), dtype);
}
