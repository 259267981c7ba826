// Constructors that are not random.
#include <inttypes.h>

#include "binding/data.h"
#include "binding/functions/functions.h"
#include "binding/substitution.h"
#include "core/node.h"
#include "ops/batching.h"
#include "ops/convert.h"
#include "ops/view.h"
#include "ops/write.h"

enum { DTYPE, BACKEND, REQUIRES_GRAD, N_OPTIONS };

static const Arg *options_of(const Invocation *in) {
  int count = 0;
  while (in->function->params[count].name) count++;
  return in->args + count - N_OPTIONS;
}

Spec requested_spec(const Invocation *in, DType default_dtype) {
  ArgKind first = in->function->params[0].kind;
  Spec spec = {in->ctx->default_backend, default_dtype, {0}};
  if (first == ARG_TENSOR) spec = spec_of(in->args[0].tensor);
  if (first == ARG_SHAPE) spec.shape = in->args[0].shape;
  const Arg *options = options_of(in);
  if (options[DTYPE].is_given) spec.dtype = options[DTYPE].dtype;
  if (options[BACKEND].is_given) spec.backend = options[BACKEND].backend;
  return spec;
}

bool can_construct(Invocation *in, const Spec *spec) {
  return !options_of(in)[REQUIRES_GRAD].boolean || check_differentiable(in->ctx, spec->dtype);
}

Tensor *constructed(Invocation *in, Tensor *tensor) {
  if (!tensor || !options_of(in)[REQUIRES_GRAD].boolean) return tensor;
  return tensor_set_requires_grad(in->ctx, tensor, true) ? tensor : NULL;
}

static const Param tensor_params[] = {
    TYPED("data", PARAM_REQUIRED, "number|boolean|table|wick.Tensor"), CONSTRUCTOR_OPTIONS};

static Tensor *copy_of(Invocation *in, Tensor *source) {
  if (!source) return fail(in->ctx, "data is a tensor that has been freed");
  Spec spec = requested_spec(in, source->dtype);
  if (!options_of(in)[BACKEND].is_given) spec.backend = source->backend;
  Shape shape = tensor_shape(source);
  Tensor *copy =
      op_mapped_like(in->ctx, tensor_empty(in->ctx, spec.backend, spec.dtype, &shape), source);
  return op_assign(in->ctx, copy, tensor_detach(in->ctx, source)) ? copy : NULL;
}

static Tensor *call_tensor(Invocation *in) {
  Handle *handle = to_handle(in->L, in->binding, in->args[0].index);
  if (handle) return constructed(in, copy_of(in, borrow(in, handle)));
  Spec spec = requested_spec(in, DTYPE_COUNT);
  return constructed(in, read_data(in, in->args[0].index, spec.dtype, spec.backend));
}

static const Param shape_params[] = {LOOSE("shape", ARG_SHAPE), CONSTRUCTOR_OPTIONS};
static const Param like_params[] = {INPUT, CONSTRUCTOR_OPTIONS};

// Under vmap each example gets a tensor of its own from a `_like` form, and can write to it.
static Tensor *filled(Invocation *in, const Spec *spec, Scalar value) {
  Tensor *x = op_full(in->ctx, spec, value);
  bool has_model = in->function->params[0].kind == ARG_TENSOR;
  return constructed(in, has_model ? op_mapped_like(in->ctx, x, in->args[0].tensor) : x);
}

static Tensor *call_constant(Invocation *in) {
  Spec spec = requested_spec(in, in->ctx->default_dtype);
  return filled(in, &spec, scalar_integer(in->function->variant));
}

static const Param full_params[] = {REQUIRED("shape", ARG_SHAPE),
                                    {.name = "value", .alias = "fill_value", .kind = ARG_SCALAR},
                                    CONSTRUCTOR_OPTIONS};
static const Param full_like_params[] = {
    INPUT, {.name = "value", .alias = "fill_value", .kind = ARG_SCALAR}, CONSTRUCTOR_OPTIONS};

static Tensor *call_full(Invocation *in) {
  Scalar value = in->args[1].scalar;
  Spec spec =
      requested_spec(in, value.category == CATEGORY_BOOL ? DTYPE_BOOL : in->ctx->default_dtype);
  return filled(in, &spec, value);
}

static const Param eye_params[] = {REQUIRED("n", ARG_INTEGER), OPTIONAL("m", ARG_INTEGER),
                                   CONSTRUCTOR_OPTIONS};

static Tensor *call_eye(Invocation *in) {
  Spec spec = requested_spec(in, in->ctx->default_dtype);
  spec.shape = (Shape){2, {in->args[0].integer, in->args[in->args[1].is_given].integer}};
  return constructed(in, op_eye(in->ctx, &spec));
}

static const Param range_params[] = {REQUIRED("first", ARG_SCALAR),
                                     {.name = "last", .alias = "end", .kind = ARG_SCALAR},
                                     DEFAULT("step", ARG_SCALAR, 1),
                                     CONSTRUCTOR_OPTIONS};

static Tensor *call_range(Invocation *in) {
  Spec spec = requested_spec(in, in->ctx->default_dtype);
  const Arg *args = in->args;
  return constructed(in, op_range(in->ctx, &spec, args[0].scalar, args[1].scalar, args[2].scalar));
}

static const Param linspace_params[] = {REQUIRED("first", ARG_REAL),
                                        {.name = "last", .alias = "end", .kind = ARG_REAL},
                                        REQUIRED("steps", ARG_INTEGER),
                                        CONSTRUCTOR_OPTIONS};

static Tensor *call_linspace(Invocation *in) {
  Spec spec = requested_spec(in, in->ctx->default_dtype);
  const Arg *args = in->args;
  return constructed(in, op_linspace(in->ctx, &spec, args[0].real, args[1].real, args[2].integer));
}

static const Param frombytes_params[] = {
    REQUIRED("bytes", ARG_STRING),
    OPTIONAL("dtype", ARG_DTYPE),
    {.name = "shape", .kind = ARG_SHAPE, .presence = PARAM_OPTIONAL, .may_be_loose = true},
    NAMED("backend", ARG_BACKEND),
    NAMED("requires_grad", ARG_BOOLEAN),
    END};

static Tensor *call_frombytes(Invocation *in) {
  Context *ctx = in->ctx;
  const Arg *args = in->args;
  DType dtype = args[1].is_given ? args[1].dtype : ctx->default_dtype;
  int64_t length = (int64_t)args[0].length;
  if (length % dtype_size(dtype) != 0) {
    return fail(ctx, "%" PRId64 " bytes are not a whole number of %s elements", length,
                dtype_name(dtype));
  }
  // Any byte is a bool to the user, but only 0 and 1 are to the kernels.
  Tensor *flat =
      tensor_from_elements(ctx, args[3].is_given ? args[3].backend : ctx->default_backend,
                           dtype == DTYPE_BOOL ? DTYPE_UINT8 : dtype,
                           &(Shape){1, {length / dtype_size(dtype)}}, args[0].text);
  flat = op_cast(ctx, flat, dtype);
  return constructed(in, args[2].is_given ? op_reshape(ctx, flat, &args[2].shape) : flat);
}

const Function create_functions[] = {
    {"tensor", call_tensor, tensor_params, 0, 0,
     "A new tensor with the values of `data`: a number, a boolean, nested lists of those, or "
     "another tensor. Numbers give the default dtype, float32, even if they are whole.\n"
     "> wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } }"},
    {"zeros", call_constant, shape_params, 0, 0,
     "A tensor of the given `shape`, filled with 0.\n"
     "> wick.zeros(2, 3)"},
    {"ones", call_constant, shape_params, 0, 1,
     "A tensor of the given `shape`, filled with 1.\n"
     "> wick.ones({ 3 }, { dtype = 'int64' })"},
    {"empty", call_constant, shape_params, 0, 0,
     "A tensor of the given `shape`, whose values are to be written later.\n"
     "> wick.empty(3):fill_(7)"},
    {"full", call_full, full_params, 0, 0,
     "A tensor of the given `shape`, filled with `value`.\n"
     "> wick.full({ 2, 2 }, 0.5)"},
    {"zeros_like", call_constant, like_params, 0, 0,
     "Zeros, with the shape, dtype and backend of `input`.\n"
     "> wick.zeros_like(wick.ones(3):long())"},
    {"ones_like", call_constant, like_params, 0, 1,
     "Ones, with the shape, dtype and backend of `input`.\n"
     "> wick.ones_like(wick.zeros(3):long())"},
    {"empty_like", call_constant, like_params, 0, 0,
     "A tensor with the shape, dtype and backend of `input`, whose values are to be written "
     "later.\n"
     "> wick.empty_like(wick.ones(3)):fill_(7)"},
    {"full_like", call_full, full_like_params, 0, 0,
     "A tensor filled with `value`, with the shape, dtype and backend of `input`.\n"
     "> wick.full_like(wick.ones(3), 7)"},
    {"eye", call_eye, eye_params, 0, 0,
     "A matrix of `n` rows and `m` columns, by default square, with ones on its diagonal and "
     "zeros elsewhere.\n"
     "> wick.eye(2, 3)"},
    {"range", call_range, range_params, 0, 0,
     "A vector of the numbers that `for i = first, last, step` counts, so both ends are "
     "included.\n"
     "> wick.range(1, 10, 3)"},
    {"linspace", call_linspace, linspace_params, 0, 0,
     "A vector of `steps` evenly spaced numbers from `first` to `last`, both included.\n"
     "> wick.linspace(0, 1, 5)"},
    {"frombytes", call_frombytes, frombytes_params, 0, 0,
     "A tensor from a copy of `bytes`, which holds elements of `dtype` in row-major order and "
     "the byte order of this machine. Without `shape` it is a vector.\n"
     "> wick.frombytes(string.pack('fff', 1, 2, 3), 'float32')"},
    {0},
};
