local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting, assert_match = inputs.tensor, inputs.counting, inputs.assert_match

local inf, nan, HUGE = math.huge, 0 / 0, 1 << 55
local PRODUCT, DIRECT = "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist"

local function cdist(p, mode)
  return function(a, b)
    return wick.cdist(a, b, p, mode)
  end
end

--- The distances for a positive, finite p, from all the differences at once.
local function broadcast(p)
  return function(a, b)
    return (a:unsqueeze(-2) - b:unsqueeze(-3)):abs():pow(p):sum(-1):pow(1 / p)
  end
end

local function distance(a, b, p)
  local total = 0
  for k = 1, #a do
    local gap = math.abs(a[k] - b[k])
    total = p == inf and math.max(total, gap) or total + (gap > 0 and gap ^ p or 0)
  end
  return (p == 0 or p == inf) and total or total ^ (1 / p)
end

--- Asserts the gradients by float32 points in product mode against the direct ones in float64.
local function assert_product_gradients(a, b, weights)
  local expected = gradients.of(cdist(2, DIRECT), { a:double(), b:double() }, weights)
  for i, gradient in ipairs(gradients.of(cdist(2, PRODUCT), { a, b }, weights)) do
    support.assert_close(expected[i], gradient, 1e-5)
  end
end

--- The most memory that `fn` adds while it runs.
local function peak_of(fn, ...)
  collectgarbage()
  wick.reset_peak_memory()
  local before = wick.memory().peak
  fn(...)
  return wick.memory().peak - before
end

describe("cdist", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("measures from each row to each row, by the Euclidean norm unless told", function()
    assert_match(
      T { { 5, 1 }, { 0, 18 ^ 0.5 } },
      T({ { 0, 0 }, { 3, 4 } }):cdist(T { { 3, 4 }, { 0, 1 } })
    )
  end)

  it("agrees with a loop for every p and mode", function()
    local a, b =
      inputs.random({ 5, 4 }, "int64"):double(), inputs.random({ 7, 4 }, "int64"):double()
    for _, p in ipairs { 0, 0.5, 1, 2, 3, inf } do
      local expected = {}
      for i, from in ipairs(a:totable()) do
        expected[i] = {}
        for j, to in ipairs(b:totable()) do
          expected[i][j] = distance(from, to, p)
        end
      end
      assert_match(T(expected), wick.cdist(a, b, p, DIRECT), nil, "p = " .. p)
      assert_match(T(expected), wick.cdist(a, b, p, PRODUCT), nil, "p = " .. p)
    end
  end)

  it("broadcasts batches, and has the same values and gradients across blocks", function()
    local points = { inputs.random { 2, 1, 23, 9 }, inputs.random { 3, 130, 9 } }
    local weights = inputs.random { 2, 3, 23, 130 }
    for _, p in ipairs { 1, 2 } do
      local values = broadcast(p)(table.unpack(points))
      local expected = gradients.of(broadcast(p), points, weights)
      for _, mode in ipairs { DIRECT, PRODUCT } do
        assert.is_true(values:allclose(cdist(p, mode)(table.unpack(points)), 1e-13, 0))
        for i, gradient in ipairs(gradients.of(cdist(p, mode), points, weights)) do
          assert.is_true(expected[i]:allclose(gradient, 1e-12, 1e-12))
        end
      end
    end
  end)

  it("is exactly 0 from a point to itself, with a finite gradient", function()
    local x = wick.randn(40, 16) + 100
    for _, mode in ipairs { DIRECT, PRODUCT } do
      assert_match(wick.zeros(40), wick.cdist(x, x, 2, mode):diagonal(), 0)
      assert.is_true(gradients.of(cdist(2, mode), { x, x })[1]:isfinite():all())
    end
  end)

  it("is accurate in product mode for points that nearly coincide", function()
    local a = wick.randn(40, 16)
    for _, rows in ipairs { a, a:narrow(1, 1, 2):tile(20, 1) } do
      local b = rows + wick.randn(40, 16) * 1e-5
      local expected = broadcast(2)(rows:double(), b:double())
      assert.is_true(wick.cdist(rows, b, 2, PRODUCT):double():allclose(expected, 2e-6, 0))
    end
  end)

  it("has accurate gradients in product mode for points that nearly coincide", function()
    local a = wick.randn(40, 16)
    assert_product_gradients(a, a + wick.randn(40, 16) * 1e-5, wick.eye(40))
  end)

  it("has accurate gradients in product mode beside a far outlier", function()
    local a, b = wick.randn(40, 16), wick.randn(40, 16)
    b[1] = 1e9
    assert_product_gradients(a, b, wick.eye(40))
  end)

  it("has accurate float64 gradients for near pairs in a batch, and beside a far point", function()
    local a = inputs.random { 2, 30, 5 }
    local far = a:clone()
    far[{ 1, 7, 1 }] = 1e18
    for _, b in ipairs { a * 3.3 / 3.3, a + 1e-13 * inputs.random { 2, 30, 5 }, far } do
      local weights = inputs.random { 2, 30, 30 }
      local expected = gradients.of(cdist(2, DIRECT), { a, b }, weights)
      for i, gradient in ipairs(gradients.of(cdist(2, PRODUCT), { a, b }, weights)) do
        support.assert_close(expected[i], gradient, 1e-12)
      end
    end
  end)

  it("has right second derivatives in product mode at near pairs", function()
    local a = inputs.random { 6, 2 }
    gradients.assert_right(cdist(2, PRODUCT), { a, a + 0.03 })
  end)

  it("keeps NaN and infinity to the pairs that have them", function()
    local a, b = inputs.random { 30, 8 }, inputs.random { 30, 8 }
    a[{ 2, 1 }], b[{ 3, 1 }], b[{ 4, 2 }] = nan, inf, nan
    for _, mode in ipairs { DIRECT, PRODUCT } do
      assert_match(broadcast(2)(a, b), wick.cdist(a, b, 2, mode))
    end
  end)

  it("has PyTorch's gradients at its kinks", function()
    local points = { { { 1, 0, -1 } }, { { 0, 0, 0 } } }
    gradients.assert_equal({ { { 0, 0, 0 } }, { { 0, 0, 0 } } }, cdist(0), points)
    gradients.assert_equal({ { { 2, 0, -2 } }, { { -2, 0, 2 } } }, cdist(0.5), points)
    gradients.assert_equal({ { { 1, 0, -1 } }, { { -1, 0, 1 } } }, cdist(1), points)
    gradients.assert_equal({ { { 1, 0, -1 } }, { { -1, 0, 1 } } }, cdist(inf), points)
  end)

  it("is 0 without features, and needs no memory without points", function()
    for _, mode in ipairs { DIRECT, PRODUCT } do
      assert_match(wick.zeros(2, 3), wick.cdist(wick.zeros(2, 0), wick.zeros(3, 0), 2, mode))
      assert.same({ 0, 0 }, wick.cdist(wick.zeros(0, HUGE), wick.zeros(0, HUGE), 2, mode).shape)
      assert.same({ HUGE, 0 }, wick.cdist(wick.zeros(HUGE, 0), wick.zeros(0, 0), 2, mode).shape)
    end
  end)

  it("never holds all the differences at once", function()
    local x = wick.randn(200, 128)
    assert.is_true(peak_of(wick.cdist, x, x, 1) < 200 * 200 * 128)
  end)

  it("does not copy shared points for each of a batch", function()
    local a, b = wick.randn(200, 1, 128), wick.randn(200, 128)
    assert.is_true(peak_of(wick.cdist, a, b) < 200 * 200 * 128)
  end)

  it("refuses what are not two sets of like points", function()
    local x = counting(2, 3)
    for text, arguments in pairs {
      ["[2, 3] and [3, 2]"] = { x, x.T },
      ["[3] and [2, 3]"] = { x[1], x },
      ["broadcast"] = { counting(2, 2, 3), counting(3, 2, 3) },
      ["int64"] = { x, x:long() },
      ["-1"] = { x, x, -1 },
      ["NaN"] = { x, x, nan },
      [DIRECT] = { x, x, 2, "fast" },
    } do
      support.assert_fails(function()
        return wick.cdist(table.unpack(arguments))
      end, "cdist", text)
    end
  end)
end)
