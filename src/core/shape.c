#include "core/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// No product of a count and an element size, nor a sum of two, overflows below this.
static const int64_t max_elements = INT64_MAX / 16;

Shape shape_of(int ndim, const int64_t *dims) {
  Shape shape;
  shape.ndim = ndim;
  for (int d = 0; d < ndim; d++) shape.dims[d] = dims[d];
  return shape;
}

bool shapes_equal(const Shape *a, const Shape *b) {
  if (a->ndim != b->ndim) return false;
  for (int d = 0; d < a->ndim; d++) {
    if (a->dims[d] != b->dims[d]) return false;
  }
  return true;
}

bool shape_count(Context *ctx, const Shape *shape, int64_t *count) {
  int64_t span = 1; // leaves out extents of 0, as strides do
  bool is_empty = false;
  for (int d = 0; d < shape->ndim; d++) {
    int64_t extent = shape->dims[d];
    if (extent < 0) return fail(ctx, "shape %s has a negative size", shape_text(shape).text);
    if (__builtin_mul_overflow(span, max_int64(extent, 1), &span) || span > max_elements) {
      return fail(ctx, "shape %s is too large: its size in bytes overflows",
                  shape_text(shape).text);
    }
    is_empty |= extent == 0;
  }
  *count = is_empty ? 0 : span;
  return true;
}

bool multiply_extents(Context *ctx, int64_t a, int64_t b, int64_t *product) {
  return !__builtin_mul_overflow(a, b, product) ||
         fail(ctx, "the result is too large: its size overflows");
}

bool check_rank(Context *ctx, int64_t ndim) {
  if (ndim <= MAX_RANK) return true;
  return fail(ctx, "a tensor has at most %d dimensions, not %" PRId64, MAX_RANK, ndim);
}

bool shape_insert(Context *ctx, Shape *shape, int dim, int64_t extent) {
  if (!check_rank(ctx, shape->ndim + 1)) return false;
  for (int d = shape->ndim++; d > dim; d--) shape->dims[d] = shape->dims[d - 1];
  shape->dims[dim] = extent;
  return true;
}

void shape_remove(Shape *shape, int dim) {
  shape->ndim--;
  for (int d = dim; d < shape->ndim; d++) shape->dims[d] = shape->dims[d + 1];
}

// The extent `back` places from the end, where shapes align; 1 in front of the first.
static int64_t extent_from_end(int ndim, const int64_t *dims, int back) {
  return back <= ndim ? dims[ndim - back] : 1;
}

bool shape_broadcast(Context *ctx, Shape *shape, int ndim, const int64_t *dims) {
  int rank = shape->ndim > ndim ? shape->ndim : ndim;
  for (int back = 1; back <= rank; back++) {
    int64_t a = extent_from_end(shape->ndim, shape->dims, back);
    int64_t b = extent_from_end(ndim, dims, back);
    if (a != b && a != 1 && b != 1) {
      Shape other = shape_of(ndim, dims);
      return fail(ctx, "cannot broadcast %s with %s: %" PRId64 " ~= %" PRId64,
                  shape_text(shape).text, shape_text(&other).text, a, b);
    }
  }
  for (int back = 1; back <= rank; back++) {
    int64_t a = extent_from_end(shape->ndim, shape->dims, back);
    shape->dims[rank - back] = a == 1 ? extent_from_end(ndim, dims, back) : a;
  }
  shape->ndim = rank;
  return true;
}

void layout_remove_dim(Layout *layout, int dim) {
  shape_remove(&layout->shape, dim);
  for (int d = dim; d < layout->shape.ndim; d++) layout->strides[d] = layout->strides[d + 1];
}

void layout_make_row_major(Layout *layout) {
  int64_t stride = 1;
  for (int d = layout->shape.ndim - 1; d >= 0; d--) {
    layout->strides[d] = stride;
    stride *= max_int64(layout->shape.dims[d], 1);
  }
  layout->offset = 0;
}

void layout_make_column_major(Layout *layout) {
  int rows = layout->shape.ndim - 2;
  layout_make_row_major(layout);
  layout->strides[rows] = 1;
  layout->strides[rows + 1] = max_int64(layout->shape.dims[rows], 1);
}

void layout_make_dense_like(Layout *layout, const int64_t *strides) {
  int ndim = layout->shape.ndim;
  int order[MAX_RANK]; // innermost first; ties keep row-major order
  for (int placed = 0; placed < ndim; placed++) {
    int dim = ndim - 1 - placed;
    int at = placed;
    for (; at > 0 && llabs(strides[order[at - 1]]) > llabs(strides[dim]); at--) {
      order[at] = order[at - 1];
    }
    order[at] = dim;
  }
  int64_t stride = 1;
  for (int i = 0; i < ndim; i++) {
    layout->strides[order[i]] = stride;
    stride *= max_int64(layout->shape.dims[order[i]], 1);
  }
  layout->offset = 0;
}

ShapeText shape_text(const Shape *shape) {
  ShapeText result = {"["};
  size_t length = 1;
  for (int d = 0; d < shape->ndim; d++) {
    length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%" PRId64,
                               d ? ", " : "", shape->dims[d]);
  }
  result.text[length] = ']';
  return result;
}
