// Division by a triangular matrix, of which the other solvers and most rules here are made.
#include "ops/linalg/matrix.h"

static Triangle mirrored(Triangle triangle) {
  return (Triangle){!triangle.is_upper, triangle.has_unit_diagonal};
}

static bool infer_triangular(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  return describe_solution(ctx, call->inputs[0], batch_of(call->inputs[1]), layout);
}

static Tensor *triangular_rule(Context *ctx, const Backward *b) {
  const Triangle *triangle = b->attrs;
  Tensor *of_b = divide_left_transposed(ctx, b->inputs[1], *triangle, b->grad);
  if (b->input == 0) return of_b;
  Tensor *whole = times_transposed(ctx, op_neg(ctx, of_b), b->outputs[0]);
  int margin = triangle->has_unit_diagonal;
  return triangle->is_upper ? op_triu(ctx, whole, margin) : op_tril(ctx, whole, -margin);
}

static const Primitive triangular_op = {.id = OP_TRIANGULAR_SOLVE,
                                        .name = "solve_triangular",
                                        .infer = infer_triangular,
                                        .vjp = triangular_rule,
                                        .reads = {READS_SECOND, READS_SECOND | READS_OUTPUT}};

Tensor *divide_left(Context *ctx, Tensor *t, Triangle triangle, Tensor *b) {
  return apply(ctx, &triangular_op, 2, (Tensor *[]){b, t}, &triangle, sizeof triangle);
}

Tensor *divide_left_transposed(Context *ctx, Tensor *t, Triangle triangle, Tensor *b) {
  return divide_left(ctx, transposed(ctx, t), mirrored(triangle), b);
}

Tensor *divide_right(Context *ctx, Tensor *b, Tensor *t, Triangle triangle) {
  return transposed(ctx, divide_left_transposed(ctx, t, triangle, transposed(ctx, b)));
}

Tensor *divide_right_transposed(Context *ctx, Tensor *b, Tensor *t, Triangle triangle) {
  return transposed(ctx, divide_left(ctx, t, triangle, transposed(ctx, b)));
}
