-- The decompositions: known answers, and the identities that define them.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local matrices = require "spec.support.matrices"
local support = require "spec.support"
local wick = require "wick"

local linalg, close, everywhere = wick.linalg, support.assert_close, matrices.everywhere

local squares = { { 2, 3, 4, 4 }, { 2, 0, 0 } }
for _, n in ipairs(matrices.sides) do
  squares[#squares + 1] = { n, n }
end

local oblongs = { { 2, 5, 3 }, { 2, 3, 5 }, { 40, 9 }, { 9, 40 }, { 2, 3, 0 }, { 2, 0, 3 } }
for n = 2, 20 do
  table.move({ { n, n - 1 }, { n - 1, n }, { n, 1 }, { 1, n } }, 1, 4, #oblongs + 1, oblongs)
end
table.move(squares, 1, #squares, #oblongs + 1, oblongs)

--- Calls `check(a, near, m, n)` with matrices of each shape, on each backend and in each dtype.
--- `near(expected, actual)` compares without a loop in Lua, which large matrices would make slow.
local function for_each(shapes, draw, check)
  everywhere(function(T, tolerance, dtype)
    for _, shape in ipairs(shapes) do
      check(T(draw(shape)), function(expected, actual)
        assert(actual.dtype == dtype, actual.dtype)
        local is_same_shape = table.concat(expected.shape, " ") == table.concat(actual.shape, " ")
        if not (is_same_shape and (expected - actual):abs():le(tolerance):all()) then
          close(expected, actual, tolerance, ("%s [%s]"):format(dtype, table.concat(shape, ", ")))
        end
      end, shape[#shape - 1], shape[#shape])
    end
  end)
end

local function assert_orthonormal(near, columns, count)
  local products = columns.mT:matmul(columns)
  near(wick.eye(count):to(columns):expand(products.shape), products)
end

describe("lu", function()
  it("has its known factors and pivots", function()
    everywhere(function(T)
      local a = T { { 1, 2.5, 5 }, { 2, 3, 3 }, { 4, 2, 2 } }
      local packed, pivots = linalg.lu_factor(a)
      close({ { 4, 2, 2 }, { 0.5, 2, 2 }, { 0.25, 1, 2.5 } }, packed, 0)
      assert.same({ "int32", { 3, 2, 3 } }, { pivots.dtype, pivots:totable() })
      local p = linalg.lu(T { { 0, 1, 0 }, { 0, 0, 1 }, { 1, 0, 0 } })
      close({ { 0, 1, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }, p, 0)
    end)
  end)

  it("gives A = P L U, with the largest pivots", function()
    for_each(oblongs, matrices.general, function(a, near, m, n)
      local p, l, u = linalg.lu(a)
      near(a, p:matmul(l):matmul(u))
      assert_orthonormal(near, p, m)
      near(p:abs():round(), p)
      near(wick.eye(m, math.min(m, n)):to(l):expand(l.shape), l:triu())
      near(u:triu(), u)
      near(l:clamp(-1, 1), l)
      local packed = linalg.lu_factor(a)
      near(u, packed:triu():narrow(-2, 1, math.min(m, n)))
    end)
  end)

  it("factors a singular matrix, wherever its column of zeros is", function()
    everywhere(function(T, tolerance)
      for n = 1, 20 do
        local a = T(matrices.general { n, n, n } * (1 - matrices.identity(n)):unsqueeze(2))
        local p, l, u = linalg.lu(a)
        close(0, (p:matmul(l):matmul(u) - a):abs():max(), tolerance, "side " .. n)
        close(wick.zeros(n), linalg.det(a), 0, "side " .. n)
      end
    end)
  end)
end)

describe("cholesky", function()
  it("has its known factor, from one triangle", function()
    everywhere(function(T, tolerance)
      local a = T { { 4, 0 / 0 }, { 2, 10 } }
      close({ { 2, 0 }, { 1, 3 } }, linalg.cholesky(a), tolerance)
      close({ { 2, 1 }, { 0, 3 } }, linalg.cholesky(a.mT, { upper = true }), tolerance)
    end)
  end)

  it("gives A = L L^T", function()
    for_each(squares, matrices.definite, function(a, near)
      local l = linalg.cholesky(a)
      near(a, l:matmul(l.mT))
      near(l:tril(), l)
      near(l.mT, linalg.cholesky(a, { upper = true }))
      assert.is_true(l:diagonal(0, -2, -1):gt(0):all())
    end)
  end)
end)

describe("qr", function()
  it("has its known factors, with LAPACK's signs", function()
    everywhere(function(T, tolerance)
      local q, r = linalg.qr(T { { 3, 2 }, { 4, 11 } })
      close({ { -0.6, -0.8 }, { -0.8, 0.6 } }, q, tolerance)
      close({ { -5, -10 }, { 0, 5 } }, r, tolerance)
    end)
  end)

  it("gives A = Q R in each mode", function()
    for_each(oblongs, matrices.general, function(a, near, m, n)
      for mode, count in pairs { reduced = math.min(m, n), complete = m } do
        local q, r = linalg.qr(a, mode)
        near(a, q:matmul(r))
        near(r:triu(), r)
        assert_orthonormal(near, q, count)
      end
      local nothing, r = linalg.qr(a, "r")
      near(select(2, linalg.qr(a)), r)
      assert(nothing:numel() == 0)
    end)
  end)

  it("has a gradient for the complete R of a tall matrix, and refuses one for its Q", function()
    wick.manual_seed(1)
    local a = matrices.general { 4, 2 }
    gradients.assert_right(function(x)
      return select(2, linalg.qr(x, "complete"))
    end, { a }, "R", 1)
    support.assert_fails(function()
      linalg.qr(support.leaf(a), "complete"):sum():backward()
    end, "not unique", "'reduced'")
  end)
end)

describe("svd", function()
  it("has its known values", function()
    everywhere(function(T, tolerance)
      close({ 45 ^ 0.5, 5 ^ 0.5 }, linalg.svdvals(T { { 3, 0 }, { 4, 5 } }), tolerance)
      close({ 5, 0 }, linalg.svdvals(T { { 1, 2 }, { 2, 4 }, { 0, 0 } }), tolerance)
    end)
  end)

  it("gives A = U diag(S) Vh, reduced and in full", function()
    for_each(oblongs, matrices.general, function(a, near, m, n)
      local count = math.min(m, n)
      local values = linalg.svdvals(a)
      near(wick.linspace(2, 1, count, { dtype = a.dtype }):to(a):expand(values.shape), values)
      for _, is_full in ipairs { false, true } do
        local u, s, vh = linalg.svd(a, is_full)
        near(values, s)
        near(a, matrices.composed(u, s, vh))
        assert_orthonormal(near, u, is_full and m or count)
        assert_orthonormal(near, vh.mT, is_full and n or count)
      end
    end)
  end)
end)

describe("eigh", function()
  it("has its known values and vectors, from one triangle", function()
    everywhere(function(T, tolerance)
      local a = T { { 1, 0 / 0 }, { 2, 1 } }
      local values, vectors = linalg.eigh(a)
      close({ -1, 3 }, values, tolerance)
      close({ -0.5, 0.5 }, vectors:prod(1), tolerance)
      close({ -1, 3 }, linalg.eigvalsh(a.mT, "U"), tolerance)
    end)
  end)

  it("gives A = V diag(values) V^T, from the least value", function()
    for_each(squares, matrices.definite, function(a, near, n)
      for _, half in ipairs { "L", "U" } do
        local values, vectors = linalg.eigh(half == "L" and a:tril() or a:triu(), half)
        local known = wick.linspace(2, 1, n, { dtype = a.dtype }):flip(1)
        near(known:to(a):expand(values.shape), values)
        near(values, linalg.eigvalsh(a, half))
        near(a, matrices.composed(vectors, values, vectors.mT))
        assert_orthonormal(near, vectors, n)
      end
    end)
  end)
end)

describe("the gradient of a decomposition", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("is right for each result on its own", function()
    local function reduced_svd(a)
      return linalg.svd(a, false)
    end
    local function eigh(a)
      return linalg.eigh(a.mT:matmul(a))
    end
    for _, decompose in ipairs { linalg.lu, linalg.qr, reduced_svd, eigh } do
      for _, a in ipairs { matrices.general { 3, 2 }, matrices.general { 2, 3 } } do
        for i = 1, select("#", decompose(a)) do
          gradients.assert_right(function(x)
            return select(i, decompose(x)):square()
          end, { a }, "result " .. i)
        end
      end
    end
  end)

  it("is symmetric where one triangle is read", function()
    local function vectors(a)
      return select(2, linalg.eigh(a))
    end
    for _, f in ipairs { linalg.cholesky, linalg.eigvalsh, vectors } do
      local a = matrices.definite { 2, 3, 3 }
      local gradient = gradients.of(f, { a }, inputs.random(f(a).shape))[1]
      close(gradient.mT, gradient, 1e-13)
    end
  end)

  it("agrees with forward mode along a tangent that is not symmetric", function()
    local function vectors(a)
      return select(2, linalg.eigh(a))
    end
    for _, f in ipairs { linalg.cholesky, linalg.eigvalsh, vectors } do
      local a, tangent = matrices.definite { 2, 3, 3 }, inputs.random { 2, 3, 3 }
      local weights = inputs.random(f(a).shape)
      local _, change = wick.jvp(f, { a }, { tangent })
      close((gradients.of(f, { a }, weights)[1] * tangent):sum(), (change * weights):sum(), 1e-11)
    end
  end)

  it("exists for the sum of repeated values", function()
    local eye = { { 1, 0 }, { 0, 1 } }
    gradients.assert_equal({ eye }, linalg.eigvalsh, { eye })
    gradients.assert_equal({ eye }, linalg.svdvals, { eye })
  end)
end)
