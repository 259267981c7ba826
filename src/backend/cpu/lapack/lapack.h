// The kernels that LAPACK does. The reference backend uses them too.
#ifndef WICK_BACKEND_CPU_LAPACK_LAPACK_H
#define WICK_BACKEND_CPU_LAPACK_LAPACK_H

#include "core/primitive.h"

bool lapack_lu(Context *ctx, const Call *call);
bool lapack_swap_rows(Context *ctx, const Call *call);
bool lapack_cholesky(Context *ctx, const Call *call);
bool lapack_qr(Context *ctx, const Call *call);
bool lapack_svd(Context *ctx, const Call *call);
bool lapack_eigh(Context *ctx, const Call *call);
bool lapack_lstsq(Context *ctx, const Call *call);

#endif
