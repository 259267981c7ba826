// From the text of a pattern to its terms.
//
//   term  = { axis | "(" term ")" | word "(" term ")" }    groups do not nest, nor do reductions
//   axis  = name | number | ".." | "..." | name ":" number | "{" name "}"
#include <string.h>

#include "einops/pattern.h"

typedef struct {
  const Pattern *pattern;
  unsigned syntax;
  int at, end;
  Term *term;
  bool is_in_group;
  Reduction reduction;
} Parser;

bool texts_equal(Text a, Text b) {
  return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

const Axis *find_axis(const Term *term, Text name) {
  for (const Axis *axis = term->axes; axis < term->axes + term->n_axes; axis++) {
    if (axis->kind == AXIS_NAME && texts_equal(axis->name, name)) return axis;
  }
  return NULL;
}

static int peek(const Parser *p) {
  return p->at < p->end ? (unsigned char)p->pattern->text.bytes[p->at] : -1;
}

static bool accept(Parser *p, int byte) {
  if (peek(p) != byte) return false;
  p->at++;
  return true;
}

static bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }

// Names may be in any script. The two leading bytes left out are those of UTF-8's spaces,
// punctuation and arrows, which an editor may have put in place of the plain ones.
static bool is_in_word(int byte) {
  return is_letter(byte) || is_digit(byte) || byte == '_' ||
         (byte >= 0x80 && byte != 0xC2 && byte != 0xE2);
}

static Text read_word(Parser *p) {
  int begin = p->at;
  while (is_in_word(peek(p)) && !(p->at > begin && (p->syntax & SYNTAX_LETTERS))) p->at++;
  return (Text){p->pattern->text.bytes + begin, (size_t)(p->at - begin)};
}

static bool read_number(Parser *p, int64_t *number) {
  int at = p->at;
  if (!is_digit(peek(p))) return refuse_at(p->pattern, at, "a size must follow the colon");
  for (*number = 0; is_digit(peek(p)); p->at++) {
    if (*number >= INT64_MAX / 10) return refuse_at(p->pattern, at, "this size is too large");
    *number = *number * 10 + (peek(p) - '0');
  }
  return !is_in_word(peek(p)) || refuse_at(p->pattern, at, "a name cannot start with a digit");
}

static bool open_group(Parser *p, int at) {
  Term *term = p->term;
  if (term->n_groups == MAX_AXES) return refuse_at(p->pattern, at, "there are too many dimensions");
  term->groups[term->n_groups++] = (Group){.at = at, .first = term->n_axes};
  return true;
}

static bool add_axis(Parser *p, Axis axis) {
  Term *term = p->term;
  if (!p->is_in_group && !open_group(p, axis.at)) return false;
  if (axis.kind == AXIS_NUMBER && axis.extent == 1 && !p->reduction) return true;
  if (term->n_axes == MAX_AXES) return refuse_at(p->pattern, axis.at, "there are too many axes");
  axis.is_grouped = p->is_in_group;
  axis.reduction = p->reduction;
  if (axis.kind == AXIS_ELLIPSIS) term->ellipsis = term->n_axes;
  term->axes[term->n_axes++] = axis;
  term->groups[term->n_groups - 1].count++;
  return true;
}

// A name in braces may stand for the size of several axes.
static bool check_name(const Parser *p, const Axis *axis) {
  Text name = axis->name;
  if ((p->syntax & SYNTAX_BLANKS) && texts_equal(name, (Text){"_", 1})) return true;
  if (name.bytes[0] == '_' || name.bytes[name.length - 1] == '_') {
    return refuse_at(p->pattern, axis->at, "a name cannot start or end with an underscore");
  }
  const Axis *earlier = p->syntax & SYNTAX_EINSUM ? NULL : find_axis(p->term, name);
  return !earlier || (earlier->is_braced && axis->is_braced) ||
         refuse_at(p->pattern, axis->at, "axis '%.*s' is named twice", NAME_OF(name));
}

static bool parse_items(Parser *p);

// From just after an opening parenthesis.
static bool parse_enclosed(Parser *p) {
  int opening = p->at - 1;
  if (!parse_items(p)) return false;
  return accept(p, ')') || refuse_at(p->pattern, opening, "this parenthesis is never closed");
}

static bool parse_group(Parser *p) {
  if (p->is_in_group) return refuse_at(p->pattern, p->at, "groups cannot nest");
  if (!open_group(p, p->at++)) return false;
  p->is_in_group = true;
  bool ok = parse_enclosed(p);
  p->is_in_group = false;
  return ok;
}

static bool parse_reduction(Parser *p, int at, Text word) {
  if (p->reduction) return refuse_at(p->pattern, at, "reductions cannot nest");
  p->reduction = reduction_named(word.bytes, word.length);
  if (!p->reduction) {
    return refuse_at(p->pattern, at,
                     "'%.*s' is not sum, mean, min, max, prod, any or all; if it is an axis, put a "
                     "space after it",
                     NAME_OF(word));
  }
  int first = p->term->n_axes;
  bool ok = parse_enclosed(p);
  p->reduction = REDUCE_NONE;
  return ok && (p->term->n_axes > first || refuse_at(p->pattern, at, "there is nothing to reduce"));
}

static bool parse_name(Parser *p) {
  Axis axis = {.kind = AXIS_NAME, .at = p->at, .extent = UNSIZED};
  axis.name = read_word(p);
  if (p->syntax & SYNTAX_INLINE) {
    if (accept(p, '(')) return parse_reduction(p, axis.at, axis.name);
    if (accept(p, ':') && !read_number(p, &axis.extent)) return false;
  }
  return check_name(p, &axis) && add_axis(p, axis);
}

static bool parse_braced(Parser *p) {
  Axis axis = {.kind = AXIS_NAME, .at = p->at++, .extent = UNSIZED, .is_braced = true};
  axis.name = read_word(p);
  if (axis.name.length == 0 || is_digit(axis.name.bytes[0]) || !accept(p, '}')) {
    return refuse_at(p->pattern, axis.at, "braces must hold one name, as in {n}");
  }
  return check_name(p, &axis) && add_axis(p, axis);
}

static bool parse_number(Parser *p) {
  Axis axis = {.kind = AXIS_NUMBER, .at = p->at};
  if (!read_number(p, &axis.extent)) return false;
  axis.name = (Text){p->pattern->text.bytes + axis.at, (size_t)(p->at - axis.at)};
  if (axis.extent == 0) {
    return refuse_at(p->pattern, axis.at, "an axis without a name cannot be empty");
  }
  return add_axis(p, axis);
}

static bool parse_ellipsis(Parser *p) {
  const char *bytes = p->pattern->text.bytes;
  Axis axis = {.kind = AXIS_ELLIPSIS, .at = p->at, .extent = UNSIZED};
  bool is_star = accept(p, '*');
  while (!is_star && accept(p, '.')) continue;
  axis.name = (Text){bytes + axis.at, (size_t)(p->at - axis.at)};
  if (!is_star && axis.name.length != 2 && axis.name.length != 3) {
    return refuse_at(p->pattern, axis.at, "an ellipsis is two or three dots");
  }
  if (p->term->ellipsis >= 0) {
    return refuse_at(p->pattern, axis.at, "a tensor can have only one '%.*s'", NAME_OF(axis.name));
  }
  bool touches =
      is_in_word(peek(p)) || (axis.at > 0 && is_in_word((unsigned char)bytes[axis.at - 1]));
  if (touches && !(p->syntax & SYNTAX_EINSUM)) {
    return refuse_at(p->pattern, axis.at, "'%.*s' needs a space between it and a name",
                     NAME_OF(axis.name));
  }
  return add_axis(p, axis);
}

static bool refuse_character(const Parser *p) {
  int byte = peek(p);
  const char *hint = "";
  if (byte == ',') hint = "; spaces separate axes";
  if (byte == ':' || byte == '{') hint = "; only wick.einops takes sizes in the pattern";
  if (byte == ':' && (p->syntax & SYNTAX_INLINE)) hint = "; a size is written as name:2";
  if (byte == '.') hint = "; a * stands for the axes that are packed";
  return refuse_at(p->pattern, p->at, "this character has no meaning here%s", hint);
}

static bool parse_item(Parser *p) {
  int byte = peek(p);
  if (byte == '(') return parse_group(p);
  if (byte == '{' && (p->syntax & SYNTAX_INLINE)) return parse_braced(p);
  if (byte == (p->syntax & SYNTAX_STAR ? '*' : '.')) return parse_ellipsis(p);
  if (is_digit(byte)) return parse_number(p);
  return is_in_word(byte) ? parse_name(p) : refuse_character(p);
}

// Up to the end or a closing parenthesis.
static bool parse_items(Parser *p) {
  while (p->at < p->end && peek(p) != ')') {
    if (!accept(p, ' ') && !parse_item(p)) return false;
  }
  return true;
}

bool parse_term(const Pattern *pattern, Span span, unsigned syntax, Term *term) {
  Parser parser = {
      .pattern = pattern, .syntax = syntax, .at = span.begin, .end = span.end, .term = term};
  while (accept(&parser, ' ')) continue;
  term->at = parser.at;
  term->n_axes = term->n_groups = 0;
  term->ellipsis = -1;
  if (!parse_items(&parser)) return false;
  return parser.at == span.end ||
         refuse_at(pattern, parser.at, "this parenthesis was never opened");
}

static bool check_length(const Pattern *pattern) {
  return pattern->text.length <= MAX_PATTERN_LENGTH ||
         refuse_at(pattern, MAX_PATTERN_LENGTH, "a pattern has at most %d bytes",
                   MAX_PATTERN_LENGTH);
}

bool parse_whole(const Pattern *pattern, unsigned syntax, Term *term) {
  return check_length(pattern) &&
         parse_term(pattern, (Span){0, (int)pattern->text.length}, syntax, term);
}

static int find_arrow(Text text, int from) {
  const char *arrow = memmem(text.bytes + from, text.length - (size_t)from, "->", 2);
  return (int)(arrow ? (size_t)(arrow - text.bytes) : text.length);
}

bool split_at_arrow(const Pattern *pattern, Span *left, Span *right, bool *has_arrow) {
  if (!check_length(pattern)) return false;
  int length = (int)pattern->text.length;
  *left = (Span){0, find_arrow(pattern->text, 0)};
  *has_arrow = left->end < length;
  *right = (Span){*has_arrow ? left->end + 2 : length, length};
  int second = find_arrow(pattern->text, right->begin);
  return second == length || refuse_at(pattern, second, "a pattern has only one '->'");
}
