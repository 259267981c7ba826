// Kernels on the windows of images whose channels are innermost: vectors run along the channels.
#include "backend/cpu/kernels/vec.h"

typedef struct {
  number *image;
  int64_t row, column; // of the window
} Cursor;

static int64_t image_size(const Windows *w) {
  return w->attrs->rows.extent * w->attrs->columns.extent * w->pixel_stride;
}

static Cursor first_window(const Windows *w) {
  int64_t rows = w->attrs->rows.count, columns = w->attrs->columns.count;
  return (Cursor){(number *)w->images + w->first / (rows * columns) * image_size(w),
                  w->first / columns % rows, w->first % columns};
}

static inline void next_window(const Windows *w, Cursor *at) {
  if (++at->column < w->attrs->columns.count) return;
  at->column = 0;
  if (++at->row < w->attrs->rows.count) return;
  at->row = 0;
  at->image += image_size(w);
}

// The pixel under a tap, or NULL if that is padding or is not among the rows to keep to.
static inline number *pixel_at(const Windows *w, const Cursor *at, int64_t i, int64_t j) {
  int64_t row = tap_position(&w->attrs->rows, at->row, i);
  int64_t column = tap_position(&w->attrs->columns, at->column, j);
  if (row < w->top || row >= w->bottom || !is_in_image(&w->attrs->columns, column)) return NULL;
  return at->image + (row * w->attrs->columns.extent + column) * w->pixel_stride;
}

static inline void add_stretch(number *pixels, const number *patch, int64_t n) {
  int64_t k = 0;
  for (; k + WIDTH <= n; k += WIDTH) store(pixels + k, load(pixels + k) + load(patch + k));
  for (; k < n; k++) pixels[k] += patch[k];
}

// Where a row of taps lies in one stretch of memory, it is taken at once.
void VARIANT(scatter_patches)(const Windows *given, const void *patches) {
  const WindowAttrs attrs = *given->attrs; // copies, so that no store can seem to change them
  Windows w = *given;
  w.attrs = &attrs;
  const number *patch = patches;
  int64_t taps = attrs.columns.taps;
  bool has_stretches = attrs.columns.dilation == 1 && w.channels == w.pixel_stride;
  Cursor at = first_window(&w);
  for (int64_t left = w.count; left > 0; left--, next_window(&w, &at)) {
    int64_t start = tap_position(&attrs.columns, at.column, 0);
    bool is_whole = has_stretches && start >= 0 && start + taps <= attrs.columns.extent;
    int64_t step = is_whole ? taps : 1;
    for (int64_t i = 0; i < attrs.rows.taps; i++) {
      for (int64_t j = 0; j < taps; j += step, patch += step * w.channels) {
        number *pixels = pixel_at(&w, &at, i, j);
        if (pixels) add_stretch(pixels, patch, step * w.channels);
      }
    }
  }
}

// The n channels from `channel` on, of one window.
SPECIALIZED void convolve_channels(OpId id, const Windows *w, const Cursor *at, number *weight,
                                   number *y, int64_t channel, int64_t n) {
  vec own = load_n(y + channel, n);
  weight += channel;
  for (int64_t i = 0; i < w->attrs->rows.taps; i++) {
    for (int64_t j = 0; j < w->attrs->columns.taps; j++, weight += w->channels) {
      number *pixel = pixel_at(w, at, i, j);
      vec x = pixel ? load_n(pixel + channel, n) : splat(0);
      if (id == OP_CONV) own += x * load_n(weight, n);
      if (id == OP_CONV_WEIGHT) store_n(weight, n, load_n(weight, n) + own * x);
      if (id == OP_CONV_TRANSPOSE && pixel) {
        store_n(pixel + channel, n, x + own * load_n(weight, n));
      }
    }
  }
  if (id == OP_CONV) store_n(y + channel, n, own);
}

SPECIALIZED void convolve_each_channel(OpId id, const Windows *given, number *weight, number *y) {
  const WindowAttrs attrs = *given->attrs;
  Windows w = *given;
  w.attrs = &attrs;
  Cursor at = first_window(&w);
  for (int64_t left = w.count; left > 0; left--, next_window(&w, &at), y += w.channels) {
    int64_t c = 0;
    for (; c + WIDTH <= w.channels; c += WIDTH) convolve_channels(id, &w, &at, weight, y, c, WIDTH);
    if (c < w.channels) convolve_channels(id, &w, &at, weight, y, c, w.channels - c);
  }
}

void VARIANT(depthwise)(OpId id, const Windows *w, void *weight, void *y) {
  switch (id) {
  case OP_CONV: convolve_each_channel(OP_CONV, w, weight, y); break;
  case OP_CONV_WEIGHT: convolve_each_channel(OP_CONV_WEIGHT, w, weight, y); break;
  default: convolve_each_channel(OP_CONV_TRANSPOSE, w, weight, y); break;
  }
}

// The positions [first, end) of a window's taps that lie in the image.
typedef struct {
  int64_t first, end;
} Span;

static inline Span span_of(const WindowAxis *axis, int64_t window) {
  Span span = {tap_position(axis, window, 0), tap_position(axis, window, axis->taps - 1) + 1};
  if (span.first < 0) span.first += divide_up(-span.first, axis->dilation) * axis->dilation;
  span.end = min_int64(span.end, axis->extent);
  return span;
}

typedef int32_t positions __attribute__((vector_size(WIDTH * sizeof(int32_t))));

typedef struct {
  Span rows, columns;
  number *x, *best;
  int32_t *where;
} Pool;

SPECIALIZED void pool_channels(const Windows *w, const Pool *p, int64_t channel, int64_t n) {
  int64_t width = w->attrs->columns.extent;
  vec best = splat(-INFINITY);
  mask where = (mask){0} + (bits)(p->rows.first * width + p->columns.first);
  for (int64_t i = p->rows.first; i < p->rows.end; i += w->attrs->rows.dilation) {
    for (int64_t j = p->columns.first; j < p->columns.end; j += w->attrs->columns.dilation) {
      const number *pixel = p->x + (i * width + j) * w->channels + channel;
      __builtin_prefetch(pixel + TILE);
      vec x = load_n(pixel, n);
      mask stays = (x <= best) | is_nan(best);
      best = choose(stays, best, x);
      where = (where & stays) | ((bits)(i * width + j) & ~stays);
    }
  }
  __builtin_prefetch(p->best + channel + TILE, 1);
  __builtin_prefetch(p->where + channel + TILE, 1);
  store_n(p->best + channel, n, best);
  positions narrow = __builtin_convertvector(where + 1, positions);
  memcpy(p->where + channel, &narrow, (size_t)n * sizeof(int32_t));
}

void VARIANT(max_pool)(const Windows *given, void *best, int32_t *where) {
  const WindowAttrs attrs = *given->attrs;
  Windows w = *given;
  w.attrs = &attrs;
  Cursor at = first_window(&w);
  for (int64_t k = 0; k < w.count; k++, next_window(&w, &at)) {
    Pool pool = {span_of(&attrs.rows, at.row), span_of(&attrs.columns, at.column), at.image,
                 (number *)best + k * w.channels, where + k * w.channels};
    if (w.channels < WIDTH) pool_channels(&w, &pool, 0, w.channels);
    for (int64_t c = 0; c < w.channels && w.channels >= WIDTH; c += WIDTH) {
      pool_channels(&w, &pool, min_int64(c, w.channels - WIDTH), WIDTH);
    }
  }
}

static inline void unpool_channels(const Windows *w, const Pool *p, int64_t channel) {
  int64_t width = w->attrs->columns.extent;
  vec value = load(p->best + channel);
  positions narrow;
  memcpy(&narrow, p->where + channel, sizeof narrow);
  mask where = __builtin_convertvector(narrow - 1, mask);
  for (int64_t i = p->rows.first; i < p->rows.end; i++) {
    for (int64_t j = p->columns.first; j < p->columns.end; j++) {
      number *pixel = p->x + (i * width + j) * w->channels + channel;
      __builtin_prefetch(pixel + TILE, 1);
      store(pixel, choose(where == (bits)(i * width + j), value, splat(0)));
    }
  }
}

// The last window of each row and column takes the pixels that are left over, too.
static inline Span tile_of(const WindowAxis *axis, int64_t window) {
  Span span = span_of(axis, window);
  if (window == axis->count - 1) span.end = axis->extent;
  return span;
}

static bool has_tiles(const WindowAxis *axis) {
  return axis->stride == axis->taps && axis->dilation == 1;
}

// Each pixel lies in one window, which writes all of it. The last vector may overlap the one
// before.
static void unpool_tiles(const Windows *given, number *values, int32_t *where) {
  const WindowAttrs attrs = *given->attrs;
  Windows w = *given;
  w.attrs = &attrs;
  Cursor at = first_window(&w);
  for (int64_t k = 0; k < w.count; k++, next_window(&w, &at)) {
    Pool pool = {tile_of(&attrs.rows, at.row), tile_of(&attrs.columns, at.column), at.image,
                 values + k * w.channels, where + k * w.channels};
    for (int64_t c = 0; c < w.channels; c += WIDTH) {
      unpool_channels(&w, &pool, min_int64(c, w.channels - WIDTH));
    }
  }
}

void VARIANT(unpool)(const Windows *w, const void *values, const int32_t *where) {
  int64_t channels = w->channels;
  if (channels >= WIDTH && has_tiles(&w->attrs->rows) && has_tiles(&w->attrs->columns)) {
    unpool_tiles(w, (number *)values, (int32_t *)where);
    return;
  }
  number *image = first_window(w).image;
  const number *from = values;
  memset(image, 0, (size_t)image_size(w) * sizeof(number));
  for (int64_t k = 0; k < w->count; k++, from += channels, where += channels) {
    for (int64_t c = 0; c < channels; c++) image[(where[c] - 1) * channels + c] += from[c];
  }
}
