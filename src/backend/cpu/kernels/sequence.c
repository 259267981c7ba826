// Work along a line that goes one element after another: scans, and the keys for sorting.
#include <string.h>

#include "backend/cpu/kernels/variant.h"

SPECIALIZED void scan_line(OpId id, bool reverse, const Tile *line) {
  number *out = line->out;
  const number *a = line->in[0];
  const number *b = line->in[id == OP_RECURRENCE];
  int64_t step = reverse ? -1 : 1;
  int64_t i = reverse ? line->n - 1 : 0;
  wide running = out[i] = b[i];
  for (int64_t left = line->n - 1; left > 0; left--) {
    i += step;
    running = id == OP_CUMSUM ? running + a[i] : running * a[i];
    if (id == OP_RECURRENCE) running += b[i];
    out[i] = (number)running;
  }
}

void VARIANT(scan)(OpId id, bool reverse, const Tile *line) {
  switch (id) {
  case OP_CUMSUM: scan_line(OP_CUMSUM, reverse, line); break;
  case OP_CUMPROD: scan_line(OP_CUMPROD, reverse, line); break;
  default: scan_line(OP_RECURRENCE, reverse, line); break;
  }
}

// Flipping the sign bit orders integers. Negative floats flip the rest too, as they are held as a
// sign and a magnitude. Zeros of both signs get one key, and every NaN the highest.
void VARIANT(sort_keys)(uint64_t *keys, const void *x, int64_t n) {
  const uint64_t sign = (uint64_t)1 << (8 * sizeof(number) - 1);
  const uint64_t all = sign | (sign - 1);
  const number *values = x;
  for (int64_t i = 0; i < n; i++) {
    number value = values[i] == 0 ? 0 : values[i];
    bits pattern;
    memcpy(&pattern, &value, sizeof pattern);
    uint64_t flips = LANE_IS_REAL && pattern < 0 ? all : sign;
    keys[i] = is_nan_number(value) ? all : ((uint64_t)pattern ^ flips) & all;
  }
}

SPECIALIZED bool is_passed(number element, number value, bool goes_right) {
  if (is_nan_number(value)) return goes_right || !is_nan_number(element);
  return goes_right ? element <= value : element < value;
}

// Several searches halve their ranges in step, so that their cache misses overlap.
enum { SEARCHES = 8 };

SPECIALIZED void search_all(const number *line, int64_t length, bool goes_right, const Tile *tile) {
  for (int64_t first = 0; first < tile->n; first += SEARCHES) {
    const number *values = (const number *)tile->in[0] + first;
    int64_t count = min_int64(SEARCHES, tile->n - first);
    int64_t passed[SEARCHES] = {0};
    for (int64_t left = length; left > 0; left /= 2) {
      int64_t step = left - left / 2;
      for (int64_t i = 0; i < count; i++) {
        passed[i] += step * is_passed(line[passed[i] + step - 1], values[i], goes_right);
      }
    }
    for (int64_t i = 0; i < count; i++) ((int64_t *)tile->out)[first + i] = passed[i] + 1;
  }
}

void VARIANT(search)(const void *sorted, int64_t length, bool goes_right, const Tile *values) {
  if (goes_right) {
    search_all(sorted, length, true, values);
  } else {
    search_all(sorted, length, false, values);
  }
}
