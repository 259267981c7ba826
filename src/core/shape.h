// Shapes and layouts as plain values. Inside the engine, dimensions count from 0.
#ifndef WICK_CORE_SHAPE_H
#define WICK_CORE_SHAPE_H

#include "core/context.h"

enum { MAX_RANK = 16 };

typedef struct {
  int ndim;
  int64_t dims[MAX_RANK];
} Shape;

// Bit d is set for dimension d.
typedef uint32_t DimSet;

static inline DimSet dim_bit(int dim) { return (DimSet)1 << dim; }
static inline DimSet all_dims(int ndim) { return dim_bit(ndim) - 1; }
static inline bool has_dim(DimSet dims, int dim) { return (dims >> dim) & 1; }

// Where the elements of a tensor lie in its storage. Strides and the offset count elements.
typedef struct {
  DType dtype;
  Shape shape;
  int64_t strides[MAX_RANK];
  int64_t offset;
} Layout;

static inline int64_t min_int64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_int64(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

Shape shape_of(int ndim, const int64_t *dims);
bool shapes_equal(const Shape *a, const Shape *b);

// Counts the elements. Fails for a negative extent, or if their bytes would overflow.
bool shape_count(Context *ctx, const Shape *shape, int64_t *count);

// Fails where the product of two extents overflows.
bool multiply_extents(Context *ctx, int64_t a, int64_t b, int64_t *product);

// Fails past MAX_RANK.
bool check_rank(Context *ctx, int64_t ndim);
bool shape_insert(Context *ctx, Shape *shape, int dim, int64_t extent);
void shape_remove(Shape *shape, int dim);

// Widens `shape` so that it and the other shape both broadcast to it.
bool shape_broadcast(Context *ctx, Shape *shape, int ndim, const int64_t *dims);

void layout_remove_dim(Layout *layout, int dim);

// Gives `layout` row-major strides for its shape, from offset 0.
void layout_make_row_major(Layout *layout);

// The same, but with the matrices in the last two dimensions column-major.
void layout_make_column_major(Layout *layout);

// Gives `layout` strides without gaps, from offset 0, that are ordered as `strides` are.
void layout_make_dense_like(Layout *layout, const int64_t *strides);

// "[2, 3]", for messages: `fail(ctx, "... %s", shape_text(&shape).text)`.
typedef struct {
  char text[MAX_RANK * 22 + 3];
} ShapeText;

ShapeText shape_text(const Shape *shape);

#endif
