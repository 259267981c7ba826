// A Lua module with one differentiable op, `smooth(x, rate)`: the exponential moving average
// y[t] = y[t - 1] + rate * (x[t] - y[t - 1]) along the last dimension, from y[0] = x[0].
#include <lua.h>
#include <stddef.h>
#include <wick.h>

enum { SIGNAL, RATE };

static const char *check_shapes(const wick_frame *frame, int *ndim, int64_t *shape) {
  (void)ndim, (void)shape; // they are the signal's already
  const wick_array *signal = &frame->inputs[SIGNAL], *rate = &frame->inputs[RATE];
  if (signal->ndim == 0) return "the signal needs a dimension";
  return wick_numel(rate) == 1 ? NULL : "the rate must be one number";
}

static int64_t length_of(const wick_array *signal) { return signal->shape[signal->ndim - 1]; }

static const char *forward(const wick_frame *frame) {
  const double *x = frame->inputs[SIGNAL].data;
  double rate = *(const double *)frame->inputs[RATE].data;
  double *y = frame->output.data;
  int64_t count = wick_numel(&frame->output), length = length_of(&frame->output);
  for (int64_t start = 0; start < count; start += length) {
    y[start] = x[start];
    for (int64_t t = start + 1; t < start + length; t++) y[t] = y[t - 1] + rate * (x[t] - y[t - 1]);
  }
  return NULL;
}

static const char *backward(const wick_frame *frame) {
  const double *x = frame->inputs[SIGNAL].data, *y = frame->output.data;
  const double *dy = frame->output_grad.data;
  double rate = *(const double *)frame->inputs[RATE].data;
  double *dx = frame->input_grads[SIGNAL].data, *drate = frame->input_grads[RATE].data;
  int64_t count = wick_numel(&frame->output), length = length_of(&frame->output);
  for (int64_t start = 0; start < count; start += length) {
    double from_later = 0;
    for (int64_t t = start + length - 1; t > start; t--) {
      double total = dy[t] + from_later;
      dx[t] = rate * total;
      *drate += (x[t] - y[t - 1]) * total;
      from_later = (1 - rate) * total;
    }
    dx[start] = dy[start] + from_later;
  }
  return NULL;
}

static const wick_op smooth = {.name = "smooth",
                               .n_inputs = 2,
                               .shape = check_shapes,
                               .forward = forward,
                               .backward = backward};

int luaopen_smoothing(lua_State *L) {
  lua_newtable(L);
  wick_lua_push_op(L, &smooth);
  lua_setfield(L, -2, "smooth");
  return 1;
}
