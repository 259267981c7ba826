#include "ops/write.h"

#include "core/lift.h"
#include "ops/convert.h"
#include "ops/create.h"
#include "ops/view.h"

bool check_writable(Context *ctx, Tensor *target, int n_sources, Tensor *const *sources) {
  for (int i = 0; i < n_sources; i++) {
    if (!sources[i]) return false;
  }
  if (!target) return false;
  bool has_tangent = tensor_has_tangent(ctx, target);
  for (int i = 0; i < n_sources; i++) has_tangent |= tensor_has_tangent(ctx, sources[i]);
  if (has_tangent) {
    return fail(ctx, "a write in place would lose a tangent of jvp; build a new tensor with stack "
                     "or scatter, or write a detach() into a tensor that has none");
  }
  bool target_needs = needs_gradient(ctx, 1, &target);
  if (target_needs || needs_gradient(ctx, n_sources, sources)) {
    return fail(ctx,
                "a write in place is not recorded, and its %s needs a gradient; write inside "
                "wick.no_grad, or build a new tensor with stack or scatter",
                target_needs ? "target" : "source");
  }
  if (tensor_overlaps_itself(target)) {
    return fail(ctx,
                "cannot write to a broadcast or overlapping view of shape %s, whose elements share "
                "memory; clone() it first",
                tensor_shape_text(target).text);
  }
  return true;
}

bool check_result_dtype(Context *ctx, const Tensor *target, DType result) {
  if (dtype_category(result) <= dtype_category(target->dtype)) return true;
  return fail(ctx, "cannot write a result of dtype %s into a tensor of dtype %s",
              dtype_name(result), dtype_name(target->dtype));
}

static bool may_overlap(const Tensor *a, const Tensor *b) {
  if (a->storage != b->storage || a->numel == 0 || b->numel == 0) return false;
  Reach of_a = tensor_reach(a);
  Reach of_b = tensor_reach(b);
  return of_a.first <= of_b.last && of_b.first <= of_a.last;
}

// Whether a kernel could overwrite an input's element before it has read it.
static bool is_hazard(const Call *call, int input) {
  const Tensor *source = call->inputs[input];
  for (int i = 0; i < call->n_outputs; i++) {
    const Tensor *target = call->outputs[i];
    if (!may_overlap(source, target)) continue;
    if (!tensors_same_view(source, target)) return true;
    if (input != i && call->op->kind != KIND_POINTWISE) return true;
  }
  return false;
}

// For a backend without a kernel, or for lifted tensors: all the results are made before any is
// stored.
static bool write_by_copying(Context *ctx, const Call *call) {
  Call functional = *call;
  functional.outputs = scope_allocate(ctx, call->n_outputs, sizeof(Tensor *));
  bool ok = functional.outputs && apply_call(ctx, &functional);
  for (int i = 0; ok && i < call->n_outputs; i++) {
    ok = op_assign(ctx, call->outputs[i], functional.outputs[i]);
  }
  return ok;
}

bool write_results(Context *ctx, Call *call) {
  for (int i = 0; i < call->n_outputs; i++) {
    if (!check_writable(ctx, call->outputs[i], call->n_inputs, call->inputs)) return false;
  }
  for (int i = 0; i < call->n_inputs; i++) {
    if (is_hazard(call, i) && !(call->inputs[i] = op_clone(ctx, call->inputs[i]))) return false;
  }
  return apply_into(ctx, call) || (!ctx->has_failed && write_by_copying(ctx, call));
}

// Writes the whole batch.
static bool assign_lifted(Context *ctx, Tensor *target, Tensor *source) {
  target = tensor_settle(ctx, target);
  if (!target) return false;
  if (!source->is_number) {
    Shape shape = tensor_shape(target);
    source = tensor_settle(ctx, op_fit(ctx, tensor_detach(ctx, source), &shape));
  }
  if (!source) return false;
  const Level *level = highest_level(2, (Tensor *[]){target, source});
  if (!level) return op_assign(ctx, target, source);
  if (!lift_at(target, level)) {
    return fail(ctx, "cannot write the values of all the examples under vmap into a tensor that "
                     "they share; make the target with zeros_like() or clone() from a mapped one");
  }
  return op_assign(ctx, lift_of(target)->value,
                   lift_at(source, level) ? lift_of(source)->value : source);
}

bool op_assign(Context *ctx, Tensor *target, Tensor *source) {
  if (!check_writable(ctx, target, 1, &source)) return false;
  if (lift_of(target) || lift_of(source)) return assign_lifted(ctx, target, source);
  Call call = {.inputs = &source, .n_inputs = 1, .outputs = &target, .n_outputs = 1};
  if (source->is_number) {
    Spec spec = spec_of(target);
    call.op = &fill_op, call.attrs = &spec, call.attrs_size = sizeof spec;
    return check_fits(ctx, number_value(source), target->dtype) && write_results(ctx, &call);
  }
  CopyAttrs attrs = {.dtype = target->dtype};
  Shape shape = tensor_shape(target);
  source = op_fit(ctx, op_transfer(ctx, source, target->backend), &shape);
  call.op = &copy_op, call.attrs = &attrs, call.attrs_size = sizeof attrs;
  return write_results(ctx, &call);
}

bool op_assign_result(Context *ctx, Tensor *target, Tensor *result) {
  if (!target || !result || !check_result_dtype(ctx, target, result->dtype)) return false;
  if (!tensors_same_shape(target, result)) {
    return fail(ctx, "cannot write a result of shape %s into a tensor of shape %s",
                tensor_shape_text(result).text, tensor_shape_text(target).text);
  }
  return op_assign(ctx, target, result);
}
