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

static const Param interleave_params[] = {INPUT, REQUIRED("repeats", ARG_ANY),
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

static const Param meshgrid_params[] = {LOOSE("tensors", ARG_TENSORS),
                                        NAMED("indexing", ARG_STRING), END};

static Tensor *call_meshgrid(Invocation *in) {
  int is_cartesian;
  if (!read_choice(in, 1, (const char *[]){"ij", "xy", NULL}, &is_cartesian)) return NULL;
  return give_list(in, op_meshgrid(in->ctx, in->args[0].tensors, is_cartesian));
}

const Function arrange_functions[] = {
    {"tile", call_tile, tile_params, 0, 0, "Copies of the whole, side by side."},
    {"repeat_interleave", call_repeat_interleave, interleave_params, 0, 0,
     "Each element or slice, so many times in a row."},
    {"roll", call_roll, roll_params, 0, 0, "Shifts elements, and wraps those that pass the end."},
    {"tril", call_tril, diagonal_params, HAS_IN_PLACE, 0, "Zeros above a diagonal."},
    {"triu", call_triu, diagonal_params, HAS_IN_PLACE, 0, "Zeros below a diagonal."},
    {"diag", call_diag, diagonal_params, 0, 0, "A matrix from its diagonal, or the reverse."},
    {"diag_embed", call_diag_embed, embed_params, 0, 0, "Matrices from their diagonals."},
    {"diff", call_diff, diff_params, 0, 0, "The differences of neighbours, taken n times."},
    {"meshgrid", call_meshgrid, meshgrid_params, GIVES_VALUES, 0,
     "A list of the coordinates of a grid, from a vector for each."},
    {0},
};
