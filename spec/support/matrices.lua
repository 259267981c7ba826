-- Matrices for the specs of linear algebra: random, but well conditioned and with singular values
-- well apart, so that tolerances can be tight.

local inputs = require "spec.support.inputs"
local wick = require "wick"

local matrices = {}

matrices.dtypes = { "float32", "float64" }

--- How far a result may be from the truth, for the matrices made here.
matrices.tolerance = { float32 = 1e-5, float64 = 1e-13 }

--- Every side that a kernel for small matrices may take, and some that LAPACK works on in blocks.
matrices.sides = { 24, 25, 31, 32, 33, 35, 70 }
for side = 20, 1, -1 do
  table.insert(matrices.sides, 1, side)
end

function matrices.identity(side, dtype)
  return wick.eye(side, { dtype = dtype or "float64" })
end

--- U diag(S) Vh, with as many vectors as there are values.
function matrices.composed(u, s, vh)
  local count = s:size(-1)
  return (u:narrow(-1, 1, count) * s:unsqueeze(-2)):matmul(vh:narrow(-2, 1, count))
end

local function orthogonal(shape, side)
  local square = { table.unpack(shape) }
  square[#square - 1], square[#square] = side, side
  return (wick.linalg.qr(inputs.random(square)))
end

local function spread(count)
  return wick.linspace(2, 1, count, { dtype = "float64" })
end

--- Matrices with singular values from 2 down to 1: all of them, or only `rank`.
function matrices.general(shape, rank)
  local m, n = shape[#shape - 1], shape[#shape]
  local values = spread(rank or math.min(m, n))
  return matrices.composed(orthogonal(shape, m), values, orthogonal(shape, n)):contiguous()
end

function matrices.symmetrized(a)
  return (a + a.mT) / 2
end

--- Symmetric matrices with eigenvalues from 1 to 2.
function matrices.definite(shape)
  local side = shape[#shape]
  local q = orthogonal(shape, side)
  return matrices.symmetrized(matrices.composed(q, spread(side), q.mT)):contiguous()
end

--- The same values, with each column together in memory.
function matrices.by_columns(a)
  return a.ndim < 2 and a or a.mT:contiguous().mT
end

--- Calls `check(place, tolerance, dtype)` for each backend and dtype. `place` takes a tensor or Lua
--- data there.
function matrices.everywhere(check)
  for _, backend in ipairs { "cpu", "reference" } do
    for _, dtype in ipairs(matrices.dtypes) do
      wick.manual_seed(1)
      local function place(data)
        return inputs.tensor(data, dtype):to(backend)
      end
      check(place, matrices.tolerance[dtype], dtype)
    end
  end
end

return matrices
