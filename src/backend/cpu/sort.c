#include "backend/cpu/sort.h"
#include "core/interrupt.h"
#include "core/shape.h"

#include <string.h>

// Up to this many results, insertion beats counting; random keys seldom enter a short list.
enum { INSERTION_LIMIT = 64, RADIX_BITS = 8, RADIX = 1 << RADIX_BITS };

enum { KEYS_PER_POLL = 1 << 20 };

static void insert_smallest(int64_t *out, int64_t count, const uint64_t *keys, int64_t n) {
  uint64_t smallest[INSERTION_LIMIT];
  int64_t held = 0;
  for (int64_t i = 0; i < n; i++) {
    if (held == count && keys[i] >= smallest[count - 1]) continue;
    int64_t at = held < count ? held++ : count - 1;
    for (; at > 0 && smallest[at - 1] > keys[i]; at--) {
      smallest[at] = smallest[at - 1];
      out[at] = out[at - 1];
    }
    smallest[at] = keys[i];
    out[at] = i + 1;
  }
}

typedef struct {
  uint64_t *keys, *positions;
} Entries;

static void sort_by_digit(Entries to, Entries from, int64_t n, int shift) {
  int64_t next[RADIX] = {0};
  for (int64_t i = 0; i < n; i++) next[from.keys[i] >> shift & (RADIX - 1)]++;
  int64_t start = 0;
  for (int digit = 0; digit < RADIX; digit++) {
    int64_t count = next[digit];
    next[digit] = start;
    start += count;
  }
  for (int64_t first = 0; first < n && !is_interrupted(); first += KEYS_PER_POLL) {
    for (int64_t i = first, end = min_int64(first + KEYS_PER_POLL, n); i < end; i++) {
      int64_t at = next[from.keys[i] >> shift & (RADIX - 1)]++;
      to.keys[at] = from.keys[i];
      to.positions[at] = from.positions[i];
    }
  }
}

// A radix sort from the lowest digit up, which skips the digits that all keys share.
void sort_positions(int64_t *out, int64_t count, uint64_t *keys, int64_t n, uint64_t *scratch) {
  if (count < 1) return;
  if (count <= INSERTION_LIMIT) {
    insert_smallest(out, count, keys, n);
    return;
  }
  Entries sorted = {keys, scratch};
  Entries spare = {scratch + n, scratch + 2 * n};
  uint64_t varying = 0;
  for (int64_t i = 0; i < n; i++) {
    sorted.positions[i] = (uint64_t)i + 1;
    varying |= keys[i] ^ keys[0];
  }
  for (int shift = 0; shift < 64; shift += RADIX_BITS) {
    if ((varying >> shift & (RADIX - 1)) == 0) continue;
    sort_by_digit(spare, sorted, n, shift);
    if (is_interrupted()) return;
    Entries swapped = sorted;
    sorted = spare;
    spare = swapped;
  }
  memcpy(out, sorted.positions, (size_t)count * sizeof *out);
}
