#include "io/csv/survey.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "io/csv/cell.h"

enum { SAMPLE_ROWS = 1000 };

static const char DIGITS[] = "0123456789";

// What one row is made of.
typedef struct {
  int64_t number, width, extent;
  int64_t indent;         // the empty cells that it begins with
  int64_t numbers, texts; // counts of cells
  int64_t words;          // the texts that do not look like a spoiled or missing number
  int64_t spaces;         // within the texts
  bool has_wanted_name;
  bool may_be_one_number; // if its comma is a decimal one
} Sketch;

typedef struct {
  const CsvOptions *options;
  const char *wanted_name; // one by which a column is asked for, or NULL
  char delimiter;
  bool is_announced; // by the first row, which is no part of the sample
  Sketch *rows;
  int count;
  // In rows of several cells: the bytes that are numbers, and the count of such rows.
  int64_t numeric_bytes, split_rows;
  int64_t width, extent; // of the table
} Sample;

static bool is_word(const char *cell) {
  static const char *const gaps[] = {"na", "n/a", "null", "none"};
  for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++) {
    if (strcasecmp(cell, gaps[i]) == 0) return false;
  }
  return !strchr("0123456789+-.#?$", cell[0]);
}

static bool is_value(const Sample *sample, const char *cell) {
  Decimal decimal;
  return parse_decimal(cell, &decimal) ||
         (sample->options->dtype == DTYPE_BOOL && is_truth_value(cell));
}

// As in 1.234,5. That is refused, but shows that its comma is no delimiter.
static bool has_thousands_points(const char *cell) {
  const char *at = cell + (*cell == '-' || *cell == '+');
  size_t first = strspn(at, DIGITS);
  if (first < 1 || first > 3 || at[first] != '.') return false;
  for (at += first; *at == '.' && strspn(at + 1, DIGITS) == 3;) at += 4;
  return *at == ',' && at[1] && !at[1 + strspn(at + 1, DIGITS)];
}

static bool is_digits(const char *cell) { return !cell[strspn(cell, "+-0123456789eE")]; }

static bool sketch_row(void *state, const Row *row) {
  Sample *sample = state;
  if (sample->is_announced && row->number == 1) return true;
  Sketch sketch = {.number = row->number, .width = row->width, .extent = row->extent};
  while (!*cell_at(row, sketch.indent)) sketch.indent++;
  for (int64_t column = sketch.indent; column < row->extent; column++) {
    const char *cell = cell_at(row, column);
    if (is_value(sample, cell) || (sample->delimiter != ',' && has_thousands_points(cell))) {
      sketch.numbers++;
      sample->numeric_bytes += row->width > 1 ? (int64_t)strlen(cell) + 1 : 0;
    } else if (*cell) {
      sketch.texts++;
      sketch.words += is_word(cell);
      for (const char *at = cell; *at; at++) sketch.spaces += *at == ' ';
    }
    sketch.has_wanted_name |= sample->wanted_name && !strcmp(name_in(cell), sample->wanted_name);
  }
  sketch.may_be_one_number = sketch.numbers == row->width && row->width <= 2 &&
                             is_digits(cell_at(row, 0)) && is_digits(cell_at(row, row->width - 1));
  sample->split_rows += row->width > 1;
  sample->rows[sample->count++] = sketch;
  return sample->count < SAMPLE_ROWS;
}

// What a first line such as Excel's "sep=;" says, or 0.
static char announced_delimiter(const CsvText *text) {
  const char *head = text->head;
  bool is_there = text->head_size > 5 && memcmp(head, "sep=", 4) == 0 && strchr(",;\t|", head[4]) &&
                  (head[5] == '\r' || head[5] == '\n');
  return (char)(is_there ? head[4] : 0);
}

static bool take_sample(const CsvText *text, const CsvOptions *options, char delimiter,
                        Sample *sample) {
  *sample = (Sample){.options = options, .delimiter = delimiter};
  sample->is_announced = announced_delimiter(text) != 0;
  for (int64_t i = 0; i < options->n_columns && !sample->wanted_name; i++) {
    sample->wanted_name = options->columns[i].name;
  }
  sample->rows = scope_allocate(text->source.ctx, SAMPLE_ROWS, sizeof(Sketch));
  return sample->rows && scan_head(text, delimiter, sketch_row, sample);
}

static bool reads_better(const Sample *a, const Sample *b) {
  if (a->numeric_bytes != b->numeric_bytes) return a->numeric_bytes > b->numeric_bytes;
  return a->split_rows > b->split_rows;
}

// The delimiter is the one under which most reads as numbers. Under a wrong one, quotes may not
// pair up, so faults are left for the reading itself to find.
static bool take_best_sample(const CsvText *text, const CsvOptions *options, Sample *best) {
  Context *ctx = text->source.ctx;
  if (options->delimiter) return take_sample(text, options, options->delimiter, best);
  if (announced_delimiter(text)) return take_sample(text, options, announced_delimiter(text), best);
  for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
    Sample sample;
    if (!take_sample(text, options, *delimiter, &sample) && ctx->is_out_of_memory) return false;
    clear_error(ctx);
    if (*delimiter == ',' || reads_better(&sample, best)) *best = sample;
  }
  return best->count > 0 || take_sample(text, options, best->delimiter, best);
}

// The commonest width, in which rows with numbers count most and lone texts not at all.
static void measure_table(Sample *sample) {
  const Sketch *rows = sample->rows;
  int most_votes = -1;
  for (int i = 0; i < sample->count; i++) {
    if (rows[i].width == sample->width) continue;
    int votes = 0;
    for (int j = i; j < sample->count; j++) {
      if (rows[j].width == rows[i].width) votes += rows[j].numbers ? 2 : rows[j].width > 1;
    }
    if (votes <= most_votes) continue;
    most_votes = votes;
    sample->width = rows[i].width;
  }
  for (int i = 0; i < sample->count; i++) {
    if (rows[i].extent <= sample->width) {
      sample->extent = max_int64(sample->extent, rows[i].extent);
    }
  }
}

// Whether a row reaches across the table, as a title seldom does.
static bool spans(const Sample *sample, const Sketch *row) { return row->extent == sample->extent; }

static bool is_text_row(const Sketch *row) { return row->numbers == 0; }

// Above a single column every line is as wide as the header, but a title has more words.
static bool could_be_header_instead(const Sample *sample, const Sketch *row, const Sketch *header) {
  return spans(sample, row) && is_text_row(row) &&
         (sample->extent > 1 || row->spaces <= header->spaces);
}

// The row of words just above the first row of numbers, unless it could as well be spoiled data
// below another header, with no empty row between them. Gives -1 if there is none.
static int find_plain_header(const Sample *sample) {
  const Sketch *rows = sample->rows;
  int first = 0;
  while (first < sample->count && rows[first].texts > 0) first++;
  if (first == 0 || first == sample->count) return -1;
  const Sketch *header = &rows[first - 1];
  if (!spans(sample, header) || !is_text_row(header) || header->words < header->texts) return -1;
  for (const Sketch *row = header; row > rows; row--) {
    if (row[-1].number + 1 < row->number) break;
    if (could_be_header_instead(sample, row - 1, header)) return -1;
  }
  return first - 1;
}

// The row at which the table begins, with its header if it has one.
static int find_first_row(const Sample *sample) {
  const Sketch *rows = sample->rows;
  for (int i = 0; i < sample->count; i++) {
    if (rows[i].has_wanted_name && spans(sample, &rows[i])) return i;
  }
  int first = find_plain_header(sample);
  if (first >= 0) return first;
  for (first = 0; first + 1 < sample->count; first++) {
    if (rows[first].texts == 0 || spans(sample, &rows[first])) break;
  }
  if (is_text_row(&rows[first])) return first;
  // Before data, shorter rows with numbers are data too, and one with several texts is the header.
  while (first > 0 && !is_text_row(&rows[first - 1])) first--;
  return first > 0 && rows[first - 1].texts > 1 ? first - 1 : first;
}

static bool is_header(const Sample *sample, const Sketch *row) {
  if (sample->options->header != HEADER_UNKNOWN) return sample->options->header != HEADER_ABSENT;
  return is_text_row(row) || row->has_wanted_name;
}

// One name above rows such as 1,5 is a header, or else a title above two columns.
static bool check_unambiguous(const Source *source, const Sample *sample, int first) {
  const CsvOptions *options = sample->options;
  if (options->delimiter || options->header > 0 || sample->delimiter != ',') return true;
  int data = 0;
  while (data < sample->count && sample->rows[data].texts > 0) data++;
  if (data == 0 || sample->rows[data - 1].width > 1 || first < data - 1) return true;
  bool has_comma = false;
  for (int i = data; i < sample->count; i++) {
    if (!sample->rows[i].may_be_one_number) return true;
    has_comma |= sample->rows[i].width == 2;
  }
  return !has_comma || fail(source->ctx,
                            "%s may have one column with decimal commas, or two below a title; "
                            "pass delimiter = \";\" for the first, or \",\" for the second",
                            source->name);
}

static int find_numbered_row(const Sample *sample, int64_t number) {
  for (int i = 0; i < sample->count; i++) {
    if (sample->rows[i].number == number) return i;
  }
  return -1;
}

// Leaves out the columns that a spreadsheet saves around a table, which have no name and no data.
static void bound_columns(const Sample *sample, const Sketch *first, Survey *survey) {
  survey->start = survey->header ? first->indent : 0;
  survey->end = first->extent;
  for (const Sketch *row = first; row < sample->rows + sample->count; row++) {
    survey->start = min_int64(survey->start, row->indent);
    survey->end = max_int64(survey->end, min_int64(row->extent, first->width));
  }
}

bool survey_table(const CsvText *text, const CsvOptions *options, Survey *survey) {
  const Source *source = &text->source;
  Sample sample;
  if (!take_best_sample(text, options, &sample)) return false;
  if (sample.count == 0) {
    return fail(source->ctx, "%s %s", source->name,
                text->is_all_head ? "is empty" : "begins with too many empty rows");
  }
  measure_table(&sample);
  int first =
      options->header > 0 ? find_numbered_row(&sample, options->header) : find_first_row(&sample);
  if (first < 0) {
    return fail(source->ctx, "row %" PRId64 " of %s is empty or too far down to be the header",
                options->header, source->name);
  }
  const Sketch *row = &sample.rows[first];
  *survey = (Survey){.delimiter = sample.delimiter,
                     .header = is_header(&sample, row) ? row->number : HEADER_ABSENT,
                     .first_row = row->number};
  bound_columns(&sample, row, survey);
  return check_unambiguous(source, &sample, first);
}
