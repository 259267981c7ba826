#include "backend/reference/reference.h"

#include "backend/cpu/lapack/lapack.h"
#include "backend/reference/kernels.h"

static const Kernel kernels[OP_COUNT] = {
    [OP_COPY] = reference_copy,
    [OP_FILL] = reference_copy,
    [OP_RANGE] = reference_range,
    [OP_RANDOM] = reference_random,
    [OP_TAKE] = reference_take,
    [OP_PUT] = reference_put,
    [OP_NONZERO] = reference_nonzero,
    [OP_SUM] = reference_reduce,
    [OP_MEAN] = reference_reduce,
    [OP_PROD] = reference_reduce,
    [OP_AMAX] = reference_reduce,
    [OP_AMIN] = reference_reduce,
    [OP_ARGMAX] = reference_arg_extreme,
    [OP_ARGMIN] = reference_arg_extreme,
    [OP_ARGSORT] = reference_argsort,
    [OP_SEARCH] = reference_search,
    [OP_CUMSUM] = reference_scan,
    [OP_CUMPROD] = reference_scan,
    [OP_RECURRENCE] = reference_scan,
    [OP_MATMUL] = reference_matmul,
    [OP_CONV] = reference_conv,
    [OP_CONV_TRANSPOSE] = reference_conv,
    [OP_CONV_WEIGHT] = reference_conv,
    [OP_MAX_POOL] = reference_max_pool,
    [OP_LU] = lapack_lu,
    [OP_SWAP_ROWS] = lapack_swap_rows,
    [OP_TRIANGULAR_SOLVE] = reference_triangular_solve,
    [OP_CHOLESKY] = lapack_cholesky,
    [OP_QR] = lapack_qr,
    [OP_SVD] = lapack_svd,
    [OP_EIGH] = lapack_eigh,
    [OP_LSTSQ] = lapack_lstsq,
};

static Kernel find_kernel(const Call *call) {
  return call->op->id < POINTWISE_OP_COUNT ? reference_pointwise : kernels[call->op->id];
}

const Backend reference_backend = {
    .name = "reference",
    .upload = host_upload,
    .download = host_download,
    .find_kernel = find_kernel,
};
