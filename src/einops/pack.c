// The ops whose pattern is one term: parse_shape, pack and unpack.
#include <inttypes.h>

#include "einops/pattern.h"
#include "ops/view.h"

bool parse_shape(Context *ctx, Text text, const Shape *shape, Sizes *sizes) {
  Pattern pattern = {ctx, text, shape, 1};
  Term term;
  int n_hidden;
  if (!parse_whole(&pattern, SYNTAX_BLANKS, &term) ||
      !fit_rank(&pattern, &term, shape->ndim, &n_hidden)) {
    return false;
  }
  sizes->count = 0;
  const int64_t *dims = shape->dims;
  for (const Group *group = term.groups; group < term.groups + term.n_groups; group++) {
    if (group->count > 1) {
      return refuse_at(&pattern, group->at, "a shape does not tell the sizes in a group");
    }
    if (is_ellipsis(&term, group)) {
      dims += n_hidden;
      continue;
    }
    const Axis *axis = group->count ? &term.axes[group->first] : NULL;
    int64_t extent = axis ? axis->extent : 1;
    if (!solve_group(&pattern, &term, group, *dims++, &extent)) return false;
    if (!axis || axis->kind != AXIS_NAME || axis->name.bytes[0] == '_') continue;
    sizes->items[sizes->count].name = axis->name;
    sizes->items[sizes->count++].extent = extent;
  }
  return true;
}

// Afterwards each group is one axis, so the term's `ellipsis` is the packed dimension.
static bool parse_packing(const Pattern *pattern, Term *term) {
  if (!parse_whole(pattern, SYNTAX_STAR, term)) return false;
  for (const Group *group = term->groups; group < term->groups + term->n_groups; group++) {
    const Axis *axis = term->axes + group->first;
    if (group->count != 1 || axis->is_grouped || axis->kind == AXIS_NUMBER) {
      return refuse_at(pattern, group->at, "packing takes only names and one *");
    }
  }
  return term->ellipsis >= 0 || refuse_at(pattern, (int)pattern->text.length,
                                          "the pattern needs a * for the axes that are packed");
}

// Merges the axes of the * into one dimension, and notes their shape.
static bool fold_star(const Pattern *pattern, const Term *term, Shape *shape, Shape *star) {
  int n_hidden;
  if (!fit_rank(pattern, term, shape->ndim, &n_hidden)) return false;
  *star = shape_of(n_hidden, shape->dims + term->ellipsis);
  int64_t length;
  for (int i = 0; i < n_hidden; i++) shape_remove(shape, term->ellipsis);
  return shape_count(pattern->ctx, star, &length) &&
         shape_insert(pattern->ctx, shape, term->ellipsis, length);
}

static bool check_like_first(const Pattern *pattern, const Term *term, const Tensor *first,
                             const Shape *shape, int part) {
  for (int d = 0; d < shape->ndim; d++) {
    if (d == term->ellipsis || shape->dims[d] == first->shape[d]) continue;
    return refuse_at(pattern, term->axes[d].at,
                     "this axis has size %" PRId64 " in tensor 1, but %" PRId64 " in tensor %d",
                     first->shape[d], shape->dims[d], part + 1);
  }
  return true;
}

Tensor *op_pack(Context *ctx, Text text, TensorList parts, Shape *shapes) {
  if (parts.count == 0) return fail(ctx, "needs at least one tensor");
  Shape met = tensor_shape(parts.items[0]);
  Pattern pattern = {ctx, text, &met, 1};
  Term term;
  if (!parse_packing(&pattern, &term)) return NULL;
  TensorList folded = tensor_list_new(ctx, parts.count);
  for (int i = 0; i < folded.count; i++) {
    Shape shape = met = tensor_shape(parts.items[i]);
    if (!fold_star(&pattern, &term, &shape, &shapes[i])) return NULL;
    if (i > 0 && !check_like_first(&pattern, &term, folded.items[0], &shape, i)) return NULL;
    folded.items[i] = op_reshape(ctx, parts.items[i], &shape);
    if (!folded.items[i]) return NULL;
  }
  return op_cat(ctx, folded, term.ellipsis);
}

static bool has_free_extent(const Shape *shape) {
  for (int d = 0; d < shape->ndim; d++) {
    if (shape->dims[d] == -1) return true;
  }
  return false;
}

// How much of the packed dimension each part takes. One with a -1 in its shape takes the rest.
static bool share_out(const Pattern *pattern, const Term *term, const Shape *shapes, int count,
                      int64_t *lengths) {
  int at = term->axes[term->ellipsis].at;
  int64_t extent = pattern->shapes->dims[term->ellipsis];
  int64_t taken = 0;
  int open = -1;
  for (int i = 0; i < count && taken <= extent; i++) {
    if (!has_free_extent(&shapes[i])) {
      if (!shape_count(pattern->ctx, &shapes[i], &lengths[i])) return false;
      taken += lengths[i];
    } else if (open >= 0) {
      return refuse_at(pattern, at, "shapes %d and %d both have a -1; only one may", open + 1,
                       i + 1);
    } else {
      open = i;
    }
  }
  if (open >= 0) lengths[open] = extent - taken;
  if (open >= 0 ? taken <= extent : taken == extent) return true;
  return refuse_at(pattern, at,
                   "this dimension has size %" PRId64 ", but the shapes need %s%" PRId64, extent,
                   taken > extent ? "at least " : "", taken);
}

TensorList op_unpack(Context *ctx, Text text, Tensor *packed, const Shape *shapes, int count) {
  static const TensorList no_list = {0};
  Shape shape = tensor_shape(packed);
  Pattern pattern = {ctx, text, &shape, 1};
  Term term;
  if (!parse_packing(&pattern, &term)) return no_list;
  if (term.n_groups != shape.ndim) {
    refuse_at(&pattern, term.at,
              "the pattern describes %d dimensions, the * being one, but the tensor has %d",
              term.n_groups, shape.ndim);
    return no_list;
  }
  int64_t *lengths = scope_allocate(ctx, count, sizeof *lengths);
  if (!lengths || !share_out(&pattern, &term, shapes, count, lengths)) return no_list;
  TensorList parts = op_split_sizes(ctx, packed, term.ellipsis, lengths, count);
  for (int i = 0; i < parts.count; i++) {
    parts.items[i] = op_unflatten(ctx, parts.items[i], term.ellipsis, &shapes[i]);
    if (!parts.items[i]) return no_list;
  }
  return parts;
}
