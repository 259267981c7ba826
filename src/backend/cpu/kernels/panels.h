// What the kernels of matrix products share.
#ifndef WICK_BACKEND_CPU_KERNELS_PANELS_H
#define WICK_BACKEND_CPU_KERNELS_PANELS_H

#include "backend/cpu/kernels/vec.h"

enum {
  VECTORS = VEC_REGISTERS / 8,
  COLUMNS = VECTORS * WIDTH, // of a whole panel
};

// The columns [column, column + columns) and the rows [first, first + depth) of a product's b.
// Once it is packed, each panel's rows follow each other, padded with zeros to whole vectors.
typedef struct {
  int64_t column, columns, first, depth;
  const number *data;
  bool is_packed;
} Panels;

static inline int64_t in_whole_vectors(int64_t columns) {
  return divide_up(columns, WIDTH) * WIDTH;
}

// The width of the next panel. The last two share what is left, rather than one being very thin.
static inline int64_t panel_width(int64_t columns_left) {
  if (columns_left <= COLUMNS) return columns_left;
  return columns_left <= COLUMNS + WIDTH && VECTORS > 2 ? COLUMNS - WIDTH : COLUMNS;
}

// Only the strides of b count. Its rows or its columns are contiguous.
void VARIANT(pack_panels)(Panels *panels, const Matrix *b, number *to);

// Gives false unless an operand is a vector, and both lie in a way that it has a loop for.
bool VARIANT(multiply_vector)(const Product *product);

#endif
