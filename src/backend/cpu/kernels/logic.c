// Pointwise ops on booleans, which are the bytes 0 and 1.
#include "backend/cpu/kernels/variant.h"

void VARIANT(map)(OpId id, const Tile *tile) {
  number *out = tile->out;
  const number *a = tile->in[0];
  const number *b = tile->in[1];
  int64_t n = tile->n;
  if (id == OP_LOGICAL_NOT) {
    for (int64_t i = 0; i < n; i++) out[i] = a[i] ^ 1;
  } else if (id == OP_LOGICAL_AND) {
    for (int64_t i = 0; i < n; i++) out[i] = a[i] & b[i];
  } else if (id == OP_LOGICAL_OR) {
    for (int64_t i = 0; i < n; i++) out[i] = a[i] | b[i];
  } else {
    for (int64_t i = 0; i < n; i++) out[i] = a[i] ^ b[i];
  }
}
