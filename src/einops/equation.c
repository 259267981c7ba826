#include "einops/equation.h"

#include <string.h>

static int count_inputs(const Equation *e) { return e->pattern.n_shapes; }

static bool parse_terms(Equation *e, unsigned syntax) {
  const Pattern *pattern = &e->pattern;
  Span left, right;
  if (!split_at_arrow(pattern, &left, &right, &e->has_output)) return false;
  int count = 0;
  for (Span span = {0, 0}; span.end < left.end || count == 0; span.begin = span.end + 1) {
    const char *comma =
        memchr(pattern->text.bytes + span.begin, ',', (size_t)(left.end - span.begin));
    span.end = comma ? (int)(comma - pattern->text.bytes) : left.end;
    if (count == count_inputs(e)) {
      return refuse_at(pattern, span.begin, "there is no tensor for this term, as only %d %s given",
                       count, count == 1 ? "was" : "were");
    }
    if (!parse_term(pattern, span, syntax, &e->terms[count++])) return false;
  }
  if (count < count_inputs(e)) {
    return refuse_at(pattern, left.end, "tensor %d has no term", count + 1);
  }
  return parse_term(pattern, right, syntax, &e->terms[count]);
}

// The first space between two names of one term, or NULL.
static const char *find_parting_space(const Equation *e) {
  for (const Term *term = e->terms; term <= e->terms + count_inputs(e); term++) {
    const char *end = NULL;
    for (const Axis *axis = term->axes; axis < term->axes + term->n_axes; axis++) {
      if (axis->kind != AXIS_NAME) continue;
      const char *space = end ? memchr(end, ' ', (size_t)(axis->name.bytes - end)) : NULL;
      if (space) return space;
      end = axis->name.bytes + axis->name.length;
    }
  }
  return NULL;
}

static bool has_only_letters(const Equation *e) {
  for (const Term *term = e->terms; term <= e->terms + count_inputs(e); term++) {
    for (const Axis *axis = term->axes; axis < term->axes + term->n_axes; axis++) {
      for (size_t i = 0; axis->kind == AXIS_NAME && i < axis->name.length; i++) {
        if (!is_letter(axis->name.bytes[i])) return false;
      }
    }
  }
  return true;
}

static bool ranks_fit(const Equation *e, bool by_letters) {
  for (int i = 0; i < count_inputs(e); i++) {
    const Term *term = &e->terms[i];
    int rank = term->n_groups - (term->ellipsis >= 0);
    for (const Axis *axis = term->axes; by_letters && axis < term->axes + term->n_axes; axis++) {
      if (axis->kind == AXIS_NAME && !axis->is_grouped) rank += (int)axis->name.length - 1;
    }
    int ndim = e->pattern.shapes[i].ndim;
    if (term->ellipsis >= 0 ? rank > ndim : rank != ndim) return false;
  }
  return true;
}

static int count_uses(const Equation *e, Text name) {
  int count = 0;
  for (const Term *term = e->terms; term < e->terms + count_inputs(e); term++) {
    for (const Axis *axis = term->axes; axis < term->axes + term->n_axes; axis++) {
      count += axis->kind == AXIS_NAME && texts_equal(axis->name, name);
    }
  }
  return count;
}

static bool output_names_are_known(const Equation *e) {
  const Term *output = &e->terms[count_inputs(e)];
  for (const Axis *axis = output->axes; axis < output->axes + output->n_axes; axis++) {
    if (axis->kind == AXIS_NAME && count_uses(e, axis->name) == 0) return false;
  }
  return true;
}

// A pattern that is wrong either way is more likely meant as letters, and gets that error.
bool parse_equation(Equation *e) {
  if (!parse_terms(e, SYNTAX_EINSUM)) return false;
  if (!has_only_letters(e)) return true;
  const char *space = find_parting_space(e);
  if (space && ranks_fit(e, true) && !ranks_fit(e, false)) {
    return refuse_at(
        &e->pattern, (int)(space - e->pattern.text.bytes),
        "this space makes every word one axis; put spaces between all the axes, or none");
  }
  bool is_by_letters =
      !space && (ranks_fit(e, true) || !ranks_fit(e, false) || !output_names_are_known(e));
  return !is_by_letters || parse_terms(e, SYNTAX_EINSUM | SYNTAX_LETTERS);
}

static bool precedes(Text a, Text b) {
  int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
  return order ? order < 0 : a.length < b.length;
}

static void insert_in_order(Term *term, Text name) {
  int place = term->n_axes++;
  for (; place > term->ellipsis + 1 && precedes(name, term->axes[place - 1].name); place--) {
    term->axes[place] = term->axes[place - 1];
  }
  term->axes[place] = (Axis){.kind = AXIS_NAME, .at = term->at, .name = name};
}

void imply_output(Equation *e, bool has_ellipsis) {
  Term *output = &e->terms[count_inputs(e)];
  if (has_ellipsis) {
    output->ellipsis = output->n_axes++;
    output->axes[0] = (Axis){.kind = AXIS_ELLIPSIS, .at = output->at};
  }
  for (const Term *term = e->terms; term < output; term++) {
    for (const Axis *axis = term->axes; axis < term->axes + term->n_axes; axis++) {
      if (axis->kind == AXIS_NAME && count_uses(e, axis->name) == 1) {
        insert_in_order(output, axis->name);
      }
    }
  }
  output->n_groups = output->n_axes;
  for (int i = 0; i < output->n_groups; i++) output->groups[i] = (Group){output->at, i, 1};
}
