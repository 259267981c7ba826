// What the host tells the kernels. Both sides compile this text, so each struct is made of whole
// 64-bit words, which no compiler pads.
#ifndef WICK_BACKEND_GPU_DEVICE_PARAMETERS_H
#define WICK_BACKEND_GPU_DEVICE_PARAMETERS_H

#include <stdint.h>

// The bits of an int64, a float32 or a float64: whichever the kernel computes in.
typedef int64_t Word;

// Below 2^31, n / extent is (high_product(n, multiplier) + n) >> shift (Granlund and Montgomery).
typedef struct {
  int64_t extent;
  uint32_t multiplier, shift;
} Divisor;

// The first bad position that a kernel has met since the host last looked.
typedef struct {
  int32_t is_set, kind;
  int64_t position, extent, dim;
  uint64_t caller; // the host's pointer to the function's name
} Fault;

// The threads of a group form teams, and each team goes along one line.
typedef struct {
  int64_t n_lines, length;
  int64_t size;        // a power of two
  int64_t n_slices;    // the teams, of different groups, that share a line
  int64_t interleaves; // neighbouring threads are in different teams
} Teams;

typedef struct {
  Teams teams;
  int64_t reads_partials; // those of the slices, in place of the elements
  Word divisor;           // of a mean
} FoldSettings;

typedef struct {
  int64_t horizon;
  Word scale;
} ScoreSettings;

typedef struct {
  int64_t is_centered;
  Word eps;
} NormSettings;

typedef struct {
  int64_t extent, stride, dim;
} IndexedAxis;

// The selection is `n_steps` rows of `width` elements, and only those of a column can collide.
typedef struct {
  int64_t width, n_steps, n_owners;
  int64_t kind, counts_back, accumulates, only_checks, yields_to_fault;
  uint64_t caller;
} IndexSettings;

typedef struct {
  int64_t extent, count, taps, stride, padding, dilation;
  int64_t pixel_step, window_step, tap_step; // in the tensor that the kernel reads
} SlidingAxis;

typedef struct {
  int64_t count;
  Word start, step;
} RangeSettings;

typedef struct {
  int64_t count, is_normal, precision;
  uint64_t seed, draw;
} RandomSettings;

typedef struct {
  int64_t maximizes, is_nesterov, has_momentum, is_centered, has_own_lr;
  Word lr, coupled_decay, decoupled_decay, momentum, undamped;
  Word first_share, log_beta1, beta2, second_share, log_beta2, eps;
} UpdateSettings;

#endif
