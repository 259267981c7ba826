// What the text of one cell stands for. These expect the "C" locale to be in use.
#ifndef WICK_IO_CSV_CELL_H
#define WICK_IO_CSV_CELL_H

#include <locale.h>
#include <string.h>

#include "core/dtype.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

static inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// Both take a no-break space for a blank too. The second shortens `*size` by what it skips.
static inline size_t size_without_last_blanks(const char *text, size_t size) {
  while (size > 0) {
    bool is_wide = size >= 2 && memcmp(text + size - 2, NO_BREAK_SPACE, 2) == 0;
    if (!is_wide && !is_blank(text[size - 1])) break;
    size -= 1 + is_wide;
  }
  return size;
}

static inline const char *skip_blanks(const char *text, size_t *size) {
  while (*size > 0) {
    bool is_wide = *size >= 2 && memcmp(text, NO_BREAK_SPACE, 2) == 0;
    if (!is_wide && !is_blank(*text)) break;
    text += 1 + is_wide;
    *size -= 1 + is_wide;
  }
  return text;
}

// For this thread alone. The first gives the locale to go back to.
locale_t enter_c_locale(void);
void leave_c_locale(locale_t earlier);

// A number as it was written: significand * 10^exponent, unless it is NaN or an infinity.
typedef struct {
  uint64_t significand; // the first 19 digits
  int64_t exponent;
  bool is_negative;
  bool is_inexact;   // the significand is not all of it
  const char *mark;  // the decimal point or comma in the text, or NULL
  bool may_be_group; // the mark could as well separate thousands, as in 1,234
} Decimal;

// Takes decimal notation with a point or a comma, and nan, inf and infinity in any letter case.
bool parse_decimal(const char *text, Decimal *decimal);

// Stores the nearest value of a float type. The text's mark becomes a point.
void store_float(char *text, const Decimal *decimal, DType dtype, void *element);

// False for a fraction, and beyond the range of int64.
bool to_integer(const Decimal *decimal, int64_t *value);

// "true" or "false", in any letter case.
bool is_truth_value(const char *text);

enum { MAX_NUMBER_SIZE = 32 };

// Writes digits enough to read the same element back, and gives their length.
int format_element(const void *element, DType dtype, char *text);

// Whether a column's name is written behind an apostrophe, without which a spreadsheet would take
// it for a formula, or the reader for data or for something to skip.
bool needs_apostrophe(const char *name);

// The name that a cell of the header stands for.
const char *name_in(const char *cell);

#endif
