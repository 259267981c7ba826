// From an einsum pattern to labels and their extents.
#include <inttypes.h>

#include "einops/einsum.h"
#include "einops/equation.h"

// The labels of the ellipsis come first, aligned at their end as in broadcasting.
typedef struct {
  const Pattern *pattern;
  int n_inputs;
  const Term *terms;
  int n_hidden[MAX_EINSUM_OPERANDS], most_hidden;
  int n_labels;
  Text names[MAX_AXES];
  uint8_t labels[MAX_EINSUM_OPERANDS][MAX_AXES]; // of each input's named axes
  int first_use[MAX_AXES];
  LabelSet provisional; // seen with extent 1, which is theirs unless a group widens it
  LabelSet broadcast[MAX_EINSUM_OPERANDS]; // the labels that have extent 1 in each input
  EinsumPlan *plan;
} Labeller;

// -1 if there is none.
static int find_label(const Labeller *l, Text name) {
  for (int label = l->most_hidden; label < l->n_labels; label++) {
    if (texts_equal(l->names[label], name)) return label;
  }
  return -1;
}

static bool name_labels(Labeller *l, int input) {
  const Term *term = &l->terms[input];
  for (const Axis *axis = term->axes; axis < term->axes + term->n_axes; axis++) {
    if (axis->kind == AXIS_NUMBER) return refuse_at(l->pattern, axis->at, "this axis needs a name");
    if (axis->kind == AXIS_ELLIPSIS) continue;
    int label = find_label(l, axis->name);
    if (label < 0 && l->n_labels == MAX_AXES) {
      return refuse_at(l->pattern, axis->at, "there are more than %d different axes", MAX_AXES);
    }
    l->labels[input][axis - term->axes] = (uint8_t)(label < 0 ? l->n_labels : label);
    if (label >= 0) continue;
    l->first_use[l->n_labels] = axis->at;
    l->names[l->n_labels++] = axis->name;
  }
  return true;
}

static bool take_sizes(Labeller *l, const Sizes *sizes) {
  for (int label = 0; label < l->n_labels; label++) l->plan->extents[label] = UNSIZED;
  for (int i = 0; i < sizes->count; i++) {
    int label = find_label(l, sizes->items[i].name);
    if (label < 0) {
      return refuse_at(l->pattern, l->terms[0].at,
                       "the sizes have '%.*s', but the inputs have no such axis",
                       NAME_OF(sizes->items[i].name));
    }
    l->plan->extents[label] = sizes->items[i].extent;
  }
  return true;
}

// One dimension of an input.
typedef struct {
  int operand;
  const Term *term;
  const Group *group;
  int64_t extent;
  int count;
  int labels[MAX_AXES];
} Dimension;

static bool for_each_dimension(Labeller *l, bool (*visit)(Labeller *, const Dimension *)) {
  for (int i = 0; i < l->n_inputs; i++) {
    const Term *term = &l->terms[i];
    const int64_t *dims = l->pattern->shapes[i].dims;
    for (const Group *group = term->groups; group < term->groups + term->n_groups; group++) {
      Dimension dimension = {.operand = i, .term = term, .group = group, .count = group->count};
      bool is_hidden = is_ellipsis(term, group);
      for (int k = 0; k < group->count; k++) {
        dimension.labels[k] = l->labels[i][group->first + k];
      }
      for (int left = is_hidden ? l->n_hidden[i] : 1; left > 0; left--) {
        if (is_hidden) dimension.labels[0] = l->most_hidden - left;
        dimension.extent = *dims++;
        if (!visit(l, &dimension)) return false;
      }
    }
  }
  return true;
}

static bool measure_plain(Labeller *l, const Dimension *dimension) {
  if (dimension->count != 1) return true;
  int label = dimension->labels[0];
  int64_t *known = &l->plan->extents[label];
  if (dimension->extent == 1) {
    l->provisional |= label_bit(label);
    return true;
  }
  if (*known == UNSIZED) *known = dimension->extent;
  if (dimension->extent == *known) return true;
  return refuse_at(l->pattern, dimension->group->at,
                   "'%.*s' has size %" PRId64 " here, in tensor %d, but %" PRId64 " elsewhere",
                   NAME_OF(dimension->term->axes[dimension->group->first].name), dimension->extent,
                   dimension->operand + 1, *known);
}

static bool solve_dimension(Labeller *l, const Dimension *dimension) {
  int64_t extents[MAX_AXES];
  for (int k = 0; k < dimension->count; k++) extents[k] = l->plan->extents[dimension->labels[k]];
  if (!solve_group(l->pattern, dimension->term, dimension->group, dimension->extent, extents)) {
    return false;
  }
  for (int k = 0; k < dimension->count; k++) l->plan->extents[dimension->labels[k]] = extents[k];
  return true;
}

// Leaves a group that cannot be solved yet for the next round.
static bool measure_group(Labeller *l, const Dimension *dimension) {
  if (dimension->count == 1) return true;
  int n_unknown = 0;
  bool has_empty = false;
  for (int k = 0; k < dimension->count; k++) {
    n_unknown += l->plan->extents[dimension->labels[k]] == UNSIZED;
    has_empty |= l->plan->extents[dimension->labels[k]] == 0;
  }
  return n_unknown != 1 || has_empty || solve_dimension(l, dimension);
}

static int count_unsized(const Labeller *l) {
  int count = 0;
  for (int label = 0; label < l->n_labels; label++) count += l->plan->extents[label] == UNSIZED;
  return count;
}

static bool measure_groups(Labeller *l) {
  for (int before = MAX_AXES + 1; count_unsized(l) < before;) {
    before = count_unsized(l);
    if (!for_each_dimension(l, measure_group)) return false;
  }
  return true;
}

static bool measure_labels(Labeller *l) {
  if (!for_each_dimension(l, measure_plain) || !measure_groups(l)) return false;
  for (int label = 0; label < l->n_labels; label++) {
    int64_t *extent = &l->plan->extents[label];
    if (*extent == UNSIZED && (l->provisional & label_bit(label))) *extent = 1;
  }
  return measure_groups(l);
}

static bool append_label(const Labeller *l, Labels *labels, int label, int at) {
  if (l->plan->extents[label] == 1) return true;
  if (labels->count == MAX_RANK) {
    return refuse_at(l->pattern, at, "there are more axes than the %d that a tensor can have",
                     MAX_RANK);
  }
  labels->items[labels->count++] = (uint8_t)label;
  return true;
}

static bool list_dimension(Labeller *l, const Dimension *dimension) {
  if (dimension->count != 1 && !solve_dimension(l, dimension)) return false;
  Labels *labels = &l->plan->operands[dimension->operand].labels;
  LabelSet *broadcast = &l->broadcast[dimension->operand];
  int at = dimension->group->at;
  for (int k = 0; k < dimension->count; k++) {
    if (dimension->extent == 1) {
      *broadcast |= label_bit(dimension->labels[k]);
    } else if (!append_label(l, labels, dimension->labels[k], at)) {
      return false;
    }
  }
  return !(*broadcast & set_of_labels(labels)) ||
         refuse_at(l->pattern, at, "the axes of a diagonal must have one size");
}

// An extent of 1 broadcasts against another operand, but not against the sizes alone.
static bool check_sizes_are_met(const Labeller *l) {
  LabelSet met = 0;
  for (int i = 0; i < l->n_inputs; i++) met |= set_of_labels(&l->plan->operands[i].labels);
  for (int label = 0; label < l->n_labels; label++) {
    if (l->plan->extents[label] == 1 || (met & label_bit(label))) continue;
    return refuse_at(l->pattern, l->first_use[label],
                     "'%.*s' has size 1, but the sizes give it %" PRId64, NAME_OF(l->names[label]),
                     l->plan->extents[label]);
  }
  return true;
}

static bool start_dimension(const Labeller *l, int at) {
  Shape *result = &l->plan->result;
  if (result->ndim == MAX_RANK) {
    return refuse_at(l->pattern, at, "the result has more than %d dimensions", MAX_RANK);
  }
  result->dims[result->ndim++] = 1;
  return true;
}

// Adds a label to the last dimension of the result, or as a new one.
static bool put_out(const Labeller *l, int label, bool is_alone, int at) {
  if (is_alone && !start_dimension(l, at)) return false;
  l->plan->n_summed--;
  int64_t *extent = &l->plan->result.dims[l->plan->result.ndim - 1];
  return multiply_extents(l->pattern->ctx, *extent, l->plan->extents[label], extent) &&
         append_label(l, &l->plan->output, label, at);
}

static bool put_out_axis(const Labeller *l, const Term *output, const Axis *axis) {
  if (axis->kind == AXIS_ELLIPSIS) {
    for (int label = 0; label < l->most_hidden; label++) {
      if (!put_out(l, label, !axis->is_grouped, axis->at)) return false;
    }
    return true;
  }
  int label = find_label(l, axis->name);
  if (label < 0) {
    return refuse_at(l->pattern, axis->at, "no input has an axis '%.*s'", NAME_OF(axis->name));
  }
  if (find_axis(output, axis->name) != axis) {
    return refuse_at(l->pattern, axis->at, "axis '%.*s' is named twice", NAME_OF(axis->name));
  }
  return put_out(l, label, false, axis->at);
}

static bool list_output(const Labeller *l) {
  const Term *output = &l->terms[l->n_inputs];
  l->plan->n_summed = l->n_labels;
  for (const Group *group = output->groups; group < output->groups + output->n_groups; group++) {
    if (!is_ellipsis(output, group) && !start_dimension(l, group->at)) return false;
    for (int k = 0; k < group->count; k++) {
      if (!put_out_axis(l, output, &output->axes[group->first + k])) return false;
    }
  }
  return true;
}

static bool find_labels(Labeller *l) {
  for (int i = 0; i < l->n_inputs; i++) {
    if (!fit_rank(l->pattern, &l->terms[i], l->pattern->shapes[i].ndim, &l->n_hidden[i])) {
      return false;
    }
    if (l->n_hidden[i] > l->most_hidden) l->most_hidden = l->n_hidden[i];
  }
  l->n_labels = l->most_hidden;
  for (int i = 0; i < l->n_inputs; i++) {
    if (!name_labels(l, i)) return false;
  }
  return true;
}

bool label_axes(Context *ctx, const Request *request, TensorList operands, EinsumPlan *plan) {
  Shape *shapes = scope_allocate(ctx, operands.count, sizeof *shapes);
  Term *terms = scope_allocate(ctx, operands.count + 1, sizeof *terms);
  if (!shapes || !terms) return false;
  for (int i = 0; i < operands.count; i++) shapes[i] = tensor_shape(operands.items[i]);
  *plan = (EinsumPlan){.n_operands = operands.count};
  Equation equation = {.pattern = {ctx, request->pattern, shapes, operands.count}, .terms = terms};
  Labeller l = {
      .pattern = &equation.pattern, .n_inputs = operands.count, .terms = terms, .plan = plan};
  if (!parse_equation(&equation) || !find_labels(&l)) return false;
  if (!equation.has_output) imply_output(&equation, l.most_hidden > 0);
  return take_sizes(&l, &request->sizes) && measure_labels(&l) &&
         for_each_dimension(&l, list_dimension) && check_sizes_are_met(&l) && list_output(&l);
}
