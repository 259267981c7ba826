// Fitting a term to a shape.
#include <inttypes.h>

#include "einops/pattern.h"

int64_t find_size(const Sizes *sizes, Text name) {
  for (int i = 0; i < sizes->count; i++) {
    if (texts_equal(sizes->items[i].name, name)) return sizes->items[i].extent;
  }
  return UNSIZED;
}

bool fit_rank(const Pattern *pattern, const Term *term, int ndim, int *n_hidden) {
  const Axis *ellipsis = term->ellipsis >= 0 ? &term->axes[term->ellipsis] : NULL;
  if (ellipsis && ellipsis->is_grouped) {
    return refuse_at(pattern, ellipsis->at, "an input cannot have an ellipsis in a group");
  }
  int n_shown = term->n_groups - (ellipsis != NULL);
  *n_hidden = ndim - n_shown;
  if (ellipsis ? *n_hidden >= 0 : *n_hidden == 0) return true;
  return refuse_at(pattern, n_shown > ndim ? term->groups[ndim].at : term->at,
                   "the pattern describes %s%d dimension%s, but the tensor has %d",
                   ellipsis ? "at least " : "", n_shown, n_shown == 1 ? "" : "s", ndim);
}

static bool refuse_mismatch(const Pattern *pattern, const Group *group, int64_t known,
                            int64_t extent) {
  return refuse_at(pattern, group->at, "this dimension has size %" PRId64 ", not %" PRId64, extent,
                   known);
}

bool solve_group(const Pattern *pattern, const Term *term, const Group *group, int64_t extent,
                 int64_t *extents) {
  const Axis *axes = term->axes + group->first;
  int64_t known = 1;
  int unknown = -1;
  for (int i = 0; i < group->count; i++) {
    if (extents[i] == UNSIZED && unknown >= 0) {
      return refuse_at(pattern, axes[i].at,
                       "the sizes of both '%.*s' and '%.*s' are unknown; give one in the sizes",
                       NAME_OF(axes[unknown].name), NAME_OF(axes[i].name));
    }
    if (extents[i] == UNSIZED) {
      unknown = i;
    } else if (__builtin_mul_overflow(known, extents[i], &known)) {
      return refuse_at(pattern, group->at, "the product of these sizes overflows");
    }
  }
  if (unknown < 0) return known == extent || refuse_mismatch(pattern, group, known, extent);
  if (known == 0 && extent == 0) {
    return refuse_at(pattern, axes[unknown].at,
                     "beside an empty axis, this one could have any size");
  }
  if (known == 0 || extent % known != 0) {
    return refuse_at(pattern, group->at,
                     "this dimension has size %" PRId64 ", which is not a multiple of %" PRId64,
                     extent, known);
  }
  extents[unknown] = extent / known;
  return true;
}
