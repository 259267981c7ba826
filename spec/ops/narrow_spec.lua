-- Narrow dtypes, and operands at the ends of their range.

local support = require "spec.support"
local wick = require "wick"

local assert_close, assert_fails, leaf = support.assert_close, support.assert_fails, support.leaf

local function T(data, dtype)
  return wick.tensor(data, { dtype = dtype })
end

local function gradient(fn, data, dtype)
  local x = leaf(data, dtype)
  fn(x):sum():backward()
  return x.grad
end

describe("a 16-bit gradient does not round a number operand first:", function()
  local cases = {
    lerp = function(x)
      return x:lerp(wick.zeros_like(x), 0.9999)
    end,
    pow = function(x)
      return 0.9999 ^ x
    end,
    xlogy = function(x)
      return x:xlogy(1.0002)
    end,
  }
  for name, fn in pairs(cases) do
    for dtype, epsilon in pairs { float16 = 2 ^ -10, bfloat16 = 2 ^ -7 } do
      it(name .. " in " .. dtype, function()
        local ratio = gradient(fn, { 1, 2 }, dtype):double() / gradient(fn, { 1, 2 }, "float64")
        assert_close({ 1, 1 }, ratio, epsilon)
      end)
    end
  end
end)

describe("a wider operand of rank 0", function()
  it("takes the promoted dtype before it is chosen, compared or divided by", function()
    assert.same({ 100 }, T({ 100 }, "uint8"):maximum(T(300, "int64")):totable())
    assert.same({ 0 }, (T({ 100 }, "uint8") // T(-1, "int64")):totable())
    assert.same({ true }, T({ 0.1 }, "float16"):eq(T(0.1)):totable())
  end)
end)

describe("narrowing is refused", function()
  it("for multinomial's positions", function()
    assert_fails(function()
      wick.ones(300):multinomial(1, { dtype = "uint8" })
    end, "300 does not fit in uint8")
  end)

  it("for floats scattered into integers", function()
    assert_fails(function()
      T({ 1, 2 }, "int64"):scatter_add(1, { 1 }, T { 0.9 })
    end, "float32", "int64")
  end)
end)

describe("at the ends of the range", function()
  it("medians of -inf share the whole gradient", function()
    assert_close({ 0.5, 0.5, 0 }, gradient(wick.median, { -math.huge, -math.huge, 1 }))
  end)

  it("a power of 0 is flat in any base", function()
    local function power(x)
      return x ^ T { 0, 0, 0 }
    end
    assert_close({ 0, 0, 0 }, gradient(power, { 1e-45, 0 / 0, 0 }))
  end)

  it("the partial products of float16 do not overflow in prod's gradient", function()
    local grad = gradient(wick.prod, { 256, 256, 2 ^ -10, 2 ^ -10 }, "float16")
    assert_close({ 2 ^ -12, 2 ^ -12, 64, 64 }, grad, 0)
  end)

  it("an empty batch gives zeros without a product for each member", function()
    local function product(x)
      return wick.zeros(1 << 40, 0, 1):matmul(x)
    end
    assert_close({ { { 0, 0 } } }, gradient(product, { { { 1, 2 } } }))
  end)

  it("a tensor of shape [0] joins with any", function()
    assert.same({ 2, 3 }, wick.cat({ wick.zeros(0), wick.ones(2, 3) }, 2).shape)
  end)
end)
