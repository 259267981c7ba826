// What OpenBLAS needs from the process: a work buffer for each thread that is inside it, and
// threads of its own. Refused either, it waits for ever or ends the process. So both are secured
// beforehand, and callers take turns at the buffers that there are.
#ifndef WICK_BACKEND_CPU_OPENBLAS_H
#define WICK_BACKEND_CPU_OPENBLAS_H

#include "core/context.h"

// Keeps BLAS to the thread that calls it. wick's pool splits the work, and two pools would spin
// against each other.
void blas_start(void);

// Tries for a buffer for each of so many threads. It gives false if there is not even one.
bool blas_has_buffers(int threads);

// The same, with an error.
bool blas_require_buffers(Context *ctx, int threads);

// These go around every call of BLAS or LAPACK, after one of the above. The second gives `result`.
void blas_begin_turn(void);
int blas_end_turn(int result);

// Gives the calling thread all of BLAS, and lets that use threads of its own, for a large job that
// wick cannot split. If the system cannot spare them, it gives false and changes nothing.
bool blas_take_threads(int count);
void blas_return_threads(void);

#endif
