local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, close = inputs.tensor, support.assert_close
local inf, nan, pi = math.huge, 0 / 0, math.pi
local exp, log, sqrt = math.exp, math.log, math.sqrt
local EULER = 0.5772156649015329

local any, positive = { -2.5, -1, -0.25, 0, 0.75, 1, 3.5 }, { 0.125, 1, 1.5, 40 }
local unit, nonzero = { -0.875, -0.25, 0, 0.5 }, { -3, -0.5, 0.25, 2 }

local unary = {
  abs = { any, math.abs },
  neg = {
    any,
    function(x)
      return -x
    end,
  },
  sign = {
    any,
    function(x)
      return x > 0 and 1 or x < 0 and -1 or 0
    end,
  },
  ceil = { any, math.ceil },
  floor = { any, math.floor },
  trunc = {
    any,
    function(x)
      return x - math.fmod(x, 1)
    end,
  },
  exp = { any, exp },
  exp2 = {
    any,
    function(x)
      return 2 ^ x
    end,
  },
  expm1 = {
    any,
    function(x)
      return exp(x) - 1
    end,
  },
  log = { positive, log },
  log2 = {
    positive,
    function(x)
      return log(x, 2)
    end,
  },
  log10 = {
    positive,
    function(x)
      return log(x, 10)
    end,
  },
  log1p = {
    unit,
    function(x)
      return log(1 + x)
    end,
  },
  sqrt = { positive, sqrt },
  rsqrt = {
    positive,
    function(x)
      return 1 / sqrt(x)
    end,
  },
  square = {
    any,
    function(x)
      return x * x
    end,
  },
  reciprocal = {
    nonzero,
    function(x)
      return 1 / x
    end,
  },
  sin = { any, math.sin },
  cos = { any, math.cos },
  tan = { any, math.tan },
  asin = { unit, math.asin },
  acos = { unit, math.acos },
  atan = { any, math.atan },
  sinh = {
    any,
    function(x)
      return (exp(x) - exp(-x)) / 2
    end,
  },
  cosh = {
    any,
    function(x)
      return (exp(x) + exp(-x)) / 2
    end,
  },
  tanh = {
    any,
    function(x)
      return 1 - 2 / (exp(2 * x) + 1)
    end,
  },
  asinh = {
    any,
    function(x)
      return log(x + sqrt(x * x + 1))
    end,
  },
  acosh = {
    { 1, 1.5, 40 },
    function(x)
      return log(x + sqrt(x * x - 1))
    end,
  },
  atanh = {
    unit,
    function(x)
      return log((1 + x) / (1 - x)) / 2
    end,
  },
  sigmoid = {
    any,
    function(x)
      return 1 / (1 + exp(-x))
    end,
  },
  relu = {
    any,
    function(x)
      return math.max(x, 0)
    end,
  },
}

local function truth(holds)
  return holds and 1 or 0
end

local binary = {
  add = {
    any,
    any,
    function(a, b)
      return a + b
    end,
  },
  sub = {
    any,
    any,
    function(a, b)
      return a - b
    end,
  },
  mul = {
    any,
    any,
    function(a, b)
      return a * b
    end,
  },
  div = {
    any,
    any,
    function(a, b)
      return a / b
    end,
  },
  floor_divide = {
    any,
    nonzero,
    function(a, b)
      return a // b
    end,
  },
  remainder = {
    any,
    nonzero,
    function(a, b)
      return a % b
    end,
  },
  pow = {
    any,
    { -2, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4 },
    function(a, b)
      return a ^ b
    end,
  },
  atan2 = { any, any, math.atan },
  hypot = {
    any,
    any,
    function(a, b)
      return sqrt(a * a + b * b)
    end,
  },
  maximum = { any, any, math.max },
  minimum = { any, any, math.min },
  logaddexp = {
    any,
    any,
    function(a, b)
      return log(exp(a) + exp(b))
    end,
  },
  xlogy = {
    any,
    any,
    function(a, b)
      return a == 0 and 0 or a * log(b)
    end,
  },
  eq = {
    any,
    any,
    function(a, b)
      return truth(a == b)
    end,
  },
  ne = {
    any,
    any,
    function(a, b)
      return truth(a ~= b)
    end,
  },
  lt = {
    any,
    any,
    function(a, b)
      return truth(a < b)
    end,
  },
  le = {
    any,
    any,
    function(a, b)
      return truth(a <= b)
    end,
  },
  gt = {
    any,
    any,
    function(a, b)
      return truth(a > b)
    end,
  },
  ge = {
    any,
    any,
    function(a, b)
      return truth(a >= b)
    end,
  },
  logical_and = {
    any,
    any,
    function(a, b)
      return truth(a ~= 0 and b ~= 0)
    end,
  },
  logical_or = {
    any,
    any,
    function(a, b)
      return truth(a ~= 0 or b ~= 0)
    end,
  },
  logical_xor = {
    any,
    any,
    function(a, b)
      return truth((a ~= 0) ~= (b ~= 0))
    end,
  },
}

-- The name, the operands and the results.
local known = {
  { "round", { -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 2.75 }, { -2, -2, 0, 0, 2, 2, 3 } },
  { "erf", { -0.5, 0, 1, inf }, { -0.5204998778130465, 0, 0.8427007929497149, 1 } },
  { "erfc", { -inf, -0.5, 0, 2 }, { 2, 1.5204998778130465, 1, 0.004677734981047266 } },
  { "lgamma", { 0.5, 1, 5, -0.5, 0, -2 }, { log(pi) / 2, 0, log(24), log(4 * pi) / 2, inf, inf } },
  { "digamma", { 1, 3, 0.5, 0, -2 }, { -EULER, 1.5 - EULER, -EULER - log(4), -inf, nan } },
  { "digamma", { -0.5 }, { 2 - EULER - log(4) } },
  { "isnan", { nan, inf, -inf, 1 }, { 1, 0, 0, 0 } },
  { "isinf", { nan, inf, -inf, 1 }, { 0, 1, 1, 0 } },
  { "isfinite", { nan, inf, -inf, 1 }, { 0, 0, 0, 1 } },
  { "logical_not", { nan, 0, -0.0, 0.5 }, { 0, 1, 1, 0 } },
  { "log", { 0, -1, inf }, { -inf, nan, inf } },
  { "relu", { nan, -inf, inf }, { nan, 0, inf } },
  { "sigmoid", { -inf, -1000, 1000, inf, nan }, { 0, 0, 1, 1, nan } },
  { "maximum", { nan, 1, -inf }, { 1, nan, inf }, { nan, nan, inf } },
  { "minimum", { nan, 1, -inf }, { 1, nan, inf }, { nan, nan, -inf } },
  { "logaddexp", { -inf, inf, -inf, 900 }, { -inf, inf, 2, 900 }, { -inf, inf, 2, 900 + log(2) } },
  { "xlogy", { 0, 0, 0 }, { inf, 0, nan }, { 0, 0, nan } },
  { "hypot", { 3e30, inf }, { 4e30, nan }, { 5e30, inf } },
  { "floor_divide", { 1, -1, 0, -1 }, { 0, 0, 0, inf }, { inf, -inf, nan, -1 } },
  { "remainder", { 1, inf, 1, -1 }, { 0, 1, inf, inf }, { nan, nan, 1, inf } },
  { "pow", { nan, 1, 0 }, { 0, nan, -1 }, { 1, 1, inf } },
  { "eq", { nan, inf, 0 }, { nan, inf, -0.0 }, { 0, 1, 1 } },
  { "ne", { nan }, { nan }, { 1 } },
  { "ge", { nan, 1 }, { 1, nan }, { 0, 0 } },
  { "isclose", { 1, 1, inf, inf, nan }, { 1 + 5e-6, 1.001, inf, -inf, nan }, { 1, 0, 1, 0, 0 } },
  { "clamp", { -2, 0.5, 2, nan, 0 }, { -1, 0, 3, 0, nan }, { 1 }, { -1, 0.5, 1, nan, nan } },
  { "lerp", { 1 }, { 5 }, { -1, 0, 0.25, 0.75, 1, 2 }, { -3, 1, 2, 4, 5, 9 } },
}

local function mapped(list, fn)
  local results = {}
  for i, value in ipairs(list) do
    results[i] = fn(value)
  end
  return results
end

--- `fn` of each of `as`, by rows, with each of `bs`.
local function crossed(as, bs, fn)
  return mapped(as, function(a)
    return mapped(bs, function(b)
      return fn(a, b)
    end)
  end)
end

local function in_each_float(check)
  for _, backend in ipairs { "cpu", "reference" } do
    for _, dtype in ipairs(inputs.floats) do
      local function make(data)
        return wick.tensor(data, { dtype = dtype, backend = backend })
      end
      check(make, inputs.tolerance[dtype], backend .. " " .. dtype)
    end
  end
end

describe("pointwise values", function()
  for _, name in ipairs(inputs.keys(unary)) do
    local xs, model = table.unpack(unary[name])
    it(name .. " is as Lua computes it", function()
      in_each_float(function(make, ...)
        close(mapped(xs, model), wick[name](make(xs)), ...)
      end)
    end)
  end

  for _, name in ipairs(inputs.keys(binary)) do
    local as, bs, model = table.unpack(binary[name])
    it(name .. " is as Lua computes it, with a number on either side", function()
      local expected = T(crossed(as, bs, model))
      in_each_float(function(make, ...)
        close(expected, wick[name](make(as):unsqueeze(2), make(bs)), ...)
        for i, a in ipairs(as) do
          close(expected[i], wick[name](a, make(bs)), ...)
        end
        for j, b in ipairs(bs) do
          close(expected:select(2, j), wick[name](make(as), b), ...)
        end
      end)
    end)
  end

  for _, case in ipairs(known) do
    it(("%s of %s is known"):format(case[1], table.concat(case[2], ", ")), function()
      for _, dtype in ipairs { "float32", "float64" } do
        local operands = mapped({ table.unpack(case, 2, #case - 1) }, function(data)
          return T(data, dtype)
        end)
        close(case[#case], wick[case[1]](table.unpack(operands)), inputs.tolerance[dtype], dtype)
      end
    end)
  end

  it("keep their relative accuracy near 0 and in the far tail", function()
    close(1, T(1e-20):expm1() / 1e-20, 1e-15)
    close(1, T(1e-20):log1p() / 1e-20, 1e-15)
    close(1, T(10):erfc() / 2.088487583762545e-45, 1e-14)
    close(1, T(-710):sigmoid() / exp(-710), 1e-14)
  end)

  it("take options", function()
    local x, mask = T { nan, inf, -inf, 2 }, wick.tensor { true, false, false, true }
    close({ 7, 10 }, T({ 1, 2 }):add(T { 3, 4 }, { alpha = 2 }), 0)
    close({ -0.5, 0.5 }, T({ 1, 2 }):sub(3, { alpha = 0.5 }), 0)
    close({ nan, inf, 0, 2 }, x:clamp(0), 0)
    close({ nan, 1, -inf, 1 }, x:clamp { max = 1 }, 0)
    close({ 0, 65504, -65504, 2 }, x:half():nan_to_num(), 0)
    close({ 7, 8, 9, 2 }, x:nan_to_num(7, 8, 9), 0)
    close({ nan, 5, 5, 2 }, mask:where(x, 5), 0)
    close({ 5, inf, -inf, 5 }, x:masked_fill(mask, 5), 0)
    close({ 1, 1, 1, 1 }, x:isclose(x, { equal_nan = true }), 0)
    close({ 1, 0 }, T({ 1, 2 }):isclose(T { 2, 1 }, 0.5, 0), 0)
  end)

  it("give Lua booleans from equal and allclose", function()
    assert.is_true(T({ 1, 2 }):equal(T { 1, 2 }))
    assert.is_false(T({ 1, 2 }):equal(T { 1, 3 }))
    assert.is_false(T({ 1, 1 }):equal(T { 1 }))
    assert.is_true(T({ 1, 2 }):allclose(T { 1, 2 + 1e-6 }))
    assert.is_false(T({ 1, 2 }):allclose(T { 1, 2.001 }))
  end)
end)

describe("operators on integers", function()
  local as, bs, counts = { -128, -7, -1, 0, 1, 6, 127 }, { -3, -1, 1, 2, 7 }, { 0, 1, 3, 6 }
  local operators = {
    ["+"] = {
      bs,
      function(a, b)
        return a + b
      end,
    },
    ["-"] = {
      bs,
      function(a, b)
        return -a - b
      end,
    },
    ["*"] = {
      bs,
      function(a, b)
        return a * b
      end,
    },
    ["//"] = {
      bs,
      function(a, b)
        return a // b
      end,
    },
    ["%"] = {
      bs,
      function(a, b)
        return a % b
      end,
    },
    ["&"] = {
      bs,
      function(a, b)
        return a & b
      end,
    },
    ["|"] = {
      bs,
      function(a, b)
        return a | b
      end,
    },
    ["~"] = {
      bs,
      function(a, b)
        return ~a ~ b
      end,
    },
    ["<<"] = {
      counts,
      function(a, b)
        return a << b
      end,
    },
  }

  for _, symbol in ipairs(inputs.keys(operators)) do
    local others, operator = table.unpack(operators[symbol])
    it(symbol .. " follows Lua, and wraps around", function()
      for dtype, bits in pairs { int8 = 8, int16 = 16, int32 = 32 } do
        local half = 1 << bits - 1
        local expected = crossed(as, others, function(a, b)
          return (operator(a, b) + half) % (2 * half) - half
        end)
        assert.same(expected, operator(T(as, dtype):unsqueeze(2), T(others, dtype)):totable())
      end
      local wide = { math.mininteger, -(1 << 53) - 1, (1 << 53) + 1, math.maxinteger }
      local result = operator(T(wide, "int64"):unsqueeze(2), T(others, "int64"))
      assert.same(crossed(wide, others, operator), result:totable())
    end)
  end

  it("keep the sign in >>, and are exact in ^", function()
    assert.same({ -4, 3, -1 }, (T({ -7, 7, -1 }, "int32") >> 1):totable())
    assert.same({ 4052555153018976267, -1, 0 }, (T({ 3, -1, 0 }, "int64") ^ 39):totable())
  end)

  it("are logical on bool", function()
    local a, b = wick.tensor { true, true, false, false }, wick.tensor { true, false, true, false }
    assert.same({ true, false, false, false }, (a & b):totable())
    assert.same({ true, true, true, false }, (a | b):totable())
    assert.same({ false, true, true, false }, (a ~ b):totable())
    assert.same({ false, false, true, true }, (~a):totable())
  end)

  it("refuse a zero divisor and a negative power", function()
    local x = T({ 4, 0 }, "int32")
    support.assert_fails(function()
      return x // 0
    end, "floor_divide", "zero")
    support.assert_fails(function()
      return 4 % x
    end, "remainder", "zero")
    support.assert_fails(function()
      return x ^ -1
    end, "pow", "negative")
  end)
end)
