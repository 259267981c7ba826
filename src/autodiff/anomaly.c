#include "autodiff/anomaly.h"

#include "core/lift.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"

bool find_nan(Context *ctx, Tensor *x, bool *has_nan) {
  *has_nan = false;
  if (!x || !dtype_is_float(x->dtype)) return true;
  const Lift *lift = lift_of(x);
  if (lift) {
    return find_nan(ctx, lift->value, has_nan) &&
           (*has_nan || find_nan(ctx, lift->tangent, has_nan));
  }
  Scope scope = scope_open(ctx);
  bool is_clean = true;
  bool ok = read_all(ctx, op_is_zero(ctx, op_unary(ctx, OP_ISNAN, x)), &is_clean);
  scope_close(ctx, scope);
  *has_nan = !is_clean;
  return ok;
}

bool check_no_new_nan(Context *ctx, const char *role, const Node *node, Tensor *grad, int n_sources,
                      Tensor *const *sources) {
  bool has_nan, had_nan = false;
  if (!find_nan(ctx, grad, &has_nan)) return false;
  for (int i = 0; has_nan && !had_nan && i < n_sources; i++) {
    if (!find_nan(ctx, sources[i], &had_nan)) return false;
  }
  if (!has_nan || had_nan) return true;
  return fail(ctx, "%s %s%s%s made a NaN", role, node_name(node).text, node->site ? " at " : "",
              node->site ? node->site : "");
}

bool check_sum(Context *ctx, const Node *node, Tensor *total, Tensor *grad) {
  if (!total) return true;
  Tensor *sum = op_add(ctx, total, grad);
  return sum && check_no_new_nan(ctx, "adding up the gradients of", node, sum, 2,
                                 (Tensor *[]){total, grad});
}
