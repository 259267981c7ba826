// Loops that apply a function of vectors to a tile. The tail goes through the same function, so
// an element's result does not depend on where it lies.
#ifndef WICK_BACKEND_CPU_KERNELS_MAP_H
#define WICK_BACKEND_CPU_KERNELS_MAP_H

#include "backend/cpu/kernels/vec.h"

// The processor fetches ahead for loads, but a store waits for its line. So each asks for the same
// place in the next tile.
SPECIALIZED void put(number *out, vec v, bool streams) {
  if (streams) {
    stream(out, v);
  } else {
    __builtin_prefetch(out + TILE, 1);
    store(out, v);
  }
}

SPECIALIZED void map1(const Tile *tile, vec (*function)(vec)) {
  number *out = tile->out;
  const number *a = tile->in[0];
  int64_t n = tile->n;
  bool streams = tile->streams;
  int64_t i = 0;
  for (; i + WIDTH <= n; i += WIDTH) put(out + i, function(load(a + i)), streams);
  if (i < n) store_some(out + i, n - i, function(load_some(a + i, n - i)));
}

SPECIALIZED void map2(const Tile *tile, vec (*function)(vec, vec)) {
  number *out = tile->out;
  const number *a = tile->in[0];
  const number *b = tile->in[1];
  int64_t n = tile->n;
  bool streams = tile->streams;
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i + WIDTH <= n; i += WIDTH) put(out + i, function(load(a + i), load(b + i)), streams);
  if (i < n) store_some(out + i, n - i, function(load_some(a + i, n - i), load_some(b + i, n - i)));
}

SPECIALIZED void map3(const Tile *tile, vec (*function)(vec, vec, vec)) {
  number *out = tile->out;
  const number *a = tile->in[0];
  const number *b = tile->in[1];
  const number *c = tile->in[2];
  int64_t n = tile->n;
  bool streams = tile->streams;
  int64_t i = 0;
  for (; i + WIDTH <= n; i += WIDTH) {
    put(out + i, function(load(a + i), load(b + i), load(c + i)), streams);
  }
  if (i == n) return;
  vec last = function(load_some(a + i, n - i), load_some(b + i, n - i), load_some(c + i, n - i));
  store_some(out + i, n - i, last);
}

// For a function of two numbers that has no vector form.
SPECIALIZED void map2_each(const Tile *tile, number (*function)(number, number)) {
  number *out = tile->out;
  const number *a = tile->in[0];
  const number *b = tile->in[1];
  for (int64_t i = 0, n = tile->n; i < n; i++) out[i] = function(a[i], b[i]);
}

#endif
