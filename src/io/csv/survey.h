// Finds from the first rows of a file how its table lies in it.
#ifndef WICK_IO_CSV_SURVEY_H
#define WICK_IO_CSV_SURVEY_H

#include "io/csv/rows.h"
#include "io/csv/table.h"

typedef struct {
  char delimiter;
  int64_t header;     // the number of its row, or HEADER_ABSENT
  int64_t first_row;  // where the header or else the data begins; titles come before
  int64_t start, end; // the columns, from 0 and without `end`; those around them are empty
} Survey;

bool survey_table(const CsvText *text, const CsvOptions *options, Survey *survey);

#endif
