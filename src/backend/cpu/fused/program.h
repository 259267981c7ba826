// A fused region as a short program, which runs over one tile of elements after another with the
// kernels that single ops use. Values that are only passed on stay in registers: tiles in L1.
#ifndef WICK_BACKEND_CPU_FUSED_PROGRAM_H
#define WICK_BACKEND_CPU_FUSED_PROGRAM_H

#include "backend/cpu/lane.h"
#include "core/region.h"

enum {
  MAX_FIXED = 16, // registers that hold the same in every tile, and are loaded once
  MAX_REGISTERS = MAX_REGION_CALLS + 4 + MAX_FIXED,
  MAX_STREAMS = 4 * MAX_REGION_CALLS,
  REGISTER_FILE_BYTES = 48 << 10,
  MAX_PREFETCHES = 4,
  CACHE_LINE = 64,
  MAX_TOTALS = 2048,
};

// Where the elements of a tile lie. Places number the registers, and then the streams.
typedef struct {
  int place;
  DType dtype;
  int64_t stride, row_stride; // in bytes
} Location;

// An operand in memory. Its strides count bytes, for the program's dimensions.
typedef struct {
  const Tensor *tensor;
  int64_t stride; // within a row
  int64_t strides[MAX_RANK];
} Stream;

// A map or a pair works on places that hold its lanes' types without gaps. The others convert
// between such a place, which is `out` for a load and `in[0]` for a store, and a location.
typedef struct {
  enum { STEP_MAP, STEP_PAIR, STEP_LOAD, STEP_STORE } kind;
  OpId id;
  Arithmetic first, second; // of a pair
  const Lane *lane;
  int out, in[3];
  Location location;
} FusedStep;

// A stream without gaps, whose next tile is fetched ahead: so many bytes of it in each step.
typedef struct {
  int place;
  int32_t tile_bytes, share;
} Prefetch;

// The reduction at the end. In row-major order, the elements are `kept` rows of `reduced` each, or
// by columns the other way round. They are cut into chunks by their count alone.
typedef struct {
  const Tensor *out; // NULL if there is none
  OpId id;
  const Lane *lane, *wide;
  int place;
  int64_t kept, reduced;
  bool by_columns;
  int64_t chunks, chunk_rows;
  Element *partials; // [chunks, kept]; NULL where each chunk has outputs of its own
} Fold;

// Each position stands for a row of `width` elements: one, unless the innermost dimension is short.
// Dimension 0 is the innermost of the others.
typedef struct {
  int ndim;
  int64_t shape[MAX_RANK];
  int64_t width, n_rows, tile_rows, grain;
  int64_t register_bytes;
  Prefetch prefetches[MAX_PREFETCHES];
  int n_prefetches;
  int n_registers, n_streams, n_steps, n_fixed;
  Stream *streams;
  FusedStep *steps; // the loads of the fixed registers come first
  Fold fold;
} Program;

// The `Fuser` of the cpu backend.
bool cpu_can_fuse(const Call *call);
void *cpu_prepare_region(Context *ctx, const Region *region, size_t *size);
bool cpu_run_region(Context *ctx, const void *prepared);

#endif
