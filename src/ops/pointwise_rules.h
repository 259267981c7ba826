// What the files that define pointwise primitives share.
#ifndef WICK_OPS_POINTWISE_RULES_H
#define WICK_OPS_POINTWISE_RULES_H

#include "ops/batching.h"
#include "ops/pointwise.h"
#include "ops/tangents.h"

bool infer_pointwise(Context *ctx, const Call *call, int output, Layout *layout);

// The chain rule of a function that is flat wherever it is not a step.
Tensor *flat_rule(Context *ctx, const Backward *b);

// An operand as the op computed with it: a float tensor, though it was given as integers or as a
// number, and not rounded to 16 bits.
Tensor *operand(Context *ctx, const Backward *b, int input);

// A row of the tables below. It ends with what the rule reads for each input's gradient.
#define POINTWISE(op_id, op_name, op_typing, op_help, rule, ...) \
  [op_id] = {.primitive = {.id = (op_id),                        \
                           .name = (op_name),                    \
                           .kind = KIND_POINTWISE,               \
                           .infer = infer_pointwise,             \
                           .vjp = (rule),                        \
                           .jvp = symmetric_tangent,             \
                           .batch = batch_pointwise,             \
                           .reads = {__VA_ARGS__}},              \
             .typing = (op_typing),                              \
             .help = (op_help)}

// By op id.
extern const PointwiseOp unary_ops[FIRST_BINARY_OP];
extern const PointwiseOp binary_ops[FIRST_TERNARY_OP];
extern const PointwiseOp ternary_ops[POINTWISE_OP_COUNT];

#endif
