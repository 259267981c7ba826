// Division by a triangular matrix, of which the other solvers and most rules here are made.
#include "ops/linalg/matrix.h"

static Triangle mirrored(Triangle triangle) {
  return (Triangle){!triangle.is_upper, triangle.has_unit_diagonal};
}

static bool infer_triangular(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)output;
  return describe_solution(ctx, call->inputs[0], batch_of(call->inputs[1]), layout);
}

static Tensor *part_read(Context *ctx, Tensor *whole, const Triangle *triangle) {
  int margin = triangle->has_unit_diagonal;
  return triangle->is_upper ? op_triu(ctx, whole, margin) : op_tril(ctx, whole, -margin);
}

static Tensor *triangular_rule(Context *ctx, const Backward *b) {
  const Triangle *triangle = b->attrs;
  Tensor *of_b = divide_left_transposed(ctx, b->inputs[1], *triangle, b->grad);
  if (b->input == 0) return of_b;
  return part_read(ctx, times_transposed(ctx, op_neg(ctx, of_b), b->outputs[0]), triangle);
}

static Tensor *triangular_tangent(Context *ctx, const Forward *f) {
  const Triangle *triangle = f->call->attrs;
  Tensor *change = tangent_of(ctx, f, 0);
  if (f->tangents[1]) {
    Tensor *moved = op_matmul(ctx, part_read(ctx, f->tangents[1], triangle), f->outputs[0]);
    change = op_sub(ctx, change, moved);
  }
  return divide_left(ctx, f->inputs[1], *triangle, change);
}

static const Primitive triangular_op = {.id = OP_TRIANGULAR_SOLVE,
                                        .name = "solve_triangular",
                                        .infer = infer_triangular,
                                        .vjp = triangular_rule,
                                        .jvp = triangular_tangent,
                                        .batch = batch_matrices,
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
