#include <csv.h>
#include <string.h>

#include "io/csv/cell.h"
#include "io/csv/table.h"
#include "io/elements.h"

// Quotes a name that has any delimiter which a reader might assume, or that would announce one.
static bool write_name(const Output *output, const char *name, char delimiter) {
  size_t size = size_without_last_blanks(name, strlen(name));
  char *guarded = scope_allocate(output->ctx, (int64_t)size + 2, 1);
  if (!guarded) return false;
  snprintf(guarded, size + 2, "'%s", name);
  const char *cell = needs_apostrophe(guarded + 1) ? guarded : guarded + 1;
  size = strlen(cell);
  if (!strpbrk(cell, ",;\t\"\r\n") && !strchr(cell, delimiter) && strncmp(cell, "sep=", 4) != 0) {
    return write_bytes(output, cell, size);
  }
  return csv_fwrite(output->file, cell, size) == 0 || refuse_output(output);
}

static bool write_header(const Output *output, const char *const *names, int64_t width,
                         char delimiter) {
  for (int64_t i = 0; i < width; i++) {
    if (!write_name(output, names[i], delimiter) ||
        !write_bytes(output, i + 1 < width ? &delimiter : "\n", 1)) {
      return false;
    }
  }
  return true;
}

static bool write_rows(const Output *output, const Tensor *matrix, char delimiter) {
  Pieces pieces = {output->ctx, matrix, HOST_BYTE_ORDER, 0};
  char *piece = scope_allocate(output->ctx, PIECE_SIZE, 1);
  if (!piece) return false;
  for (int64_t written = 0; written < matrix->numel;) {
    int64_t size = next_piece(&pieces, piece);
    if (size < 0) return false;
    for (int64_t at = 0; at < size; at += dtype_size(matrix->dtype)) {
      char text[MAX_NUMBER_SIZE];
      int length = format_element(piece + at, matrix->dtype, text);
      text[length] = (char)(++written % matrix->shape[1] ? delimiter : '\n');
      if (!write_bytes(output, text, (size_t)length + 1)) return false;
    }
  }
  return true;
}

bool write_csv(Context *ctx, const char *path, const Tensor *matrix, const char *const *names,
               char delimiter) {
  Output output;
  if (!open_output(ctx, path, &output)) return false;
  locale_t users_locale = enter_c_locale();
  bool ok = (!names || write_header(&output, names, matrix->shape[1], delimiter)) &&
            write_rows(&output, matrix, delimiter);
  leave_c_locale(users_locale);
  return close_output(&output, ok);
}
