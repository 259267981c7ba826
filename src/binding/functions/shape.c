// Views, and joining and splitting.
#include <inttypes.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/view.h"

static const Param reshape_params[] = {INPUT, LOOSE("shape", ARG_SHAPE), END};

static Tensor *call_reshape(Invocation *in) {
  return op_reshape(in->ctx, in->args[0].tensor, &in->args[1].shape);
}

static const Param flatten_params[] = {INPUT, DEFAULT("start_dim", ARG_DIM, 1),
                                       DEFAULT("end_dim", ARG_DIM, -1), END};

static Tensor *call_flatten(Invocation *in) {
  return op_flatten(in->ctx, in->args[0].tensor, in->args[1].dim, in->args[2].dim);
}

static const Param unflatten_params[] = {INPUT, REQUIRED("dim", ARG_DIM), LOOSE("sizes", ARG_SHAPE),
                                         END};

static Tensor *call_unflatten(Invocation *in) {
  return op_unflatten(in->ctx, in->args[0].tensor, in->args[1].dim, &in->args[2].shape);
}

static const Param squeeze_params[] = {
    INPUT,
    {.name = "dim", .kind = ARG_DIMS, .presence = PARAM_OPTIONAL, .may_be_loose = true},
    END};

static Tensor *call_squeeze(Invocation *in) {
  return op_squeeze(in->ctx, in->args[0].tensor,
                    in->args[1].is_given ? in->args[1].dims.set : all_dims(MAX_RANK));
}

static const Param unsqueeze_params[] = {INPUT, REQUIRED("dim", ARG_NEW_DIM), END};

static Tensor *call_unsqueeze(Invocation *in) {
  return op_unsqueeze(in->ctx, in->args[0].tensor, in->args[1].dim);
}

static const Param dims_params[] = {INPUT, LOOSE("dims", ARG_DIMS), END};

static Tensor *call_permute(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  const Dims *dims = &in->args[1].dims;
  if (dims->count != x->ndim) {
    return fail(in->ctx, "shape %s needs %d dims, not %d", tensor_shape_text(x).text, x->ndim,
                dims->count);
  }
  return op_permute(in->ctx, x, dims->order);
}

static Tensor *call_flip(Invocation *in) {
  return op_flip(in->ctx, in->args[0].tensor, in->args[1].dims.set);
}

static const Param transpose_params[] = {INPUT, REQUIRED("dim0", ARG_DIM),
                                         REQUIRED("dim1", ARG_DIM), END};

static Tensor *call_transpose(Invocation *in) {
  return op_transpose(in->ctx, in->args[0].tensor, in->args[1].dim, in->args[2].dim);
}

static Tensor *call_t(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  if (x->ndim > 2) {
    return fail(in->ctx, "needs at most two dimensions, not shape %s; see mT",
                tensor_shape_text(x).text);
  }
  return op_transpose(in->ctx, x, 0, x->ndim == 2);
}

static const Param movedim_params[] = {INPUT, REQUIRED("source", ARG_DIMS),
                                       REQUIRED("destination", ARG_DIMS), END};

static Tensor *call_movedim(Invocation *in) {
  const Dims *from = &in->args[1].dims;
  const Dims *to = &in->args[2].dims;
  if (from->count != to->count) {
    return fail(in->ctx, "source names %d dimensions, and destination %d", from->count, to->count);
  }
  return op_movedim(in->ctx, in->args[0].tensor, from->count, from->order, to->order);
}

static const Param expand_params[] = {INPUT, LOOSE("size", ARG_SHAPE), END};

static Tensor *call_expand(Invocation *in) {
  return op_expand(in->ctx, in->args[0].tensor, &in->args[1].shape);
}

static const Param narrow_params[] = {INPUT, REQUIRED("dim", ARG_DIM),
                                      REQUIRED("start", ARG_INTEGER),
                                      REQUIRED("length", ARG_INTEGER), END};

static Tensor *call_narrow(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  if (!check_has_dims(in->ctx, x)) return NULL;
  int dim = in->args[1].dim;
  int64_t extent = x->shape[dim], start = in->args[2].integer, length = in->args[3].integer;
  int64_t offset = extent; // an empty part may start just past the end
  if (start != extent + 1 &&
      !resolve_position(in->ctx, start, extent, dim, POSITION_INDEX, &offset)) {
    return NULL;
  }
  if (length < 0 || length > extent - offset) {
    return fail(in->ctx,
                "%" PRId64 " elements from position %" PRId64
                " do not fit dimension %d of size %" PRId64,
                length, start, dim + 1, extent);
  }
  return op_narrow(in->ctx, x, dim, offset, length);
}

static const Param select_params[] = {INPUT, REQUIRED("dim", ARG_DIM),
                                      REQUIRED("index", ARG_INTEGER), END};

static Tensor *call_select(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  int dim = in->args[1].dim;
  int64_t offset;
  bool is_valid =
      check_has_dims(in->ctx, x) &&
      resolve_position(in->ctx, in->args[2].integer, x->shape[dim], dim, POSITION_INDEX, &offset);
  return is_valid ? op_select(in->ctx, x, dim, offset) : NULL;
}

static const Param diagonal_params[] = {INPUT, DEFAULT("offset", ARG_INTEGER, 0),
                                        DEFAULT("dim1", ARG_DIM, 1), DEFAULT("dim2", ARG_DIM, 2),
                                        END};

static Tensor *call_diagonal(Invocation *in) {
  return op_diagonal(in->ctx, in->args[0].tensor, in->args[1].integer, in->args[2].dim,
                     in->args[3].dim);
}

static const Param unfold_params[] = {INPUT, REQUIRED("dimension", ARG_DIM),
                                      REQUIRED("size", ARG_INTEGER), REQUIRED("step", ARG_INTEGER),
                                      END};

static Tensor *call_unfold(Invocation *in) {
  const Arg *args = in->args;
  return op_unfold(in->ctx, args[0].tensor, args[1].dim, args[2].integer, args[3].integer);
}

static const Param cat_params[] = {REQUIRED("tensors", ARG_TENSORS), DEFAULT("dim", ARG_DIM, 1),
                                   END};
static const Param stack_params[] = {REQUIRED("tensors", ARG_TENSORS),
                                     DEFAULT("dim", ARG_NEW_DIM, 1), END};

static Tensor *call_cat(Invocation *in) {
  return op_cat(in->ctx, in->args[0].tensors, in->args[1].dim);
}
static Tensor *call_stack(Invocation *in) {
  return op_stack(in->ctx, in->args[0].tensors, in->args[1].dim);
}

static const Param split_params[] = {INPUT, REQUIRED("split_size", ARG_ANY),
                                     DEFAULT("dim", ARG_DIM, 1), END};

static Tensor *call_split(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  int index = in->args[1].index;
  int64_t number;
  if (lua_type(in->L, index) != LUA_TTABLE) {
    if (!read_integer(in, "split_size", index, &number)) return NULL;
    return give_list(in, op_split(in->ctx, x, in->args[2].dim, number));
  }
  const int64_t *sizes = read_integer_list(in, "split_size", index, &number);
  return sizes ? give_list(in, op_split_sizes(in->ctx, x, in->args[2].dim, sizes, number)) : NULL;
}

static const Param chunk_params[] = {INPUT, REQUIRED("chunks", ARG_INTEGER),
                                     DEFAULT("dim", ARG_DIM, 1), END};

static Tensor *call_chunk(Invocation *in) {
  return give_list(in, op_chunk(in->ctx, in->args[0].tensor, in->args[2].dim, in->args[1].integer));
}

static const Param unbind_params[] = {INPUT, DEFAULT("dim", ARG_DIM, 1), END};

static Tensor *call_unbind(Invocation *in) {
  return give_list(in, op_unbind(in->ctx, in->args[0].tensor, in->args[1].dim));
}

const Function shape_functions[] = {
    {"reshape", call_reshape, reshape_params, 0, 0, "Another shape, in which one size may be -1."},
    {"flatten", call_flatten, flatten_params, 0, 0, "Merges neighbouring dimensions."},
    {"unflatten", call_unflatten, unflatten_params, 0, 0, "Splits one dimension into several."},
    {"squeeze", call_squeeze, squeeze_params, 0, 0, "Removes dimensions of size 1."},
    {"unsqueeze", call_unsqueeze, unsqueeze_params, 0, 0, "Inserts a dimension of size 1."},
    {"permute", call_permute, dims_params, 0, 0, "Reorders the dimensions."},
    {"transpose", call_transpose, transpose_params, 0, 0, "Exchanges two dimensions."},
    {"t", call_t, input_params, 0, 0, "The transpose of a matrix."},
    {"movedim", call_movedim, movedim_params, 0, 0, "Moves dimensions to other places."},
    {"expand", call_expand, expand_params, 0, 0, "Broadcasts without copying; -1 keeps a size."},
    {"broadcast_to", call_expand, expand_params, 0, 0, "The same as expand."},
    {"narrow", call_narrow, narrow_params, 0, 0, "A stretch along one dimension."},
    {"select", call_select, select_params, 0, 0,
     "One position along a dimension, which is removed."},
    {"diagonal", call_diagonal, diagonal_params, 0, 0, "A diagonal, as the last dimension."},
    {"unfold", call_unfold, unfold_params, 0, 0, "Sliding windows, as the last dimension."},
    {"flip", call_flip, dims_params, 0, 0, "A copy with dimensions reversed."},
    {"cat", call_cat, cat_params, 0, 0, "Joins tensors along a dimension."},
    {"stack", call_stack, stack_params, 0, 0, "Joins tensors along a new dimension."},
    {"split", call_split, split_params, GIVES_VALUES, 0,
     "A list of parts of a size, or of given sizes."},
    {"chunk", call_chunk, chunk_params, GIVES_VALUES, 0, "A list of at most so many parts."},
    {"unbind", call_unbind, unbind_params, GIVES_VALUES, 0,
     "A list of the slices along a dimension."},
    {0},
};
