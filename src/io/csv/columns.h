// Which of a file's columns are read, and what they are called.
#ifndef WICK_IO_CSV_COLUMNS_H
#define WICK_IO_CSV_COLUMNS_H

#include "io/csv/survey.h"

typedef struct {
  int64_t count;
  int64_t *places;    // in a row of the file, from 0
  const char **names; // NULL without a header
} Columns;

// Given the table's first row. The results last as long as the scope.
bool choose_columns(const Source *source, const CsvOptions *options, const Survey *survey,
                    const Row *first, Columns *columns);

#endif
