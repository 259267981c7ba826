// A CSV table that is read must come back the same when it is written, and a number must be the
// one that the C library reads. An input begins with a byte each for the dtype, the delimiter, the
// header and the columns.
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "io/csv/cell.h"
#include "io/csv/table.h"
#include "ops/convert.h"

static CsvOptions take_options(Text *input) {
  static const char delimiters[] = {0, ',', ';', '\t', ' ', '|', ':', '\''};
  static const ColumnChoice choices[] = {{"a", 0}, {"B", 0}, {NULL, 1}, {NULL, -1}, {NULL, 0}};
  CsvOptions options = {.dtype = (DType)(take_byte(input) % DTYPE_COUNT)};
  options.delimiter = delimiters[take_byte(input) % sizeof delimiters];
  options.header = HEADER_UNKNOWN + take_byte(input) % 8;
  int columns = take_byte(input) % 16;
  if (columns >= 8) {
    options.columns = choices + columns % 4;
    options.n_columns = 1 + columns / 4 % 2;
  }
  return options;
}

// A NaN is written without its sign.
static void check_same_values(Context *ctx, Tensor *a, Tensor *b) {
  require(ctx, b && tensors_same_shape(a, b), "the shape comes back");
  const char *first = read_elements(ctx, a);
  const char *second = read_elements(ctx, b);
  size_t size = (size_t)dtype_size(a->dtype);
  for (size_t at = 0; at < (size_t)a->numel * size; at += size) {
    bool are_nan = isnan(scalar_to_real(scalar_load(first + at, a->dtype))) &&
                   isnan(scalar_to_real(scalar_load(second + at, a->dtype)));
    require(ctx, are_nan || memcmp(first + at, second + at, size) == 0, "each value comes back");
  }
}

// The reader is told only what it may not find out: a rare delimiter, and a header whose names may
// pass for several cells, or for bools.
static void check_round_trip(Context *ctx, Tensor *matrix, const char **names, char delimiter) {
  require(ctx, write_csv(ctx, scratch_path(), matrix, names, delimiter), "it is written");
  CsvOptions options = {.dtype = matrix->dtype, .header = HEADER_UNKNOWN};
  if (!strchr(",;\t", delimiter)) options.delimiter = delimiter;
  for (int64_t i = 0; names && i < matrix->shape[1]; i++) {
    bool has_delimiter = strpbrk(names[i], ",;\t");
    if (has_delimiter) options.delimiter = delimiter;
    if (has_delimiter || matrix->dtype == DTYPE_BOOL) options.header = HEADER_PRESENT;
  }
  const char **again = NULL;
  check_same_values(ctx, matrix, read_csv(ctx, scratch_path(), &options, &again));
  require(ctx, !names == !again, "the header comes back");
  for (int64_t i = 0; names && i < matrix->shape[1]; i++) {
    require(ctx, strcmp(names[i], again[i]) == 0, "each name comes back");
  }
}

static void check_number(Context *ctx, Text line) {
  char *text = memcpy(scope_zeroed(ctx, (int64_t)line.length + 1, 1), line.bytes, line.length);
  Decimal decimal;
  if (!parse_decimal(text, &decimal)) return;
  double wide;
  float narrow;
  store_float(text, &decimal, DTYPE_FLOAT64, &wide);
  store_float(text, &decimal, DTYPE_FLOAT32, &narrow);
  char *end;
  require(ctx, isnan(wide) || (wide == strtod(text, &end) && !*end), "it is the nearest float64");
  require(ctx, isnan(narrow) || narrow == strtof(text, NULL), "it is the nearest float32");
  int64_t integer;
  require(ctx, !to_integer(&decimal, &integer) || (double)integer == wide, "it is that integer");
}

void fuzz(Context *ctx, Text input) {
  CsvOptions options = take_options(&input);
  const char **names = NULL;
  Tensor *matrix = read_csv(ctx, file_with(ctx, input), &options, &names);
  if (accepted(ctx, matrix)) {
    check_round_trip(ctx, matrix, names, (char)(options.delimiter ? options.delimiter : ','));
  }
  check_number(ctx, take_until(ctx, &input, '\n'));
}
