// Cuts text into rows of cells, by libcsv.
#ifndef WICK_IO_CSV_ROWS_H
#define WICK_IO_CSV_ROWS_H

#include "io/source.h"

enum { MAX_ROW_SIZE = 64 << 20, MAX_COLUMNS = 1 << 20 };

typedef struct {
  int64_t number; // as a spreadsheet counts, empty rows included
  int64_t width;  // its count of cells
  int64_t extent; // the same, up to the last that is not empty
  char *text;     // the cells, trimmed, each ended by a zero byte
  size_t *starts; // where in the text each begins
} Row;

static inline char *cell_at(const Row *row, int64_t column) {
  return row->text + row->starts[column];
}

// Gives whether to go on. It may write to the cells.
typedef bool (*RowVisitor)(void *state, const Row *row);

// A file of which the first rows are in memory, so that they can be scanned several times.
typedef struct {
  Source source;
  const char *head; // after any byte-order mark
  int64_t head_size;
  bool is_all_head;
} CsvText;

// The caller closes the source. The head lasts as long as the scope.
bool open_csv_text(Context *ctx, const char *path, CsvText *text);

// Both skip rows whose cells are all empty. The second can be done once.
bool scan_head(const CsvText *text, char delimiter, RowVisitor visit, void *state);
bool scan_all(const CsvText *text, char delimiter, RowVisitor visit, void *state);

#endif
