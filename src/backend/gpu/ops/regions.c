// Calls as formulas: one alone, or the many of a fused region.
#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/kernels.h"

static bool is_fold(const Call *call) { return call->op->id >= OP_SUM; }

static Reduction reduction_of(const Call *call) {
  DimSet dims = call->op->id < OP_ARGMAX ? ((const ReduceAttrs *)call->attrs)->dims
                                         : dim_bit(((const LineAttrs *)call->attrs)->dim);
  return (Reduction){call->op->id, dims, call->inputs[0], call->outputs[0]};
}

static int add_call(Formula *formula, const Call *call) {
  DType result = call->outputs[0]->dtype;
  if (call->op->id >= POINTWISE_OP_COUNT) {
    return formula_convert(formula, formula_read(formula, call->inputs[0], result), result);
  }
  DType compute = ((const PointwiseAttrs *)call->attrs)->compute;
  int operands[3] = {0};
  for (int k = 0; k < call->n_inputs; k++) {
    operands[k] = formula_read(formula, call->inputs[k], compute);
  }
  return formula_apply(formula, call->op->id, (PointwiseAttrs){compute, result}, operands);
}

static void describe(Formula *formula, int count, const Call *const *calls, const bool *is_stored) {
  const Call *last = calls[count - 1];
  formula_start(formula, last->backend);
  for (int n = 0; n < count - is_fold(last); n++) {
    int term = add_call(formula, calls[n]);
    formula->views[term] = calls[n]->outputs[0];
    if (is_stored[n]) formula_store(formula, term, calls[n]->outputs[0]);
  }
  if (is_fold(last)) {
    formula_fold(formula, reduction_of(last));
  } else {
    formula_map(formula, last->outputs[0]);
  }
}

bool gpu_formula(Context *ctx, const Call *call) {
  Formula formula;
  describe(&formula, 1, &call, &(bool){true});
  return formula_run(ctx, &formula);
}

void *gpu_prepare_region(Context *ctx, const Region *region, size_t *size) {
  *size = sizeof(Formula);
  Formula *formula = allocate(ctx, *size);
  if (formula) describe(formula, region->count, region->calls, region->is_stored);
  return formula;
}

bool gpu_run_region(Context *ctx, const void *prepared) { return formula_run(ctx, prepared); }
