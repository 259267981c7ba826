-- Matrices large enough to be factored by panels or solved by halves. LAPACK's own result is that
-- on one thread for LU and Cholesky, and that of a narrow matrix for QR.

local support = require "spec.support"
local wick = require "wick"
local linalg = wick.linalg

local THREADS = { 2, 3, 7 }

local function noise(rows, columns)
  return wick.randn({ rows, columns }, { dtype = "float64", backend = "cpu" })
end

local function identity(side)
  return wick.eye(side, { dtype = "float64", backend = "cpu" })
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
      a = a + a.T + identity(side) * side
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

  it("qr has orthonormal columns, a triangle, and LAPACK's signs, in every mode", function()
    local shapes = { { 96, 96 }, { 129, 129 }, { 211, 97 }, { 97, 211 }, { 33, 300 }, { 1, 9300 } }
    for _, shape in ipairs(shapes) do
      local a = noise(table.unpack(shape))
      local _, leading = linalg.qr(a:narrow(2, 1, 90))
      for _, count in ipairs { 1, table.unpack(THREADS) } do
        for _, mode in ipairs { "reduced", "complete" } do
          local q, r = on_threads(count, linalg.qr, a, mode)
          assert.is_true(q:matmul(r):allclose(a, 0, 1e-12))
          assert.is_true(q.T:matmul(q):allclose(identity(q.shape[2]), 0, 1e-13))
          assert.is_true(r:equal(r:triu()))
          assert.is_true(
            r:narrow(1, 1, leading.shape[1]):narrow(2, 1, 90):allclose(leading, 0, 1e-11)
          )
        end
        assert.is_true(select(2, linalg.qr(a, "r")):allclose(select(2, linalg.qr(a)), 0, 1e-12))
      end
    end
  end)

  it("qr takes a strided batch in float32, with dependent columns and NaN", function()
    local batch = wick.randn({ 100, 3, 130 }, { backend = "cpu" }):permute(2, 3, 1)
    batch[{ 1, {}, 40 }] = 0
    batch[{ 1, {}, 70 }] = batch[{ 1, {}, 2 }]:clone()
    batch[{ 3, 5, 50 }] = 0 / 0
    local q, r = on_threads(2, linalg.qr, batch)
    for i = 1, 2 do
      assert.is_true(q[i]:matmul(r[i]):allclose(batch[i], 0, 1e-4))
      assert.is_true(q[i].T:matmul(q[i]):allclose(identity(100):float(), 0, 1e-5))
    end
    assert.is_true(r[3]:narrow(2, 1, 49):isfinite():all())
    assert.is_true(r[3]:select(2, 50):isnan():any())
  end)
end)

describe("by halves, solve_triangular", function()
  local function both_orders(matrix)
    return { matrix, matrix.T:contiguous().T }
  end

  local function check(side, count, options)
    local t = noise(side, side) / side + identity(side) * 2
    t = t
      + (options.upper and wick.full_like(t, 0 / 0):tril(-1) or wick.full_like(t, 0 / 0):triu(1))
    local b = options.left and noise(side, count) or noise(count, side)
    local expected = linalg.solve_triangular(t:to "reference", b:to "reference", options):to "cpu"
    for _, triangle in ipairs(both_orders(t)) do
      for _, given in ipairs(both_orders(b)) do
        assert.is_true(
          linalg.solve_triangular(triangle, given, options):allclose(expected, 0, 1e-13)
        )
        local single = linalg.solve_triangular(triangle:float(), given:float(), options)
        assert.is_true(single:double():allclose(expected, 0, 1e-5))
      end
    end
  end

  it("agrees with reference for either triangle, side, diagonal and memory order", function()
    wick.manual_seed(1)
    for _, size in ipairs {
      { 1, 20 },
      { 5, 3 },
      { 16, 16 },
      { 17, 3 },
      { 32, 37 },
      { 49, 2 },
      { 100, 70 },
    } do
      for flags = 0, 7 do
        check(
          size[1],
          size[2],
          { upper = flags & 1 > 0, left = flags & 2 > 0, unitriangular = flags & 4 > 0 }
        )
      end
    end
  end)
end)
