// Fits a line to points by gradient descent, without Lua.
#include <stdio.h>
#include <stdlib.h>
#include <wick.h>

enum { POINTS = 5, STEPS = 300 };

static wick_tensor *wrap_doubles(wick_engine *e, double *data, int ndim, const int64_t *shape) {
  wick_array array = {.data = data, .dtype = WICK_FLOAT64, .ndim = ndim, .shape = shape};
  return wick_wrap(e, &array, NULL, NULL);
}

static bool descend(wick_engine *e, wick_tensor *x, wick_tensor *y, wick_tensor *weights) {
  uint64_t mark = wick_mark(e);
  wick_tensor *loss = wick_call(e, "mse_loss", wick_call(e, "matmul", x, weights), y);
  wick_tensor *gradient;
  bool ok = wick_gradients(e, loss, 1, &weights, &gradient) &&
            wick_call(e, "sub_", weights, wick_call(e, "mul", gradient, wick_number(e, 0.1)));
  wick_release_since(e, mark);
  return ok;
}

int main(void) {
  double inputs[POINTS][2] = {{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}};
  double targets[POINTS] = {1.1, 2.9, 5.0, 7.1, 8.9};
  double line[2] = {0, 0};

  wick_engine *e = wick_open();
  if (!e) {
    fprintf(stderr, "%s\n", wick_error(NULL));
    return EXIT_FAILURE;
  }
  wick_tensor *x = wrap_doubles(e, inputs[0], 2, (int64_t[]){POINTS, 2});
  wick_tensor *y = wrap_doubles(e, targets, 1, (int64_t[]){POINTS});
  wick_tensor *weights = wrap_doubles(e, line, 1, (int64_t[]){2});
  bool ok = wick_require_grad(e, weights);
  for (int step = 0; ok && step < STEPS; step++) ok = descend(e, x, y, weights);

  if (ok) {
    printf("y = %.2f x + %.2f\n", line[0], line[1]);
  } else {
    fprintf(stderr, "%s\n", wick_error(e));
  }
  wick_close(e);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
