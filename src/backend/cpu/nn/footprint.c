#include "backend/cpu/nn/footprint.h"

// A footprint should stay in L2 beside the filters, but those are packed again for each block.
enum { FOOTPRINT_BYTES = 1 << 17, FEWEST_WINDOWS = 256, MOST_WINDOWS = 1024 };

// A block is whole images, whole rows of one, or a part of a row, so its windows follow each other.
static int64_t take_evenly(int64_t count, int64_t *wanted) {
  int64_t taken = divide_up(count, divide_up(count, max_int64(*wanted, 1)));
  *wanted = taken == count ? *wanted / count : 1;
  return taken;
}

static bool reaches_padding(const WindowAxis *axis) {
  return axis->padding > 0 || tap_position(axis, axis->count - 1, axis->taps - 1) >= axis->extent;
}

static FootprintAxis plan_axis(const WindowAxis *axis, int64_t windows, bool is_copied) {
  FootprintAxis plan = {*axis,        windows,        divide_up(axis->count, windows),
                        axis->stride, axis->dilation, axis->extent,
                        false};
  if (!is_copied) return plan;
  plan.length = (windows - 1) * axis->stride + (axis->taps - 1) * axis->dilation + 1;
  if (plan.length / 2 <= windows * axis->taps) return plan;
  return (FootprintAxis){*axis, windows, plan.blocks, axis->taps, 1, windows * axis->taps, true};
}

static bool list_offsets(Context *ctx, Footprints *plan, int64_t channels) {
  const FootprintAxis *rows = &plan->rows, *columns = &plan->columns;
  int64_t pixel = plan->images->shape[3], line = columns->length * pixel;
  int64_t n_windows = plan->images_per_block * rows->windows * columns->windows;
  int64_t n_taps = rows->axis.taps * columns->axis.taps * channels;
  int64_t *next = scope_allocate(ctx, n_windows + n_taps, sizeof(int64_t));
  if (!next) return false;
  plan->window_offsets = next;
  for (int64_t image = 0; image < plan->images_per_block; image++) {
    for (int64_t i = 0; i < rows->windows; i++) {
      int64_t start = (image * rows->length + i * rows->window_step) * line;
      for (int64_t j = 0; j < columns->windows; j++) {
        *next++ = start + j * columns->window_step * pixel;
      }
    }
  }
  plan->tap_offsets = next;
  for (int64_t i = 0; i < rows->axis.taps; i++) {
    for (int64_t j = 0; j < columns->axis.taps; j++) {
      int64_t start = i * rows->tap_step * line + j * columns->tap_step * pixel;
      for (int64_t c = 0; c < channels; c++) *next++ = start + c;
    }
  }
  return true;
}

bool plan_footprints(Context *ctx, const Conv *conv, int64_t least_blocks, Footprints *plan) {
  const Windows *all = &conv->all;
  const Tensor *images = conv->x;
  const WindowAttrs *attrs = all->attrs;
  int64_t wanted = FOOTPRINT_BYTES / dtype_size(images->dtype) / all->pixel_stride;
  wanted = min_int64(max_int64(wanted, FEWEST_WINDOWS), MOST_WINDOWS);
  wanted = min_int64(wanted, divide_up(all->count, least_blocks));
  bool is_copied = reaches_padding(&attrs->rows) || reaches_padding(&attrs->columns);
  plan->images = images;
  plan->columns = plan_axis(&attrs->columns, take_evenly(attrs->columns.count, &wanted), is_copied);
  plan->rows = plan_axis(&attrs->rows, take_evenly(attrs->rows.count, &wanted), is_copied);
  plan->images_per_block = take_evenly(images->shape[0], &wanted);
  plan->n_blocks = divide_up(images->shape[0], plan->images_per_block) * plan->rows.blocks *
                   plan->columns.blocks;
  Shape copies = {5,
                  {conv->threads, plan->images_per_block, plan->rows.length, plan->columns.length,
                   all->pixel_stride}};
  plan->copies = is_copied ? tensor_empty(ctx, &host_backend, images->dtype, &copies) : NULL;
  return !ctx->has_failed && list_offsets(ctx, plan, all->channels);
}

// The position in the image of a pixel of the copy, for a block that starts at a window.
static int64_t source_of(const FootprintAxis *plan, int64_t window, int64_t pixel) {
  if (!plan->is_unfolded) return tap_position(&plan->axis, window, 0) + pixel;
  return tap_position(&plan->axis, window + pixel / plan->axis.taps, pixel % plan->axis.taps);
}

// From a row of an image, or from a row of padding if that is NULL.
static void copy_line(const FootprintAxis *columns, int64_t window, size_t pixel_size, char *to,
                      const char *from) {
  for (int64_t j = 0, run; j < columns->length; j += run, to += (size_t)run * pixel_size) {
    int64_t column = source_of(columns, window, j);
    run = columns->is_unfolded ? 1 : columns->length - j;
    if (from && is_in_image(&columns->axis, column)) {
      run = min_int64(run, columns->axis.extent - column);
      memcpy(to, from + (size_t)column * pixel_size, (size_t)run * pixel_size);
    } else {
      if (from && column < 0) run = min_int64(run, -column);
      memset(to, 0, (size_t)run * pixel_size);
    }
  }
}

Footprint take_footprint(const Footprints *plan, int64_t block, int thread) {
  const FootprintAxis *rows = &plan->rows, *columns = &plan->columns;
  const Tensor *images = plan->images, *copies = plan->copies;
  int64_t column = block % columns->blocks * columns->windows;
  int64_t row = block / columns->blocks % rows->blocks * rows->windows;
  int64_t image = block / columns->blocks / rows->blocks * plan->images_per_block;
  int64_t n_images = min_int64(plan->images_per_block, images->shape[0] - image);
  Footprint footprint = {.first = (image * rows->axis.count + row) * columns->axis.count + column,
                         .count = n_images * min_int64(rows->windows, rows->axis.count - row) *
                                  min_int64(columns->windows, columns->axis.count - column)};
  int64_t pixel = images->shape[3], line = images->shape[2] * pixel;
  if (!copies) {
    int64_t top = image * rows->axis.extent + source_of(rows, row, 0);
    footprint.pixels = address_in(images, top * line + source_of(columns, column, 0) * pixel);
    return footprint;
  }
  size_t pixel_size = (size_t)(pixel * dtype_size(images->dtype));
  char *to = address_in(copies, thread * (copies->numel / copies->shape[0]));
  footprint.pixels = to;
  for (int64_t end = image + n_images; image < end; image++) {
    for (int64_t i = 0; i < rows->length; i++, to += (size_t)columns->length * pixel_size) {
      int64_t source = source_of(rows, row, i);
      bool is_padding = !is_in_image(&rows->axis, source);
      copy_line(columns, column, pixel_size, to,
                is_padding ? NULL
                           : address_in(images, (image * rows->axis.extent + source) * line));
    }
  }
  return footprint;
}
