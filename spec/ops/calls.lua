-- Calls of the functions of `wick` and `wick.nn.functional` that take tensors.

local slots = require "spec.support.slots"
local wick = require "wick"

local between, with = slots.between, slots.with
local X, Positive, Unit = between(-2, 2), between(0.5, 2.5), between(-0.9, 0.9)

local mask = wick.tensor { { true, false, true }, { false, false, true } }
local repeats, distinct = { { 3, 3, 1, 3 }, { 2, 1, 2, 2 } }, { { 3, 1 }, { 1, 2 } }
local ascending = wick.tensor { { -1, 0, 0, 1.5 }, { -5, 1, 1, math.huge } }

local function unary(S)
  return { { S(2, 3) }, { S() } }
end

local function binary(A, B, number)
  return {
    { A(2, 3), B(2, 3) },
    { A(2, 1, 3), B(4, 1) },
    { A(), B(3) },
    { A(1, 3), B() },
    { A(3), number or 1.5 },
    { number or 1.5, B(3) },
  }
end

local function along_one(...)
  return with({ { X(2, 3, 4), 1 }, { X(2, 3, 4), 2 }, { X(2, 5), -1 }, { X(3, 1), 2 } }, ...)
end

local function picking()
  return along_one({ X(2, 3) }, { X(2, 3, 2), 2, true }, { X() })
end

local function reducing()
  return with(picking(), { X(2, 3, 4), { 1, 3 } }, { X(2, 3, 2), { -1, 2 }, true })
end

local spreading = {
  { X(2, 3) },
  { X(2, 3, 4), 2 },
  { X(2, 3, 4), { 1, 3 }, { keepdim = true } },
  { X(2, 3), 2, { correction = 0 } },
  { X(4, 3), 1, { correction = 1.5 } },
}

local catalog = {
  acosh = unary(between(1.2, 3)),
  add = with(binary(X, X), { X(2, 3), X(3), { alpha = -3 } }, { X(3), 2, { alpha = 2 } }),
  sub = with(binary(X, X), { X(2, 1), X(3), { alpha = 2 } }),
  pow = with(
    binary(Positive, X),
    { X(3), 0 },
    { X(3), 1 },
    { X(3), 2 },
    { X(3), 3 },
    { X(3), 4 },
    { Positive(3), 0.5 },
    { Positive(3), -0.5 },
    { Positive(3), -1 },
    { Positive(3), -2 }
  ),
  lgamma = with(unary(Positive), { between(-1.8, -1.2)(3) }),
  digamma = with(unary(Positive), { between(-1.8, -1.2)(3) }, { between(5, 40)(3) }),
  clamp = {
    { X(4, 3), -1, 1 },
    { X(4, 3), 0 },
    { X(4, 3), { max = 0 } },
    { X(4, 3), X(3), X(4, 1) },
    { X(3), 1, -1 },
  },
  lerp = { { X(2, 3), X(3), X(2, 1) }, { X(3), X(2, 3), 0.25 }, { X(3), X(3), 0.75 } },
  where = { { mask, X(2, 3), X(3) }, { mask, X(4, 1, 1), 2 }, { mask, 2, X() } },
  masked_fill = { { X(2, 3), mask, 5 }, { X(2, 2, 3), mask, X() }, { X(3), mask, 1 } },
  nan_to_num = { { X(2, 3) }, { X(2, 3), 1, 2, 3 } },
  isclose = { { X(4, 3), X(3), 0.5, 0.5 }, { X(4, 3), X(3), 0.5, 0.5, true } },
  allclose = { { X(2, 3), X(3), 0, 20 }, { X(2, 3), X(3) } },
  equal = { { X(2, 3), X(2, 3) } },

  var = spreading,
  std = spreading,
  max = with(picking(), { X(2, 3), X(3) }),
  min = with(picking(), { X(2, 3), X(3) }),
  count_nonzero = along_one({ X(2, 3) }, { X(2, 3, 4), { 1, 3 } }),
  sort = along_one({ X(2, 3) }, { X(4, 3), 1, true }),
  argsort = along_one({ X(2, 3) }, { X(4, 3), 1, true }),
  topk = { { X(3, 5), 2 }, { X(4, 3), 3, 1, false }, { X(4), 4 }, { X(3, 4), 0 } },

  reshape = { { X(2, 3, 2), { 4, -1 } }, { X(2, 3), -1 }, { X(), 1, 1 } },
  flatten = { { X(2, 3, 2) }, { X(2, 3, 2), 2 }, { X(2, 3, 2), 1, 2 }, { X() } },
  unflatten = { { X(3, 4), 2, { 2, -1 } } },
  squeeze = { { X(1, 3, 1) }, { X(1, 3, 1), 3 }, { X(1, 3), 2 } },
  unsqueeze = along_one(),
  permute = { { X(2, 3, 4), 2, 3, 1 }, { X(2, 2, 2), { 3, 1, 2 } } },
  transpose = { { X(2, 3, 4), 1, -1 }, { X(2, 3), 2, 2 } },
  t = { { X(2, 3) }, { X(3) }, { X() } },
  movedim = { { X(2, 3, 4), 1, 3 }, { X(2, 3, 2), { 1, 2 }, { 3, 1 } } },
  expand = { { X(3, 1), 2, -1, 4 }, { X(), 2, 2 }, { X(3, 1), -1, 0 } },
  broadcast_to = { { X(2, 1), { 3, 2, 4 } } },
  narrow = { { X(3, 5), 2, 2, 3 }, { X(4, 3), 1, -2, 2 }, { X(4), 1, 2, 0 } },
  select = { { X(3, 4), 2, 3 }, { X(2, 3, 2), 1, -1 } },
  diagonal = { { X(3, 4) }, { X(3, 4), -1 }, { X(4, 2, 3), 1, 3, 1 }, { X(2, 3), 5 } },
  flip = { { X(2, 3), 2 }, { X(2, 3, 2), { 1, 3 } } },
  cat = { { { X(2, 3), X(1, 3), X(3, 3) } }, { { X(2, 3), X(2, 0), X(2, 1) }, -1 } },
  stack = { { { X(2, 3), X(2, 3) }, 2 }, { { X(3), X(3) }, -1 }, { { X(), X() } } },
  split = { { X(5, 3), 2 }, { X(3, 4), { 1, 0, 3 }, 2 } },
  chunk = { { X(3, 5), 3, 2 }, { X(3), 4 } },
  unbind = along_one(),
  index_select = { { X(3, 4), 2, { 4, 1, 4, -1 } }, { X(2, 3, 2), 1, { 2, 2, 1 } } },
  gather = { { X(2, 3), 2, repeats }, { X(4, 5), 1, repeats }, { X(4, 3), 2, distinct } },
  scatter = {
    { X(2, 3), 2, distinct, X(2, 2) },
    { X(4, 3), 1, distinct, X(4, 4) },
    { X(2, 3), 2, repeats, 7 },
    { X(2, 3), 2, repeats, X(2, 4) },
  },
  scatter_add = { { X(2, 3), 2, repeats, X(2, 4) }, { X(3, 4), 1, repeats, X(2, 5) } },
  masked_select = { { X(2, 3), mask }, { X(3), mask }, { X(2, 2, 3), mask } },
  index_add = {
    { X(2, 3), 2, { 3, 1, 3, 2 }, X(2, 4) },
    { X(3, 2), 1, { 2, 2 }, X(2, 2), { alpha = -2 } },
    { X(), 1, { 1 }, X() },
  },

  tile = { { X(2, 3), { 2, 1, 2 } }, { X(2, 3), 2 }, { X(), 3 }, { X(3), 0 } },
  repeat_interleave = {
    { X(2, 3), 2 },
    { X(2, 3), 2, 1 },
    { X(2, 3), { 2, 0, 1 }, 2 },
    { X(), 2 },
  },
  unfold = { { X(5), 1, 3, 1 }, { X(7, 3), 1, 2, 3 }, { X(3, 6), -1, 3, 2 }, { X(), 1, 1, 1 } },
  roll = { { X(2, 3), 1 }, { X(2, 3), -4, 2 }, { X(3, 4), { 1, 2 }, { 2, 1 } }, { X(), 1 } },
  diag = { { X(3) }, { X(2), -1 }, { X(3, 4), 1 } },
  diag_embed = { { X(2, 3) }, { X(3, 2), 1, 3, 1 } },
  diff = { { X(2, 4) }, { X(4, 3), 2, 1 }, { X(2, 3), 1, 2, X(2, 1), X(2, 2) }, { X(3), 0 } },
  meshgrid = { { { X(2), X(3) } }, { { X(2), X(3), X() }, { indexing = "xy" } } },

  histc = { { X(4, 3), 4, -1, 1.5 } },
  bincount = { { { 4, 1, 4 }, X(3) }, { { 2, 2 }, X(2), 4 } },
  unique = { { X(1, 3), true, true }, { X(3, 4), { dim = 2, return_counts = true } }, { X() } },
  searchsorted = { { ascending[1], X(2, 3) }, { ascending, X(2, 3), { right = true } } },
  quantile = {
    { X(2, 3), 0.3 },
    { X(3, 4), { 0, 0.4, 1 }, 2, true },
    { X(4, 3), 0.4, 1, { interpolation = "midpoint" } },
    { X(4), 0.6, { interpolation = "nearest" } },
    { X(), 0.5 },
  },
  cov = {
    { X(3, 4) },
    { X(3), { correction = 0 } },
    { X(2, 4), { fweights = { 1, 2, 0, 3 }, aweights = wick.tensor { 1, 0.5, 2, 1 } } },
  },
  cdist = {
    { X(2, 3), X(4, 3) },
    { X(2, 3, 2), X(2, 2), 2, "use_mm_for_euclid_dist" },
    { X(2, 1, 1, 2), X(3, 2, 2), 1 },
    { X(2, 3), X(2, 3), 3 },
    { X(3, 2), X(2, 2), math.huge },
  },

  matmul = {
    { X(3), X(3) },
    { X(2, 3), X(3) },
    { X(3), X(3, 2) },
    { X(2, 3), X(3, 4) },
    { X(3), X(2, 3, 2) },
    { X(2, 2, 3), X(3) },
    { X(2, 3), X(2, 3, 2) },
    { X(3, 2, 4), X(4, 2) },
    { X(2, 1, 2, 2), X(3, 2, 1) },
    { X(1, 1, 2), X(3, 2, 4) },
    { X(3, 2, 2), X(1, 2, 3) },
  },
  mm = { { X(3, 2), X(2, 4) } },
  bmm = { { X(2, 2, 3), X(2, 3, 1) } },
  mv = { { X(3, 2), X(2) } },
  dot = { { X(3), X(3) } },
  outer = { { X(3), X(2) } },
  kron = { { X(2, 3), X(2, 2) }, { X(3), X(2, 2) }, { X(), X(3) } },
  trace = { { X(3, 3) }, { X(2, 4) } },
  tensordot = {
    { X(2, 2, 3), X(2, 3, 2) },
    { X(2, 3), X(3, 2), 1 },
    { X(2), X(3), 0 },
    { X(2, 3, 4), X(4, 2), { { 3, 1 }, { 1, 2 } } },
  },

  linear = {
    { X(2, 3), X(4, 3), X(4) },
    { X(3), X(2, 3), X(2) },
    { X(2, 3, 2), X(4, 2), X(4) },
    { X(3, 2), X(1, 2) },
    { X(2, 4), X(3, 4), X(3) },
  },
  mse_loss = {
    { X(2, 3), X(2, 3) },
    { X(3), X(3), { reduction = "sum" } },
    { X(3), X(3), { reduction = "none" } },
  },
  nll_loss = { { X(2, 3), { 3, 1 } }, { X(2, 3, 4), repeats, Positive(3), { ignore_index = 2 } } },
  cross_entropy = {
    { X(2, 3), { 3, 1 } },
    { X(3, 4), Positive(3, 4), Positive(4), { label_smoothing = 0.2 } },
    { X(2, 3, 4), repeats, Positive(3), { ignore_index = 1, label_smoothing = 0.1 } },
  },
}

local function alike(calls, names)
  for name in names:gmatch "%S+" do
    catalog[name] = calls
  end
end

alike(
  unary(X),
  [[abs neg sign ceil floor round trunc exp exp2 expm1 square sin cos atan sinh cosh
  tanh asinh sigmoid relu erf erfc isnan isinf isfinite logical_not nonzero clone]]
)
alike(unary(Positive), "log log2 log10 log1p sqrt rsqrt reciprocal")
alike(unary(Unit), "tan asin acos atanh")
alike(
  binary(X, X, 1),
  [[mul atan2 hypot maximum minimum logaddexp eq ne lt le gt ge logical_and
  logical_or logical_xor]]
)
alike(binary(X, Positive), "div floor_divide remainder xlogy")
alike(reducing(), "sum mean prod amax amin logsumexp any all")
alike(picking(), "argmax argmin median")
alike(along_one { X(), 1 }, "cumsum cumprod softmax log_softmax")
alike({ { X(3, 4) }, { X(2, 3, 2), -1 }, { X(2, 3), 1 } }, "tril triu")

for name, calls in pairs(require "spec.nn.calls") do
  catalog[name] = calls
end

return catalog
