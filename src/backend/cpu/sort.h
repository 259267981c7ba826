// A stable sort of 64-bit keys that gives their positions.
#ifndef WICK_BACKEND_CPU_SORT_H
#define WICK_BACKEND_CPU_SORT_H

#include <stdint.h>

// Words of scratch space that `sort_positions` needs for each key.
enum { SORT_SCRATCH_WORDS = 3 };

// Writes the positions, from 1, of the `count` smallest of n keys, in order. Spoils the keys.
void sort_positions(int64_t *out, int64_t count, uint64_t *keys, int64_t n, uint64_t *scratch);

#endif
