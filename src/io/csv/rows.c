#include "io/csv/rows.h"

#include <csv.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "core/interrupt.h"
#include "core/tensor.h"
#include "io/csv/cell.h"

enum { LEAST_HEAD_LINES = 16, STRETCH_SIZE = 1 << 14 };
enum { STRICT_OPTIONS = CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI };

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

static bool is_in_word(char c) { return isascii(c) && isalnum(c); }

// A line break within quotes ends no row. A quote after a digit or a letter opens nothing.
static bool has_enough_lines(const char *bytes, int64_t size) {
  int lines = 0;
  bool is_quoted = size > 0 && bytes[0] == '"';
  for (int64_t i = 1; i < size && lines < LEAST_HEAD_LINES; i++) {
    if (bytes[i] == '"') is_quoted = !is_quoted && !is_in_word(bytes[i - 1]);
    lines += !is_quoted && is_line_end(bytes[i]) && !is_line_end(bytes[i - 1]);
  }
  return lines == LEAST_HEAD_LINES;
}

static bool check_is_text(const Source *source, const char *bytes, int64_t size) {
  return !memchr(bytes, '\0', (size_t)size) ||
         fail(source->ctx, "%s is not UTF-8 text: it has zero bytes", source->name);
}

static bool read_head(CsvText *text) {
  const Source *source = &text->source;
  for (int64_t capacity = PIECE_SIZE; capacity <= 2 * MAX_ROW_SIZE; capacity *= 2) {
    char *head = scope_allocate(source->ctx, capacity, 1);
    if (!head) return false;
    if (text->head) memcpy(head, text->head, (size_t)text->head_size);
    int64_t got = source->read(source, head + text->head_size, capacity - text->head_size);
    if (got < 0) return false;
    text->head = head;
    text->head_size += got;
    text->is_all_head = text->head_size < capacity;
    const char *zero = memchr(head, '\0', (size_t)text->head_size);
    if (zero) {
      refuse_format(source, "a UTF-8 CSV", head, (size_t)min_int64(text->head_size, 8));
      extend_error(source->ctx, " (byte %td is zero, which text never has)", zero - head + 1);
      return false;
    }
    if (text->is_all_head || has_enough_lines(head, text->head_size)) break;
  }
  return true;
}

bool open_csv_text(Context *ctx, const char *path, CsvText *text) {
  *text = (CsvText){0};
  if (!open_stream(ctx, path, &text->source)) return false;
  if (!read_head(text)) {
    close_source(&text->source);
    return false;
  }
  int64_t mark_size = sizeof BYTE_ORDER_MARK - 1;
  if (text->head_size >= mark_size && memcmp(text->head, BYTE_ORDER_MARK, (size_t)mark_size) == 0) {
    text->head += mark_size;
    text->head_size -= mark_size;
  }
  return true;
}

typedef struct {
  const Source *source;
  struct csv_parser parser;
  RowVisitor visit;
  void *state;
  Row row;
  size_t text_size, text_capacity, starts_capacity;
  bool joins_delimiters; // several count as one, as spaces do
  bool is_after_return;  // a line feed now is part of that line's end
  bool has_stray_quote;  // the cell has one that neither encloses it nor is doubled
  bool is_stopped;
} Scanner;

static bool refuse_long_row(const Scanner *scanner) {
  return fail(scanner->source->ctx,
              "%s, row %" PRId64 ": the row is too long, or a quote is never closed; the limits "
              "are %d bytes and %d cells",
              scanner->source->name, scanner->row.number, MAX_ROW_SIZE, MAX_COLUMNS);
}

static bool make_room(Scanner *scanner, size_t cell_size) {
  Context *ctx = scanner->source->ctx;
  Row *row = &scanner->row;
  size_t needed = scanner->text_size + cell_size + 1;
  if (needed > MAX_ROW_SIZE || row->width == MAX_COLUMNS) return refuse_long_row(scanner);
  while (scanner->text_capacity < needed) {
    char *text = grow_array(ctx, row->text, &scanner->text_capacity, 1);
    if (!text) return false;
    row->text = text;
  }
  if ((size_t)row->width < scanner->starts_capacity) return true;
  size_t *starts = grow_array(ctx, row->starts, &scanner->starts_capacity, sizeof *starts);
  if (starts) row->starts = starts;
  return starts != NULL;
}

// After a stray quote libcsv stays inside the quotes, where a spreadsheet leaves them. If that
// takes it past the end of the line, what it has swallowed is most likely rows.
static bool check_quotes(const Scanner *scanner, const char *cell, size_t size) {
  if (!scanner->has_stray_quote || (!memchr(cell, '\n', size) && !memchr(cell, '\r', size))) {
    return true;
  }
  return fail(scanner->source->ctx,
              "%s, row %" PRId64 ", column %" PRId64 ": text follows a closing quote, and the cell "
              "runs on into the next row; write a quote within quotes as two",
              scanner->source->name, scanner->row.number, scanner->row.width + 1);
}

static void end_cell(void *cell, size_t size, void *data) {
  Scanner *scanner = data;
  Row *row = &scanner->row;
  scanner->is_after_return = false;
  scanner->is_stopped = scanner->is_stopped || !check_quotes(scanner, cell, size);
  scanner->has_stray_quote = false;
  size = size_without_last_blanks(cell, size);
  const char *bytes = skip_blanks(cell, &size);
  if (scanner->is_stopped || (size == 0 && scanner->joins_delimiters)) return;
  scanner->is_stopped = !make_room(scanner, size);
  if (scanner->is_stopped) return;
  row->starts[row->width++] = scanner->text_size;
  if (size > 0) {
    memcpy(row->text + scanner->text_size, bytes, size);
    row->extent = row->width;
  }
  row->text[scanner->text_size + size] = '\0';
  scanner->text_size += size + 1;
}

static void end_row(int terminator, void *data) {
  Scanner *scanner = data;
  Row *row = &scanner->row;
  bool is_same_end = terminator == '\n' && scanner->is_after_return;
  scanner->is_after_return = terminator == '\r';
  if (scanner->is_stopped || is_same_end) return;
  if (row->extent > 0) scanner->is_stopped = !scanner->visit(scanner->state, row);
  row->number++;
  row->width = row->extent = 0;
  scanner->text_size = 0;
}

// The strict parser stops at a stray quote. That is noted, and then taken as text.
static bool pass_stray_quote(Scanner *scanner, const char *byte) {
  if (csv_error(&scanner->parser) != CSV_EPARSE) return false;
  scanner->has_stray_quote = true;
  csv_set_opts(&scanner->parser, CSV_REPALL_NL);
  size_t taken = csv_parse(&scanner->parser, byte, 1, end_cell, end_row, scanner);
  csv_set_opts(&scanner->parser, STRICT_OPTIONS);
  return taken == 1;
}

// In short stretches, since a callback cannot stop libcsv.
static void feed(Scanner *scanner, const char *bytes, int64_t size) {
  for (const char *at = bytes; at - bytes < size && !scanner->is_stopped;) {
    size_t stretch = (size_t)min_int64(STRETCH_SIZE, size - (at - bytes));
    size_t taken = csv_parse(&scanner->parser, at, stretch, end_cell, end_row, scanner);
    at += taken;
    if (taken < stretch && !pass_stray_quote(scanner, at++)) {
      scanner->is_stopped = !refuse_memory(scanner->source->ctx, scanner->source->name);
    } else if (csv_get_buffer_size(&scanner->parser) > MAX_ROW_SIZE) {
      scanner->is_stopped = !refuse_long_row(scanner);
    }
  }
}

static void feed_rest(Scanner *scanner) {
  const Source *source = scanner->source;
  char *piece = scope_allocate(source->ctx, PIECE_SIZE, 1);
  for (int64_t size = PIECE_SIZE; piece && size == PIECE_SIZE && !scanner->is_stopped;) {
    if (take_interrupt(source->ctx)) return;
    size = source->read(source, piece, PIECE_SIZE);
    if (size > 0 && !check_is_text(source, piece, size)) return;
    feed(scanner, piece, size);
  }
}

static void finish(Scanner *scanner) {
  if (csv_fini(&scanner->parser, end_cell, end_row, scanner) == 0) return;
  record_error(scanner->source->ctx,
               "%s, row %" PRId64 ", column %" PRId64 ": a quote is never closed",
               scanner->source->name, scanner->row.number, scanner->row.width + 1);
}

static bool scan(const CsvText *text, char delimiter, RowVisitor visit, void *state,
                 bool is_whole) {
  Context *ctx = text->source.ctx;
  Scanner scanner = {.source = &text->source,
                     .visit = visit,
                     .state = state,
                     .row.number = 1,
                     .joins_delimiters = delimiter == ' '};
  csv_init(&scanner.parser, STRICT_OPTIONS);
  csv_set_delim(&scanner.parser, (unsigned char)delimiter);
  csv_set_blk_size(&scanner.parser, PIECE_SIZE / 4);
  feed(&scanner, text->head, text->head_size);
  if (is_whole && !text->is_all_head) feed_rest(&scanner);
  if ((is_whole || text->is_all_head) && !scanner.is_stopped && !ctx->has_failed) finish(&scanner);
  csv_free(&scanner.parser);
  deallocate(ctx, scanner.row.text, scanner.text_capacity);
  deallocate(ctx, scanner.row.starts, scanner.starts_capacity * sizeof(size_t));
  return !ctx->has_failed;
}

bool scan_head(const CsvText *text, char delimiter, RowVisitor visit, void *state) {
  return scan(text, delimiter, visit, state, false);
}

bool scan_all(const CsvText *text, char delimiter, RowVisitor visit, void *state) {
  return scan(text, delimiter, visit, state, true);
}
