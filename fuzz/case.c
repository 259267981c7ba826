#include "case.h"

#include <math.h>

#include "ops/convert.h"

static int64_t extent_for(int character) {
  if (character == 'H') return (int64_t)1 << 31;
  if (character == 'G') return (int64_t)1 << 58;
  if (character == '-') return -1;
  return character >= '0' && character <= '9' ? character - '0' : 1 + character % 3;
}

static void read_shapes(Text line, Case *c) {
  c->n_shapes = 1;
  Shape *shape = c->shapes;
  shape->ndim = 0;
  while (line.length > 0) {
    int character = take_byte(&line);
    if (character == ',' && c->n_shapes <= MAX_EINSUM_OPERANDS) {
      shape = &c->shapes[c->n_shapes++];
      shape->ndim = 0;
    } else if (shape->ndim < MAX_RANK) {
      shape->dims[shape->ndim++] = extent_for(character);
    }
  }
}

static void read_sizes(Context *ctx, Text line, Sizes *sizes) {
  for (sizes->count = 0; line.length > 0 && sizes->count < MAX_AXES; sizes->count++) {
    sizes->items[sizes->count].name = take_until(ctx, &line, '=');
    sizes->items[sizes->count].extent = max_int64(extent_for(take_byte(&line)), 0);
    take_byte(&line);
  }
}

void read_case(Context *ctx, Text input, Case *c) {
  c->choices = take_byte(&input);
  c->request.reduction = REDUCE_NONE;
  c->request.pattern = take_until(ctx, &input, '\n');
  read_shapes(take_until(ctx, &input, '\n'), c);
  read_sizes(ctx, input, &c->request.sizes);
}

double span_of(int ndim, const int64_t *dims) {
  double span = 1;
  for (int d = 0; d < ndim; d++) span *= fmax((double)dims[d], 1);
  return span;
}

Tensor *sample_tensor(Context *ctx, DType dtype, const Shape *shape, int most, int salt) {
  int64_t count = 0;
  require(ctx, shape_count(ctx, shape, &count), "a sample is small");
  char *elements = scope_allocate(ctx, count, (size_t)dtype_size(dtype));
  uint64_t state = (uint64_t)salt + 1;
  for (int64_t i = 0; i < count; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    int64_t size = 1 + (int64_t)(state >> 33) % most;
    scalar_store(elements + i * dtype_size(dtype), dtype,
                 scalar_integer(state >> 63 ? size : -size));
  }
  return tensor_from_elements(ctx, ctx->default_backend, dtype, shape, elements);
}
