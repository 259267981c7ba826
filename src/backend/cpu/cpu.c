#include "backend/cpu/cpu.h"

#include <limits.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/fused/program.h"
#include "backend/cpu/lapack/lapack.h"

static const Kernel kernels[OP_COUNT] = {
    [OP_COPY] = cpu_copy,
    [OP_FILL] = cpu_copy,
    [OP_RANGE] = cpu_range,
    [OP_RANDOM] = cpu_random,
    [OP_TAKE] = cpu_take,
    [OP_PUT] = cpu_put,
    [OP_NONZERO] = cpu_nonzero,
    [OP_SUM] = cpu_reduce,
    [OP_MEAN] = cpu_reduce,
    [OP_PROD] = cpu_reduce,
    [OP_AMAX] = cpu_reduce,
    [OP_AMIN] = cpu_reduce,
    [OP_ARGMAX] = cpu_arg_extreme,
    [OP_ARGMIN] = cpu_arg_extreme,
    [OP_ARGSORT] = cpu_argsort,
    [OP_SEARCH] = cpu_search,
    [OP_CUMSUM] = cpu_scan,
    [OP_CUMPROD] = cpu_scan,
    [OP_RECURRENCE] = cpu_scan,
    [OP_SOFTMAX] = cpu_softmax,
    [OP_LOG_SOFTMAX] = cpu_softmax,
    [OP_SOFTMAX_BACKWARD] = cpu_softmax,
    [OP_LOG_SOFTMAX_BACKWARD] = cpu_softmax,
    [OP_MATMUL] = cpu_matmul,
    [OP_LINEAR] = cpu_matmul,
    [OP_CONV_TRANSPOSE] = cpu_conv,
    [OP_CONV_WEIGHT] = cpu_conv,
    [OP_CONV] = cpu_conv,
    [OP_MAX_POOL] = cpu_max_pool,
    [OP_MAX_POOL_BACKWARD] = cpu_max_pool_backward,
    [OP_COLUMN_VARIANCE] = cpu_column_variance,
    [OP_NORMALIZE] = cpu_normalize,
    [OP_NORMALIZE_BACKWARD] = cpu_normalize_backward,
    [OP_ATTENTION] = cpu_attention,
    [OP_ATTENTION_BACKWARD] = cpu_attention_backward,
    [OP_LU] = lapack_lu,
    [OP_SWAP_ROWS] = lapack_swap_rows,
    [OP_TRIANGULAR_SOLVE] = cpu_triangular_solve,
    [OP_CHOLESKY] = lapack_cholesky,
    [OP_QR] = lapack_qr,
    [OP_SVD] = lapack_svd,
    [OP_EIGH] = lapack_eigh,
    [OP_LSTSQ] = lapack_lstsq,
};

static Kernel find_kernel(const Call *call) {
  OpId id = call->op->id;
  if (id < POINTWISE_OP_COUNT) return cpu_pointwise;
  if (is_update(id)) return cpu_can_update(call) ? cpu_update : NULL;
  return kernels[id];
}

// Most kernels that no values can trouble still need scratch space for some layouts or sizes.
static Risk risk_of(const Call *call) {
  OpId id = call->op->id;
  if (id < POINTWISE_OP_COUNT) return divides_integers(call) ? RISK_VALUES : RISK_NONE;
  if (id == OP_COPY || id == OP_FILL || is_update(id)) return RISK_NONE;
  if (id == OP_TAKE || id == OP_PUT || id >= OP_LU) return RISK_VALUES;
  return RISK_MEMORY;
}

static const Fuser fuser = {risk_of, cpu_can_fuse, INT_MAX, cpu_prepare_region, cpu_run_region};

const Backend cpu_backend = {
    .name = "cpu",
    .upload = host_upload,
    .download = host_download,
    .find_kernel = find_kernel,
    .fuser = &fuser,
};
