#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv/cell.h"
#include "io/csv/columns.h"

// How a file uses the point, or the comma.
typedef struct {
  bool is_decimal;     // in some cell it can be nothing else
  int64_t row, column; // the first cell where it may separate thousands, or 0
  char cell[16];
} MarkUse;

typedef struct {
  const Source *source;
  const CsvOptions *options;
  Survey survey;
  Columns columns;
  MarkUse point, comma;
  int64_t n_rows;
  char *elements; // from realloc, which can grow and shrink a large block without a copy
  size_t size, capacity;
} Reader;

static bool refuse_cell(const Reader *reader, const Row *row, int64_t i, const char *fault) {
  Context *ctx = reader->source->ctx;
  int64_t place = reader->columns.places[i];
  record_error(ctx, "%s, row %" PRId64 ", column %" PRId64, reader->source->name, row->number,
               place + 1);
  if (reader->columns.names) extend_error(ctx, " (%.40s)", reader->columns.names[i]);
  extend_error(ctx, ": '%.40s' %s", cell_at(row, place), fault);
  return false;
}

// Spreadsheets in French, among others, put these between the thousands.
#define WIDE_SPACES NO_BREAK_SPACE "\u202f"

static bool refuse_text(const Reader *reader, const Row *row, int64_t i) {
  Context *ctx = reader->source->ctx;
  const char *cell = cell_at(row, reader->columns.places[i]);
  refuse_cell(reader, row, i, "is not a number");
  if (strpbrk(cell, "0123456789") && !cell[strspn(cell, "0123456789+-.,' " WIDE_SPACES)] &&
      strpbrk(cell, row->width > 1 ? ",' " WIDE_SPACES : ",'" WIDE_SPACES)) {
    extend_error(ctx, "; write no thousands separators, and decimal commas only in a file with ;");
  } else if (row->width == 1 && strpbrk(cell, " |:") && !reader->options->delimiter) {
    extend_error(ctx, "; pass the delimiter, if the row has several cells");
  } else if (strstr(cell, "\u2212")) {
    extend_error(ctx, "; write its minus sign as -");
  } else if (reader->n_rows == 0) {
    extend_error(ctx,
                 "; leave text out with columns = { ... }, or pass header = %" PRId64
                 " if this row is the header",
                 row->number);
  }
  return false;
}

static void note_mark(Reader *reader, const Row *row, int64_t place, const Decimal *decimal) {
  MarkUse *use = *decimal->mark == ',' ? &reader->comma : &reader->point;
  if (!decimal->may_be_group) {
    use->is_decimal = true;
  } else if (!use->row) {
    use->row = row->number;
    use->column = place + 1;
    snprintf(use->cell, sizeof use->cell, "%s", cell_at(row, place));
  }
}

// A mark such as that in 1,234 is taken as decimal unless the rest of the file casts doubt on it.
static bool check_marks(const Reader *reader) {
  const MarkUse *point = &reader->point;
  const MarkUse *comma = &reader->comma;
  bool commas_are_decimal = comma->is_decimal || (comma->row && reader->survey.delimiter == ';');
  const MarkUse *doubted = NULL;
  if (point->row && !point->is_decimal && commas_are_decimal) doubted = point;
  if (comma->row && !comma->is_decimal && (point->is_decimal || !commas_are_decimal)) {
    doubted = comma;
  }
  if (!doubted) return true;
  return fail(reader->source->ctx,
              "%s, row %" PRId64 ", column %" PRId64 ": '%s' may have a thousands separator; save "
              "the file without those, and with one kind of decimal mark",
              reader->source->name, doubted->row, doubted->column, doubted->cell);
}

static bool store_integer(const Reader *reader, const Row *row, int64_t i, const Decimal *decimal,
                          void *element) {
  DType dtype = reader->options->dtype;
  int64_t value;
  if (decimal && to_integer(decimal, &value) &&
      scalar_convert(scalar_integer(value), dtype).integer == value) {
    scalar_store(element, dtype, scalar_integer(value));
    return true;
  }
  refuse_cell(reader, row, i, decimal ? "does not fit in " : "is empty, and there is no NaN in ");
  extend_error(reader->source->ctx, "%s", dtype_name(dtype));
  return false;
}

static bool read_cell(Reader *reader, const Row *row, int64_t i, void *element) {
  DType dtype = reader->options->dtype;
  char *cell = cell_at(row, reader->columns.places[i]);
  if (!*cell && !dtype_is_float(dtype)) return store_integer(reader, row, i, NULL, element);
  if (!*cell || (dtype == DTYPE_BOOL && is_truth_value(cell))) {
    scalar_store(element, dtype,
                 *cell ? scalar_bool(*cell == 't' || *cell == 'T') : scalar_real(NAN));
    return true;
  }
  Decimal decimal;
  if (!parse_decimal(cell, &decimal)) return refuse_text(reader, row, i);
  if (decimal.mark) {
    if (*decimal.mark == ',' && reader->survey.delimiter == ',') return refuse_text(reader, row, i);
    note_mark(reader, row, reader->columns.places[i], &decimal);
  }
  if (!dtype_is_float(dtype)) return store_integer(reader, row, i, &decimal, element);
  store_float(cell, &decimal, dtype, element);
  return true;
}

static bool check_width(const Reader *reader, const Row *row) {
  const Survey *survey = &reader->survey;
  for (int64_t place = 0; place < min_int64(survey->start, row->width); place++) {
    if (!*cell_at(row, place)) continue;
    return fail(reader->source->ctx,
                "%s, row %" PRId64 ", column %" PRId64 ": the header has no name for this column",
                reader->source->name, row->number, place + 1);
  }
  if (row->width >= survey->end && row->extent <= survey->end) return true;
  int64_t width = row->width < survey->end ? row->width : row->extent;
  return fail(reader->source->ctx,
              "%s, row %" PRId64 ": it has %" PRId64 " cell%s, and row %" PRId64 "%s has %" PRId64,
              reader->source->name, row->number, width, width == 1 ? "" : "s", survey->first_row,
              survey->header ? ", the header," : "", survey->end);
}

static bool reserve(Reader *reader, size_t more) {
  if (reader->size + more <= reader->capacity) return true;
  size_t capacity = reader->size + reader->size / 2 + more;
  char *elements = realloc(reader->elements, capacity);
  if (!elements) return refuse_memory(reader->source->ctx, reader->source->name);
  reader->elements = elements;
  reader->capacity = capacity;
  return true;
}

static bool read_row(void *state, const Row *row) {
  Reader *reader = state;
  const Survey *survey = &reader->survey;
  if (row->number == survey->first_row &&
      !choose_columns(reader->source, reader->options, survey, row, &reader->columns)) {
    return false;
  }
  if (row->number < survey->first_row || row->number == survey->header) return true;
  size_t size = (size_t)dtype_size(reader->options->dtype);
  if (!check_width(reader, row) || !reserve(reader, (size_t)reader->columns.count * size)) {
    return false;
  }
  for (int64_t i = 0; i < reader->columns.count; i++, reader->size += size) {
    if (!read_cell(reader, row, i, reader->elements + reader->size)) return false;
  }
  reader->n_rows++;
  return true;
}

// From the end backward, giving up memory as the tensor takes it.
static Tensor *move_to_tensor(Reader *reader) {
  const size_t step = 16 << 20;
  Context *ctx = reader->source->ctx;
  const Backend *backend = ctx->default_backend;
  Shape shape = {2, {reader->n_rows, reader->columns.count}};
  Tensor *tensor = tensor_empty(ctx, backend, reader->options->dtype, &shape);
  while (tensor && reader->size > 0) {
    size_t kept = (reader->size - 1) / step * step;
    if (!backend->upload(ctx, tensor->storage, kept, reader->elements + kept,
                         reader->size - kept)) {
      return NULL;
    }
    char *smaller = kept ? realloc(reader->elements, kept) : NULL;
    if (smaller) reader->elements = smaller;
    reader->size = kept;
  }
  return tensor;
}

Tensor *read_csv(Context *ctx, const char *path, const CsvOptions *options, const char ***names) {
  CsvText text;
  if (!open_csv_text(ctx, path, &text)) return NULL;
  locale_t users_locale = enter_c_locale();
  Reader reader = {.source = &text.source, .options = options};
  bool ok = survey_table(&text, options, &reader.survey) &&
            scan_all(&text, reader.survey.delimiter, read_row, &reader) && check_marks(&reader);
  leave_c_locale(users_locale);
  Tensor *tensor = ok ? move_to_tensor(&reader) : NULL;
  close_source(&text.source);
  free(reader.elements);
  *names = reader.columns.names;
  return tensor;
}
