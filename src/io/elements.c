#include "io/elements.h"

#include <byteswap.h>
#include <string.h>

#include "core/interrupt.h"
#include "ops/convert.h"

NamedList named_list_new(Context *ctx, int64_t capacity) {
  return (NamedList){.items = scope_allocate(ctx, capacity, sizeof(Named))};
}

bool add_named(Context *ctx, NamedList *list, const char *name, size_t length, Tensor *tensor) {
  char *copy = tensor ? scope_zeroed(ctx, (int64_t)length + 1, 1) : NULL;
  if (copy) list->items[list->count++] = (Named){memcpy(copy, name, length), tensor};
  return copy != NULL;
}

int64_t size_in_bytes(DType dtype, const Shape *shape) {
  int64_t span = dtype_size(dtype);
  bool is_empty = false;
  for (int d = 0; d < shape->ndim; d++) {
    if (__builtin_mul_overflow(span, max_int64(shape->dims[d], 1), &span)) return INT64_MAX;
    is_empty |= shape->dims[d] == 0;
  }
  return is_empty ? 0 : span;
}

static bool refuse_truncated(const Source *source, const Layout *layout) {
  return fail(source->ctx,
              "%s is truncated: it is too short for the %s %s tensor that its header announces",
              source->name, shape_text(&layout->shape).text, dtype_name(layout->dtype));
}

static bool refuse_surplus(const Source *source, const Layout *layout) {
  return fail(source->ctx, "%s has more data than the %s %s tensor that its header announces",
              source->name, shape_text(&layout->shape).text, dtype_name(layout->dtype));
}

bool check_room(const Source *source, const Layout *layout, int64_t room) {
  return size_in_bytes(layout->dtype, &layout->shape) <= room || refuse_truncated(source, layout);
}

bool check_exact_room(const Source *source, const Layout *layout, int64_t room) {
  return check_room(source, layout, room) &&
         (size_in_bytes(layout->dtype, &layout->shape) == room || refuse_surplus(source, layout));
}

bool check_ended(const Source *source, const Layout *layout) {
  char byte;
  return source->read(source, &byte, 1) == 0 || refuse_surplus(source, layout);
}

// Converts between a file's order and the host's, in either direction.
static void reorder(void *elements, int64_t count, DType dtype, ByteOrder order) {
  int64_t size = order == HOST_BYTE_ORDER ? 1 : dtype_size(dtype);
  uint16_t *shorts = elements;
  uint32_t *words = elements;
  uint64_t *longs = elements;
  for (int64_t i = 0; size == 2 && i < count; i++) shorts[i] = bswap_16(shorts[i]);
  for (int64_t i = 0; size == 4 && i < count; i++) words[i] = bswap_32(words[i]);
  for (int64_t i = 0; size == 8 && i < count; i++) longs[i] = bswap_64(longs[i]);
}

// Any byte is a bool to a file, but only 0 and 1 are to the kernels.
static void normalize_bools(uint8_t *bools, int64_t count) {
  for (int64_t i = 0; i < count; i++) bools[i] = bools[i] != 0;
}

static bool fill_storage(const Source *source, const Layout *layout, ByteOrder order,
                         Storage *storage) {
  Context *ctx = source->ctx;
  int64_t total = (int64_t)storage->size;
  bool is_on_host = !storage->backend->device;
  uint8_t *start = is_on_host ? storage->data : scope_allocate(ctx, PIECE_SIZE, 1);
  if (!start) return false;
  for (int64_t done = 0; done < total; done += PIECE_SIZE) {
    uint8_t *piece = is_on_host ? start + done : start;
    int64_t size = min_int64(PIECE_SIZE, total - done);
    if (take_interrupt(ctx)) return false;
    if (source->read(source, piece, size) != size) return refuse_truncated(source, layout);
    reorder(piece, size / dtype_size(layout->dtype), layout->dtype, order);
    if (layout->dtype == DTYPE_BOOL) normalize_bools(piece, size);
    if (!is_on_host && !storage->backend->upload(ctx, storage, (size_t)done, piece, (size_t)size)) {
      return false;
    }
  }
  return true;
}

Tensor *read_tensor(const Source *source, const Layout *layout, ByteOrder order) {
  Context *ctx = source->ctx;
  Tensor *tensor = tensor_new(ctx, ctx->default_backend, layout);
  if (!tensor) return extend_error(ctx, ", in %s", source->name), NULL;
  Scope scope = scope_open(ctx);
  bool ok = fill_storage(source, layout, order, tensor->storage);
  scope_close(ctx, scope);
  return ok ? tensor : NULL;
}

// The largest view of at most `most` elements that are consecutive from position `first` on.
static Layout block_at(const Tensor *tensor, int64_t first, int64_t most) {
  Layout block;
  tensor_layout(tensor, &block);
  int64_t count = 1;
  bool is_cut = false;
  for (int d = tensor->ndim - 1; d >= 0; d--) {
    int64_t extent = tensor->shape[d];
    int64_t at = first % extent;
    first /= extent;
    block.offset += at * tensor->strides[d];
    block.shape.dims[d] = is_cut ? 1 : min_int64(extent - at, most / count);
    count *= block.shape.dims[d];
    is_cut |= block.shape.dims[d] < extent;
  }
  return block;
}

int64_t next_piece(Pieces *pieces, void *to) {
  Context *ctx = pieces->ctx;
  const Tensor *tensor = pieces->tensor;
  if (pieces->done == tensor->numel) return 0;
  if (take_interrupt(ctx)) return -1;
  int64_t size = dtype_size(tensor->dtype);
  Layout layout = block_at(tensor, pieces->done, PIECE_SIZE / size);
  Scope scope = scope_open(ctx);
  const Tensor *block = op_contiguous(ctx, tensor_view(ctx, tensor, &layout));
  int64_t count = block ? block->numel : 0;
  bool ok =
      block && block->backend->download(ctx, to, block->storage, (size_t)(block->offset * size),
                                        (size_t)(count * size));
  scope_close(ctx, scope);
  if (!ok) return -1;
  reorder(to, count, tensor->dtype, pieces->order);
  pieces->done += count;
  return count * size;
}

bool write_tensor(const Output *output, const Tensor *tensor, ByteOrder order) {
  Context *ctx = output->ctx;
  Scope scope = scope_open(ctx);
  Pieces pieces = {ctx, tensor, order, 0};
  void *piece = scope_allocate(ctx, PIECE_SIZE, 1);
  bool ok = piece != NULL;
  while (ok && pieces.done < tensor->numel) {
    int64_t size = next_piece(&pieces, piece);
    ok = size >= 0 && write_bytes(output, piece, (size_t)size);
  }
  scope_close(ctx, scope);
  return ok;
}
