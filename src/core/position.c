#include "core/position.h"

#include <inttypes.h>

bool resolve_position(Context *ctx, int64_t position, int64_t extent, int dim, PositionKind kind,
                      int64_t *offset) {
  *offset = position_to_offset(position, extent, kind);
  if (*offset >= 0) return true;
  const char *hint = position == 0 ? ": counting starts at 1" : "";
  if (kind == POSITION_LABEL) {
    return fail(ctx, "label %" PRId64 " is out of range for %" PRId64 " classes%s", position,
                extent, hint);
  }
  if (kind == POSITION_ID) {
    return fail(ctx, "id %" PRId64 " is out of range for %" PRId64 " embeddings%s", position,
                extent, hint);
  }
  return fail(ctx, "index %" PRId64 " is out of range for dimension %d of size %" PRId64 "%s",
              position, dim + 1, extent, hint);
}

bool resolve_dim(Context *ctx, int64_t position, int ndim, int *dim) {
  int count = ndim > 0 ? ndim : 1;
  int64_t offset = position_to_offset(position, count, POSITION_INDEX);
  if (offset < 0) {
    return fail(ctx, "dimension %" PRId64 " is out of range (1 to %d, or -%d to -1)%s", position,
                count, count, position == 0 ? ": counting starts at 1" : "");
  }
  *dim = (int)offset;
  return true;
}

bool refuse_matrix(Context *ctx, const Shape *batch, int64_t offset, const char *fault) {
  if (batch->ndim == 0) return fail(ctx, "the matrix %s", fault);
  if (batch->ndim == 1) return fail(ctx, "batch element %" PRId64 " %s", offset + 1, fault);
  Shape position = *batch;
  for (int d = batch->ndim - 1; d >= 0; d--) {
    position.dims[d] = offset % batch->dims[d] + 1;
    offset /= batch->dims[d];
  }
  return fail(ctx, "batch element %s %s", shape_text(&position).text, fault);
}
