// Matrix products by a register-blocked kernel.
//
// A patch of c, ROWS by up to VECTORS vectors, stays in registers while it sums over k. It
// broadcasts elements of a, and streams a panel of b from L2, into which a block of panels is
// packed. A strip of a's rows crosses the whole block while it stays in L1. So a is read once for
// each block, and c is written in order, once for each DEPTH of k.
#include "backend/cpu/kernels/panels.h"
#include "backend/cpu/workspace.h"
#include "core/interrupt.h"

enum {
  ROWS = 6,
  DEPTH = 512,
  GATHERED_DEPTH = 256, // for a strip that takes a few numbers from each of so many cache lines
  STACKED = (8 << 10) / sizeof(number), // so much of b may be packed on the stack
  PANEL_LEAD = 1024 / sizeof(number),   // how far ahead a panel is fetched into L1
  LINE = 64 / sizeof(number),
};

// What the patches of one strip share, and then what tells them apart.
typedef struct {
  const number *a[ROWS]; // a row past the end repeats the last
  const int64_t *a_offsets;
  int64_t a_stride, rows, depth;
  int64_t c_stride, start_stride;

  const number *b;
  int64_t b_stride, columns;
  number *c;
  // What the sums are added to: nothing, the bias with a stride of 0, or c itself.
  const number *start;
} Patch;

SPECIALIZED void store_patch(const Patch *patch, vec sums[ROWS][VECTORS], int rows, int vectors) {
  number *c = patch->c;
  const number *start = patch->start;
  int64_t c_stride = patch->c_stride, start_stride = patch->start_stride, height = patch->rows;
  int64_t tail = patch->columns - (int64_t)(vectors - 1) * WIDTH;
#pragma GCC unroll 6
  for (int i = 0; i < rows; i++) {
    if (i >= height) break;
#pragma GCC unroll 4
    for (int64_t v = 0; v < vectors; v++) {
      int64_t n = v < vectors - 1 ? WIDTH : tail;
      if (start) sums[i][v] += load_n(start + i * start_stride + v * WIDTH, n);
      store_n(c + i * c_stride + v * WIDTH, n, sums[i][v]);
    }
  }
}

// `rows` and `vectors` are constants that cover the patch.
SPECIALIZED void multiply_patch(const Patch *patch, int rows, int vectors, bool has_offsets) {
  vec sums[ROWS][VECTORS] = {0};
  const number *a[ROWS], *b = patch->b;
#pragma GCC unroll 6
  for (int i = 0; i < rows; i++) a[i] = patch->a[i];
#pragma GCC unroll 2
  for (int64_t l = 0; l < patch->depth; l++, b += patch->b_stride) {
    int64_t at = has_offsets ? patch->a_offsets[l] : l * patch->a_stride;
    __builtin_prefetch(b + PANEL_LEAD);
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++) {
#pragma GCC unroll 4
      for (int64_t v = 0; v < vectors; v++) sums[i][v] += a[i][at] * load(b + v * WIDTH);
    }
  }
  store_patch(patch, sums, rows, vectors);
}

SPECIALIZED void multiply_by_width(const Patch *patch, int rows, bool has_offsets) {
  if (patch->columns > COLUMNS - WIDTH) {
    multiply_patch(patch, rows, VECTORS, has_offsets);
  } else if (patch->columns <= WIDTH) {
    multiply_patch(patch, rows, 1, has_offsets);
  } else if (patch->columns <= 2 * (int64_t)WIDTH) {
    multiply_patch(patch, rows, 2, has_offsets);
  } else {
    multiply_patch(patch, rows, VECTORS - 1, has_offsets);
  }
}

SPECIALIZED void multiply_by_height(const Patch *patch, bool has_offsets) {
  if (patch->rows > ROWS / 2) {
    multiply_by_width(patch, ROWS, has_offsets);
  } else {
    multiply_by_width(patch, ROWS / 2, has_offsets);
  }
}

// Each shape of patch has a loop of its own.
__attribute__((noinline)) static void multiply_any_patch(const Patch *patch) {
  if (LANE_IS_REAL && patch->a_offsets) {
    multiply_by_height(patch, true);
  } else {
    multiply_by_height(patch, false);
  }
}

// Columns that lie a power of two apart would evict each other from L1 before the next panel.
static void gather_strip(Patch *patch, number *strip) {
  const number *column = patch->a[0];
  for (int64_t l = 0, depth = patch->depth, stride = patch->a_stride; l < depth; l++) {
    __builtin_prefetch(column + l * stride + ROWS + LINE, 0, 2);
    memcpy(strip + l * ROWS, column + l * stride, ROWS * sizeof(number));
  }
  patch->a_stride = ROWS;
  for (int i = 0; i < ROWS; i++) patch->a[i] = strip + i;
}

static bool has_gathered_strips(const Product *p) { return !p->a_rows && p->a.column_stride != 1; }

static void multiply_strip(const Product *p, const Panels *panels, int64_t row) {
  bool adds = panels->first > 0 || p->adds;
  Patch patch;
  patch.a_offsets = p->a_columns ? p->a_columns + panels->first : NULL;
  patch.a_stride = p->a.column_stride;
  patch.rows = min_int64(p->m - row, ROWS);
  patch.depth = panels->depth;
  patch.c_stride = p->c_stride;
  patch.start_stride = adds ? p->c_stride : 0;
  const number *a = (const number *)p->a.data + panels->first * p->a.column_stride;
  for (int i = 0; i < ROWS; i++) {
    int64_t own = row + min_int64(i, patch.rows - 1);
    patch.a[i] = a + (p->a_rows ? p->a_rows[own] : own * p->a.row_stride);
  }
  number strip[GATHERED_DEPTH * ROWS];
  if (has_gathered_strips(p) && p->a.row_stride == 1 && patch.rows == ROWS &&
      panels->columns > COLUMNS) {
    gather_strip(&patch, strip);
  }
  for (int64_t j = 0; j < panels->columns; j += patch.columns) {
    patch.columns = panel_width(panels->columns - j);
    patch.b = panels->data + (panels->is_packed ? j * panels->depth : j);
    patch.b_stride = panels->is_packed ? in_whole_vectors(patch.columns) : p->b.row_stride;
    patch.c = (number *)p->c + row * p->c_stride + panels->column + j;
    patch.start = p->bias ? (const number *)p->bias + panels->column + j : NULL;
    if (adds) patch.start = patch.c;
    multiply_any_patch(&patch);
  }
}

// b is read where it lies if it is as narrow as a panel, or if too few rows would read a copy.
static bool needs_packing(const Product *p, const Panels *panels) {
  if (p->b.column_stride != 1 || panels->columns % WIDTH != 0) return true;
  return p->m > 2 * (int64_t)ROWS && p->b.row_stride > COLUMNS;
}

static void multiply_block(const Product *p, Panels panels, number *packed) {
  panels.data = (const number *)p->b.data + panels.first * p->b.row_stride +
                panels.column * p->b.column_stride;
  if (needs_packing(p, &panels)) VARIANT(pack_panels)(&panels, &p->b, packed);
  for (int64_t row = 0; row < p->m && !is_interrupted(); row += ROWS) {
    multiply_strip(p, &panels, row);
  }
}

// The length of the fewest equal parts, in whole units, that are no longer than `most`.
static int64_t even_part(int64_t total, int64_t most, int64_t unit) {
  if (total <= most) return total;
  return divide_up(divide_up(total, unit), divide_up(total, most / unit * unit)) * unit;
}

// `packed` has room for so many numbers of b.
static void multiply_by_blocks(const Product *p, number *packed, int64_t room) {
  // With k = 0, one round still has to write the zeros.
  int64_t k = max_int64(p->k, 1);
  int64_t most_depth = min_int64(has_gathered_strips(p) ? GATHERED_DEPTH : DEPTH, room / COLUMNS);
  int64_t depth = even_part(k, most_depth, WIDTH);
  int64_t width = even_part(p->n, room / depth / COLUMNS * COLUMNS, COLUMNS);
  for (int64_t column = 0; column < p->n; column += width) {
    for (int64_t first = 0; first < k && !is_interrupted(); first += depth) {
      Panels panels = {.column = column,
                       .columns = min_int64(width, p->n - column),
                       .first = first,
                       .depth = min_int64(depth, p->k - first)};
      multiply_block(p, panels, packed);
    }
  }
}

// The stack serves a b that is one small block anyway, and a thread that can get no workspace.
void VARIANT(multiply)(const Product *p) {
  if (VARIANT(multiply_vector)(p)) return;
  bool is_small = p->k * divide_up(p->n, COLUMNS) <= STACKED / COLUMNS;
  number *workspace = is_small ? NULL : thread_workspace();
  _Alignas(64) number stacked[STACKED];
  multiply_by_blocks(p, workspace ? workspace : stacked,
                     workspace ? WORKSPACE_BYTES / sizeof(number) : STACKED);
}
