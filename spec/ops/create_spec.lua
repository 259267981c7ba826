local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local model = inputs.tensor({ { 5 }, { 6 } }, "int16")

-- The constructor, its arguments, the values, and the dtype that it gives unless told.
local cases = {
  { "tensor", { 3 }, 3, "float32" },
  { "tensor", { { { 1, 2 }, { 3, 4 } } }, { { 1, 2 }, { 3, 4 } }, "float32" },
  { "tensor", { { {}, {} } }, { {}, {} }, "float32" },
  { "tensor", { { true, false } }, { 1, 0 }, "bool" },
  { "tensor", { model }, { { 5 }, { 6 } }, "int16" },
  { "zeros", { 2, 1 }, { { 0 }, { 0 } }, "float32" },
  { "ones", { { 1, 2 } }, { { 1, 1 } }, "float32" },
  { "ones", { {} }, 1, "float32" },
  { "empty", { 2, 0 }, { {}, {} }, "float32" },
  { "full", { { 2 }, 7 }, { 7, 7 }, "float32" },
  { "full", { { 2 }, true }, { 1, 1 }, "bool" },
  { "zeros_like", { model }, { { 0 }, { 0 } }, "int16" },
  { "ones_like", { model }, { { 1 }, { 1 } }, "int16" },
  { "empty_like", { model[{ {}, { 1, 0 } }] }, { {}, {} }, "int16" },
  { "full_like", { model, 9 }, { { 9 }, { 9 } }, "int16" },
  { "eye", { 2 }, { { 1, 0 }, { 0, 1 } }, "float32" },
  { "eye", { 2, 3 }, { { 1, 0, 0 }, { 0, 1, 0 } }, "float32" },
  { "eye", { 3, 1 }, { { 1 }, { 0 }, { 0 } }, "float32" },
  { "range", { 1, 4 }, { 1, 2, 3, 4 }, "float32" },
  { "range", { 6, 1, -2 }, { 6, 4, 2 }, "float32" },
  { "range", { 1, 0 }, {}, "float32" },
  { "linspace", { 0, 6, 4 }, { 0, 2, 4, 6 }, "float32" },
  { "linspace", { 3, 9, 1 }, { 3 }, "float32" },
  { "linspace", { 3, 9, 0 }, {}, "float32" },
}

describe("the constructor", function()
  for i, case in ipairs(cases) do
    local name, arguments, values, default = table.unpack(case)
    local function construct(options)
      local all = { table.unpack(arguments) }
      all[#all + 1] = options
      return wick[name](table.unpack(all))
    end

    it(("%s gives its values in any dtype and backend (%d)"):format(name, i), function()
      support.assert_close(values, construct(), 0)
      assert.equal(default, construct().dtype)
      for _, dtype in ipairs { table.unpack(inputs.dtypes, 2) } do
        for _, backend in ipairs { "cpu", "reference" } do
          local x = construct { dtype = dtype, backend = backend }
          support.assert_close(values, x, 0, dtype)
          assert.same({ dtype, backend, false }, { x.dtype, x.backend, x.requires_grad })
        end
      end
      assert.is_true(construct({ dtype = "float64", requires_grad = true }).requires_grad)
    end)
  end

  it("range counts as a for loop does", function()
    for _, bounds in ipairs {
      { 0, 1, 0.25 },
      { 0, 0.9, 0.25 },
      { 1, -1, -0.5 },
      { -3, 7, 4 },
      { 5, 5, -1 },
      { 1, 2.5, 1 },
      { 0.5, 0, 1 },
      { 1, 70001, 1 },
    } do
      local first, last, step = table.unpack(bounds)
      local expected = {}
      for value = first, last, step do
        expected[#expected + 1] = value
      end
      support.assert_close(expected, wick.range(first, last, step), 0)
    end
  end)

  it("range is exact at the end of int64", function()
    local top = math.maxinteger
    assert.same({ top - 2, top }, wick.range(top - 2, top, 2, { dtype = "int64" }):totable())
  end)

  it("linspace ends exactly on its bounds", function()
    for steps = 2, 50 do
      local x = wick.linspace(0.1, 0.7, steps, { dtype = "float64" })
      assert.same({ 0.1, 0.7 }, { x:get(1), x:get(-1) })
    end
  end)

  it("frombytes reads what string.pack and tobytes write", function()
    for dtype, format in pairs {
      uint8 = "B",
      int8 = "b",
      int16 = "i2",
      int32 = "i4",
      int64 = "i8",
      float32 = "f",
      float64 = "d",
    } do
      local bytes = string.pack(format:rep(4), 1, 2, 3, 100)
      local x = wick.frombytes(bytes, dtype, { 2, 2 })
      assert.same({ { 1, 2 }, { 3, 100 } }, x:totable())
      assert.equal(string.pack(format:rep(4), 1, 3, 2, 100), x.T:tobytes())
    end
    assert.equal(-2, wick.frombytes(string.pack("I2", 0xc000), "float16"):item())
    assert.equal(1, wick.frombytes(string.pack("I2", 0x3f80), "bfloat16"):item())
    assert.equal(2, wick.frombytes("\0\1\7", "bool"):sum():item())
  end)

  it("follows the default dtype", function()
    finally(function()
      wick.set_default_dtype "float32"
    end)
    wick.set_default_dtype "float64"
    for _, x in ipairs { wick.tensor(1), wick.eye(1), wick.range(1, 2), wick.rand(1), model / 2 } do
      assert.equal("float64", x.dtype)
    end
  end)

  it("refuses what has no values", function()
    support.assert_fails(function()
      return wick.zeros(2, -1)
    end, "zeros", "-1")
    support.assert_fails(function()
      return wick.range(1, 2, 0)
    end, "range", "step")
    support.assert_fails(function()
      return wick.full({ 1 }, 256, { dtype = "uint8" })
    end, "256")
    support.assert_fails(function()
      return wick.frombytes("abc", "int16")
    end, "3 bytes")
  end)
end)
