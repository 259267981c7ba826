// Names from PyTorch, NumPy and Torch7 that wick spells differently, and what to write instead.
// Reading one is an error. So what wick simply lacks is not here, and stays nil for a program to
// test, as do words such as `type` and `index`, by which one might tell a tensor from a table.
#include "binding/respellings.h"

typedef struct {
  const char *name, *advice;
} Respelling;

// Looked for on a tensor, or in `wick`.
static const Respelling methods[] = {
    {"tolist", "totable()"},
    {"numpy", "totable() or tobytes()"},
    {"view", "reshape(), which gives a view wherever it can"},
    {"view_as", "reshape(other.shape)"},
    {"device", "backend"},
    {"data", "detach()"},
    {"nelement", "numel()"},
    {"clip", "clamp()"},
    {"true_divide", "div()"},
    {"repeat", "tile(), or rep() with a pattern"},
    {"norm", "wick.linalg.norm()"},
    {"inverse", "wick.linalg.inv()"},
    {"pinverse", "wick.linalg.pinv()"},
    {"det", "wick.linalg.det()"},
    {"logdet", "wick.linalg.slogdet()"},
    {"slogdet", "wick.linalg.slogdet()"},
    {"cholesky", "wick.linalg.cholesky()"},
    {"qr", "wick.linalg.qr()"},
    {"svd", "wick.linalg.svd()"},
    {"cross", "wick.linalg.cross()"},
    {"matrix_exp", "wick.linalg.matrix_exp()"},
    {"matrix_power", "wick.linalg.matrix_power()"},
    {"values", "both results, as in: local values, indices = x:max(2)"},
    {"indices", "both results, as in: local values, indices = x:max(2)"},
    {"astype", "to(dtype)"},
    {"type_as", "to(other.dtype)"},
    {"typeAs", "to(other.dtype)"},
    {"byte", "to(\"uint8\")"},
    {"short", "to(\"int16\")"},
    {"reshape_as", "reshape(other.shape)"},
    {"viewAs", "reshape(other.shape)"},
    {"expand_as", "expand(other.shape)"},
    {"expandAs", "expand(other.shape)"},
    {"new_zeros", "wick.zeros(shape, { dtype = x.dtype })"},
    {"new_ones", "wick.ones(shape, { dtype = x.dtype })"},
    {"nElement", "numel()"},
    {"nDimension", "dim()"},
    {"ndimension", "dim()"},
    {"isContiguous", "is_contiguous()"},
    {"ravel", "flatten()"},
    {"swapaxes", "transpose()"},
    {"moveaxis", "movedim()"},
    {"repeatTensor", "tile()"},
    {"take_along_dim", "gather(dim, index)"},
    {"take_along_axis", "gather(dim, index)"},
    {"argwhere", "nonzero()"},
    {"clamp_min", "clamp(min)"},
    {"clamp_max", "clamp { max = ... }"},
    {"multiply", "mul(), or the operator *"},
    {"cmul", "mul(), or the operator *"},
    {"divide", "div(), or the operator /"},
    {"cdiv", "div(), or the operator /"},
    {"subtract", "sub(), or the operator -"},
    {"power", "pow(), or the operator ^"},
    {"absolute", "abs()"},
    {"arcsin", "asin()"},
    {"arccos", "acos()"},
    {"arctan", "atan()"},
    {"arctan2", "atan2()"},
    {"ger", "outer()"},
    {"addmm", "a:matmul(b) + c"},
    {0},
};

// Looked for in `wick` alone.
static const Respelling functions[] = {
    {"arange", "range(first, last, step), which includes its last value"},
    {"from_numpy", "tensor() or frombytes()"},
    {"frombuffer", "frombytes()"},
    {"as_tensor", "tensor()"},
    {"Tensor", "tensor()"},
    {"concat", "cat()"},
    {"concatenate", "cat()"},
    {"array", "tensor()"},
    {"asarray", "tensor()"},
    {"FloatTensor", "tensor()"},
    {"DoubleTensor", "tensor(data, { dtype = \"float64\" })"},
    {"LongTensor", "tensor(data, { dtype = \"int64\" })"},
    {"identity", "eye()"},
    {"vstack", "cat(tensors, dim) or stack(tensors, dim)"},
    {"hstack", "cat(tensors, dim) or stack(tensors, dim)"},
    {"expand_dims", "unsqueeze()"},
    {"array_equal", "equal()"},
    {"random", "wick.rand(), wick.randn() or wick.randint()"},
    {"seed", "manual_seed()"},
    {"manualSeed", "manual_seed()"},
    {"inference_mode", "no_grad()"},
    {"set_grad_enabled", "no_grad() or enable_grad()"},
    {"jit", "compile()"},
    {"jacrev", "jacobian()"},
    {"jacfwd", "jacobian()"},
    {"func", "wick.grad(), wick.vmap() and so on"},
    {"pi", "math.pi"},
    {"inf", "math.huge"},
    {"nan", "0 / 0"},
    {0},
};

static void add_messages(lua_State *L, int table, const Respelling *respellings) {
  for (const Respelling *row = respellings; row->name; row++) {
    lua_pushfstring(L, "wick has no '%s': use %s", row->name, row->advice);
    lua_setfield(L, table, row->name);
  }
}

void push_respellings(lua_State *L, int members) {
  add_messages(L, members, methods);
  lua_newtable(L);
  add_messages(L, lua_gettop(L), methods);
  add_messages(L, lua_gettop(L), functions);
}
