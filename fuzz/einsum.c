// einsum, against one sum over all its axes.
#include "einops/einsum.h"

#include <math.h>

#include "case.h"
#include "ops/convert.h"

// The row-major place of the element that has these positions along the labels.
static int64_t place_of(const EinsumPlan *plan, const Labels *labels, const int64_t *positions) {
  int64_t place = 0;
  for (int d = 0; d < labels->count; d++) {
    place = place * plan->extents[labels->items[d]] + positions[labels->items[d]];
  }
  return place;
}

// The extents of the labels in use, and 1 for the others.
static void list_extents(const EinsumPlan *plan, int64_t *extents) {
  LabelSet used = 0;
  for (int i = 0; i < plan->n_operands; i++) used |= set_of_labels(&plan->operands[i].labels);
  for (int label = 0; label < MAX_AXES; label++) {
    extents[label] = used & label_bit(label) ? plan->extents[label] : 1;
  }
}

static const double *values_of(Context *ctx, Tensor *x) {
  return read_elements(ctx, op_cast(ctx, x, DTYPE_FLOAT64));
}

static void check_sums(Context *ctx, const EinsumPlan *plan, TensorList operands,
                       const int64_t *extents, Tensor *result) {
  const double *values[MAX_EINSUM_OPERANDS];
  for (int i = 0; i < operands.count; i++) values[i] = values_of(ctx, operands.items[i]);
  double *sums = scope_zeroed(ctx, result->numel, sizeof *sums);
  int64_t n_terms = 1;
  for (int label = 0; label < MAX_AXES; label++) n_terms *= extents[label];
  int64_t positions[MAX_AXES] = {0};
  for (; n_terms > 0; n_terms--) {
    double product = 1;
    for (int i = 0; i < operands.count; i++) {
      product *= values[i][place_of(plan, &plan->operands[i].labels, positions)];
    }
    sums[place_of(plan, &plan->output, positions)] += product;
    for (int label = 0; label < MAX_AXES && ++positions[label] == extents[label]; label++) {
      positions[label] = 0;
    }
  }
  const double *actual = values_of(ctx, result);
  for (int64_t i = 0; i < result->numel; i++) require(ctx, actual[i] == sums[i], "a sum is right");
}

// Small enough that float32 holds every sum exactly.
static int largest_value(int n_operands) { return n_operands <= 4 ? 9 : n_operands <= 12 ? 2 : 1; }

static int count_labels(const int64_t *extents) {
  int count = 0;
  for (int label = 0; label < MAX_AXES; label++) count += extents[label] != 1;
  return count;
}

void fuzz(Context *ctx, Text input) {
  static const DType dtypes[] = {DTYPE_FLOAT64, DTYPE_FLOAT32, DTYPE_INT64};
  Case c;
  read_case(ctx, input, &c);
  c.request.form = FORM_EINSUM;
  TensorList operands = tensor_list_new(ctx, min_int64(c.n_shapes, MAX_EINSUM_OPERANDS));
  for (int i = 0; i < operands.count; i++) {
    operands.items[i] = tensor_on(ctx, ctx->default_backend, &(Layout){.shape = c.shapes[i]}, NULL);
    if (!accepted(ctx, operands.items[i])) return;
  }
  EinsumPlan plan;
  if (!accepted(ctx, label_axes(ctx, &c.request, operands, &plan))) return;
  int64_t extents[MAX_AXES];
  list_extents(&plan, extents);
  double span = span_of(MAX_AXES, extents);
  for (int i = 0; i < operands.count; i++) {
    span = fmax(span, span_of(c.shapes[i].ndim, c.shapes[i].dims));
  }
  if (span > MOST_COMPUTED) {
    order_contractions(&plan);
    return;
  }
  for (int i = 0; i < operands.count; i++) {
    DType dtype = dtypes[(c.choices >> i % 8) % 3];
    operands.items[i] = sample_tensor(ctx, dtype, &c.shapes[i], largest_value(operands.count), i);
  }
  Tensor *result = op_einsum(ctx, &c.request, operands);
  require(ctx, result || count_labels(extents) > MAX_RANK, "what is planned runs");
  if (accepted(ctx, result)) check_sums(ctx, &plan, operands, extents, result);
}
