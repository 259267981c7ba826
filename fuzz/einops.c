// Every function that takes a pattern, but for einsum.
#include <string.h>

#include "backend/reference/reference.h"
#include "case.h"
#include "einops/pattern.h"
#include "ops/convert.h"
#include "ops/view.h"

enum { PARSE_SHAPE = FORM_EINOPS + 1, PACK, UNPACK, N_FUNCTIONS };

static bool is_possible(Context *ctx, const Shape *shape) {
  int64_t count;
  return accepted(ctx, shape_count(ctx, shape, &count));
}

static bool is_small(const Shape *shape) {
  return span_of(shape->ndim, shape->dims) <= MOST_COMPUTED;
}

// On the reference backend, and with no step left out or joined to another.
static Tensor *take_every_step(Context *ctx, const Plan *plan, Tensor *x) {
  x = op_reshape(ctx, op_transfer(ctx, x, &reference_backend), &plan->split);
  x = op_reduce_axes(ctx, x, plan->reductions);
  x = op_add_axes(ctx, op_permute(ctx, x, plan->order), &plan->expanded, plan->added);
  return op_reshape(ctx, x, &plan->result);
}

// The pattern from right to left may lack a size, but where it is taken it undoes the other.
static void check_inverse(Context *ctx, const Request *request, Tensor *x, Tensor *y) {
  Text text = request->pattern;
  size_t left = (size_t)((const char *)memmem(text.bytes, text.length, "->", 2) - text.bytes);
  size_t right = text.length - left - 2;
  char *swapped = scope_allocate(ctx, (int64_t)text.length, 1);
  memcpy(swapped, text.bytes + left + 2, right);
  memcpy(swapped + right, text.bytes + left, 2);
  memcpy(swapped + right + 2, text.bytes, left);
  Request inverse = *request;
  inverse.pattern.bytes = swapped;
  Tensor *back = op_einops(ctx, &inverse, y);
  if (accepted(ctx, back)) require(ctx, are_identical(ctx, x, back), "the inverse undoes it");
}

static void fuzz_pattern(Context *ctx, const Request *request, const Shape *shape) {
  Plan plan;
  if (!accepted(ctx, plan_einops(ctx, request, shape, &plan))) return;
  if (!is_small(&plan.split) || !is_small(&plan.expanded)) return;
  bool has_mean = false;
  for (int d = 0; d < plan.split.ndim; d++) has_mean |= plan.reductions[d] == REDUCE_MEAN;
  Tensor *x = sample_tensor(ctx, has_mean ? DTYPE_FLOAT64 : DTYPE_INT64, shape, 1000, 0);
  Tensor *y = op_einops(ctx, request, x);
  bool is_done = accepted(ctx, y);
  Tensor *expected = take_every_step(ctx, &plan, x);
  require(ctx, accepted(ctx, expected) == is_done, "both backends take it, or neither");
  if (!is_done) return;
  require(ctx, has_mean ? tensors_same_shape(y, expected) : are_identical(ctx, y, expected),
          "the short cuts change nothing");
  if (request->form == FORM_REARRANGE) check_inverse(ctx, request, x, y);
}

static void fuzz_parse_shape(Context *ctx, Text pattern, const Shape *shape) {
  Sizes sizes;
  if (!accepted(ctx, parse_shape(ctx, pattern, shape, &sizes))) return;
  int d = 0;
  for (int i = 0; i < sizes.count; i++, d++) {
    while (d < shape->ndim && shape->dims[d] != sizes.items[i].extent) d++;
    require(ctx, d < shape->ndim, "the sizes are the shape's, in order");
  }
}

static void fuzz_pack(Context *ctx, const Case *c) {
  TensorList parts = tensor_list_new(ctx, c->n_shapes);
  for (int i = 0; i < parts.count; i++) {
    if (!is_possible(ctx, &c->shapes[i]) || !is_small(&c->shapes[i])) return;
    parts.items[i] = sample_tensor(ctx, DTYPE_INT64, &c->shapes[i], 1000, i);
  }
  Shape *shapes = scope_allocate(ctx, parts.count, sizeof *shapes);
  Tensor *packed = op_pack(ctx, c->request.pattern, parts, shapes);
  if (!accepted(ctx, packed)) return;
  TensorList back = op_unpack(ctx, c->request.pattern, packed, shapes, parts.count);
  require(ctx, back.items && back.count == parts.count, "what was packed unpacks");
  for (int i = 0; i < parts.count; i++) {
    require(ctx, are_identical(ctx, parts.items[i], back.items[i]), "a part comes back");
  }
}

// The first shape is the tensor's, and the others are those of its parts.
static void fuzz_unpack(Context *ctx, const Case *c) {
  if (!is_small(c->shapes)) return;
  Tensor *x = sample_tensor(ctx, DTYPE_INT64, c->shapes, 1000, 0);
  TensorList parts = op_unpack(ctx, c->request.pattern, x, c->shapes + 1, c->n_shapes - 1);
  if (!accepted(ctx, parts.items) || parts.count == 0) return;
  Shape *shapes = scope_allocate(ctx, parts.count, sizeof *shapes);
  require(ctx, are_identical(ctx, x, op_pack(ctx, c->request.pattern, parts, shapes)),
          "the parts pack into the tensor");
}

void fuzz(Context *ctx, Text input) {
  Case c;
  read_case(ctx, input, &c);
  if (!is_possible(ctx, c.shapes)) return;
  int function = c.choices % N_FUNCTIONS;
  if (function == PARSE_SHAPE) {
    fuzz_parse_shape(ctx, c.request.pattern, c.shapes);
  } else if (function == PACK) {
    fuzz_pack(ctx, &c);
  } else if (function == UNPACK) {
    fuzz_unpack(ctx, &c);
  } else {
    c.request.form = (Form)function;
    if (function == FORM_REDUCE) c.request.reduction = 1 + c.choices / N_FUNCTIONS % REDUCE_ALL;
    fuzz_pattern(ctx, &c.request, c.shapes);
  }
}
