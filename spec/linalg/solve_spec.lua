-- Linear systems, inverses and least squares.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local matrices = require "spec.support.matrices"
local support = require "spec.support"
local wick = require "wick"

local linalg, close, everywhere = wick.linalg, support.assert_close, matrices.everywhere

local function lu_solve(a, b, options)
  local lu, pivots = linalg.lu_factor(a)
  return linalg.lu_solve(lu, pivots, b, options)
end

--- Solvers for one triangle of `a`, each with the matrix that it takes `a` for.
local function triangular_solvers(a)
  local solvers = {}
  for _, upper in ipairs { true, false } do
    local eye = wick.eye(a:size(-1)):to(a)
    local half = upper and a:triu(1) or a:tril(-1)
    for unitriangular, diagonal in pairs { [true] = eye, [false] = a * eye } do
      solvers[half + diagonal] = function(b, left)
        local options = { upper = upper, unitriangular = unitriangular, left = left }
        return linalg.solve_triangular(a, b, options)
      end
    end
  end
  return solvers
end

--- Asserts that every solver finds `x` again. The triangular ones take `definite`.
local function assert_solvers_find(x, a, definite, tolerance, what)
  local b, transposed_b = a:matmul(x), a.mT:matmul(x)
  local whole = x:expand(b.shape)
  close(whole, linalg.solve(a, b), tolerance, "solve, " .. what)
  close(whole.mT, linalg.solve(a, transposed_b.mT, { left = false }), tolerance, what)
  close(whole, lu_solve(a, b), tolerance, "lu_solve, " .. what)
  close(whole, lu_solve(a, transposed_b, { adjoint = true }), tolerance, "adjoint, " .. what)
  close(whole.mT, lu_solve(a, transposed_b.mT, { left = false }), tolerance, what)
  close(whole.mT, lu_solve(a, b.mT, { left = false, adjoint = true }), tolerance, what)
  for taken, solver in pairs(triangular_solvers(definite)) do
    close(whole, solver(taken:matmul(x), true), tolerance, "solve_triangular, " .. what)
    close(whole.mT, solver(x.mT:matmul(taken), false), tolerance, "on the right, " .. what)
  end
  local l = definite:tril()
  local product = l:matmul(l.mT):matmul(x)
  close(whole, wick.cholesky_solve(product, definite), tolerance, "cholesky_solve, " .. what)
  close(whole, wick.cholesky_solve(product, definite, true), tolerance, "upper, " .. what)
end

describe("a square system", function()
  it("has its known solution, also where rows must be exchanged", function()
    everywhere(function(T, tolerance)
      local a = T { { 0, 2, 1 }, { 1, 0, 0 }, { 4, 1, 3 } }
      close({ 1, -2, 3 }, linalg.solve(a, T { -1, 1, 11 }), tolerance)
      close({ { 1, -2, 3 } }, linalg.solve(a, T { { 10, 5, 10 } }, { left = false }), tolerance)
      close({ 1, 1 }, linalg.solve(T { { 1e-20, 1 }, { 1, 1 } }, T { 1, 2 }), tolerance)
      close({ { -2, 1 }, { 1.5, -0.5 } }, linalg.inv(T { { 1, 2 }, { 3, 4 } }), tolerance)
    end)
  end)

  it("is solved at every size, for one right-hand side and for several", function()
    everywhere(function(T, tolerance)
      for _, n in ipairs(matrices.sides) do
        local a, definite = T(matrices.general { n, n }), T(matrices.definite { n, n })
        for _, count in ipairs { 1, 3 } do
          local x, what = T(inputs.random { n, count }), ("%d by %d"):format(n, count)
          assert_solvers_find(x, a, definite, tolerance, what)
          close(x, linalg.solve(matrices.by_columns(a), a:matmul(x)), tolerance, what)
        end
        local residual = a:matmul(linalg.inv(a)) - wick.eye(n):to(a)
        close(0, residual:abs():max(), tolerance, "inv of side " .. n)
      end
    end)
  end)

  it("has the gradient that its inverse gives, at every size and in batches", function()
    for _, dtype in ipairs(matrices.dtypes) do
      wick.manual_seed(1)
      for n = 1, 20 do
        for _, count in ipairs { 1, 5 } do
          local a, b = matrices.general { 3, n, n }, inputs.random { 3, n, count }
          local weights, inverse = inputs.random(b.shape), linalg.pinv(a)
          local of_b = inverse.mT:matmul(weights)
          local found = gradients.of(linalg.solve, { a:to(dtype), b:to(dtype) }, weights)
          local tolerance, what = matrices.tolerance[dtype], ("%d by %d"):format(n, count)
          close(-of_b:matmul(inverse:matmul(b).mT), found[1], tolerance, what)
          close(of_b, found[2], tolerance, what)
        end
      end
    end
  end)

  it("broadcasts its batch with that of the right-hand side", function()
    everywhere(function(T, tolerance)
      local a, definite = T(matrices.general { 2, 1, 4, 4 }), T(matrices.definite { 2, 1, 4, 4 })
      assert_solvers_find(T(inputs.random { 3, 4, 2 }), a, definite, tolerance, "both")
      assert_solvers_find(T(inputs.random { 3, 4, 2 }), a[1][1], definite[1][1], tolerance, "A")
      local b = T(inputs.random { 4, 2 })
      close(b:expand(2, 1, 4, 2), a:matmul(linalg.solve(a, b)), tolerance)
    end)
  end)

  it("is solved when threads share out a long batch, or many columns", function()
    wick.manual_seed(1)
    for _, shape in ipairs { { 701, 4, 1 }, { 1, 64, 131 } } do
      local square = { shape[1], shape[2], shape[2] }
      local a, x = matrices.general(square), inputs.random(shape)
      close(x, inputs.with_threads(3, linalg.solve, a, a:matmul(x)), 1e-13)
    end
  end)

  it("takes B for a batch of vectors in solve, if it has A's shape but for the last", function()
    everywhere(function(T, tolerance)
      local a, x = T(matrices.general { 3, 3, 3 }), T(inputs.random { 3, 3 })
      close(x, linalg.solve(a, a:matmul(x:unsqueeze(-1)):squeeze(-1)), tolerance)
    end)
  end)

  it("takes such a B for one matrix in the other solvers", function()
    wick.manual_seed(1)
    local a, b = matrices.definite { 3, 3, 3 }, inputs.random { 3, 3 }
    local each, upper = b:expand(3, 3, 3), { upper = true }
    close(linalg.solve_triangular(a, each, upper), linalg.solve_triangular(a, b, upper), 1e-13)
    close(lu_solve(a, each), lu_solve(a, b), 1e-13)
    close(wick.cholesky_solve(each, a), wick.cholesky_solve(b, a), 1e-13)
  end)

  it("has a gradient by the factors that lu_solve is given", function()
    wick.manual_seed(1)
    local lu, pivots = linalg.lu_factor(matrices.general { 2, 3, 3 })
    gradients.assert_right(function(factors, b)
      return linalg.lu_solve(factors, pivots, b)
    end, { lu, inputs.random { 3, 2 } })
  end)
end)

describe("a triangular system", function()
  it("reads only what it is told to", function()
    everywhere(function(T, tolerance)
      local nan, b = 0 / 0, T { { 2 }, { 9 } }
      local lower, unit = T { { 2, nan }, { 1, 4 } }, T { { 0, 3 }, { nan, nan } }
      close({ { 1 }, { 2 } }, linalg.solve_triangular(lower, b, { upper = false }), tolerance)
      close({ { 0.25 }, { 0.5 } }, wick.cholesky_solve(b, lower), tolerance)
      local options = { upper = true, unitriangular = true }
      close({ { -25 }, { 9 } }, linalg.solve_triangular(unit, b, options), tolerance)
    end)
  end)
end)

describe("least squares", function()
  it("fit a line, and choose the shortest of many solutions", function()
    everywhere(function(T, tolerance)
      close(
        { 1.5, 0.5 },
        linalg.lstsq(T { { 1, 0 }, { 1, 1 }, { 1, 2 } }, T { 1, 3, 2 }),
        tolerance
      )
      close({ 3, 4 }, linalg.lstsq(T { { 3, 4 } }, T { 25 }), tolerance)
      close({ 1, 1 }, linalg.lstsq(T { { 1, 1 }, { 1, 1 } }, T { 1, 3 }), tolerance)
      close({ 0, 0 }, linalg.lstsq(T { { 0, 0 } }, T { 1 }), 0)
      close({ 0, 0 }, linalg.lstsq(T(wick.zeros(0, 2)), T(wick.zeros(0))), 0)
      close({ 1, 0 }, linalg.lstsq(T { { 4, 0 }, { 0, 1 } }, T { 4, 1 }, 0.5), tolerance)
    end)
  end)

  it("agree with the pseudo-inverse, which meets Penrose's conditions", function()
    local cases = { { 5, 3, 3 }, { 3, 5, 3 }, { 6, 6, 2 }, { 40, 30, 20 }, { 1, 4, 1 } }
    everywhere(function(T, tolerance)
      for _, case in ipairs(cases) do
        local m, n, rank = table.unpack(case)
        local a, b = T(matrices.general({ 2, 1, m, n }, rank)), T(inputs.random { 3, m, 2 })
        local inverse = linalg.pinv(a)
        close(a, a:matmul(inverse):matmul(a), tolerance)
        close(inverse, inverse:matmul(a):matmul(inverse), tolerance)
        close(a:matmul(inverse).mT, a:matmul(inverse), tolerance)
        close(inverse:matmul(a).mT, inverse:matmul(a), tolerance)
        close(inverse:matmul(b), linalg.lstsq(a, b), tolerance)
        assert.same({ { rank }, { rank } }, linalg.matrix_rank(a):totable())
      end
    end)
  end)

  it("have right gradients below full rank, and at repeated singular values", function()
    wick.manual_seed(1)
    local factors = { matrices.general { 4, 2 }, matrices.general { 2, 3 } }
    gradients.assert_right(function(left, right)
      return linalg.pinv(left:matmul(right), { rtol = 1e-9 })
    end, factors)
    gradients.assert_right(function(left, right, b)
      return linalg.lstsq(left:matmul(right), b, 1e-9)
    end, { factors[1], factors[2], inputs.random { 4 } })
    gradients.assert_right(linalg.pinv, { matrices.identity(3):narrow(2, 1, 2) })
  end)

  it("have right gradients where a tolerance cuts off values that are not 0", function()
    wick.manual_seed(1)
    for _, shape in ipairs { { 4, 4 }, { 5, 3 }, { 2, 3, 5 } } do
      local a = matrices.general(shape)
      assert.is_true(linalg.matrix_rank(a, { atol = 1.4 }):lt(linalg.matrix_rank(a)):all())
      gradients.assert_right(function(x)
        return linalg.pinv(x, { atol = 1.4 })
      end, { a })
      gradients.assert_right(function(x, b)
        return linalg.lstsq(x, b, 0.7)
      end, { a, inputs.random { a:size(-2), 2 } })
    end
    gradients.assert_right(function(x)
      return linalg.pinv(x, { rtol = 0.1 })
    end, { matrices.identity(3) })
  end)

  it("have right second derivatives where kept or cut values repeat, or are 0", function()
    wick.manual_seed(1)
    local u, _, vh = linalg.svd(inputs.random { 5, 4 }, false)
    for _, values in ipairs { { 3, 2, 0.2, 0.2 }, { 2, 2, 0.3, 0.1 }, { 2, 2, 0, 0 } } do
      local a = matrices.composed(u, inputs.tensor(values), vh)
      gradients.assert_right(function(x)
        return linalg.pinv(x, { atol = 1 })
      end, { a }, "pinv", 3)
      gradients.assert_right(function(x, b)
        return linalg.lstsq(x, b, 0.4)
      end, { a.T:contiguous(), inputs.random { 4 } })
    end
  end)

  it("have right gradients where the default tolerance of a tall matrix cuts", function()
    local a, b = wick.zeros(20000, 3), wick.zeros(20000)
    a[{ { 1, 3 } }], b[2] = wick.tensor({ 1, 0.004, 0.002 }):diag(), 1
    local gradient = gradients.of(function(x)
      return linalg.lstsq(x, b)[3]
    end, { a })[1]
    assert.near(1, gradient:get(2, 3) * (0.004 ^ 2 - 0.002 ^ 2), 1e-5)
  end)

  it("have a gradient off the range at a scale whose square overflows", function()
    local gradient = gradients.of(function(x)
      return linalg.lstsq(x, wick.tensor { 0, 1e25 })
    end, { wick.tensor { { 1e25 }, { 0 } } })[1]
    assert.near(1, gradient:get(2, 1) * 1e25, 1e-5)
  end)

  it("have an accurate float32 gradient for a matrix that is badly conditioned", function()
    wick.manual_seed(1)
    local u, _, vh = linalg.svd(inputs.random { 20, 4 }, false)
    local a = matrices.composed(u, inputs.tensor { 1, 0.1, 1e-2, 1e-4 }, vh):float()
    local b = a:matmul(wick.ones(4))
    local exact = gradients.of(linalg.lstsq, { a:double(), b:double() })[1]
    local rough = gradients.of(linalg.lstsq, { a, b })[1]
    assert.is_true((linalg.norm(rough - exact) / linalg.norm(exact)):item() < 0.005)
  end)

  it("have right gradients wherever the dtype can hold them", function()
    for _, scale in ipairs { 1e-15, 1e16 } do
      local a = inputs.tensor({ { scale, 0 }, { 0, 2 * scale } }, "float32")
      local function solution(x)
        return linalg.lstsq(x, wick.ones(2))
      end
      for _, f in ipairs { linalg.inv, linalg.pinv, solution } do
        close({ { -1, -0.5 }, { -0.5, -0.25 } }, gradients.of(f, { a })[1]:double() * scale ^ 2)
      end
    end
  end)
end)

describe("the tolerances of pinv and matrix_rank", function()
  it("are absolute or relative, for all matrices or for each", function()
    everywhere(function(T, tolerance)
      local a = T({ 8, 2, 1 }):diag()
      local function rank(options)
        return linalg.matrix_rank(a, options):item()
      end
      assert.same({ 3, 2, 1 }, { rank {}, rank { atol = 1.5 }, rank { rtol = 0.3 } })
      assert.same({ 1, 1 }, { rank { atol = 3, rtol = 0.2 }, rank { atol = 1.5, rtol = 0.3 } })
      close({ 3, 1 }, linalg.matrix_rank(a:expand(2, 3, 3), { atol = T { 0.5, 3 } }), 0)
      close(T({ 0.125, 0.5, 0 }):diag(), linalg.pinv(a, { atol = 1.5 }), tolerance)
    end)
  end)

  it("cannot be negative or NaN", function()
    for _, options in ipairs { { atol = -1 }, { rtol = 0 / 0 } } do
      for _, f in ipairs { linalg.pinv, linalg.matrix_rank } do
        assert.error_matches(function()
          f(wick.eye(2), options)
        end, "negative or NaN")
      end
    end
  end)

  it("follow the dtype by default, unless atol is given", function()
    local a = inputs.tensor({ 1, 1e-10 }):diag()
    assert.equal(2, linalg.matrix_rank(a):item())
    assert.equal(1, linalg.matrix_rank(a:float()):item())
    assert.equal(2, linalg.matrix_rank(a:float(), { atol = 1e-12 }):item())
  end)

  it("apply to the lower triangle, mirrored, if the matrix is said to be hermitian", function()
    local a = inputs.tensor { { 1, 7 }, { 1, 1 } }
    assert.equal(1, linalg.matrix_rank(a, { hermitian = true }):item())
    close({ { 0.25, 0.25 }, { 0.25, 0.25 } }, linalg.pinv(a, { hermitian = true }), 1e-13)
  end)
end)

describe("a batch of right-hand sides for one matrix", function()
  it("needs no copy of that matrix, or of its gradient, for each", function()
    local a, b = matrices.general { 40, 40 }, inputs.random { 500, 40, 1 }
    for _, solver in ipairs {
      linalg.solve,
      linalg.lstsq,
      function(x, y)
        return wick.cholesky_solve(y, x)
      end,
    } do
      collectgarbage()
      wick.reset_peak_memory()
      local before = wick.memory().live
      gradients.of(solver, { a, b })
      assert.is_true(wick.memory().peak - before < 500 * 40 * 40 * 8 / 2)
    end
  end)
end)
