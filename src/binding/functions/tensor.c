// A tensor's fields, and the functions that describe, read, convert and overwrite one.
#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "binding/substitution.h"
#include "core/lift.h"
#include "core/node.h"
#include "core/tracer.h"
#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/view.h"
#include "ops/write.h"

static Tensor *self(const Invocation *in) { return in->args[0].tensor; }

static Tensor *get_shape(Invocation *in) {
  return give_integers(in, self(in)->ndim, self(in)->shape);
}
static Tensor *get_ndim(Invocation *in) { return give_scalar(in, scalar_integer(self(in)->ndim)); }
static Tensor *get_dtype(Invocation *in) { return give_string(in, dtype_name(self(in)->dtype)); }
static Tensor *get_backend(Invocation *in) { return give_string(in, self(in)->backend->name); }
static Tensor *get_grad(Invocation *in) {
  if (!touch_grad(in->ctx, self(in), true)) return NULL;
  return self(in)->grad ? self(in)->grad : give_nil(in);
}
static Tensor *get_requires_grad(Invocation *in) {
  return give_scalar(in, scalar_bool(self(in)->requires_grad));
}
static Tensor *get_is_leaf(Invocation *in) {
  return give_scalar(in, scalar_bool(tensor_is_leaf(self(in))));
}
static Tensor *get_matrix_transpose(Invocation *in) {
  return op_matrix_transpose(in->ctx, self(in));
}

static Tensor *get_reversed(Invocation *in) {
  int order[MAX_RANK];
  for (int d = 0; d < self(in)->ndim; d++) order[d] = self(in)->ndim - 1 - d;
  return op_permute(in->ctx, self(in), order);
}

const Function tensor_getters[] = {
    {"shape", get_shape, input_params, GIVES_VALUES, 0,
     "The size of each dimension, in a fresh list.\n"
     "@return integer[]\n"
     "> table.unpack(wick.zeros(2, 3).shape)"},
    {"ndim", get_ndim, input_params, GIVES_VALUES, 0,
     "The number of dimensions, which is 0 for a single number.\n"
     "@return integer\n"
     "> wick.zeros(2, 3).ndim"},
    {"dtype", get_dtype, input_params, GIVES_VALUES, 0,
     "The name of the type of the elements. `to` converts them.\n"
     "@return wick.DType\n"
     "> wick.randperm(3).dtype"},
    {"backend", get_backend, input_params, GIVES_VALUES, 0,
     "The name of the backend that holds the elements. `to` moves them.\n"
     "@return string\n"
     "> wick.zeros(2).backend"},
    {"T", get_reversed, input_params, 0, 0,
     "A view with the dimensions in reverse order: for a matrix, its transpose.\n"
     "> wick.tensor { { 1, 2, 3 } }.T"},
    {"mT", get_matrix_transpose, input_params, 0, 0,
     "A view with the last two dimensions exchanged: the transpose of each matrix in a batch.\n"
     "> table.unpack(wick.zeros(8, 2, 3).mT.shape)"},
    {"grad", get_grad, input_params, 0, 0,
     "The sum of the gradients that `backward` has found for this tensor, or nil before any. "
     "Assign nil to start afresh.\n"
     "@return wick.Tensor?\n"
     "> local x = wick.tensor({ 1, 2 }, { requires_grad = true })\n"
     "> x:square():sum():backward()\n"
     "> x.grad"},
    {"requires_grad", get_requires_grad, input_params, GIVES_VALUES, 0,
     "Whether ops on this tensor are recorded, so that gradients can reach it. On a float leaf "
     "it can be assigned.\n"
     "@return boolean\n"
     "> local x = wick.ones(2)\n"
     "> x.requires_grad = true\n"
     "> (x * 2).requires_grad"},
    {"is_leaf", get_is_leaf, input_params, GIVES_VALUES, 0,
     "Whether no recorded op made this tensor. `backward` fills the `.grad` of leaves.\n"
     "@return boolean\n"
     "> local x = wick.ones(2):requires_grad_()\n"
     "> x.is_leaf, (x * 2).is_leaf"},
    {0},
};

static const Param grad_params[] = {INPUT, OPTIONAL("the value", ARG_TENSOR), END};

static Tensor *set_grad(Invocation *in) {
  tensor_set_grad(in->ctx, self(in), in->args[1].tensor);
  return NULL;
}

static const Param flag_params[] = {INPUT, REQUIRED("the value", ARG_BOOLEAN), END};

static Tensor *set_requires_grad(Invocation *in) {
  tensor_set_requires_grad(in->ctx, self(in), in->args[1].boolean);
  return NULL;
}

const Function tensor_setters[] = {
    {"grad", set_grad, grad_params, GIVES_VALUES | NO_OPTIONS, 0,
     "A tensor like this one, or nil."},
    {"requires_grad", set_requires_grad, flag_params, GIVES_VALUES | NO_OPTIONS, 0,
     "For a float leaf."},
    {0},
};

static const Param dim_params[] = {INPUT, OPTIONAL("dim", ARG_DIM), END};

static Tensor *give_per_dim(Invocation *in, const int64_t *numbers) {
  if (!in->args[1].is_given) return give_integers(in, self(in)->ndim, numbers);
  return check_has_dims(in->ctx, self(in))
             ? give_scalar(in, scalar_integer(numbers[in->args[1].dim]))
             : NULL;
}

static Tensor *call_size(Invocation *in) { return give_per_dim(in, self(in)->shape); }
static Tensor *call_stride(Invocation *in) { return give_per_dim(in, self(in)->strides); }
static Tensor *call_numel(Invocation *in) {
  return give_scalar(in, scalar_integer(self(in)->numel));
}
static Tensor *call_is_contiguous(Invocation *in) {
  return give_scalar(in, scalar_bool(self(in)->is_contiguous));
}

static Tensor *call_is_floating_point(Invocation *in) {
  return give_scalar(in, scalar_bool(dtype_is_float(self(in)->dtype)));
}

static Tensor *call_shares_storage(Invocation *in) {
  return give_scalar(in, scalar_bool(data_storage(self(in)) == data_storage(in->args[1].tensor)));
}

static Tensor *give_item(Invocation *in, Tensor *x) {
  Scalar value;
  return read_item(in->ctx, x, &value) ? give_scalar(in, value) : NULL;
}

static Tensor *call_item(Invocation *in) { return give_item(in, self(in)); }

static const Param get_params[] = {
    INPUT,
    {.name = "position", .kind = ARG_SHAPE, .presence = PARAM_OPTIONAL, .may_be_loose = true},
    END};

static Tensor *call_get(Invocation *in) {
  const Tensor *x = readable(in->ctx, self(in));
  if (!x) return NULL;
  const Shape *position = &in->args[1].shape;
  if (position->ndim != x->ndim) {
    return fail(in->ctx, "shape %s needs %d indices, not %d", tensor_shape_text(x).text, x->ndim,
                position->ndim);
  }
  Layout element = {.dtype = x->dtype, .offset = x->offset};
  for (int d = 0; d < x->ndim; d++) {
    int64_t offset;
    if (!resolve_position(in->ctx, position->dims[d], x->shape[d], d, POSITION_INDEX, &offset)) {
      return NULL;
    }
    element.offset += offset * x->strides[d];
  }
  return give_item(in, tensor_view(in->ctx, x, &element));
}

static Tensor *call_totable(Invocation *in) { return give_table(in, self(in)); }

static Tensor *call_tobytes(Invocation *in) {
  Tensor *x = self(in);
  return give_bytes(in, read_elements(in->ctx, x), (size_t)(x->numel * dtype_size(x->dtype)));
}

static Tensor *call_contiguous(Invocation *in) { return op_contiguous(in->ctx, self(in)); }
static Tensor *call_clone(Invocation *in) { return op_clone(in->ctx, self(in)); }
static Tensor *call_detach(Invocation *in) { return tensor_detach(in->ctx, self(in)); }
static Tensor *call_cast(Invocation *in) {
  return op_cast(in->ctx, self(in), dtype_in_effect(in->binding, (DType)in->function->variant));
}

// A dtype, a backend, or a tensor that has the wanted ones.
static bool read_destination(Invocation *in, int index, Spec *spec) {
  const Handle *handle = to_handle(in->L, in->binding, index);
  if (handle && handle->tensor) {
    *spec = spec_of(handle->tensor);
    return true;
  }
  const char *name = lua_type(in->L, index) == LUA_TSTRING ? lua_tostring(in->L, index) : "";
  const Backend *backend = find_backend(in->ctx, name);
  if (in->ctx->has_failed) return false;
  if (backend) spec->backend = backend;
  return backend || dtype_from_name(name, &spec->dtype) ||
         refuse_value(in, "the destination", "a dtype, one of wick.backends() or a live tensor",
                      index);
}

static const Param to_params[] = {INPUT,
                                  TYPED("other", PARAM_OPTIONAL, "wick.DType|string|wick.Tensor"),
                                  OPTIONAL("dtype", ARG_DTYPE), NAMED("backend", ARG_BACKEND), END};

static Tensor *call_to(Invocation *in) {
  const Arg *args = in->args;
  Spec spec = spec_of(self(in));
  if (!args[1].is_given && !args[2].is_given && !args[3].is_given) {
    return fail(in->ctx, "needs a dtype or a backend");
  }
  if (args[1].is_given && !read_destination(in, args[1].index, &spec)) return NULL;
  spec.dtype = dtype_in_effect(in->binding, spec.dtype);
  spec.backend = backend_in_effect(in->binding, spec.backend);
  Tensor *cast = op_cast(in->ctx, self(in), args[2].is_given ? args[2].dtype : spec.dtype);
  return op_transfer(in->ctx, cast, args[3].is_given ? args[3].backend : spec.backend);
}

static const Param copy_params[] = {INPUT, REQUIRED("src", ARG_OPERAND), END};
static const Param fill_params[] = {INPUT, REQUIRED("value", ARG_OPERAND), END};

static Tensor *call_assign(Invocation *in) {
  op_assign(in->ctx, self(in), in->args[1].tensor);
  return NULL;
}

static Tensor *call_fill(Invocation *in) {
  const Tensor *value = in->args[1].tensor;
  if (value->ndim == 0) return call_assign(in);
  return fail(in->ctx, "the value must be a number or have rank 0, not shape %s; see copy_()",
              tensor_shape_text(value).text);
}

static Tensor *call_zero(Invocation *in) {
  op_assign(in->ctx, self(in), integer(in->ctx, 0));
  return NULL;
}

const Function tensor_functions[] = {
    {"numel", call_numel, input_params, GIVES_VALUES, 0,
     "The number of elements of `input`: the product of its sizes.\n"
     "@return integer\n"
     "> wick.zeros(2, 3):numel()"},
    {"is_floating_point", call_is_floating_point, input_params, GIVES_VALUES, 0,
     "Whether the dtype of `input` is one of the floats.\n"
     "@return boolean\n"
     "> wick.ones(2):is_floating_point(), wick.randperm(2):is_floating_point()"},
    {"clone", call_clone, input_params, 0, 0,
     "A copy of `input` with storage of its own. Gradients flow back through it.\n"
     "> local x = wick.ones(2)\n"
     "> x:clone():zero_()\n"
     "> x"},
    {"detach", call_detach, input_params, 0, 0,
     "A tensor that shares the storage of `input`, but through which no gradient flows.\n"
     "> wick.ones(2):requires_grad_():detach().requires_grad"},
    {0},
};

const Function tensor_methods[] = {
    {"size", call_size, dim_params, GIVES_VALUES, 0,
     "The size of the dimension `dim`, or without it a list of all. `#tensor` is the first.\n"
     "@return integer\n"
     "@without dim integer[]\n"
     "> wick.zeros(2, 3):size(-1)"},
    {"stride", call_stride, dim_params, GIVES_VALUES, 0,
     "How many elements apart in storage the neighbours along `dim` are, or without it a list "
     "of all those steps.\n"
     "@return integer\n"
     "@without dim integer[]\n"
     "> table.unpack(wick.zeros(2, 3).T:stride())"},
    {"dim", get_ndim, input_params, GIVES_VALUES, 0,
     "The number of dimensions, as the field `ndim` has it.\n"
     "@return integer\n"
     "> wick.zeros(2, 3):dim()"},
    {"is_contiguous", call_is_contiguous, input_params, GIVES_VALUES, 0,
     "Whether the elements lie in storage in row-major order, without gaps.\n"
     "@return boolean\n"
     "> wick.zeros(2, 3):is_contiguous(), wick.zeros(2, 3).T:is_contiguous()"},
    {"contiguous", call_contiguous, input_params, 0, 0,
     "This tensor if it lies in row-major order without gaps, and otherwise a copy that does.\n"
     "> wick.zeros(2, 3).T:contiguous():is_contiguous()"},
    {"shares_storage", call_shares_storage, pair_params, GIVES_VALUES, 0,
     "Whether this tensor and `other` are views of one storage, so that a write to one may "
     "change the other.\n"
     "@return boolean\n"
     "> local x = wick.zeros(2, 3)\n"
     "> x:shares_storage(x[1]), x:shares_storage(x:clone())"},
    {"item", call_item, input_params, GIVES_VALUES, 0,
     "The only element as a Lua number, or for a bool tensor as a boolean.\n"
     "@return number\n"
     "> wick.tensor { 1, 2, 3 }:sum():item()"},
    {"get", call_get, get_params, GIVES_VALUES, 0,
     "The element at `position`, which has an index for each dimension, as a Lua number or "
     "boolean. Brackets give a tensor instead.\n"
     "@return number\n"
     "> wick.tensor { { 1, 2 }, { 3, 4 } }:get(2, 1)"},
    {"totable", call_totable, input_params, GIVES_VALUES, 0,
     "The elements in nested Lua lists, or at rank 0 as a plain value.\n"
     "@return any\n"
     "> table.unpack(wick.eye(3):totable()[2])"},
    {"tobytes", call_tobytes, input_params, GIVES_VALUES, 0,
     "A string of the bytes of the elements, in row-major order, as `wick.frombytes` takes it.\n"
     "@return string\n"
     "> wick.tensor({ 104, 105 }, { dtype = 'uint8' }):tobytes()"},
    {"to", call_to, to_params, 0, 0,
     "This tensor in another `dtype` or on another `backend`; gradients flow back. `other` is "
     "the name of either, or a tensor that has both. It copies only if something changes.\n"
     "> wick.tensor { 1.7, -2.5 }:to 'int64'"},
    {"double", call_cast, input_params, 0, DTYPE_FLOAT64,
     "This tensor in float64.\n"
     "> wick.ones(2):double()"},
    {"float", call_cast, input_params, 0, DTYPE_FLOAT32,
     "This tensor in float32.\n"
     "> wick.tensor { true, false }:float()"},
    {"half", call_cast, input_params, 0, DTYPE_FLOAT16,
     "This tensor in float16.\n"
     "> wick.ones(2):half()"},
    {"long", call_cast, input_params, 0, DTYPE_INT64,
     "This tensor in int64, the dtype of labels and positions. Fractions are cut off.\n"
     "> wick.tensor { 1.7, -2.5 }:long()"},
    {"int", call_cast, input_params, 0, DTYPE_INT32,
     "This tensor in int32. Fractions are cut off.\n"
     "> wick.tensor { 1.7, -2.5 }:int()"},
    {"bool", call_cast, input_params, 0, DTYPE_BOOL,
     "This tensor in bool: true where it is not zero.\n"
     "> wick.tensor { 0, 0.5, -2 }:bool()"},
    {"copy_", call_assign, copy_params, IN_PLACE, 0,
     "Overwrites this tensor with the values of `src`, broadcast and converted to fit, and "
     "returns it.\n"
     "> wick.zeros(2, 3):copy_(wick.tensor { 1, 2, 3 })"},
    {"fill_", call_fill, fill_params, IN_PLACE, 0,
     "Sets every element to `value`, and returns this tensor.\n"
     "> wick.empty(3):fill_(7)"},
    {"zero_", call_zero, input_params, IN_PLACE, 0,
     "Sets every element to 0, and returns this tensor.\n"
     "> wick.ones(3):zero_()"},
    {0},
};
