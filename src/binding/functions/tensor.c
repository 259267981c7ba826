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
    {"shape", get_shape, input_params, GIVES_VALUES, 0, "The sizes, in a fresh list."},
    {"ndim", get_ndim, input_params, GIVES_VALUES, 0, "The number of dimensions."},
    {"dtype", get_dtype, input_params, GIVES_VALUES, 0, "The name of the elements' type."},
    {"backend", get_backend, input_params, GIVES_VALUES, 0,
     "The name of the backend that holds it."},
    {"T", get_reversed, input_params, 0, 0, "A view with the dimensions reversed."},
    {"mT", get_matrix_transpose, input_params, 0, 0,
     "A view with the last two dimensions exchanged."},
    {"grad", get_grad, input_params, 0, 0, "What backward has accumulated, or nil."},
    {"requires_grad", get_requires_grad, input_params, GIVES_VALUES, 0,
     "Whether ops on it are recorded."},
    {"is_leaf", get_is_leaf, input_params, GIVES_VALUES, 0, "Whether no recorded op made it."},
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
  const Backend *backend = backend_named(in->ctx, name);
  if (backend) spec->backend = backend;
  return backend || dtype_from_name(name, &spec->dtype) ||
         refuse_value(in, "the destination", "a dtype, one of wick.backends() or a live tensor",
                      index);
}

static const Param to_params[] = {INPUT, OPTIONAL("other", ARG_ANY), OPTIONAL("dtype", ARG_DTYPE),
                                  NAMED("backend", ARG_BACKEND), END};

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
    {"numel", call_numel, input_params, GIVES_VALUES, 0, "The number of elements."},
    {"is_floating_point", call_is_floating_point, input_params, GIVES_VALUES, 0,
     "Whether it holds floats."},
    {"clone", call_clone, input_params, 0, 0, "A copy, through which gradients flow."},
    {"detach", call_detach, input_params, 0, 0, "The same storage, outside the graph."},
    {0},
};

const Function tensor_methods[] = {
    {"size", call_size, dim_params, GIVES_VALUES, 0, "The size of a dimension, or a list of all."},
    {"stride", call_stride, dim_params, GIVES_VALUES, 0, "The strides, in elements."},
    {"dim", get_ndim, input_params, GIVES_VALUES, 0, "The number of dimensions."},
    {"is_contiguous", call_is_contiguous, input_params, GIVES_VALUES, 0,
     "Whether it is row-major."},
    {"contiguous", call_contiguous, input_params, 0, 0,
     "Itself if it is row-major, or else such a copy."},
    {"shares_storage", call_shares_storage, pair_params, GIVES_VALUES, 0,
     "Whether both view one storage."},
    {"item", call_item, input_params, GIVES_VALUES, 0, "The only element, as a Lua value."},
    {"get", call_get, get_params, GIVES_VALUES, 0, "One element, as a Lua value."},
    {"totable", call_totable, input_params, GIVES_VALUES, 0, "The elements, in nested lists."},
    {"tobytes", call_tobytes, input_params, GIVES_VALUES, 0,
     "The elements' bytes, in row-major order."},
    {"to", call_to, to_params, 0, 0, "In another dtype, or on another backend."},
    {"double", call_cast, input_params, 0, DTYPE_FLOAT64, "In float64."},
    {"float", call_cast, input_params, 0, DTYPE_FLOAT32, "In float32."},
    {"half", call_cast, input_params, 0, DTYPE_FLOAT16, "In float16."},
    {"long", call_cast, input_params, 0, DTYPE_INT64, "In int64."},
    {"int", call_cast, input_params, 0, DTYPE_INT32, "In int32."},
    {"bool", call_cast, input_params, 0, DTYPE_BOOL, "In bool."},
    {"copy_", call_assign, copy_params, IN_PLACE, 0,
     "Takes the values of another tensor, broadcast."},
    {"fill_", call_fill, fill_params, IN_PLACE, 0, "Sets every element to one value."},
    {"zero_", call_zero, input_params, IN_PLACE, 0, "Sets every element to 0."},
    {0},
};
