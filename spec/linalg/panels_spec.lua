-- Matrices large enough to be factored by panels, against LAPACK's own result on one thread.

local support = require "spec.support"
local wick = require "wick"
local linalg = wick.linalg

local THREADS = { 2, 3, 7 }

local function noise(rows, columns)
  return wick.randn({ rows, columns }, { dtype = "float64", backend = "cpu" })
end

local function on_threads(count, fn, ...)
  wick.set_num_threads(count)
  return fn(...)
end

describe("by panels,", function()
  local threads = wick.get_num_threads()

  before_each(function()
    wick.manual_seed(1)
  end)

  after_each(function()
    wick.set_num_threads(threads)
  end)

  it("cholesky has the same factor, and finds a fault in any panel", function()
    for _, side in ipairs { 200, 257, 333 } do
      local a = noise(side, side)
      a = a + a.T + wick.eye(side, { backend = "cpu" }) * side
      local expected = on_threads(1, linalg.cholesky, a)
      for _, count in ipairs(THREADS) do
        assert.is_true(on_threads(count, linalg.cholesky, a):allclose(expected, 0, 1e-13))
        assert.is_true(linalg.cholesky(a:float()):double():allclose(expected, 1e-6, 1e-6))
        for _, fault in ipairs { 0 / 0, 1e6 } do
          local spoiled = a:clone()
          spoiled[{ side // count + 71, 70 }] = fault
          support.assert_fails(function()
            linalg.cholesky(spoiled)
          end, "not positive definite")
        end
      end
    end
  end)

  it("lu has the same factors and pivots, for square, tall and wide matrices", function()
    for _, shape in ipairs {
      { 200, 200 },
      { 256, 256 },
      { 257, 257 },
      { 390, 211 },
      { 211, 390 },
      { 256, 257 },
    } do
      local a = noise(table.unpack(shape))
      local expected, expected_pivots = on_threads(1, linalg.lu_factor, a)
      for _, count in ipairs(THREADS) do
        local factors, pivots = on_threads(count, linalg.lu_factor, a)
        assert.is_true(pivots:equal(expected_pivots))
        assert.is_true(factors:allclose(expected, 0, 1e-11))
      end
      local p, l, u = linalg.lu(a:float())
      assert.is_true(p:matmul(l):matmul(u):allclose(a:float(), 0, 1e-3))
    end
  end)

  it("lu goes on past a pivot of 0, which solving refuses", function()
    for _, column in ipairs { 1, 64, 65, 230 } do
      local a = noise(230, 230)
      a[{ {}, column }] = 0
      local p, l, u = on_threads(2, linalg.lu, a)
      assert.is_true(p:matmul(l):matmul(u):allclose(a, 0, 1e-12))
      support.assert_fails(function()
        linalg.lu_factor(a)
      end, "singular")
    end
  end)
end)
