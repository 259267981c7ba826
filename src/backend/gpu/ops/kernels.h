// The kernels of the GPU backends. Each turns a call into launches, and waits for none of them.
#ifndef WICK_BACKEND_GPU_OPS_KERNELS_H
#define WICK_BACKEND_GPU_OPS_KERNELS_H

#include "backend/gpu/launch.h"

// The backend's and its fuser's.
Kernel gpu_find_kernel(const Call *call);
Risk gpu_risk_of(const Call *call);
bool gpu_can_fuse(const Call *call);
int gpu_most_operands(const Driver *driver);
void *gpu_prepare_region(Context *ctx, const Region *region, size_t *size);
bool gpu_run_region(Context *ctx, const void *prepared);

// A pointwise op, a copy, a fill, a reduction, or the position of an extreme.
bool gpu_formula(Context *ctx, const Call *call);

bool gpu_range(Context *ctx, const Call *call);
bool gpu_random(Context *ctx, const Call *call);
bool gpu_take(Context *ctx, const Call *call);
bool gpu_put(Context *ctx, const Call *call);
bool gpu_softmax(Context *ctx, const Call *call);
bool gpu_normalize(Context *ctx, const Call *call);
bool gpu_normalize_backward(Context *ctx, const Call *call);
bool gpu_matmul(Context *ctx, const Call *call);
bool gpu_attention(Context *ctx, const Call *call);
bool gpu_attention_backward(Context *ctx, const Call *call);
bool gpu_conv(Context *ctx, const Call *call);
bool gpu_max_pool(Context *ctx, const Call *call);
bool gpu_max_pool_backward(Context *ctx, const Call *call);
bool gpu_update(Context *ctx, const Call *call);

// Whether those kernels suit a call.
bool gpu_can_index(const Call *call);
bool gpu_can_update(const Call *call);

// Runs the cpu backend's kernel on copies, and so does wait.
bool gpu_fall_back(Context *ctx, const Call *call);

#endif
