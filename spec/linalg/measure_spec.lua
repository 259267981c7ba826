-- Determinants, norms and condition numbers, powers and exponentials, and the cross product.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local matrices = require "spec.support.matrices"
local support = require "spec.support"
local wick = require "wick"

local linalg, close, everywhere = wick.linalg, support.assert_close, matrices.everywhere
local inf = math.huge

describe("the determinant", function()
  it("has its known values, with their signs", function()
    everywhere(function(T, tolerance)
      local a = T { { { 1, 2 }, { 3, 4 } }, { { 3, 1 }, { 1, 2 } }, { { 1, 2 }, { 2, 4 } } }
      close({ -2, 5, 0 }, linalg.det(a), tolerance)
      local sign, logarithm = linalg.slogdet(a)
      close({ -1, 1, 0 }, sign, 0)
      close({ math.log(2), math.log(5), -inf }, logarithm, tolerance)
      close({ 1, 1 }, linalg.det(T(wick.zeros(2, 0, 0))), 0)
    end)
  end)

  it("is the product of the eigenvalues at every size, and turns with two rows", function()
    everywhere(function(T, tolerance)
      for _, n in ipairs(matrices.sides) do
        local a = T(matrices.definite { n, n }):flip(1)
        local size = wick.linspace(2, 1, n, { dtype = "float64" }):prod():item()
        local turn, sign, logarithm = (-1) ^ (n // 2), linalg.slogdet(a)
        close({ turn, math.log(size) }, wick.stack { sign, logarithm }, tolerance, "side " .. n)
        close(turn * size, linalg.det(matrices.by_columns(a)), tolerance, "side " .. n)
      end
    end)
  end)

  it("has a logarithm where it overflows itself", function()
    close(4 * math.log(1e30), select(2, linalg.slogdet(wick.eye(4) * 1e30)))
  end)

  it("has right first and second gradients at every rank, and at the identity", function()
    wick.manual_seed(1)
    local cases = { matrices.identity(3), inputs.counting(3, 3), wick.ones(3, 3):double() }
    for rank = 0, 3 do
      local kept = wick.range(1, 3):le(rank)
      cases[#cases + 1] = matrices.general { 3, 3 } * kept
    end
    gradients.assert_right(linalg.det, { wick.stack(cases) })
    gradients.assert_right(linalg.det, { inputs.tensor { { 0 } } })
  end)

  it("is finite with a subnormal pivot, at any size", function()
    for _, side in ipairs { 3, 30, 210 } do
      local a = wick.eye(side)
      a[{ 1, 1 }] = 2 ^ -135
      assert.equal(2 ^ -135, linalg.det(a):item())
    end
  end)

  it("has a gradient of NaN for a matrix with NaN, even beside a column of zeros", function()
    local a = wick.tensor { { 0, 0 / 0 }, { 0, 1 } }
    assert.is_true(gradients.of(linalg.det, { a })[1]:isnan():all())
  end)

  it("has a logarithm whose gradient at a singular matrix is an error that names it", function()
    assert.error_matches(function()
      gradients.of(function(a)
        return (select(2, linalg.slogdet(a)))
      end, { wick.ones(2, 2) })
    end, "singular %(in the gradient of slogdet%)")
  end)

  it("has right gradients where it leaves the range of the dtype and they do not", function()
    for _, scale in ipairs { 1e-18, 1.2e-15, 1e15 } do
      local gradient = gradients.of(linalg.det, { wick.eye(3) * scale })[1]
      close(matrices.identity(3), gradient:double() / scale ^ 2, 1e-6, "scale " .. scale)
    end
  end)
end)

describe("a vector norm", function()
  it("has its known value in each order", function()
    local known = { [0] = 2, 7, 5, 91 ^ (1 / 3), [0.5] = (3 ^ 0.5 + 2) ^ 2, [inf] = 4, [-inf] = 3 }
    known[-1], known[-2] = 12 / 7, 2.4
    everywhere(function(T, tolerance)
      for p, value in pairs(known) do
        close(value, linalg.vector_norm(T { { 3 }, { -4 } }, p), tolerance, "order " .. p)
        close(p < 0 and 0 or value, linalg.norm(T { 3, 0, -4 }, p), tolerance, "order " .. p)
      end
    end)
  end)

  it("reduces the dimensions that it is told to, in the dtype that it is told to", function()
    local x = inputs.counting(2, 3, 4)
    close(x:sum({ 1, 3 }, true), linalg.vector_norm(-x, 1, { 1, 3 }, true), 0)
    close(x:square():sum(2):sqrt(), linalg.norm(x, { dim = 2 }), 1e-14)
    close(70, linalg.norm(x), 1e-14)
    close({ 0, 0 }, linalg.vector_norm(wick.zeros(2, 0), 2, 2), 0)
    inputs.assert_match(inputs.tensor(70), linalg.vector_norm(x:float(), { dtype = "float64" }))
    inputs.assert_match(inputs.tensor(7000, "float16"), linalg.vector_norm(x:half() * 100))
  end)

  it("does not overflow or vanish in a high order", function()
    for _, scale in ipairs { 1e-20, 1e20 } do
      close(2 ^ 0.02, linalg.vector_norm(wick.ones(2) * scale, 50):double() / scale)
    end
  end)

  it("has a gradient of 0 at 0, and shares it at ties", function()
    local function norm(p)
      return function(x)
        return linalg.vector_norm(x, p)
      end
    end
    for _, p in ipairs { 0, 0.5, 1, 2, 3, -1, inf, -inf } do
      gradients.assert_equal({ { 0, 0 } }, norm(p), { { 0, 0 } })
      gradients.assert_equal({ { 0, p > 0 and -1 or 0 } }, norm(p), { { 0, -2 } })
    end
    gradients.assert_equal({ { 0.5, 0, -0.5 } }, norm(inf), { { 2, 1, -2 } })
  end)
end)

describe("a matrix norm", function()
  local data = { { 3, 0 }, { -4, 5 } }
  local known = { 7, 45 ^ 0.5, [-1] = 5, [-2] = 5 ^ 0.5, [inf] = 9, [-inf] = 3 }
  known.fro, known.nuc = 50 ^ 0.5, 80 ^ 0.5

  it("has its known value in each order, along any two dimensions", function()
    everywhere(function(T, tolerance)
      local a = T(data)
      local turned = wick.stack({ a.mT, 2 * a.mT }, 2)
      close(known.fro, linalg.matrix_norm(a), tolerance)
      for p, value in pairs(known) do
        close(value, linalg.matrix_norm(a, p), tolerance, "order " .. p)
        close(value, linalg.norm(a, p), tolerance, "order " .. p)
        local kept = linalg.matrix_norm(turned, p, { 3, 1 }, true)
        close({ { { value }, { 2 * value } } }, kept, tolerance, "order " .. p)
      end
    end)
  end)

  it("gives the known condition numbers", function()
    local conditions = { 4.2, 3, [-1] = 1, [-2] = 1 / 3, [inf] = 4.2, [-inf] = 1 }
    conditions.fro, conditions.nuc = 10 / 3, 16 / 3
    everywhere(function(T, tolerance)
      close(3, linalg.cond(T(data)), tolerance)
      for p, value in pairs(conditions) do
        local both = linalg.cond(T { data, { { 1, 0 }, { 0, 0 } } }, p)
        close({ value, p == -2 and 0 or inf }, both, tolerance, "order " .. p)
      end
    end)
  end)
end)

describe("matrix_power", function()
  it("multiplies so often, by the inverse for a negative power", function()
    everywhere(function(T, tolerance)
      local a = T { { { 1, 1 }, { 1, 0 } }, { { 0, -1 }, { 1, 0 } } }
      local product = T(wick.eye(2):expand(2, 2, 2))
      for n = 0, 12 do
        close(product, linalg.matrix_power(a, n), 0, "power " .. n)
        close(product, linalg.matrix_power(linalg.inv(a), -n), tolerance, "power " .. -n)
        product = product:matmul(a)
      end
      close(wick.eye(2), linalg.matrix_power(a[2], math.mininteger), 0)
    end)
  end)

  it("is exact in integers", function()
    local power = linalg.matrix_power(inputs.tensor({ { 1, 1 }, { 1, 0 } }, "int64"), 90)
    assert.equal(2880067194370816120, power:totable()[1][2])
  end)
end)

describe("matrix_exp", function()
  it("turns by each angle of a batch, and ends the series of a nilpotent matrix", function()
    everywhere(function(T, tolerance)
      local angles = T({ 0, 1e-4, 0.5, 1, 3, 20 }):reshape(-1, 1, 1)
      local quarter, eye = T { { 0, -1 }, { 1, 0 } }, T(wick.eye(2))
      close(
        angles:cos() * eye + angles:sin() * quarter,
        linalg.matrix_exp(angles * quarter),
        tolerance
      )
      local nilpotent = T { { 0, 2, 0 }, { 0, 0, 3 }, { 0, 0, 0 } }
      close({ { 1, 2, 3 }, { 0, 1, 3 }, { 0, 0, 1 } }, linalg.matrix_exp(nilpotent), tolerance)
    end)
  end)

  it("raises the eigenvalues of a symmetric matrix", function()
    everywhere(function(T, tolerance)
      local a = T(matrices.definite { 2, 9, 9 })
      local values, vectors = linalg.eigh(a)
      close(matrices.composed(vectors, values:exp(), vectors.mT), linalg.matrix_exp(a), tolerance)
    end)
  end)

  it("has right gradients at 0, and whatever the size of the incoming one", function()
    wick.manual_seed(1)
    gradients.assert_right(linalg.matrix_exp, { wick.zeros(2, 2):double() })
    local a, weights = inputs.random { 3, 3 }, inputs.random { 3, 3 }
    local expected = gradients.of(linalg.matrix_exp, { a }, weights)[1]
    for _, scale in ipairs { 1e-30, 1e30 } do
      close(expected, gradients.of(linalg.matrix_exp, { a }, weights * scale)[1] / scale, 1e-13)
    end
  end)
end)

describe("cross", function()
  it("has its known value, along any dimension and broadcast", function()
    everywhere(function(T)
      local a, b = T { { 1, 2, 3 }, { 1, 0, 0 } }, T { { 4, 5, 7 } }
      local known = T { { -1, 5, -3 }, { 0, -7, 5 } }
      close(known, linalg.cross(a, b), 0)
      close(-known, linalg.cross(b[1], a), 0)
      close(known.mT, linalg.cross(a.mT, b.mT, { dim = 1 }), 0)
    end)
    local function integers(data)
      return inputs.tensor(data, "int32")
    end
    local product = linalg.cross(integers { 1, 2, 3 }, integers { 4, 5, 7 })
    inputs.assert_match(integers { -1, 5, -3 }, product)
  end)
end)
