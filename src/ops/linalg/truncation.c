// The part of a pseudo-inverse's gradient that comes from singular values which were cut off and
// are not 0: as A changes, the space of the kept vectors turns, the faster the nearer the cut
// values come to the kept ones.
//
// Its two primitives take (A, S, Vh, is_kept), compute with the factors alone, and send the
// gradient to A alone. Their rules use only each other, and so divide by nothing but the gaps
// between a kept value and a cut one. Values may repeat on either side, at any order of derivative.
#include "ops/linalg/matrix.h"

enum { A, S, VH, IS_KEPT, OPERAND };

static const Primitive across_op;

// Z such that A^T A Z - Z A^T A is the part of Y that maps the cut space to the kept one.
static Tensor *divide_across(Context *ctx, Tensor *const *split, Tensor *y) {
  return apply(ctx, &across_op, 5, (Tensor *[]){split[A], split[S], split[VH], split[IS_KEPT], y},
               NULL, 0);
}

static bool infer_like_vectors(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const Tensor *vh = call->inputs[VH];
  describe_matrices(vh, columns_of(vh), columns_of(vh), layout);
  return true;
}

static bool decompose_across(Context *ctx, const Call *call) {
  Tensor *s = call->inputs[S], *vh = call->inputs[VH], *is_kept = call->inputs[IS_KEPT];
  Tensor *kept = as_column(ctx, s), *cut = as_row(ctx, s);
  Tensor *gaps = op_mul(ctx, op_sub(ctx, kept, cut), op_add(ctx, kept, cut));
  Tensor *is_across = op_binary(ctx, OP_GT, as_column(ctx, is_kept), as_row(ctx, is_kept));
  Tensor *turned = triple_product(ctx, vh, call->inputs[OPERAND], transposed(ctx, vh));
  Tensor *core = op_where(ctx, is_across, op_div(ctx, turned, gaps), real(ctx, 0));
  call->outputs[0] = triple_product(ctx, transposed(ctx, vh), core, vh);
  return call->outputs[0] != NULL;
}

// a b^T - b^T a
static Tensor *commutator(Context *ctx, Tensor *a, Tensor *b) {
  return op_sub(ctx, times_transposed(ctx, a, b), transposed_times(ctx, b, a));
}

// The gradient of A^T A, from that of the projector onto the kept space.
static Tensor *pull_through_projector(Context *ctx, Tensor *const *split, Tensor *grad) {
  return divide_across(ctx, split, plus_transpose(ctx, grad));
}

static Tensor *across_rule(Context *ctx, const Backward *b) {
  Tensor *of_y = divide_across(ctx, b->inputs, b->grad);
  if (b->input == OPERAND) return of_y;
  Tensor *z = b->outputs[0];
  Tensor *of_projector =
      op_add(ctx, commutator(ctx, b->grad, z), commutator(ctx, of_y, b->inputs[OPERAND]));
  Tensor *of_square =
      op_sub(ctx, pull_through_projector(ctx, b->inputs, of_projector), commutator(ctx, of_y, z));
  return op_matmul(ctx, b->inputs[A], plus_transpose(ctx, of_square));
}

static const Primitive across_op = {.id = OP_DIVIDE_ACROSS,
                                    .name = "pinv_backward",
                                    .infer = infer_like_vectors,
                                    .vjp = across_rule,
                                    .batch = batch_leading,
                                    .reads = {READS_ALL | READS_OUTPUT, 0, READS_ALL},
                                    .decompose = decompose_across};

static bool decompose_cut_projector(Context *ctx, const Call *call) {
  Tensor *cut =
      op_where(ctx, as_column(ctx, call->inputs[IS_KEPT]), real(ctx, 0), call->inputs[VH]);
  call->outputs[0] = transposed_times(ctx, cut, cut);
  return call->outputs[0] != NULL;
}

static Tensor *cut_projector_rule(Context *ctx, const Backward *b) {
  Tensor *of_square = pull_through_projector(ctx, b->inputs, op_neg(ctx, b->grad));
  return op_matmul(ctx, b->inputs[A], plus_transpose(ctx, of_square));
}

static const Primitive cut_projector_op = {.id = OP_CUT_PROJECTOR,
                                           .name = "pinv_backward",
                                           .infer = infer_like_vectors,
                                           .vjp = cut_projector_rule,
                                           .batch = batch_leading,
                                           .reads = {READS_ALL},
                                           .decompose = decompose_cut_projector};

// With E the part of A that was cut off, X the inverse and G the gradient, it adds
// A W + E (W + X G)^T, where W is G^T E + X G E^T E divided across. All of that vanishes with E.
Tensor *add_truncation(Context *ctx, const Truncated *t, Tensor *inverse, Tensor *grad) {
  Tensor *split[] = {t->a, t->s, t->vh, t->is_kept};
  Tensor *cut = op_matmul(ctx, t->a, apply(ctx, &cut_projector_op, 4, split, NULL, 0));
  Tensor *inner = op_matmul(ctx, inverse, grad);
  Tensor *y = op_add(ctx, transposed_times(ctx, grad, cut),
                     op_matmul(ctx, inner, transposed_times(ctx, cut, cut)));
  Tensor *w = divide_across(ctx, split, y);
  Tensor *turn =
      op_add(ctx, op_matmul(ctx, t->a, w), times_transposed(ctx, cut, op_add(ctx, w, inner)));
  return op_add(ctx, grad, turn);
}
