#include "autodiff/levels.h"

#include <inttypes.h>

#include "core/node.h"
#include "ops/create.h"
#include "ops/view.h"

// Only a pass inside the transform comes here. One outside it stays among the lower tensors.
static Tensor *lift_rule(Context *ctx, const Backward *b) {
  if (*(const bool *)b->attrs) {
    return fail(ctx, "inside vmap, one example has no gradient for the whole of a mapped argument; "
                     "use wick.grad there, or differentiate the result of vmap");
  }
  return b->input == 0 ? b->grad : op_zeros_like(ctx, b->inputs[1]);
}

static const Primitive lift_op = {.id = OP_LIFT, .name = "lift", .vjp = lift_rule};

static bool check_parts(Context *ctx, const Level *level, Tensor *const parts[2]) {
  const Tensor *value = parts[0], *tangent = parts[1];
  const Level *highest = highest_level(tangent ? 2 : 1, parts);
  if (highest && highest->id >= level->id) {
    return fail(ctx, "a rule uses a tensor from under vmap or jvp that is not an input of its op; "
                     "pass it as one");
  }
  if (level->is_map) {
    return (value->ndim > 0 && value->shape[0] == level->batch_size && !tangent) ||
           fail(ctx, "shape %s is not a batch of %" PRId64, tensor_shape_text(value).text,
                level->batch_size);
  }
  if (!check_differentiable(ctx, value->dtype)) return false;
  return !tangent ||
         (tensors_same_shape(value, tangent) && value->dtype == tangent->dtype &&
          value->backend == tangent->backend) ||
         fail(ctx, "a %s %s tensor on %s cannot have a %s %s tangent on %s",
              tensor_shape_text(value).text, dtype_name(value->dtype), value->backend->name,
              tensor_shape_text(tangent).text, dtype_name(tangent->dtype), tangent->backend->name);
}

Tensor *op_lift(Context *ctx, const Level *level, Tensor *value, Tensor *tangent) {
  Tensor *parts[] = {tensor_settle(ctx, value), tensor_settle(ctx, tangent)};
  if (!parts[0] || (tangent && !parts[1]) || !check_parts(ctx, level, parts)) return NULL;
  Tensor *lifted = tensor_lift(ctx, level, parts[0], parts[1]);
  Call call = {.op = &lift_op,
               .inputs = parts,
               .n_inputs = tangent ? 2 : 1,
               .outputs = &lifted,
               .n_outputs = 1,
               .attrs = &level->is_map,
               .attrs_size = sizeof level->is_map};
  if (!lifted || !needs_gradient(ctx, call.n_inputs, parts)) return lifted;
  return node_record(ctx, &call) ? lifted : NULL;
}

Tensor *op_variable(Context *ctx, Tensor *x) {
  Tensor *variable = x && check_differentiable(ctx, x->dtype) ? op_identity(ctx, x) : NULL;
  return variable && (variable->requires_grad || tensor_start_graph(ctx, variable)) ? variable
                                                                                    : NULL;
}
