-- Gradients at ties, zeros and infinities, where differences alone cannot say what is right.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T = inputs.tensor
local inf, nan = math.huge, 0 / 0

local function call(name, ...)
  local arguments = table.pack(...)
  return function(x)
    return (wick[name](x, table.unpack(arguments, 1, arguments.n)))
  end
end

local ties = { { 3, 1, 3 }, { 3, 1, 1 } }

-- What is checked, the function, its inputs, and the gradient of its sum by each.
local cases = {
  { "relu at 0", wick.relu, { { -1, 0, 1 } }, { { 0, 0, 1 } } },
  { "abs at 0", wick.abs, { { -1, 0, 1 } }, { { -1, 0, 1 } } },
  { "hypot at the origin", wick.hypot, { { 0, 3 }, { 0, 4 } }, { { 0, 0.6 }, { 0, 0.8 } } },
  { "atan2 at the origin", wick.atan2, { { 0, 1 }, { 0, 1 } }, { { 0, 0.5 }, { 0, -0.5 } } },
  { "std without spread", wick.std, { { 5, 5, 5 } }, { { 0, 0, 0 } } },
  { "std of equal inexact values", wick.std, { { 0.1, 0.1, 0.1 } }, { { 0, 0, 0 } } },
  {
    "std with one flat row",
    call("std", 2),
    { { { 5, 5, 5 }, { 1, 2, 3 } } },
    { { { 0, 0, 0 }, { -0.5, 0, 0.5 } } },
  },
  { "maximum at a tie", wick.maximum, { { 1, 2, 3 }, 2 }, { { 0, 0.5, 1 }, 1.5 } },
  { "minimum at a tie", wick.minimum, { { 1, 2, 3 }, 2 }, { { 1, 0.5, 0 }, 1.5 } },
  { "max() at ties", wick.max, { ties }, { { { 1 / 3, 0, 1 / 3 }, { 1 / 3, 0, 0 } } } },
  { "min() at ties", wick.min, { ties }, { { { 0, 1 / 3, 0 }, { 0, 1 / 3, 1 / 3 } } } },
  { "amax at ties", call("amax", 2), { ties }, { { { 0.5, 0, 0.5 }, { 1, 0, 0 } } } },
  { "amin at ties", call("amin", 1), { ties }, { { { 0.5, 0.5, 0 }, { 0.5, 0.5, 1 } } } },
  { "max(dim) at ties", call("max", 2), { ties }, { { { 1, 0, 0 }, { 1, 0, 0 } } } },
  { "min(dim) at ties", call("min", 2), { ties }, { { { 0, 1, 0 }, { 0, 1, 0 } } } },
  { "topk at ties", call("topk", 2), { ties }, { { { 1, 0, 1 }, { 1, 1, 0 } } } },
  { "median() at ties", wick.median, { { 2, 1, 2, 3 } }, { { 0.5, 0, 0.5, 0 } } },
  { "median(dim) at ties", call("median", 2), { ties }, { { { 1, 0, 0 }, { 0, 1, 0 } } } },
  { "amax of -inf", wick.amax, { { -inf, -inf } }, { { 0.5, 0.5 } } },
  { "max with a NaN", wick.max, { { 1, nan, 2 } }, { { 0, 1, 0 } } },
  { "clamp at its bounds", call("clamp", 0, 1), { { -1, 0, 1, 2 } }, { { 0, 1, 1, 0 } } },
  {
    "clamp at bounds that are tensors, and where they cross",
    wick.clamp,
    { { -1, 0, 1, 2, 0 }, { 0, 0, 0, 0, 3 }, { 1, 1, 1, 1, 2 } },
    { { 0, 1, 1, 0, 0 }, { 1, 0, 0, 0, 0 }, { 0, 0, 0, 1, 1 } },
  },
  { "x ^ 0 at 0", call("pow", 0), { { 0, 2 } }, { { 0, 0 } } },
  { "pow of 0", wick.pow, { { 0, 0, 0 }, { 0, 1, 2 } }, { { 0, 1, 0 }, { 0, 0, 0 } } },
  { "xlogy of 0", wick.xlogy, { { 0, 0 }, { 0, 2 } }, { { 0, math.log(2) }, { 0, 0 } } },
  { "sqrt at 0", wick.sqrt, { { 0, 4 } }, { { inf, 0.25 } } },
  { "saturated tanh", wick.tanh, { { -inf, 1000 } }, { { 0, 0 } } },
  { "saturated sigmoid", wick.sigmoid, { { -1000, inf } }, { { 0, 0 } } },
  { "logaddexp with -inf", wick.logaddexp, { { -inf, 900 }, 1 }, { { 0, 1 }, 1 } },
  { "logaddexp of two -inf", wick.logaddexp, { -inf, -inf }, { 0, 0 } },
  { "nan_to_num", wick.nan_to_num, { { nan, inf, -inf, 1 } }, { { 0, 0, 0, 1 } } },
  {
    "logsumexp of -inf",
    call("logsumexp", 2),
    { { { -inf, -inf }, { -inf, 2 } } },
    { { { 0, 0 }, { 0, 1 } } },
  },
  { "a masked softmax", call("softmax", 1), { { -inf, 1, 1 } }, { { 0, 0, 0 } } },
  { "a masked log_softmax", call("log_softmax", 1), { { -inf, 1, 1 } }, { { 1, -0.5, -0.5 } } },
  { "prod with a zero", wick.prod, { { 2, 0, 3 } }, { { 0, 6, 0 } } },
  { "prod with two zeros", wick.prod, { { 0, 2, 0 } }, { { 0, 0, 0 } } },
  { "cumprod with zeros", call("cumprod", 1), { { 2, 0, 3, 0 } }, { { 1, 8, 0, 0 } } },
  {
    "a broadcast batch of matmul",
    function(a)
      return a:matmul(wick.ones({ 5, 2, 4 }):to(a))
    end,
    { { { { 1, 2 } } } },
    { { { { 20, 20 } } } },
  },
  {
    "the side that where does not choose",
    function(a, b)
      return a:gt(0):where(a, b)
    end,
    { { 1, nan }, { inf, 2 } },
    { { 1, 0 }, { 0, 1 } },
  },
}

--- Forward mode must give the same slopes, which one tangent for each element finds.
local function assert_tangents(expected, f, data)
  local primals = {}
  for i, values in ipairs(data) do
    primals[i] = T(values)
  end
  for i, x in ipairs(primals) do
    local function along(own)
      local operands = { table.unpack(primals) }
      operands[i] = own
      return f(table.unpack(operands)):sum()
    end
    local slopes = {}
    for k, tangent in ipairs(wick.eye(x:numel(), { dtype = "float64" }):unbind()) do
      slopes[k] = select(2, wick.jvp(along, { x }, { tangent:reshape(x.shape) }))
    end
    support.assert_close(T(expected[i]):flatten(), wick.stack(slopes))
  end
end

describe("the gradient of", function()
  before_each(function()
    wick.manual_seed(7)
  end)

  for _, case in ipairs(cases) do
    it(case[1] .. " is as agreed", function()
      gradients.assert_equal(case[4], case[2], case[3])
      if T(case[4][1]):isfinite():all() then -- or a tangent of 0 would make NaN
        assert_tangents(case[4], case[2], case[3])
      end
    end)
  end

  it("products with zeros is right to the third order", function()
    local x = T { { 2, 0, 3, 0.5 }, { 0, 1.5, 0, -2 }, { 0, 0, 0, 1 } }
    for dim = 1, 2 do
      gradients.assert_right(call("prod", dim), { x }, "prod", 3)
      gradients.assert_right(call("cumprod", dim), { x }, "cumprod", 3)
    end
  end)

  it("whole powers is right at 0 and below, to the third order", function()
    for exponent = 0, 5 do
      gradients.assert_right(call("pow", exponent), { T { -1.5, 0, 2 } }, "number", 3)
      gradients.assert_right(call("pow", T(exponent, "int64")), { T { -1.5, 0, 2 } }, "tensor", 3)
    end
  end)

  it("smooth functions is right at 0", function()
    for _, name in ipairs { "tanh", "sigmoid", "erf", "expm1", "log1p", "asinh", "square" } do
      gradients.assert_right(wick[name], { T { 0, 0.5 } }, name, 3)
    end
    gradients.assert_right(wick.pow, { T { 2, 1 }, T { 0, 1 } }, "pow")
    gradients.assert_right(wick.logaddexp, { T { 0, 1 }, T { 0, 1 } }, "logaddexp")
    gradients.assert_right(wick.xlogy, { T { 0, 1 }, T { 2, 1 } }, "xlogy")
    gradients.assert_right(wick.var, { T { 5, 5, 5 } }, "var")
  end)

  it("an op on one tensor twice adds both parts", function()
    for name in ("add sub mul div pow maximum atan2 hypot xlogy matmul kron"):gmatch "%S+" do
      gradients.assert_right(function(x)
        return wick[name](x, x)
      end, { inputs.random({ 2, 2 }, "float64", 0.5, 2) }, name)
    end
  end)

  it("a float is right beside integers and booleans", function()
    local names = "add mul div remainder pow atan2 hypot maximum minimum logaddexp xlogy"
    for _, other in ipairs { T({ 1, 2, 3 }, "uint8"), T(2, "int64"), T({ true }, "bool") } do
      for name in names:gmatch "%S+" do
        local x = inputs.random({ 2, 3 }, "float64", 0.5, 2.5)
        gradients.assert_right(function(v)
          return wick[name](v, other)
        end, { x }, name)
        gradients.assert_right(function(v)
          return wick[name](other, v)
        end, { x }, name)
      end
    end
  end)

  it("a cast comes back in the input's dtype and backend", function()
    for _, from in ipairs(inputs.floats) do
      for _, to in ipairs { "float16", "bfloat16", "float32", "float64", "reference", "cpu" } do
        local x = support.leaf({ 1, -2 }, from)
        x:to(to):square():sum():backward()
        inputs.assert_match(T({ 2, -4 }, from), x.grad, 0)
        assert.equal(x.backend, x.grad.backend)
      end
      assert.is_false(support.leaf({ 1 }, from):long().requires_grad)
    end
  end)

  it("a 16-bit operand is summed accurately over its broadcast", function()
    local x = support.leaf({ 1 }, "bfloat16")
    local y = x * wick.ones({ 1024 }, { dtype = "bfloat16" })
    y:sum():backward()
    assert.same({ 1024 }, x.grad:totable())
  end)

  it("a 16-bit operand is summed accurately over repeated indices", function()
    local x = support.leaf({ 1 }, "bfloat16")
    x:gather(1, wick.ones({ 1024 }, { dtype = "int64" })):sum():backward()
    assert.same({ 1024 }, x.grad:totable())
  end)
end)

describe("the check of gradients", function()
  it("finds a fault of either order", function()
    support.assert_fails(function()
      gradients.assert_right(function(x)
        return x * x:detach()
      end, { T { 1, 2 } })
    end, "order 1")
    local function tangent(x)
      return x:detach() * (2 * x - x:detach())
    end
    support.assert_fails(function()
      gradients.assert_right(tangent, { T { 1, 2 } })
    end, "order 2")
  end)
end)
