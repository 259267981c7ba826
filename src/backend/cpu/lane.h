// A lane is a type that kernels compute in: bool, int64, float32 or float64. Other dtypes are
// converted on the way in and out, a tile at a time, while they are in the nearest cache.
#ifndef WICK_BACKEND_CPU_LANE_H
#define WICK_BACKEND_CPU_LANE_H

#include "backend/cpu/nn/layers.h"
#include "backend/cpu/product.h"
#include "core/attrs.h"
#include "core/op_id.h"

// Elements in a tile: enough to hide a call, and few enough for four tiles to share L1.
enum { TILE = 512 };

typedef struct {
  _Alignas(64) Element elements[TILE];
} TileBuffer;

// Contiguous operands of the lane's type. Conditions and the results of predicates are bytes.
// The output may be one of the inputs.
typedef struct {
  void *out;
  const void *in[3];
  int64_t n;
  // The output starts a cache line, and may be stored past the caches. Other threads then see it
  // after a full fence.
  bool streams;
} Tile;

static inline bool is_predicate(OpId id) {
  return (id >= OP_ISNAN && id <= OP_ISFINITE) || (id >= OP_EQ && id <= OP_GE);
}

typedef enum { NO_ARITHMETIC, ADDS, SUBTRACTS, SUBTRACTS_FROM, MULTIPLIES } Arithmetic;

// A stretch of one optimizer update. Each output may be its own input.
typedef struct {
  const UpdateAttrs *attrs;
  double steps, lr;
  int n_updated;
  void *out[MAX_UPDATED];
  const void *in[MAX_UPDATED];
  const void *gradient;
} Update;

// to[j, i] = from[i, j], which has so many rows and columns. Rows are contiguous.
typedef struct {
  void *to;
  const void *from;
  int64_t to_stride, from_stride, rows, columns;
  bool exceeds_cache; // it is part of a copy whose result the cache would not keep
} Turn;

// A lane substitutes in vectors up to this n, and from this k on.
enum { SUBSTITUTED_SIDE = 16, SUBSTITUTED_COLUMNS = 3 };

// x = t^-1 x in place, where t is n by n and x is n by k, with contiguous rows or columns.
typedef struct {
  int64_t n, k;
  Matrix t, x;
  Triangle triangle;
} TriangularSystem;

typedef struct {
  DType dtype;

  // Convert from and to elements of any dtype that lie `stride` bytes apart.
  void (*load)(void *to, const void *from, DType dtype, int64_t stride, int64_t n);
  void (*store)(void *to, DType dtype, int64_t stride, const void *from, int64_t n);
  void (*map)(OpId id, const Tile *tile);

  // The rest is not for bool. Totals are wide: double, or int64 for that lane.
  // Folds x[0..n) into one total.
  void (*reduce_row)(OpId id, void *total, const void *x, int64_t n);
  // Folds `rows` rows that lie `row_stride` elements apart into n totals.
  void (*reduce_columns)(OpId id, void *totals, const void *x, int64_t n, int64_t rows,
                         int64_t row_stride);
  // Looks in x[0..n) for a larger or smaller value than `*best`. Gives its first offset, or -1.
  int64_t (*improve)(bool wants_largest, void *best, const void *x, int64_t n);
  // One whole line of a scan.
  void (*scan)(OpId id, bool reverse, const Tile *line);
  // Keys whose unsigned order is the order of the values.
  void (*sort_keys)(uint64_t *keys, const void *x, int64_t n);
  // Where each of the values would go in a sorted line, as int64 positions.
  void (*search)(const void *sorted, int64_t length, bool goes_right, const Tile *values);
  // Elements [first, first + n) of a draw, where `first` is a multiple of TILE and n <= TILE.
  void (*random)(const RandomAttrs *attrs, const int64_t state[2], int64_t first, int64_t n,
                 void *out);
  void (*multiply)(const Product *product);

  // Floats only.
  // second(first(in[0], in[1]), in[2]), where the first is not SUBTRACTS_FROM.
  void (*map_pair)(Arithmetic first, Arithmetic second, const Tile *tile);
  void (*transpose)(const Turn *turn);
  void (*softmax)(OpId id, const Tile *line);
  void (*update)(OpId id, const Update *update, int64_t begin, int64_t end);
  // For small column-major matrices, as LAPACK's getrf and potrf('L'). Each gives whether it
  // succeeded.
  bool (*factor_lu)(void *matrix, int64_t m, int64_t n, int32_t *pivots);
  bool (*factor_cholesky)(void *matrix, int64_t n);
  void (*substitute)(const TriangularSystem *system);

  // Adds a row of taps by channels to the pixels under each window.
  void (*scatter_patches)(const Windows *windows, const void *patches);
  // Adds to the result of a convolution op that has one filter for each channel, taps by channels.
  // Here and below, `y`, `values` and `positions` start at the first window.
  void (*depthwise)(OpId id, const Windows *windows, void *filters, void *y);
  void (*max_pool)(const Windows *windows, void *values, int32_t *positions);
  // Sets one image, from all its windows.
  void (*unpool)(const Windows *windows, const void *values, const int32_t *positions);
  void (*normalize_rows)(const NormRows *rows);
  // Down each column, the products of the two deviations, and in a second row the other's alone.
  // That has no center if it is NULL.
  void (*sum_deviations)(const Deviations *block, void *sums);
  // (x - x_center) factors[0] + factors[1] + other factors[2], where `other` may be NULL.
  void (*combine_deviations)(const Deviations *block, const void *factors, void *out);
  // In place: from scores to weights, and from the gradient of those to that of the scores.
  void (*weigh_scores)(const Scores *scores);
  void (*score_slopes)(const Scores *scores, const void *weights);
} Lane;

// The lane that holds every value of `dtype`.
const Lane *lane_for(DType dtype);

// The same, but never bool: for work that the bool lane does not do.
static inline const Lane *numeric_lane_for(DType dtype) {
  return lane_for(dtype == DTYPE_BOOL ? DTYPE_INT64 : dtype);
}

// The elements as the lane wants them: where they lie if they can be, or else in `buffer`.
static inline const void *lane_view(const Lane *lane, TileBuffer *buffer, const void *from,
                                    DType dtype, int64_t stride, int64_t n) {
  if (dtype == lane->dtype && (stride == dtype_size(dtype) || n == 1)) return from;
  lane->load(buffer, from, dtype, stride, n);
  return buffer;
}

#endif
