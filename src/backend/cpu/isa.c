// Picks the instruction set whose kernels the process uses.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lane.h"
#include "backend/cpu/openblas.h"

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

static const char *const isa_names[ISA_COUNT] = {"baseline", "avx2", "avx512"};

typedef struct {
  const Lane *boolean, *int64, *float32, *float64;
} Lanes;

extern const Lane lane_baseline_bool, lane_baseline_i64, lane_baseline_f32, lane_baseline_f64;
extern const Lane lane_avx2_bool, lane_avx2_i64, lane_avx2_f32, lane_avx2_f64;
extern const Lane lane_avx512_bool, lane_avx512_i64, lane_avx512_f32, lane_avx512_f64;

static const Lanes lanes[ISA_COUNT] = {
    {&lane_baseline_bool, &lane_baseline_i64, &lane_baseline_f32, &lane_baseline_f64},
#ifdef __x86_64__
    {&lane_avx2_bool, &lane_avx2_i64, &lane_avx2_f32, &lane_avx2_f64},
    {&lane_avx512_bool, &lane_avx512_i64, &lane_avx512_f32, &lane_avx512_f64},
#endif
};

static Isa chosen;
static bool is_cap_valid;

// These checks mirror the Makefile's flags. They also ask whether the system saves the registers.
static Isa best_supported(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return ISA_BASELINE;
  bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return has_avx512 ? ISA_AVX512 : ISA_AVX2;
#else
  return ISA_BASELINE;
#endif
}

static void start_once(void) {
  const char *cap = getenv("WICK_ISA");
  chosen = best_supported();
  is_cap_valid = !cap || !*cap;
  for (Isa isa = 0; isa < ISA_COUNT && !is_cap_valid; isa++) {
    is_cap_valid = strcmp(cap, isa_names[isa]) == 0;
    if (is_cap_valid && isa < chosen) chosen = isa;
  }
  blas_start();
}

bool cpu_start(Context *ctx) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_once);
  return is_cap_valid || fail(ctx, "WICK_ISA must be baseline, avx2 or avx512");
}

const char *cpu_instruction_set(void) { return isa_names[chosen]; }

const Lane *lane_for(DType dtype) {
  if (dtype == DTYPE_FLOAT64) return lanes[chosen].float64;
  if (dtype_is_float(dtype)) return lanes[chosen].float32;
  return dtype == DTYPE_BOOL ? lanes[chosen].boolean : lanes[chosen].int64;
}
