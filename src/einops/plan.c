// Plans for rearrange, reduce, rep and einops, and running them on a tensor.
#include <inttypes.h>

#include "einops/cache.h"
#include "einops/pattern.h"
#include "ops/view.h"

typedef struct {
  Pattern pattern;
  const Request *request;
  Term left, right;
  int n_hidden;                // the dimensions that the ellipsis stands for
  int first_split[MAX_AXES];   // for each axis on the left, where it starts in the split shape
  const Axis *twins[MAX_AXES]; // for each axis on the left, the same one on the right
  Plan *plan;
} Planner;

static bool parse_sides(Planner *p) {
  Span left, right;
  bool has_arrow;
  if (!split_at_arrow(&p->pattern, &left, &right, &has_arrow)) return false;
  unsigned syntax = p->request->form == FORM_EINOPS ? SYNTAX_INLINE : 0;
  if (!parse_term(&p->pattern, left, syntax, &p->left)) return false;
  if (!has_arrow) {
    return refuse_at(&p->pattern, right.begin, "the pattern needs a '->' and a result");
  }
  return parse_term(&p->pattern, right, syntax, &p->right);
}

// Puts the extents of the sizes into the axes that have their names.
static bool take_sizes(Planner *p, Term *term) {
  for (Axis *axis = term->axes; axis < term->axes + term->n_axes; axis++) {
    int64_t given = axis->kind == AXIS_NAME ? find_size(&p->request->sizes, axis->name) : UNSIZED;
    if (given == UNSIZED && axis->is_braced) {
      return refuse_at(&p->pattern, axis->at, "the sizes have no '%.*s'", NAME_OF(axis->name));
    }
    if (given == UNSIZED) continue;
    if (axis->extent != UNSIZED && axis->extent != given) {
      return refuse_at(&p->pattern, axis->at, "the sizes give '%.*s' another size, %" PRId64,
                       NAME_OF(axis->name), given);
    }
    axis->extent = given;
  }
  return true;
}

static bool check_sizes_are_used(const Planner *p) {
  for (int i = 0; i < p->request->sizes.count; i++) {
    Text name = p->request->sizes.items[i].name;
    if (find_axis(&p->left, name) || find_axis(&p->right, name)) continue;
    return refuse_at(&p->pattern, p->left.at,
                     "the sizes have '%.*s', but the pattern has no such axis", NAME_OF(name));
  }
  return true;
}

// The axis on the left that one on the right continues, or NULL if it is new. A name in braces
// that is reduced on the left is only a size.
static bool find_source(const Planner *p, const Axis *axis, const Axis **source) {
  *source = NULL;
  for (const Axis *other = p->left.axes; other < p->left.axes + p->left.n_axes; other++) {
    if (other->kind != axis->kind || axis->kind == AXIS_NUMBER) continue;
    if (axis->kind == AXIS_NAME && !texts_equal(other->name, axis->name)) continue;
    if (other->reduction && other->is_braced && axis->is_braced) continue;
    if (other->reduction) {
      return refuse_at(&p->pattern, axis->at, "axis '%.*s' has been reduced away",
                       NAME_OF(axis->name));
    }
    if (*source || p->twins[other - p->left.axes]) {
      return refuse_at(&p->pattern, axis->at, "it is ambiguous which axis '%.*s' is",
                       NAME_OF(axis->name));
    }
    *source = other;
  }
  return true;
}

static bool check_new_axis(const Planner *p, const Axis *axis) {
  Form form = p->request->form;
  if (axis->kind == AXIS_ELLIPSIS) {
    return refuse_at(&p->pattern, axis->at, "there is no ellipsis on the left");
  }
  if (form == FORM_REARRANGE || form == FORM_REDUCE) {
    return refuse_at(&p->pattern, axis->at, "axis '%.*s' is %s; only rep and einops add axes",
                     NAME_OF(axis->name), axis->kind == AXIS_NAME ? "not on the left" : "new");
  }
  return axis->extent != UNSIZED ||
         refuse_at(&p->pattern, axis->at, "axis '%.*s' is not on the left, and so needs a size",
                   NAME_OF(axis->name));
}

static bool match_right(Planner *p) {
  for (const Axis *axis = p->right.axes; axis < p->right.axes + p->right.n_axes; axis++) {
    const Axis *source;
    if (axis->reduction) return refuse_at(&p->pattern, axis->at, "reductions belong on the left");
    if (!find_source(p, axis, &source) || (!source && !check_new_axis(p, axis))) return false;
    if (source) p->twins[source - p->left.axes] = axis;
  }
  return true;
}

static bool match_left(Planner *p) {
  for (int i = 0; i < p->left.n_axes; i++) {
    Axis *axis = &p->left.axes[i];
    const Axis *twin = p->twins[i];
    if (!twin && p->request->form == FORM_REDUCE) axis->reduction = p->request->reduction;
    if (!twin && !axis->reduction) {
      const char *hint = p->request->form == FORM_EINOPS ? "to drop it, reduce it, as in sum(...)"
                                                         : "only reduce and einops drop axes";
      return refuse_at(&p->pattern, axis->at, "axis '%.*s' is not on the right; %s",
                       NAME_OF(axis->name), hint);
    }
    if (!twin || twin->extent == UNSIZED) continue;
    if (axis->extent != UNSIZED && axis->extent != twin->extent) {
      return refuse_at(&p->pattern, twin->at, "'%.*s' has another size on the left",
                       NAME_OF(axis->name));
    }
    axis->extent = twin->extent;
  }
  return true;
}

static bool check_room(const Planner *p, const Shape *shape, int at) {
  return shape->ndim < MAX_RANK ||
         refuse_at(&p->pattern, at, "there are more axes than the %d that a tensor can have",
                   MAX_RANK);
}

static bool add_split_axis(Planner *p, const Axis *axis, int64_t extent) {
  Shape *split = &p->plan->split;
  if (!check_room(p, split, axis->at)) return false;
  p->plan->reductions[split->ndim] = axis->reduction;
  split->dims[split->ndim++] = extent;
  return true;
}

static bool plan_split(Planner *p, const Shape *shape) {
  const Term *left = &p->left;
  if (!fit_rank(&p->pattern, left, shape->ndim, &p->n_hidden)) return false;
  const int64_t *dims = shape->dims;
  for (const Group *group = left->groups; group < left->groups + left->n_groups; group++) {
    const Axis *axes = left->axes + group->first;
    int64_t extents[MAX_AXES];
    for (int i = 0; i < group->count; i++) {
      extents[i] = axes[i].extent;
      p->first_split[group->first + i] = p->plan->split.ndim + i;
    }
    if (is_ellipsis(left, group)) {
      for (int i = 0; i < p->n_hidden; i++) {
        if (!add_split_axis(p, axes, *dims++)) return false;
      }
      continue;
    }
    if (!solve_group(&p->pattern, left, group, *dims++, extents)) return false;
    for (int i = 0; i < group->count; i++) {
      if (!add_split_axis(p, &axes[i], extents[i])) return false;
    }
  }
  return true;
}

static bool start_dimension(Planner *p, int at) {
  Shape *result = &p->plan->result;
  if (!check_room(p, result, at)) return false;
  result->dims[result->ndim++] = 1;
  return true;
}

// Adds a split axis, or with -1 a new one, to the last dimension of the result.
static bool place_axis(Planner *p, const Axis *axis, int split) {
  Plan *plan = p->plan;
  if (!check_room(p, &plan->expanded, axis->at)) return false;
  if (split < 0) {
    plan->added |= dim_bit(plan->expanded.ndim);
  } else {
    int kept = 0;
    for (int d = 0; d < split; d++) kept += plan->reductions[d] == REDUCE_NONE;
    plan->order[plan->n_kept++] = kept;
  }
  int64_t extent = split < 0 ? axis->extent : plan->split.dims[split];
  int last = plan->result.ndim - 1;
  plan->expanded.dims[plan->expanded.ndim++] = extent;
  plan->group_lengths[last]++;
  return !__builtin_mul_overflow(plan->result.dims[last], extent, &plan->result.dims[last]) ||
         refuse_at(&p->pattern, axis->at, "the product of these sizes overflows");
}

static int first_split_of(const Planner *p, const Axis *right) {
  for (int i = 0; i < p->left.n_axes; i++) {
    if (p->twins[i] == right) return p->first_split[i];
  }
  return -1;
}

static bool plan_group(Planner *p, const Group *group) {
  bool is_spread = is_ellipsis(&p->right, group);
  if (!is_spread && !start_dimension(p, group->at)) return false;
  for (int i = 0; i < group->count; i++) {
    const Axis *axis = &p->right.axes[group->first + i];
    int first = first_split_of(p, axis);
    for (int k = 0; k < (axis->kind == AXIS_ELLIPSIS ? p->n_hidden : 1); k++) {
      if ((is_spread && !start_dimension(p, axis->at)) || !place_axis(p, axis, first + k)) {
        return false;
      }
    }
  }
  return true;
}

// Only the steps that change something. Two reshapes in a row are one.
static unsigned choose_steps(const Plan *plan, const Shape *shape) {
  unsigned steps = 0;
  if (plan->n_kept < plan->split.ndim) steps |= STEP_REDUCE;
  for (int d = 0; d < plan->n_kept; d++) steps |= plan->order[d] != d ? STEP_PERMUTE : 0;
  if (plan->added) steps |= STEP_ADD_AXES;
  if (!steps) return shapes_equal(shape, &plan->result) ? 0 : STEP_MERGE;
  if (!shapes_equal(shape, &plan->split)) steps |= STEP_SPLIT;
  if (shapes_equal(&plan->expanded, &plan->result)) return steps;
  bool can_fuse = (steps & STEP_PERMUTE) && !(steps & STEP_ADD_AXES);
  return can_fuse ? (steps ^ STEP_PERMUTE) | STEP_PERMUTE_AND_COMPOSE : steps | STEP_MERGE;
}

static bool make_plan(Context *ctx, const Request *request, const Shape *shape, Plan *plan) {
  Planner p = {.pattern = {ctx, request->pattern, shape, 1}, .request = request, .plan = plan};
  *plan = (Plan){0};
  bool ok = parse_sides(&p) && take_sizes(&p, &p.left) && take_sizes(&p, &p.right) &&
            match_right(&p) && match_left(&p) && check_sizes_are_used(&p) && plan_split(&p, shape);
  for (int i = 0; ok && i < p.right.n_groups; i++) ok = plan_group(&p, &p.right.groups[i]);
  plan->steps = choose_steps(plan, shape);
  return ok;
}

bool plan_einops(Context *ctx, const Request *request, const Shape *shape, Plan *plan) {
  Key key;
  key_start(&key, request);
  key_add_shape(&key, shape->ndim, shape->dims);
  if (cache_get(ctx, &key, plan, sizeof *plan)) return true;
  if (!make_plan(ctx, request, shape, plan)) return false;
  cache_put(ctx, &key, plan, sizeof *plan);
  return true;
}

// Even a plan without steps gives a new view, so that a result is never its input.
Tensor *op_einops(Context *ctx, const Request *request, Tensor *x) {
  if (!x) return NULL;
  Shape shape = tensor_shape(x);
  Plan plan;
  if (!plan_einops(ctx, request, &shape, &plan)) return NULL;
  if (plan.steps & STEP_SPLIT) x = op_reshape(ctx, x, &plan.split);
  if (plan.steps & STEP_REDUCE) x = op_reduce_axes(ctx, x, plan.reductions);
  if (plan.steps & STEP_PERMUTE) x = op_permute(ctx, x, plan.order);
  if (plan.steps & STEP_PERMUTE_AND_COMPOSE) {
    x = op_permute_and_compose(ctx, x, plan.order, &plan.result);
  }
  if (plan.steps & STEP_ADD_AXES) x = op_add_axes(ctx, x, &plan.expanded, plan.added);
  return (plan.steps & STEP_MERGE) || !plan.steps ? op_reshape(ctx, x, &plan.result) : x;
}
