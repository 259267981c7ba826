// Positions and ranges slice the tensor first. Index tensors then select from that view, as in
// PyTorch: they broadcast together, and their dimensions stand in for the ones that they index, or
// go first if a range parts them.
#include "ops/subscript.h"

#include <inttypes.h>

#include "ops/convert.h"
#include "ops/index.h"
#include "ops/pointwise.h"
#include "ops/view.h"
#include "ops/write.h"

// The view keeps all of the tensor's dimensions, so that errors name them as the user does.
typedef struct {
  Tensor *view;
  DimSet fixed;              // the dimensions that a position took, which the result lacks
  Tensor *indices[MAX_RANK]; // by dimension
  bool has_indices;
} Resolved;

static bool resolve_range(Context *ctx, const Subscript *range, int64_t extent, Slice *slice) {
  if (range->step < 1) {
    return fail(ctx, "a range's step must be at least 1, not %" PRId64 "; to reverse, use flip()",
                range->step);
  }
  int64_t first = range->first < 0 ? extent + range->first + 1 : range->first;
  int64_t last = range->last < 0 ? extent + range->last + 1 : range->last;
  if (first < 1 || last > extent || last < first - 1) {
    bool has_zero = range->first == 0 || range->last == 0;
    return fail(ctx,
                "range {%" PRId64 ", %" PRId64 "} does not fit dimension %d of size %" PRId64 "%s",
                range->first, range->last, slice->dim + 1, extent,
                has_zero ? ": counting starts at 1" : "");
  }
  slice->start = first - 1;
  slice->length = last < first ? 0 : (last - first) / range->step + 1;
  slice->step = range->step;
  return true;
}

static bool check_mask_shape(Context *ctx, const Tensor *x, int dim, const Tensor *mask) {
  bool fits = mask->ndim > 0 && tensor_has_shape(mask, mask->ndim, x->shape + dim);
  return fits || fail(ctx, "a mask of shape %s does not match shape %s from dimension %d on",
                      tensor_shape_text(mask).text, tensor_shape_text(x).text, dim + 1);
}

static bool is_mask(const Subscript *entry) {
  return entry->kind == SUBSCRIPT_TENSOR && entry->tensor->dtype == DTYPE_BOOL;
}

static int dims_taken(const Subscript *entry) { return is_mask(entry) ? entry->tensor->ndim : 1; }

static bool resolve_tensor(Context *ctx, const Subscript *entry, int dim, Resolved *resolved) {
  resolved->has_indices = true;
  if (!is_mask(entry)) {
    resolved->indices[dim] = entry->tensor;
    return check_index_dtype(ctx, entry->tensor);
  }
  if (!check_mask_shape(ctx, resolved->view, dim, entry->tensor)) return false;
  Tensor *positions = op_nonzero(ctx, entry->tensor);
  for (int d = 0; d < entry->tensor->ndim; d++) {
    resolved->indices[dim + d] = op_select(ctx, positions, 1, d);
    if (!resolved->indices[dim + d]) return false;
  }
  return true;
}

static bool resolve_entry(Context *ctx, const Subscript *entry, int dim, Resolved *resolved) {
  if (entry->kind == SUBSCRIPT_WHOLE) return true;
  if (entry->kind == SUBSCRIPT_TENSOR) return resolve_tensor(ctx, entry, dim, resolved);
  int64_t extent = resolved->view->shape[dim];
  Slice slice = {.dim = dim, .length = 1, .step = 1};
  if (entry->kind == SUBSCRIPT_POSITION) {
    resolved->fixed |= dim_bit(dim);
    if (!resolve_position(ctx, entry->first, extent, dim, POSITION_INDEX, &slice.start)) {
      return false;
    }
  } else if (!resolve_range(ctx, entry, extent, &slice)) {
    return false;
  }
  resolved->view = op_slice(ctx, resolved->view, slice);
  return resolved->view != NULL;
}

static bool check_entry_count(Context *ctx, const Tensor *x, const Subscripts *subscripts) {
  int taken = 0;
  for (int i = 0; i < subscripts->count; i++) taken += dims_taken(&subscripts->entries[i]);
  return taken <= x->ndim ||
         fail(ctx, "too many indices for shape %s: they cover %d dimensions%s",
              tensor_shape_text(x).text, taken, x->ndim == 0 ? "; use item() for its value" : "");
}

static bool resolve_entries(Context *ctx, Tensor *x, const Subscripts *subscripts,
                            Resolved *resolved) {
  if (!x || !check_entry_count(ctx, x, subscripts)) return false;
  *resolved = (Resolved){.view = x};
  for (int i = 0, dim = 0; i < subscripts->count; dim += dims_taken(&subscripts->entries[i++])) {
    if (!resolve_entry(ctx, &subscripts->entries[i], dim, resolved)) return false;
  }
  return true;
}

// Lays out the dimensions that no entry took, and gives the place among them of the indices' own.
static int walk_free_dims(const Resolved *resolved, IndexAttrs *attrs) {
  int place = -1;
  for (int d = 0; d < resolved->view->ndim; d++) {
    int n_free = attrs->selection.ndim;
    if (resolved->indices[d]) {
      place = place < 0 || place == n_free ? n_free : 0;
    } else if (!has_dim(resolved->fixed, d)) {
      attrs->walked[n_free] = d;
      attrs->selection.dims[attrs->selection.ndim++] = resolved->view->shape[d];
    }
  }
  return place;
}

static bool select_indexed(Context *ctx, const Resolved *resolved, Selection *selection) {
  *selection = (Selection){.attrs.positions = POSITION_INDEX};
  IndexAttrs *attrs = &selection->attrs;
  Shape common = {0};
  for (int d = 0; d < resolved->view->ndim; d++) {
    const Tensor *index = resolved->indices[d];
    if (index && !shape_broadcast(ctx, &common, index->ndim, index->shape)) return false;
  }
  int place = walk_free_dims(resolved, attrs);
  for (int i = common.ndim - 1; i >= 0; i--) {
    if (!shape_insert(ctx, &attrs->selection, place, common.dims[i])) return false;
    for (int d = attrs->selection.ndim - 1; d > place; d--) attrs->walked[d] = attrs->walked[d - 1];
    attrs->walked[place] = -1;
  }
  for (int d = 0; d < resolved->view->ndim; d++) {
    Tensor *index = resolved->indices[d];
    if (index &&
        !selection_add_index(ctx, selection, d, index, place + common.ndim - index->ndim)) {
      return false;
    }
  }
  return true;
}

static const Subscript *only_entry(const Subscripts *subscripts) {
  return subscripts->count == 1 ? &subscripts->entries[0] : NULL;
}

// A mask of rank 0 takes no dimension. It acts as a mask of one element on a new first dimension.
static bool resolve_flag(Context *ctx, Tensor *x, Tensor *flag, Resolved *resolved) {
  Subscripts as_vector = {1, {{.kind = SUBSCRIPT_TENSOR, .tensor = op_flatten_all(ctx, flag)}}};
  return as_vector.entries[0].tensor &&
         resolve_entries(ctx, op_unsqueeze(ctx, x, 0), &as_vector, resolved);
}

static bool resolve(Context *ctx, Tensor *x, const Subscripts *subscripts, Resolved *resolved) {
  const Subscript *only = only_entry(subscripts);
  if (only && is_mask(only) && only->tensor->ndim == 0) {
    return resolve_flag(ctx, x, only->tensor, resolved);
  }
  return resolve_entries(ctx, x, subscripts, resolved);
}

Tensor *op_subscript(Context *ctx, Tensor *x, const Subscripts *subscripts) {
  const Subscript *only = only_entry(subscripts);
  if (x && only && only->kind == SUBSCRIPT_POSITION && x->ndim > 0) {
    int64_t at;
    bool is_valid = resolve_position(ctx, only->first, x->shape[0], 0, POSITION_INDEX, &at);
    return is_valid ? op_select(ctx, x, 0, at) : NULL;
  }

  Resolved resolved;
  if (!resolve(ctx, x, subscripts, &resolved)) return NULL;
  if (!resolved.has_indices) return op_squeeze(ctx, resolved.view, resolved.fixed);
  Selection selection;
  return select_indexed(ctx, &resolved, &selection) ? op_take(ctx, resolved.view, &selection)
                                                    : NULL;
}

// One value under a mask needs no positions, and so no reading of the mask.
static bool fill_under_mask(Context *ctx, Tensor *x, Tensor *mask, Tensor *value) {
  if (mask->ndim > 0 && !check_mask_shape(ctx, x, 0, mask)) return false;
  for (int d = mask->ndim; d < x->ndim; d++) mask = op_unsqueeze(ctx, mask, d);
  if (!value->is_number) value = op_transfer(ctx, value, x->backend);
  return op_assign(ctx, x, op_masked_fill(ctx, x, mask, value));
}

bool op_assign_subscript(Context *ctx, Tensor *x, const Subscripts *subscripts, Tensor *value) {
  if (!x || !value || !check_entry_count(ctx, x, subscripts)) return false;
  const Subscript *only = only_entry(subscripts);
  if (only && is_mask(only) && value->ndim == 0) {
    return fill_under_mask(ctx, x, only->tensor, value);
  }
  Resolved resolved;
  if (!resolve(ctx, x, subscripts, &resolved)) return false;
  if (!resolved.has_indices) {
    return op_assign(ctx, op_squeeze(ctx, resolved.view, resolved.fixed), value);
  }
  Selection selection;
  return select_indexed(ctx, &resolved, &selection) &&
         op_put_into(ctx, resolved.view, &selection, value);
}
