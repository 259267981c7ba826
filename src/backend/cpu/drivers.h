// The cpu backend's kernels as the engine sees them, and what they share.
#ifndef WICK_BACKEND_CPU_DRIVERS_H
#define WICK_BACKEND_CPU_DRIVERS_H

#include <string.h>

#include "backend/cpu/lane.h"
#include "core/primitive.h"

// The fewest elements that are worth another thread, for work that memory bounds and for work
// that arithmetic bounds.
enum { GRAIN_LIGHT = 32768, GRAIN_HEAVY = 4096 };

// The same in multiplications, for matrix products.
enum { GRAIN_PRODUCT = 1 << 17 };

// An innermost dimension shorter than this is not worth a call of a kernel for each of its rows.
enum { SHORT_MAP_ROW = 64 };

// One of the two grains.
int64_t pointwise_grain(OpId id);

// Whether a pointwise call fails at a divisor of 0.
bool divides_integers(const Call *call);

// The lane between two dtypes: one that the conversion to `to` would pass through anyway.
const Lane *conversion_lane(DType to, DType from);

// Sets the totals of a reduction, which are of the wide lane's type, to its identity.
void start_totals(OpId id, const Lane *wide, Element *totals, int64_t count);

// These count elements of storage from the tensor's first.
static inline void *address_in(const Tensor *tensor, int64_t offset) {
  return (char *)tensor_data(tensor) + offset * dtype_size(tensor->dtype);
}

static inline void clear_elements(const Tensor *tensor, int64_t offset, int64_t count) {
  memset(address_in(tensor, offset), 0, (size_t)(count * dtype_size(tensor->dtype)));
}

// Converts and broadcasts `from` into `to`.
void copy_values(Context *ctx, const Tensor *to, const Tensor *from);

// `tensor` if it is contiguous and of that dtype; otherwise such a copy of it.
Tensor *stage_input(Context *ctx, Tensor *tensor, DType dtype);

// The same without the values, for a kernel to fill; `unstage_output` then delivers them.
Tensor *stage_output(Context *ctx, Tensor *tensor, DType dtype);
void unstage_output(Context *ctx, const Tensor *tensor, const Tensor *staged);

// A view in which `dim` has moved behind the other dimensions.
Tensor *with_dim_last(Context *ctx, Tensor *tensor, int dim);

bool cpu_pointwise(Context *ctx, const Call *call);
bool cpu_copy(Context *ctx, const Call *call);
bool cpu_range(Context *ctx, const Call *call);
bool cpu_random(Context *ctx, const Call *call);
bool cpu_take(Context *ctx, const Call *call);
bool cpu_put(Context *ctx, const Call *call);
bool cpu_nonzero(Context *ctx, const Call *call);
bool cpu_reduce(Context *ctx, const Call *call);
bool cpu_arg_extreme(Context *ctx, const Call *call);
bool cpu_argsort(Context *ctx, const Call *call);
bool cpu_search(Context *ctx, const Call *call);
bool cpu_scan(Context *ctx, const Call *call);
bool cpu_softmax(Context *ctx, const Call *call);
bool cpu_matmul(Context *ctx, const Call *call);
bool cpu_conv(Context *ctx, const Call *call);
bool cpu_max_pool(Context *ctx, const Call *call);
bool cpu_max_pool_backward(Context *ctx, const Call *call);
bool cpu_column_variance(Context *ctx, const Call *call);
bool cpu_normalize(Context *ctx, const Call *call);
bool cpu_normalize_backward(Context *ctx, const Call *call);
bool cpu_attention(Context *ctx, const Call *call);
bool cpu_attention_backward(Context *ctx, const Call *call);
bool cpu_triangular_solve(Context *ctx, const Call *call);
bool cpu_update(Context *ctx, const Call *call);

// Whether the update's tensors are laid out alike, as `cpu_update` needs.
bool cpu_can_update(const Call *call);

#endif
