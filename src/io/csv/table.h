// Tables of numbers as CSV files. Neither direction depends on the locale.
#ifndef WICK_IO_CSV_TABLE_H
#define WICK_IO_CSV_TABLE_H

#include "core/tensor.h"

// A column by its name, or else by its position as users count.
typedef struct {
  const char *name;
  int64_t position;
} ColumnChoice;

// What `header` may be besides the number of a row.
enum { HEADER_ABSENT = 0, HEADER_PRESENT = -1, HEADER_UNKNOWN = -2 };

typedef struct {
  DType dtype;
  char delimiter; // 0 if unknown
  int64_t header;
  const ColumnChoice *columns; // NULL for all
  int64_t n_columns;
} CsvOptions;

// A matrix on the default backend. `*names` gets one for each column, in the scope, or NULL if
// there is no header.
Tensor *read_csv(Context *ctx, const char *path, const CsvOptions *options, const char ***names);

// The matrix is readable and has columns. `names` has one for each, or is NULL.
bool write_csv(Context *ctx, const char *path, const Tensor *matrix, const char *const *names,
               char delimiter);

#endif
