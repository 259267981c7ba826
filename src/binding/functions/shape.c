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

static const Param split_params[] = {INPUT,
                                     TYPED("split_size", PARAM_REQUIRED, "integer|integer[]"),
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
    {"reshape", call_reshape, reshape_params, 0, 0,
     "The same elements in another `shape`, in which one size may be -1 for whatever fits. It "
     "is a view where strides allow, and otherwise a copy.\n"
     "> wick.range(1, 6):reshape(2, -1)"},
    {"flatten", call_flatten, flatten_params, 0, 0,
     "Merges the dimensions from `start_dim` to `end_dim` into one; by default, all.\n"
     "> table.unpack(wick.zeros(8, 3, 4):flatten(2).shape)"},
    {"unflatten", call_unflatten, unflatten_params, 0, 0,
     "Splits the dimension `dim` into several of the given `sizes`, one of which may be -1.\n"
     "> table.unpack(wick.zeros(8, 12):unflatten(2, { 3, -1 }).shape)"},
    {"squeeze", call_squeeze, squeeze_params, 0, 0,
     "A view without the dimensions of size 1: all of them, or those among `dim`.\n"
     "> table.unpack(wick.zeros(1, 3, 1, 2):squeeze().shape)"},
    {"unsqueeze", call_unsqueeze, unsqueeze_params, 0, 0,
     "A view with a new dimension of size 1, which is the result's dimension `dim`.\n"
     "> wick.tensor { 1, 2 }:unsqueeze(2)"},
    {"permute", call_permute, dims_params, 0, 0,
     "A view with the dimensions in the order that `dims` lists them.\n"
     "> table.unpack(wick.zeros(3, 28, 32):permute(2, 3, 1).shape)"},
    {"transpose", call_transpose, transpose_params, 0, 0,
     "A view with the dimensions `dim0` and `dim1` exchanged.\n"
     "> table.unpack(wick.zeros(8, 3, 4):transpose(1, 2).shape)"},
    {"t", call_t, input_params, 0, 0,
     "A view of the transpose of a matrix. A vector stays as it is.\n"
     "> wick.tensor { { 1, 2, 3 } }:t()"},
    {"movedim", call_movedim, movedim_params, 0, 0,
     "A view with the dimensions `source` moved to the positions `destination`, and the others "
     "in their order.\n"
     "> table.unpack(wick.zeros(8, 28, 32, 3):movedim(-1, 2).shape)"},
    {"expand", call_expand, expand_params, 0, 0,
     "A view of shape `size` that repeats dimensions of size 1, and new ones in front, without "
     "copying. A -1 keeps a size. Clone it before writing to it.\n"
     "> wick.tensor { 1, 2, 3 }:expand(2, -1)"},
    {"broadcast_to", call_expand, expand_params, 0, 0,
     "Another name for `expand`: a view of `input`, broadcast to the shape `size`.\n"
     "> wick.tensor { 1, 2, 3 }:broadcast_to { 2, 3 }"},
    {"narrow", call_narrow, narrow_params, 0, 0,
     "A view of `length` slices along `dim`, from the position `start`.\n"
     "> wick.range(1, 6):narrow(1, 2, 3)"},
    {"select", call_select, select_params, 0, 0,
     "A view of the slice at the position `index` along `dim`, without that dimension.\n"
     "> wick.range(1, 6):reshape(2, 3):select(2, -1)"},
    {"diagonal", call_diagonal, diagonal_params, 0, 0,
     "A view of the diagonal across `dim1` and `dim2`, as the last dimension. A positive "
     "`offset` is above the main diagonal.\n"
     "> wick.range(1, 9):reshape(3, 3):diagonal()"},
    {"unfold", call_unfold, unfold_params, 0, 0,
     "A view of the windows of `size` elements along `dimension`, one every `step`. A new last "
     "dimension runs through each window.\n"
     "> wick.range(1, 5):unfold(1, 3, 2)"},
    {"flip", call_flip, dims_params, 0, 0,
     "A copy with the order of the elements reversed along `dims`.\n"
     "> wick.range(1, 4):flip(1)"},
    {"cat", call_cat, cat_params, 0, 0,
     "Joins `tensors` end to end along `dim`. Their other sizes must be equal.\n"
     "> wick.cat { wick.zeros(2), wick.ones(3) }"},
    {"stack", call_stack, stack_params, 0, 0,
     "Joins `tensors` of one shape along a new dimension, which is the result's dimension "
     "`dim`.\n"
     "> wick.stack { wick.zeros(3), wick.ones(3) }"},
    {"split", call_split, split_params, GIVES_VALUES, 0,
     "A list of views along `dim`, each of `split_size` slices but perhaps the last. A list as "
     "`split_size` gives the size of each.\n"
     "@return wick.Tensor[]\n"
     "> wick.range(1, 5):split({ 2, 3 })[2]"},
    {"chunk", call_chunk, chunk_params, GIVES_VALUES, 0,
     "A list of at most `chunks` views along `dim`, of equal sizes but perhaps the last.\n"
     "@return wick.Tensor[]\n"
     "> wick.range(1, 6):chunk(3)[2]"},
    {"unbind", call_unbind, unbind_params, GIVES_VALUES, 0,
     "A list of views of all the slices along `dim`, without that dimension.\n"
     "@return wick.Tensor[]\n"
     "> wick.range(1, 6):reshape(2, 3):unbind()[2]"},
    {0},
};
