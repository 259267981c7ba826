// Windows that slide over images. A thread makes one element of the result, which has no gaps. The
// walkers give its place in the input but for the two sliding axes, and its place along those.
typedef struct {
  Walk walk;
  SlidingAxis rows, columns;
} Params;

enum { RESULT, INPUT, POSITIONS };
enum { BASE, ROW, COLUMN };

FUNCTION bool is_inside(const SlidingAxis *axis, Index pixel) {
  return pixel >= 0 && pixel < (Index)axis->extent;
}

FUNCTION real pixel_at(const Buffer *buffers, const Params *p, Index base, Index row,
                       Index column) {
  Index within = row * (Index)p->rows.pixel_step + column * (Index)p->columns.pixel_step;
  return TENSOR(real, INPUT)[base + within];
}

// An element of the matrix of patches. The walkers are at a tap, counting from the padding's edge.
FUNCTION real gather_tap(const Buffer *buffers, const Params *p, const Index *at) {
  Index row = at[ROW] - (Index)p->rows.padding, column = at[COLUMN] - (Index)p->columns.padding;
  bool is_pixel = is_inside(&p->rows, row) && is_inside(&p->columns, column);
  return is_pixel ? pixel_at(buffers, p, at[BASE], row, column) : 0;
}

// The walkers are at a window's first tap, likewise. The first NaN wins.
FUNCTION real pool(const Buffer *buffers, const Params *p, const Index *at, Index i) {
  real best = 0;
  Index position = 0;
  for (Index down = 0; down < (Index)p->rows.taps; down++) {
    Index row = at[ROW] - (Index)p->rows.padding + down * (Index)p->rows.dilation;
    for (Index right = 0; is_inside(&p->rows, row) && right < (Index)p->columns.taps; right++) {
      Index column = at[COLUMN] - (Index)p->columns.padding + right * (Index)p->columns.dilation;
      if (!is_inside(&p->columns, column)) continue;
      real value = pixel_at(buffers, p, at[BASE], row, column);
      if (position > 0 && (value <= best || best != best)) continue;
      best = value;
      position = row * (Index)p->columns.extent + column + 1;
    }
  }
  TENSOR(int32_t, POSITIONS)[i] = (int32_t)position;
  return best;
}

// The offset in the input of the window that has a pixel under a tap, or -1 if none has.
FUNCTION Index window_over(const SlidingAxis *axis, Index pixel, Index tap) {
  Index start = pixel + (Index)axis->padding - tap * (Index)axis->dilation;
  Index window = start / (Index)axis->stride;
  if (start < 0 || window * (Index)axis->stride != start || window >= (Index)axis->count) return -1;
  return window * (Index)axis->window_step + tap * (Index)axis->tap_step;
}

// The walkers are at a pixel. It gets what the windows over it have for it: a tap of each patch,
// or the values whose positions are its own.
FUNCTION real collect(const Buffer *buffers, const Params *p, const Index *at) {
  Index position = at[ROW] * (Index)p->columns.extent + at[COLUMN] + 1;
  real sum = 0;
  for (Index down = 0; down < (Index)p->rows.taps; down++) {
    Index row = window_over(&p->rows, at[ROW], down);
    for (Index right = 0; row >= 0 && right < (Index)p->columns.taps; right++) {
      Index column = window_over(&p->columns, at[COLUMN], right);
      if (column < 0) continue;
      Index source = at[BASE] + row + column;
      if (OP == OP_MAX_POOL_BACKWARD && TENSOR(int32_t, POSITIONS)[source] != position) continue;
      sum += TENSOR(real, INPUT)[source];
    }
  }
  return sum;
}

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  if (thread_number() >= p->walk.count) return;
  Index i = (Index)thread_number(), at[N_WALKERS];
  locate(&p->walk, i, at);
  TENSOR(real, RESULT)
  [i] = OP == OP_CONV       ? gather_tap(buffers, p, at)
        : OP == OP_MAX_POOL ? pool(buffers, p, at, i)
                            : collect(buffers, p, at);
}
