// Which kernel runs a call. Without one of its own, an op is decomposed, or else left to the cpu.
#include "backend/cpu/cpu.h"
#include "backend/gpu/expressions.h"
#include "backend/gpu/ops/kernels.h"

static const Kernel kernels[OP_COUNT] = {
    [OP_COPY] = gpu_formula,
    [OP_FILL] = gpu_formula,
    [OP_RANGE] = gpu_range,
    [OP_RANDOM] = gpu_random,
    [OP_TAKE] = gpu_take,
    [OP_PUT] = gpu_put,
    [OP_SUM] = gpu_formula,
    [OP_MEAN] = gpu_formula,
    [OP_PROD] = gpu_formula,
    [OP_AMAX] = gpu_formula,
    [OP_AMIN] = gpu_formula,
    [OP_ARGMAX] = gpu_formula,
    [OP_ARGMIN] = gpu_formula,
    [OP_SOFTMAX] = gpu_softmax,
    [OP_LOG_SOFTMAX] = gpu_softmax,
    [OP_SOFTMAX_BACKWARD] = gpu_softmax,
    [OP_LOG_SOFTMAX_BACKWARD] = gpu_softmax,
    [OP_MATMUL] = gpu_matmul,
    [OP_LINEAR] = gpu_matmul,
    [OP_CONV] = gpu_conv,
    [OP_CONV_TRANSPOSE] = gpu_conv,
    [OP_CONV_WEIGHT] = gpu_conv,
    [OP_MAX_POOL] = gpu_max_pool,
    [OP_MAX_POOL_BACKWARD] = gpu_max_pool_backward,
    [OP_NORMALIZE] = gpu_normalize,
    [OP_NORMALIZE_BACKWARD] = gpu_normalize_backward,
    [OP_ATTENTION] = gpu_attention,
    [OP_ATTENTION_BACKWARD] = gpu_attention_backward,
    [OP_SGD] = gpu_update,
    [OP_ADAM] = gpu_update,
    [OP_RMSPROP] = gpu_update,
};

// The cpu refuses an integer divisor of 0, so it gets each that may be one.
static bool can_map(const Call *call) {
  OpId id = call->op->id;
  DType compute = ((const PointwiseAttrs *)call->attrs)->compute;
  if (compute == DTYPE_FLOAT64 && !call->backend->device->has_float64) return false;
  if (!dtype_is_float(compute) && (id == OP_FLOOR_DIVIDE || id == OP_REMAINDER)) {
    return call->inputs[1]->is_number && number_value(call->inputs[1]).integer != 0;
  }
  return expression_for(id, compute) != NULL;
}

static bool can_count(const Call *call) {
  const RangeAttrs *range = call->attrs;
  return call->backend->device->has_float64 ||
         (range->start.category != CATEGORY_FLOAT && range->step.category != CATEGORY_FLOAT);
}

static bool normalizes_rows(const NormalizeAttrs *attrs) {
  return attrs->kind == NORM_LAYER || attrs->kind == NORM_RMS;
}

static bool suits(const Call *call) {
  switch (call->op->id) {
  case OP_RANGE: return can_count(call);
  case OP_TAKE:
  case OP_PUT: return gpu_can_index(call);
  case OP_MATMUL:
  case OP_LINEAR: return dtype_is_float(call->inputs[0]->dtype);
  case OP_NORMALIZE:
  case OP_NORMALIZE_BACKWARD: return normalizes_rows(call->attrs);
  default: return !is_update(call->op->id) || gpu_can_update(call);
  }
}

static Kernel own_kernel(const Call *call) {
  if (call->op->id < POINTWISE_OP_COUNT) return can_map(call) ? gpu_formula : NULL;
  return suits(call) ? kernels[call->op->id] : NULL;
}

Kernel gpu_find_kernel(const Call *call) {
  Kernel kernel = own_kernel(call);
  if (kernel || call->op->decompose) return kernel;
  return cpu_backend.find_kernel(call) ? gpu_fall_back : NULL;
}

Risk gpu_risk_of(const Call *call) {
  Kernel kernel = own_kernel(call);
  if (kernel == gpu_formula || kernel == gpu_update) return RISK_NONE;
  if (call->op->kind == KIND_TRANSFER) return RISK_MEMORY;
  return !kernel || kernel == gpu_take || kernel == gpu_put ? RISK_VALUES : RISK_MEMORY;
}

// `gpu_most_operands` leaves room for no more strides than these.
static bool has_least_rank(const Tensor *tensor) {
  int rank = 0;
  for (int d = 0; d < tensor->ndim; d++) rank += tensor->shape[d] != 1;
  return rank <= LEAST_RANK;
}

bool gpu_can_fuse(const Call *call) {
  OpId id = call->op->id;
  return own_kernel(call) == gpu_formula && id < OP_ARGMAX &&
         has_least_rank(id < OP_SUM ? call->outputs[0] : call->inputs[0]);
}

int gpu_most_operands(const Driver *driver) {
  size_t fixed = launch_size(LEAST_RANK, 0), each = launch_size(LEAST_RANK, 1) - fixed;
  size_t room = driver->argument_bytes - fixed - sizeof(FoldSettings) - sizeof(Word);
  return (int)min_int64((int64_t)(room / each), MAX_TERMS);
}
