// Each file here is compiled several times. The Makefile chooses the instruction set by compiler
// flags and the lane by one of LANE_bool, LANE_i64, LANE_f32 and LANE_f64, and names the pair in
// VARIANT_SUFFIX. The code is written once, over `number` and the vector types of vec.h.
#ifndef WICK_BACKEND_CPU_KERNELS_VARIANT_H
#define WICK_BACKEND_CPU_KERNELS_VARIANT_H

#include <math.h>

#include "backend/cpu/lane.h"

// `wide` holds totals, and `bits` is the signed integer of a number's size.
#if defined(LANE_f32)
typedef float number;
typedef double wide;
typedef int32_t bits;
#define LANE_DTYPE DTYPE_FLOAT32
#define LANE_IS_REAL 1
#elif defined(LANE_f64)
typedef double number;
typedef double wide;
typedef int64_t bits;
#define LANE_DTYPE DTYPE_FLOAT64
#define LANE_IS_REAL 1
#elif defined(LANE_i64)
typedef int64_t number;
typedef int64_t wide;
typedef int64_t bits;
#define LANE_DTYPE DTYPE_INT64
#define LANE_IS_REAL 0
#else
typedef uint8_t number;
#define LANE_DTYPE DTYPE_BOOL
#define LANE_IS_REAL 0
#endif

// A macro, so that a float is not widened first.
#if LANE_IS_REAL
#define is_nan_number(x) isnan(x)
#else
#define is_nan_number(x) false
#endif

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)

// A name of this variant's own: VARIANT(load) may be load_avx2_f32.
#define VARIANT(name) PASTE(name, VARIANT_SUFFIX)

// For a function that takes another, or a constant, and is to be compiled anew for each.
#define SPECIALIZED static inline __attribute__((always_inline))

// See `Lane` for the contracts.
void VARIANT(load)(void *to, const void *from, DType dtype, int64_t stride, int64_t n);
void VARIANT(store)(void *to, DType dtype, int64_t stride, const void *from, int64_t n);
void VARIANT(map)(OpId id, const Tile *tile);
void VARIANT(map_pair)(Arithmetic first, Arithmetic second, const Tile *tile);
void VARIANT(reduce_row)(OpId id, void *total, const void *x, int64_t n);
void VARIANT(reduce_columns)(OpId id, void *totals, const void *x, int64_t n, int64_t rows,
                             int64_t row_stride);
int64_t VARIANT(improve)(bool wants_largest, void *best, const void *x, int64_t n);
void VARIANT(scan)(OpId id, bool reverse, const Tile *line);
void VARIANT(sort_keys)(uint64_t *keys, const void *x, int64_t n);
void VARIANT(search)(const void *sorted, int64_t length, bool goes_right, const Tile *values);
void VARIANT(random)(const RandomAttrs *attrs, const int64_t state[2], int64_t first, int64_t n,
                     void *out);
void VARIANT(multiply)(const Product *product);
void VARIANT(transpose)(const Turn *turn);
void VARIANT(softmax)(OpId id, const Tile *line);
void VARIANT(update)(OpId id, const Update *update, int64_t begin, int64_t end);
bool VARIANT(factor_lu)(void *matrix, int64_t m, int64_t n, int32_t *pivots);
bool VARIANT(factor_cholesky)(void *matrix, int64_t n);
void VARIANT(substitute)(const TriangularSystem *system);
void VARIANT(scatter_patches)(const Windows *given, const void *patches);
void VARIANT(depthwise)(OpId id, const Windows *w, void *weight, void *y);
void VARIANT(max_pool)(const Windows *given, void *best, int32_t *where);
void VARIANT(unpool)(const Windows *w, const void *values, const int32_t *where);
void VARIANT(normalize_rows)(const NormRows *all);
void VARIANT(sum_deviations)(const Deviations *d, void *sums);
void VARIANT(combine_deviations)(const Deviations *d, const void *factors, void *out);
void VARIANT(weigh_scores)(const Scores *given);
void VARIANT(score_slopes)(const Scores *given, const void *all_weights);

// The ops that `map` leaves to the files for floats and for integers.
void VARIANT(map_functions)(OpId id, const Tile *tile);
void VARIANT(map_activations)(OpId id, const Tile *tile);

#endif
