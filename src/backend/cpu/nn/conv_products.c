// Convolution and its weight's gradient as matrix products with the footprint of a block of
// windows. The threads share out the blocks, and slices of the filters where those are too few.
#include "backend/cpu/nn/conv.h"
#include "backend/cpu/nn/footprint.h"
#include "backend/cpu/pool.h"

enum { SLICE_UNIT = 48, LEAST_SLICE = 64 };

typedef struct {
  const Conv *conv;
  Footprints footprints;
  int64_t slices, copies;
} Job;

// Some of the lines of the filters, which are numbered across the groups.
typedef struct {
  int64_t begin, end;
} Slice;

static Slice slice_of(int64_t lines, int64_t slices, int64_t number) {
  int64_t length = divide_up(lines, slices * SLICE_UNIT) * SLICE_UNIT;
  return (Slice){number * length, min_int64((number + 1) * length, lines)};
}

static Matrix patches_of(const Conv *c, const Footprint *footprint, int64_t group) {
  int64_t offset = group * c->all.channels * dtype_size(c->x->dtype);
  return (Matrix){(const char *)footprint->pixels + offset, 0, 0};
}

// The items are slices of the output channels, for each block.
static void convolve_share(const void *opaque, Share share) {
  const Job *job = opaque;
  const Conv *c = job->conv;
  int64_t width = c->group_outputs, y_stride = c->y->shape[3];
  for (int64_t item = share.begin; item < share.end && !is_interrupted(); item++) {
    Footprint footprint = take_footprint(&job->footprints, item / job->slices, share.part);
    Slice slice = slice_of(y_stride, job->slices, item % job->slices);
    for (int64_t line = slice.begin, n; line < slice.end; line += n) {
      n = min_int64(slice.end - line, width - line % width);
      const char *filters = filters_of(c, 0, line / width);
      c->lane->multiply(
          &(Product){.m = footprint.count,
                     .n = n,
                     .k = c->patch_size,
                     .a = patches_of(c, &footprint, line / width),
                     .b = {filters + line % width * dtype_size(c->y->dtype), width, 1},
                     .bias = c->bias ? address_in(c->bias, line) : NULL,
                     .c = address_in(c->y, footprint.first * y_stride + line),
                     .c_stride = y_stride,
                     .a_rows = job->footprints.window_offsets,
                     .a_columns = job->footprints.tap_offsets});
    }
  }
}

bool convolve_by_products(Context *ctx, const Conv *c) {
  Job job = {.conv = c};
  // Each thread reads all of its slice, so filters that outweigh the images are cut first.
  int64_t most_slices = min_int64(c->y->shape[3] / LEAST_SLICE, c->threads);
  job.slices = c->filters->numel > c->x->numel ? max_int64(most_slices, 1) : 1;
  if (!plan_footprints(ctx, c, divide_up(c->threads, job.slices), &job.footprints)) return false;
  parallel_items(job.footprints.n_blocks * job.slices, c->threads, convolve_share, &job);
  return true;
}

static void correlate_block(const Job *job, const Footprint *footprint, int64_t copy, Slice slice) {
  const Conv *c = job->conv;
  int64_t height = c->patch_size, width = c->group_outputs, y_stride = c->y->shape[3];
  for (int64_t line = slice.begin, m; line < slice.end; line += m) {
    m = min_int64(slice.end - line, height - line % height);
    const void *y = address_in(c->y, footprint->first * y_stride + line / height * width);
    c->lane->multiply(
        &(Product){.m = m,
                   .n = width,
                   .k = footprint->count,
                   .a = patches_of(c, footprint, line / height),
                   .b = {y, y_stride, 1},
                   .c = (char *)filters_of(c, copy, 0) + line * width * dtype_size(c->y->dtype),
                   .c_stride = width,
                   .adds = true,
                   .a_rows = job->footprints.tap_offsets + line % height,
                   .a_columns = job->footprints.window_offsets});
  }
}

// The items are slices of the patch, for each copy. A copy has its own blocks, in their order.
static void correlate_share(const void *opaque, Share share) {
  const Job *job = opaque;
  const Conv *c = job->conv;
  int64_t n_blocks = job->footprints.n_blocks;
  for (int64_t item = share.begin; item < share.end && !is_interrupted(); item++) {
    int64_t copy = item / job->slices, end = n_blocks * (copy + 1) / job->copies;
    Slice slice = slice_of(c->groups * c->patch_size, job->slices, item % job->slices);
    for (int64_t block = n_blocks * copy / job->copies; block < end && !is_interrupted(); block++) {
      Footprint footprint = take_footprint(&job->footprints, block, share.part);
      correlate_block(job, &footprint, copy, slice);
    }
  }
}

bool correlate_by_products(Context *ctx, const Conv *c, int64_t copies) {
  Job job = {.conv = c, .slices = max_int64(c->threads / copies, 1), .copies = copies};
  if (!plan_footprints(ctx, c, copies, &job.footprints)) return false;
  parallel_items(copies * job.slices, c->threads, correlate_share, &job);
  return true;
}
