// Two arithmetic ops in one loop, for fused regions: such loops are bound by their stores, and this
// saves one. Each op rounds as it does alone, since the Makefile forbids contraction here.
#include "backend/cpu/kernels/vec.h"

SPECIALIZED vec compute(Arithmetic op, vec a, vec b) {
  switch (op) {
  case ADDS: return a + b;
  case SUBTRACTS: return a - b;
  case SUBTRACTS_FROM: return b - a;
  default: return a * b;
  }
}

SPECIALIZED void map_both(Arithmetic first, Arithmetic second, const Tile *tile) {
  number *out = tile->out;
  const number *a = tile->in[0];
  const number *b = tile->in[1];
  const number *c = tile->in[2];
  int64_t n = tile->n;
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i + WIDTH <= n; i += WIDTH) {
    store(out + i, compute(second, compute(first, load(a + i), load(b + i)), load(c + i)));
  }
  if (i == n) return;
  vec last = compute(first, load_some(a + i, n - i), load_some(b + i, n - i));
  store_some(out + i, n - i, compute(second, last, load_some(c + i, n - i)));
}

SPECIALIZED void map_after(Arithmetic first, Arithmetic second, const Tile *tile) {
  switch (second) {
  case ADDS: map_both(first, ADDS, tile); break;
  case SUBTRACTS: map_both(first, SUBTRACTS, tile); break;
  case SUBTRACTS_FROM: map_both(first, SUBTRACTS_FROM, tile); break;
  default: map_both(first, MULTIPLIES, tile); break;
  }
}

void VARIANT(map_pair)(Arithmetic first, Arithmetic second, const Tile *tile) {
  switch (first) {
  case ADDS: map_after(ADDS, second, tile); break;
  case SUBTRACTS: map_after(SUBTRACTS, second, tile); break;
  default: map_after(MULTIPLIES, second, tile); break;
  }
}
