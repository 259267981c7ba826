// The ops that a device has no kernel for run on the cpu backend, between two transfers.
#include "backend/cpu/cpu.h"
#include "backend/gpu/ops/formula.h"
#include "backend/gpu/ops/kernels.h"

static size_t bytes_of(const Tensor *x) { return (size_t)(x->numel * dtype_size(x->dtype)); }
static size_t start_of(const Tensor *x) { return (size_t)(x->offset * dtype_size(x->dtype)); }

// In the same order but without gaps, which keeps a column-major matrix so.
static Tensor *dense_like(Context *ctx, const Backend *backend, const Tensor *x) {
  Layout layout;
  tensor_layout(x, &layout);
  layout_make_dense_like(&layout, x->strides);
  return tensor_new(ctx, backend, &layout);
}

// The tensor itself if it lies as its twin on the host does, and otherwise a temporary that does.
static const Tensor *landing_for(Context *ctx, const Tensor *x, const Tensor *twin) {
  return tensors_same_strides(x, twin) ? x : dense_like(ctx, x->storage->backend, twin);
}

static Tensor *fetch(Context *ctx, Tensor *x) {
  if (!x->storage->backend->device) return x;
  Tensor *twin = dense_like(ctx, &cpu_backend, x);
  const Tensor *source = twin ? landing_for(ctx, x, twin) : NULL;
  bool ok = source && (source == x || gpu_copy(ctx, source, x)) &&
            gpu_download(ctx, tensor_data(twin), source->storage, start_of(source), bytes_of(x));
  return ok ? twin : NULL;
}

static bool deliver(Context *ctx, const Tensor *out, const Tensor *twin) {
  const Tensor *target = landing_for(ctx, out, twin);
  return target &&
         gpu_upload(ctx, target->storage, start_of(target), tensor_data(twin), bytes_of(out)) &&
         (target == out || gpu_copy(ctx, out, target));
}

bool gpu_fall_back(Context *ctx, const Call *call) {
  ctx->n_fallbacks++;
  Call on_cpu = *call;
  on_cpu.backend = &cpu_backend;
  on_cpu.inputs = scope_allocate(ctx, call->n_inputs + call->n_outputs, sizeof(Tensor *));
  if (!on_cpu.inputs) return false;
  on_cpu.outputs = on_cpu.inputs + call->n_inputs;
  bool ok = true;
  for (int i = 0; ok && i < call->n_inputs; i++) {
    ok = (on_cpu.inputs[i] = fetch(ctx, call->inputs[i])) != NULL;
  }
  for (int i = 0; ok && i < call->n_outputs; i++) {
    ok = (on_cpu.outputs[i] = dense_like(ctx, &cpu_backend, call->outputs[i])) != NULL;
  }
  ok = ok && cpu_backend.find_kernel(&on_cpu)(ctx, &on_cpu);
  for (int i = 0; ok && i < call->n_outputs; i++) {
    ok = deliver(ctx, call->outputs[i], on_cpu.outputs[i]);
  }
  return ok;
}
