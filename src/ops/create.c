#include "ops/create.h"

#include <inttypes.h>
#include <math.h>

#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/view.h"
#include "ops/write.h"

static bool infer_fill(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Spec *spec = call->attrs;
  layout->dtype = spec->dtype;
  layout->shape = spec->shape;
  layout_make_row_major(layout);
  return true;
}

const Primitive fill_op = {.id = OP_FILL, .name = "fill", .infer = infer_fill};

Tensor *op_full(Context *ctx, const Spec *spec, Scalar value) {
  if (!check_fits(ctx, value, spec->dtype)) return NULL;
  Tensor *number = tensor_number(ctx, value);
  return apply_single(ctx, (Call){.op = &fill_op,
                                  .inputs = &number,
                                  .n_inputs = 1,
                                  .attrs = spec,
                                  .attrs_size = sizeof *spec,
                                  .backend = spec->backend});
}

Tensor *op_full_like(Context *ctx, const Tensor *model, double value) {
  if (!model) return NULL;
  Spec spec = spec_of(model);
  return op_full(ctx, &spec, scalar_real(value));
}

Tensor *op_eye(Context *ctx, const Spec *spec) {
  Tensor *eye = op_full(ctx, spec, scalar_integer(0));
  return op_assign(ctx, op_diagonal(ctx, eye, 0, 0, 1), integer(ctx, 1)) ? eye : NULL;
}

static bool infer_range(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const RangeAttrs *range = call->attrs;
  layout->dtype = range->dtype;
  layout->shape = shape_of(1, &range->count);
  layout_make_row_major(layout);
  return true;
}

static const Primitive range_op = {.id = OP_RANGE, .name = "range", .infer = infer_range};

static Tensor *progression(Context *ctx, const Backend *backend, RangeAttrs range) {
  return apply_single(
      ctx,
      (Call){.op = &range_op, .attrs = &range, .attrs_size = sizeof range, .backend = backend});
}

Tensor *op_positions(Context *ctx, const Backend *backend, int64_t count) {
  return progression(ctx, backend,
                     (RangeAttrs){scalar_integer(1), scalar_integer(1), count, DTYPE_INT64});
}

// How many whole steps lie between the ends; negative if the steps lead away.
static double count_steps(Scalar first, Scalar last, Scalar step) {
  if (first.category == CATEGORY_FLOAT || last.category == CATEGORY_FLOAT ||
      step.category == CATEGORY_FLOAT) {
    return floor((scalar_to_real(last) - scalar_to_real(first)) / scalar_to_real(step));
  }
  bool rises = step.integer > 0;
  if (rises ? last.integer < first.integer : last.integer > first.integer) return -1;
  uint64_t distance =
      (uint64_t)(rises ? last.integer - first.integer : first.integer - last.integer);
  uint64_t steps = distance / (uint64_t)(rises ? step.integer : -step.integer);
  return (double)steps;
}

Tensor *op_range(Context *ctx, const Spec *spec, Scalar first, Scalar last, Scalar step) {
  if (scalar_to_real(step) == 0) return fail(ctx, "the step cannot be 0");
  double steps = count_steps(first, last, step);
  if (!(steps < 0x1p53) || !isfinite(scalar_to_real(step))) {
    return fail(ctx, "cannot count from %g to %g in steps of %g", scalar_to_real(first),
                scalar_to_real(last), scalar_to_real(step));
  }
  int64_t count = steps < 0 ? 0 : (int64_t)steps + 1;
  bool is_whole = first.category != CATEGORY_FLOAT && step.category != CATEGORY_FLOAT;
  Scalar end = is_whole ? scalar_integer(first.integer + (count - 1) * step.integer)
                        : scalar_real(scalar_to_real(first) + steps * scalar_to_real(step));
  if (count > 0 && !(check_fits(ctx, first, spec->dtype) && check_fits(ctx, end, spec->dtype))) {
    return NULL;
  }
  return progression(ctx, spec->backend, (RangeAttrs){first, step, count, spec->dtype});
}

Tensor *op_linspace(Context *ctx, const Spec *spec, double first, double last, int64_t count) {
  if (count < 0) return fail(ctx, "the number of steps cannot be negative, and is %" PRId64, count);
  if (!check_fits(ctx, scalar_real(first), spec->dtype)) return NULL;
  double step = count > 1 ? (last - first) / (double)(count - 1) : 0;
  Tensor *points = progression(
      ctx, spec->backend, (RangeAttrs){scalar_real(first), scalar_real(step), count, spec->dtype});
  if (count < 2) return points;
  // Rounded steps may miss the end.
  return op_assign(ctx, op_select(ctx, points, 0, count - 1), real(ctx, last)) ? points : NULL;
}
