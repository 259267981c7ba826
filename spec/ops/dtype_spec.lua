local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T = inputs.tensor
local inf, nan = math.huge, 0 / 0

local function one(dtype, ...)
  return wick.ones({ ... }, { dtype = dtype })
end

describe("promotion", function()
  local short = {
    b = "bool",
    u8 = "uint8",
    i8 = "int8",
    i16 = "int16",
    i32 = "int32",
    i64 = "int64",
    f16 = "float16",
    bf = "bfloat16",
    f32 = "float32",
    f64 = "float64",
  }

  -- A grid has a row and a column for each of inputs.dtypes.
  local function assert_grid(grid, combine)
    local cell = grid:gmatch "%S+"
    for _, a in ipairs(inputs.dtypes) do
      for _, b in ipairs(inputs.dtypes) do
        assert.equal(short[cell()], combine(a, b).dtype, a .. " with " .. b)
      end
    end
  end

  it("follows PyTorch's table between tensors of like rank", function()
    local grid = [[
      b   u8  i8  i16 i32 i64 f16 bf  f32 f64
      u8  u8  i16 i16 i32 i64 f16 bf  f32 f64
      i8  i16 i8  i16 i32 i64 f16 bf  f32 f64
      i16 i16 i16 i16 i32 i64 f16 bf  f32 f64
      i32 i32 i32 i32 i32 i64 f16 bf  f32 f64
      i64 i64 i64 i64 i64 i64 f16 bf  f32 f64
      f16 f16 f16 f16 f16 f16 f16 f32 f32 f64
      bf  bf  bf  bf  bf  bf  f32 bf  f32 f64
      f32 f32 f32 f32 f32 f32 f32 f32 f32 f64
      f64 f64 f64 f64 f64 f64 f64 f64 f64 f64]]
    assert_grid(grid, function(a, b)
      return one(a, 2) + one(b, 2)
    end)
    assert_grid(grid, function(a, b)
      return one(a) * one(b)
    end)
    assert_grid(grid, function(a, b)
      return one("bool", 1):where(one(a, 1), one(b, 2))
    end)
  end)

  it("lets a tensor of rank 0 raise only the category", function()
    assert_grid(
      [[
      b   u8  i8  i16 i32 i64 f16 bf  f32 f64
      u8  u8  u8  u8  u8  u8  f16 bf  f32 f64
      i8  i8  i8  i8  i8  i8  f16 bf  f32 f64
      i16 i16 i16 i16 i16 i16 f16 bf  f32 f64
      i32 i32 i32 i32 i32 i32 f16 bf  f32 f64
      i64 i64 i64 i64 i64 i64 f16 bf  f32 f64
      f16 f16 f16 f16 f16 f16 f16 f16 f16 f16
      bf  bf  bf  bf  bf  bf  bf  bf  bf  bf
      f32 f32 f32 f32 f32 f32 f32 f32 f32 f32
      f64 f64 f64 f64 f64 f64 f64 f64 f64 f64]],
      function(a, b)
        return one(a, 2) + one(b)
      end
    )
  end)

  -- The result's dtype for bool, int16 and float16.
  local rules = {
    {
      "an integer",
      function(x)
        return x + 1
      end,
      "i64 i16 f16",
    },
    {
      "a float",
      function(x)
        return 1.0 * x
      end,
      "f32 f32 f16",
    },
    {
      "a boolean",
      function(x)
        return x * true
      end,
      "b i16 f16",
    },
    {
      "division",
      function(x)
        return x / x
      end,
      "f32 f32 f16",
    },
    {
      "a float bound",
      function(x)
        return x:clamp(0.5)
      end,
      "f32 f32 f16",
    },
    {
      "a fractional power",
      function(x)
        return x ^ 0.5
      end,
      "f32 f32 f16",
    },
    { "square", wick.square, "i64 i16 f16" },
    { "exp", wick.exp, "f32 f32 f16" },
    { "sign", wick.sign, "b i16 f16" },
    {
      "a comparison",
      function(x)
        return x:lt(0.5)
      end,
      "b b b",
    },
    { "sum", wick.sum, "i64 i64 f16" },
    { "prod", wick.prod, "i64 i64 f16" },
    {
      "cumsum",
      function(x)
        return x:cumsum(1)
      end,
      "i64 i64 f16",
    },
    {
      "logsumexp",
      function(x)
        return x:logsumexp(1)
      end,
      "f32 f32 f16",
    },
    { "amax", wick.amax, "b i16 f16" },
    { "argsort", wick.argsort, "i64 i64 i64" },
    {
      "a sum's dtype option",
      function(x)
        return x:sum { dtype = "int32" }
      end,
      "i32 i32 i32",
    },
    {
      "a mean's dtype option",
      function(x)
        return x:mean { dtype = "float64" }
      end,
      "f64 f64 f64",
    },
    {
      "masked_fill",
      function(x)
        return x:masked_fill(x:bool(), 1.0)
      end,
      "b i16 f16",
    },
    {
      "cat with its own kind",
      function(x)
        return wick.cat { x, x }
      end,
      "b i16 f16",
    },
  }
  for _, rule in ipairs(rules) do
    it("gives PyTorch's dtype with " .. rule[1], function()
      local cell = rule[3]:gmatch "%S+"
      for _, dtype in ipairs { "bool", "int16", "float16" } do
        assert.equal(short[cell()], rule[2](one(dtype, 2)).dtype, dtype)
      end
    end)
  end

  it("joins floats with floats and integers with integers", function()
    assert.equal("float64", wick.cat({ one("float32", 1), one("float64", 1) }).dtype)
    assert.equal("int16", wick.stack({ one("uint8", 1), one("int8", 1) }).dtype)
  end)

  it("takes a number at full precision", function()
    assert.equal(1 + 0.1, (T(1) + 0.1):item())
    assert.equal(math.maxinteger, (T(1, "int64") + (math.maxinteger - 1)):item())
    assert.equal(1024, (T({ 2 ^ -10 }, "float16") * 2 ^ 20):item())
  end)

  it("compares true values with a number that the dtype cannot hold", function()
    local bytes = T({ 0, 255 }, "uint8")
    assert.same({ false, false }, bytes:eq(256):totable())
    assert.same({ true, true }, bytes:lt(256):totable())
    assert.same({ true, true }, bytes:gt(-1):totable())
    assert.same({ true, false }, bytes:lt(0.5):totable())
    assert.is_true(T(65504, "float16"):lt(1e6):item())
    assert.is_false(T(inf, "float16"):eq(1e6):item())
    assert.is_false(T(1 << 24, "float32"):eq((1 << 24) + 1):item())
    assert.is_true(T((1 << 53) + 1, "int64"):gt(2 ^ 53):item())
    assert.is_true(T(math.maxinteger, "int64"):lt(2 ^ 63):item())
    assert.is_true(T(0.1, "float32"):eq(0.1):item())
  end)

  it("is refused where a dtype has no such op", function()
    support.assert_fails(function()
      return one "bool" - one "bool"
    end, "bool")
    support.assert_fails(function()
      return one "float32" & 1
    end, "float32")
    support.assert_fails(function()
      return one("int64", 2):mean()
    end, "mean", "int64")
    support.assert_fails(function()
      return one("int64", 2):softmax(1)
    end, "softmax", "int64")
  end)
end)

describe("a cast", function()
  it("keeps small whole numbers between any two dtypes", function()
    for _, from in ipairs(inputs.dtypes) do
      for _, to in ipairs(inputs.dtypes) do
        local cast = T({ 0, 1, 2, 127 }, from):to(to)
        assert.equal(to, cast.dtype)
        local through_bool = from == "bool" or to == "bool"
        support.assert_close(through_bool and { 0, 1, 1, 1 } or { 0, 1, 2, 127 }, cast, 0, from)
      end
    end
  end)

  -- From, to, the values and what they become.
  for _, case in ipairs {
    { "float32", "int32", { -2.75, -0.5, 0.5, 2.75 }, { -2, 0, 0, 2 } },
    { "float16", "uint8", { 0.75, 255.5 }, { 0, 255 } },
    { "float64", "bool", { 0, -0.0, 1e-300, nan, -inf }, { 0, 0, 1, 1, 1 } },
    { "int64", "bool", { 0, 256, 1 << 32 }, { 0, 1, 1 } },
    { "int64", "uint8", { -1, 256, 300 }, { 255, 0, 44 } },
    { "int32", "int8", { 128, -129 }, { -128, 127 } },
    { "int64", "int16", { 32768, 65537 }, { -32768, 1 } },
    { "uint8", "int8", { 200 }, { -56 } },
    { "int8", "int64", { -128 }, { -128 } },
    { "int32", "float32", { (1 << 24) + 1 }, { 2 ^ 24 } },
    { "int64", "float32", { (1 << 60) + (1 << 36) + 1 }, { 2 ^ 60 + 2 ^ 37 } },
    { "float64", "float32", { 1e39, -1e39, 1e-46, 1 + 2 ^ -24, nan }, { inf, -inf, 0, 1, nan } },
    { "float32", "float16", { 2049, 2051, 65519, 65520, nan }, { 2048, 2052, 65504, inf, nan } },
    { "float64", "float16", { 2 ^ -24, 2 ^ -25, 3 * 2 ^ -25 }, { 2 ^ -24, 0, 2 ^ -23 } },
    { "float32", "bfloat16", { 257, 259, 3.4e38, -inf, nan }, { 256, 260, inf, -inf, nan } },
    { "bfloat16", "float16", { 2 ^ 16, 2 ^ -30 }, { inf, 0 } },
    { "float16", "bfloat16", { 65504 }, { 65536 } },
  } do
    local from, to, values, expected = table.unpack(case)
    it(("from %s to %s rounds, truncates or wraps as PyTorch does"):format(from, to), function()
      for _, backend in ipairs { "cpu", "reference" } do
        support.assert_close(expected, T(values, from):to(backend):to(to), 0, backend)
      end
    end)
  end

  it("has a method for each common dtype", function()
    local x = T { 1 }
    for method, dtype in pairs {
      double = "float64",
      float = "float32",
      half = "float16",
      long = "int64",
      int = "int32",
      bool = "bool",
    } do
      assert.equal(dtype, x[method](x).dtype)
    end
  end)
end)
