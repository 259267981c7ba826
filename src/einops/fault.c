// Errors that point into a pattern.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "einops/pattern.h"

// How many bytes of a long pattern are shown on either side of the fault.
enum { MARGIN = 100 };

static const char cut_mark[] = "[cut] ";

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

typedef struct {
  char text[2 * (MARGIN + sizeof cut_mark)];
  int column; // of the fault, in characters
} Excerpt;

static Excerpt excerpt_around(Text pattern, int at) {
  int length = (int)min_int64((int64_t)pattern.length, MAX_PATTERN_LENGTH + MARGIN);
  int begin = (int)max_int64(at - MARGIN, 0);
  int end = (int)min_int64(at + MARGIN, length);
  while (begin > 0 && begin < at && continues_character(pattern.bytes[begin])) begin++;
  while (end < length && end > at && continues_character(pattern.bytes[end])) end--;
  Excerpt excerpt = {0};
  char *next = begin > 0 ? stpcpy(excerpt.text, cut_mark) : excerpt.text;
  excerpt.column = (int)(next - excerpt.text);
  for (int i = begin; i < end; i++) {
    *next++ = (char)((unsigned char)pattern.bytes[i] < ' ' ? '?' : pattern.bytes[i]);
    excerpt.column += i < at && !continues_character(pattern.bytes[i]);
  }
  if (end < length) stpcpy(next, " [cut]");
  return excerpt;
}

bool refuse_at(const Pattern *pattern, int at, const char *format, ...) {
  char fault[MAX_ERROR_LENGTH / 4];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault, sizeof fault, format, arguments);
  va_end(arguments);
  char shapes[MAX_ERROR_LENGTH / 2] = "";
  for (int i = 0; i < pattern->n_shapes; i++) {
    const char *lead = pattern->n_shapes > 1 ? "\n  for shapes " : "\n  for shape ";
    size_t length = strlen(shapes);
    snprintf(shapes + length, sizeof shapes - length, "%s%s", i ? ", " : lead,
             shape_text(&pattern->shapes[i]).text);
  }
  Excerpt excerpt = excerpt_around(pattern->text, at);
  return fail(pattern->ctx, "%s\n  %s\n  %*s^%s", fault, excerpt.text, excerpt.column, "", shapes);
}
