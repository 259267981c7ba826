// The transposed convolution for any stride: a product makes the patches of a block of windows,
// which stay in L2 until they are added to the pixels under them.
#include "backend/cpu/nn/conv.h"
#include "backend/cpu/pool.h"

enum { BLOCK_BYTES = 1 << 17, FEWEST_WINDOWS = 96, MOST_WINDOWS = 240, WINDOW_UNIT = 48 };

typedef struct {
  const Conv *conv;
  int64_t block; // of windows
  int64_t bands; // of each image's rows
  const Tensor *patches;
} Job;

static void scatter_group(const Job *job, Windows w, int64_t group, int thread) {
  const Conv *c = job->conv;
  int64_t k = c->patch_size, n = c->group_outputs, y_stride = c->y->shape[3];
  void *patches = address_in(job->patches, thread * job->patches->shape[1]);
  w.images = address_in(c->x, group * w.channels);
  for (int64_t end = w.first + w.count; w.first < end && !is_interrupted(); w.first += job->block) {
    w.count = min_int64(job->block, end - w.first);
    void *y = address_in(c->y, w.first * y_stride + group * n);
    if (c->is_depthwise) {
      c->lane->depthwise(c->id, &w, filters_of(c, 0, 0), y);
      continue;
    }
    Matrix filters = {filters_of(c, 0, group), k, 1};
    c->lane->multiply(
        &(Product){w.count, k, n, {y, y_stride, 1}, filters, .c = patches, .c_stride = k});
    c->lane->scatter_patches(&w, patches);
  }
}

// The items are bands of each image's rows, which windows overlap. So a band takes all the windows
// that reach it, and keeps their sums to itself.
static void scatter_share(const void *opaque, Share share) {
  const Job *job = opaque;
  const Conv *c = job->conv;
  const WindowAxis *rows = &c->all.attrs->rows;
  int64_t row_size = c->x->shape[2] * c->x->shape[3], columns = c->all.attrs->columns.count;
  for (int64_t item = share.begin; item < share.end && !is_interrupted(); item++) {
    int64_t image = item / job->bands, band = item % job->bands;
    Windows w = c->all;
    w.top = rows->extent * band / job->bands;
    w.bottom = rows->extent * (band + 1) / job->bands;
    clear_elements(c->x, (image * rows->extent + w.top) * row_size, (w.bottom - w.top) * row_size);
    int64_t first =
        divide_up(max_int64(w.top - tap_position(rows, 0, rows->taps - 1), 0), rows->stride);
    int64_t end = min_int64(divide_up(w.bottom + rows->padding, rows->stride), rows->count);
    w.first = (image * rows->count + first) * columns;
    w.count = (end - first) * columns;
    for (int64_t group = 0; group < c->groups; group++) scatter_group(job, w, group, share.part);
  }
}

// More bands than there are rows, of pixels or of windows, would only make the same patches again.
static int64_t count_bands(const Conv *c) {
  int64_t batch = c->x->shape[0], threads = c->threads;
  if (batch % threads == 0) return 1;
  int64_t rows = min_int64(c->all.attrs->rows.extent, c->all.attrs->rows.count);
  return min_int64(min_int64(divide_up(4 * threads, batch), threads), rows);
}

bool convolve_by_scattering(Context *ctx, const Conv *c) {
  int64_t block = BLOCK_BYTES / dtype_size(c->x->dtype) / c->patch_size / WINDOW_UNIT * WINDOW_UNIT;
  block = min_int64(max_int64(block, FEWEST_WINDOWS), MOST_WINDOWS);
  Job job = {c, min_int64(block, windows_per_image(c->all.attrs)), count_bands(c), NULL};
  int64_t items = c->x->shape[0] * job.bands, threads = min_int64(c->threads, items);
  Shape patches = {2, {threads, c->is_depthwise ? 0 : job.block * c->patch_size}};
  job.patches = tensor_empty(ctx, &host_backend, c->x->dtype, &patches);
  if (job.patches) parallel_items(items, (int)threads, scatter_share, &job);
  return job.patches != NULL;
}
