-- Calls of every function of linear algebra.
--
-- In an entry's first call, every tensor and every result is a batch of two. `through` stands in
-- for the function where its results are not unique or its input has to be of a special form.

local matrices = require "spec.support.matrices"
local slots = require "spec.support.slots"
local wick = require "wick"

local linalg, inf = wick.linalg, math.huge

local X, Definite = slots.between(-2, 2), slots.of(matrices.definite)
local A, with = slots.of(matrices.general), slots.with

local function square(...)
  return with({ { A(2, 3, 3) }, { A(1, 1) }, { A(4, 4) } }, ...)
end

local function oblong(...)
  return with({ { A(2, 3, 2) }, { A(3, 3) }, { A(2, 4) }, { A(3, 1) }, { A(1, 2) } }, ...)
end

local function through(fn, calls)
  calls.through = fn
  return calls
end

local function finite_only(calls)
  calls.refuses_non_finite = true
  return calls
end

local function on_symmetric(fn)
  return function(a, ...)
    return fn(matrices.symmetrized(a), ...)
  end
end

local function signs_of(columns)
  return columns:detach():sum(-2, true):sign()
end

local function eigh(a, half)
  local values, vectors = linalg.eigh(a, half)
  return values, vectors * signs_of(vectors)
end

-- Of the further vectors of a full factor, only the space that they span is unique.
local function svd(a, is_full)
  local u, s, vh = linalg.svd(a, is_full)
  local count = s:size(-1)
  local signs, results = signs_of(u:narrow(-1, 1, count)), { s }
  for _, basis in ipairs { u, vh.mT } do
    local further = basis:split({ count, basis:size(-1) - count }, -1)[2]
    with(results, basis:narrow(-1, 1, count) * signs, further:matmul(further.mT))
  end
  return table.unpack(results)
end

local function lu_solve(a, b, options)
  local lu, pivots = linalg.lu_factor(a)
  return linalg.lu_solve(lu, pivots, b, options)
end

local calls = {
  solve = {
    { A(2, 3, 3), X(2, 3, 2) },
    { A(3, 3), X(3) },
    { A(2, 2, 2), X(2, 2) },
    { A(2, 3, 3), X(3) },
    { A(2, 1, 2, 2), X(3, 2, 1) },
    { A(3, 3), X(2, 2, 3), { left = false } },
  },
  solve_triangular = {
    { Definite(2, 3, 3), X(2, 3, 2), { upper = false } },
    { Definite(3, 3), X(2, 3, 1), { upper = true } },
    { Definite(2, 3, 3), X(1, 3), { upper = true, left = false } },
    { X(3, 3), X(3, 2), { upper = true, unitriangular = true } },
    { X(3, 3), X(2, 3), { upper = false, left = false, unitriangular = true } },
  },
  cholesky_solve = {
    { X(2, 3, 2), Definite(2, 3, 3) },
    { X(2, 3, 1), Definite(3, 3), true },
    { X(3, 1), Definite(2, 3, 3) },
  },
  lu_solve = through(lu_solve, {
    { A(2, 3, 3), X(2, 3, 1) },
    { A(3, 3), X(2, 3, 2), { adjoint = true } },
    { A(2, 3, 3), X(1, 3), { left = false } },
    { A(3, 3), X(2, 3), { left = false, adjoint = true } },
  }),
  lstsq = finite_only {
    { A(2, 3, 2), X(2, 3, 2) },
    { A(2, 4), X(2) },
    { A(3, 3), X(2, 3, 1) },
    { A(2, 3, 2), X(3, 1) },
    { A(2, 3, 2), X(2, 3) },
  },
  inv = square(),
  det = square(),
  slogdet = square(),
  pinv = finite_only(oblong({ A(3, 2), { rtol = 0.1 } }, { Definite(3, 3), { hermitian = true } })),
  matrix_rank = finite_only(oblong { A(3, 4), { atol = 1.2 } }),

  lu = oblong { A(4, 3) },
  lu_factor = oblong { A(4, 4) },
  qr = oblong({ A(2, 3), "complete" }, { A(3, 2), "r" }, { A(2, 3), "r" }),
  cholesky = finite_only(through(on_symmetric(linalg.cholesky), {
    { Definite(2, 3, 3) },
    { Definite(1, 1) },
    { Definite(4, 4), { upper = true } },
  })),
  svd = finite_only(through(svd, oblong({ A(4, 2), false }, { A(2, 2, 3), false }))),
  svdvals = finite_only(oblong()),
  eigh = finite_only(through(on_symmetric(eigh), {
    { Definite(2, 3, 3) },
    { Definite(1, 1) },
    { Definite(4, 4), "U" },
  })),
  eigvalsh = finite_only(through(on_symmetric(linalg.eigvalsh), {
    { Definite(2, 3, 3) },
    { Definite(4, 4), "U" },
  })),

  matrix_power = {
    { A(2, 2, 2), 3 },
    { A(3, 3), 0 },
    { A(3, 3), 1 },
    { A(3, 3), 2 },
    { A(3, 3), -1 },
    { A(2, 2, 2), -6 },
  },
  matrix_exp = { { A(2, 2, 2) }, { A(1, 1) }, { A(3, 3) } },

  vector_norm = { { X(2, 3), 2, -1 }, { X(2, 3) }, { X() }, { X(2, 3, 2), 3, { 1, 3 }, true } },
  matrix_norm = { { A(2, 3, 2) }, { X(3, 2, 2), 1, { 3, 1 }, true } },
  norm = {
    { A(2, 3, 2), 1, { -2, -1 } },
    { X(2, 3, 2) },
    { X(3), 3 },
    { A(2, 3), 2 },
    { X(2, 3), inf, 1, true },
  },
  cond = { { A(2, 2, 2), "fro" }, { A(3, 2) }, { A(2, 3), -2 } },
  cross = { { X(2, 3), X(2, 3) }, { X(3), X(2, 3) }, { X(3, 2), X(3, 1), { dim = 1 } } },
}

for _, p in ipairs { 0, 0.5, 1, 1.5, -1, -2, inf, -inf } do
  with(calls.vector_norm, { X(2, 3), p, -1 })
end
for _, p in ipairs { "nuc", 1, -1, 2, -2, inf, -inf } do
  with(calls.matrix_norm, { A(2, 3), p })
  with(calls.cond, { A(3, 3), p })
end

return calls
