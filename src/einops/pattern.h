// The one parser of patterns, and their errors.
#ifndef WICK_EINOPS_PATTERN_H
#define WICK_EINOPS_PATTERN_H

#include "einops/einops.h"

// A pattern, and the shapes that it meets.
typedef struct {
  Context *ctx;
  Text text;
  const Shape *shapes;
  int n_shapes;
} Pattern;

// Records an error with a caret under the byte `at`, and gives false.
__attribute__((format(printf, 3, 4), cold)) bool refuse_at(const Pattern *pattern, int at,
                                                           const char *format, ...);

enum { UNSIZED = -1 };

typedef struct {
  enum { AXIS_NAME, AXIS_NUMBER, AXIS_ELLIPSIS } kind;
  int at;
  Text name;
  int64_t extent; // if the pattern gives it
  bool is_braced;
  bool is_grouped;
  Reduction reduction;
} Axis;

// For a "%.*s" in a message.
#define NAME_OF(text) (int)min_int64((int64_t)(text).length, 60), (text).bytes

// The axes of one dimension, or an ellipsis alone. A 1 is left out unless it is reduced, so a group
// may be empty.
typedef struct {
  int at, first, count;
} Group;

// What describes one tensor.
typedef struct {
  int at;
  int n_axes, n_groups;
  Axis axes[MAX_AXES];
  Group groups[MAX_AXES];
  int ellipsis; // its place among the axes, or -1
} Term;

// What a term may have besides names, numbers, groups and an ellipsis.
enum {
  SYNTAX_INLINE = 1,  // sum(a b), name:2 and {name}
  SYNTAX_EINSUM = 2,  // names that repeat, or that touch an ellipsis
  SYNTAX_LETTERS = 4, // each letter is a name
  SYNTAX_BLANKS = 8,  // any number of the name _
  SYNTAX_STAR = 16,   // a * in place of the ellipsis
};

// The bytes [begin, end) of a pattern.
typedef struct {
  int begin, end;
} Span;

// The two sides of the arrow. Without one, the right side is empty and begins at the end.
bool split_at_arrow(const Pattern *pattern, Span *left, Span *right, bool *has_arrow);

bool parse_term(const Pattern *pattern, Span span, unsigned syntax, Term *term);

// A pattern that is one term.
bool parse_whole(const Pattern *pattern, unsigned syntax, Term *term);

static inline bool is_letter(int byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

bool texts_equal(Text a, Text b);

// The first axis of that name, or NULL.
const Axis *find_axis(const Term *term, Text name);

// The extent for that name, or UNSIZED.
int64_t find_size(const Sizes *sizes, Text name);

static inline bool is_ellipsis(const Term *term, const Group *group) {
  return group->count == 1 && group->first == term->ellipsis &&
         !term->axes[group->first].is_grouped;
}

// Checks that the term describes a tensor of that rank, and counts the ellipsis's dimensions.
bool fit_rank(const Pattern *pattern, const Term *term, int ndim, int *n_hidden);

// Works out the one extent of a group's axes that may be UNSIZED, and checks their product.
bool solve_group(const Pattern *pattern, const Term *term, const Group *group, int64_t extent,
                 int64_t *extents);

#endif
