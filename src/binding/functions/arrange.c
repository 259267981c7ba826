// Repeating, shifting, triangles, diagonal matrices, differences and grids.
#include "ops/arrange.h"

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "ops/convert.h"
#include "ops/view.h"

static const Param tile_params[] = {INPUT, LOOSE("dims", ARG_SHAPE), END};

static Tensor *call_tile(Invocation *in) {
  return op_tile(in->ctx, in->args[0].tensor, &in->args[1].shape);
}

static const Param interleave_params[] = {
    INPUT, TYPED("repeats", PARAM_REQUIRED, "integer|integer[]|wick.Tensor"),
    OPTIONAL("dim", ARG_DIM), END};

static Tensor *call_repeat_interleave(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  if (!in->args[2].is_given || x->ndim == 0) x = op_flatten_all(in->ctx, x);
  int index = in->args[1].index;
  bool is_number = lua_type(in->L, index) == LUA_TNUMBER;
  Arg repeats;
  if (!read_argument(in, &(Param)REQUIRED("repeats", is_number ? ARG_INTEGER : ARG_INDEX), index, 0,
                     &repeats)) {
    return NULL;
  }
  if (is_number) return op_repeat_each(in->ctx, x, in->args[2].dim, repeats.integer);
  return op_repeat_counted(in->ctx, x, in->args[2].dim, repeats.tensor);
}

// Unlike most functions, this one may name a dimension twice.
static const Param roll_params[] = {INPUT, REQUIRED("shifts", ARG_SHAPE),
                                    OPTIONAL("dims", ARG_SHAPE), END};

static Tensor *call_roll(Invocation *in) {
  Context *ctx = in->ctx;
  Tensor *x = in->args[0].tensor;
  const Shape *shifts = &in->args[1].shape;
  const Shape *dims = &in->args[2].shape;
  if (shifts->ndim != (dims->ndim ? dims->ndim : 1)) {
    return fail(ctx, "needs a shift for each of the dims, or one shift alone, but has %d and %d",
                shifts->ndim, dims->ndim);
  }
  if (dims->ndim == 0) {
    return op_reshape_like(ctx, op_roll(ctx, op_flatten_all(ctx, x), 0, shifts->dims[0]), x);
  }
  for (int i = 0; x && i < dims->ndim; i++) {
    int dim;
    if (!resolve_dim(ctx, dims->dims[i], x->ndim, &dim)) return NULL;
    x = op_roll(ctx, x, dim, shifts->dims[i]);
  }
  return x;
}

static const Param diagonal_params[] = {INPUT, DEFAULT("diagonal", ARG_INTEGER, 0), END};

static Tensor *call_tril(Invocation *in) {
  return op_tril(in->ctx, in->args[0].tensor, in->args[1].integer);
}

static Tensor *call_triu(Invocation *in) {
  return op_triu(in->ctx, in->args[0].tensor, in->args[1].integer);
}

static Tensor *call_diag(Invocation *in) {
  Tensor *x = in->args[0].tensor;
  if (x->ndim == 1) return op_diag_embed(in->ctx, x, in->args[1].integer, 0, 1);
  if (x->ndim == 2) return op_clone(in->ctx, op_diagonal(in->ctx, x, in->args[1].integer, 0, 1));
  return fail(in->ctx, "needs a vector or a matrix, not shape %s; see diagonal and diag_embed",
              tensor_shape_text(x).text);
}

static const Param embed_params[] = {INPUT, DEFAULT("offset", ARG_INTEGER, 0),
                                     DEFAULT("dim1", ARG_NEW_DIM, -2),
                                     DEFAULT("dim2", ARG_NEW_DIM, -1), END};

static Tensor *call_diag_embed(Invocation *in) {
  const Arg *args = in->args;
  return op_diag_embed(in->ctx, args[0].tensor, args[1].integer, args[2].dim, args[3].dim);
}

static const Param diff_params[] = {INPUT,
                                    DEFAULT("n", ARG_INTEGER, 1),
                                    DEFAULT("dim", ARG_DIM, -1),
                                    OPTIONAL("prepend", ARG_TENSOR),
                                    OPTIONAL("append", ARG_TENSOR),
                                    END};

static Tensor *join_promoted(Context *ctx, Tensor *a, Tensor *b, int dim) {
  if (!a || !b) return NULL;
  DType dtype = dtype_promote(a->dtype, b->dtype);
  return op_cat_pair(ctx, op_cast(ctx, a, dtype), op_cast(ctx, b, dtype), dim);
}

static Tensor *call_diff(Invocation *in) {
  const Arg *args = in->args;
  Tensor *x = args[0].tensor;
  int64_t order = args[1].integer;
  if (order > 0 && args[3].is_given) x = join_promoted(in->ctx, args[3].tensor, x, args[2].dim);
  if (order > 0 && args[4].is_given) x = join_promoted(in->ctx, x, args[4].tensor, args[2].dim);
  return op_diff(in->ctx, x, args[2].dim, order);
}

static const char *const indexings[] = {"ij", "xy", NULL};
static const Param meshgrid_params[] = {LOOSE("tensors", ARG_TENSORS),
                                        NAMED_CHOICE("indexing", indexings), END};

static Tensor *call_meshgrid(Invocation *in) {
  int is_cartesian;
  if (!read_choice(in, 1, &is_cartesian)) return NULL;
  return give_list(in, op_meshgrid(in->ctx, in->args[0].tensors, is_cartesian));
}

const Function arrange_functions[] = {
    {"tile", call_tile, tile_params, 0, 0,
     "Copies of the whole of `input` side by side. `dims` says how many along each of the last "
     "dimensions.\n"
     "> wick.tensor { 1, 2 }:tile(2, 3)"},
    {"repeat_interleave", call_repeat_interleave, interleave_params, 0, 0,
     "Repeats each slice along `dim` in its place, or without `dim` each element. `repeats` is "
     "one count for all, or a count for each.\n"
     "> wick.tensor { 5, 6, 7 }:repeat_interleave { 1, 0, 3 }"},
    {"roll", call_roll, roll_params, 0, 0,
     "Moves the elements by `shifts` places along `dims`; those that pass the end come back at "
     "the start. Without `dims`, the tensor rolls as if it were flat.\n"
     "> wick.range(1, 5):roll(2)"},
    {"tril", call_tril, diagonal_params, HAS_IN_PLACE, 0,
     "The lower triangle of each matrix, with zeros above it. A positive `diagonal` keeps so "
     "many diagonals more, and a negative one so many fewer.\n"
     "> wick.ones(3, 3):tril()"},
    {"triu", call_triu, diagonal_params, HAS_IN_PLACE, 0,
     "The upper triangle of each matrix, with zeros below it. A positive `diagonal` keeps so "
     "many diagonals fewer, and a negative one so many more.\n"
     "> wick.ones(3, 3):triu(1)"},
    {"diag", call_diag, diagonal_params, 0, 0,
     "From a vector, the matrix that has it as its diagonal; from a matrix, a copy of its "
     "diagonal. A positive `diagonal` is one above the main one.\n"
     "> wick.tensor { 1, 2 }:diag()"},
    {"diag_embed", call_diag_embed, embed_params, 0, 0,
     "Makes each vector along the last dimension the diagonal of a matrix, in the dimensions "
     "`dim1` and `dim2`. A positive `offset` is above the main diagonal.\n"
     "> wick.tensor { 1, 2 }:diag_embed(1)"},
    {"diff", call_diff, diff_params, 0, 0,
     "Each element less the one before it along `dim`, taken `n` times. `prepend` and `append` "
     "are joined to `input` first.\n"
     "> wick.tensor { 1, 4, 9, 16 }:diff()"},
    {"meshgrid", call_meshgrid, meshgrid_params, GIVES_VALUES, 0,
     "The coordinates of every point of a grid: a list with a tensor for each vector in "
     "`tensors`. `indexing = 'xy'` exchanges the first two dimensions.\n"
     "@return wick.Tensor[]\n"
     "> local grid = wick.meshgrid(wick.range(1, 2), wick.range(1, 3))\n"
     "> grid[1] * 10 + grid[2]"},
    {0},
};
