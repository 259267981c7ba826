local support = require "spec.support"
local wick = require "wick"

local T, fails = wick.tensor, support.assert_fails

local function nested(depth)
  local data = 1
  for _ = 1, depth do
    data = { data }
  end
  return data
end

describe("wick.tensor", function()
  it("gives float32 for numbers and bool for booleans", function()
    assert.same({ "float32", "float32", "bool" }, { T(1).dtype, T({ 1.0 }).dtype, T(false).dtype })
  end)

  it("follows the default dtype", function()
    finally(function()
      wick.set_default_dtype "float32"
    end)
    wick.set_default_dtype "float64"
    assert.same({ 0.1, "float64" }, { T(0.1):item(), wick.zeros(1).dtype })
  end)

  it("reads every rank from 0 to 16, and empty lists", function()
    for rank = 0, 16 do
      assert.equal(rank, T(nested(rank)).ndim)
      assert.same(nested(rank), T(nested(rank)):totable())
    end
    assert.same({ 2, 0 }, T({ {}, {} }).shape)
    assert.same({ {}, {} }, T({ {}, {} }):totable())
  end)

  it("keeps every bit of an int64", function()
    local data = { math.mininteger, math.maxinteger, (1 << 53) + 1 }
    assert.same(data, T(data, { dtype = "int64" }):totable())
  end)

  it("copies a tensor, outside its graph", function()
    local x = support.leaf({ 1, 2 }, "float64")
    local copy = T(x)
    assert.same({ { 1, 2 }, "float64", false }, { copy:totable(), copy.dtype, copy.requires_grad })
    assert.is_false(copy:shares_storage(x))
  end)

  it("says where a table is ragged", function()
    fails(function()
      T { { 1, 2 }, { 3 } }
    end, "ragged", "data[2]")
    fails(function()
      T { { 1 }, { 2, 3 } }
    end, "ragged", "data[2]")
    fails(function()
      T { { 1 }, 2 }
    end, "ragged", "data[2]")
    fails(function()
      T { { 1, { 2 } } }
    end, "ragged", "data[1][2]")
    fails(function()
      T { {}, { 1 } }
    end, "ragged", "data[2]")
  end)

  it("refuses a table that is too deep or contains itself", function()
    local first, later = {}, { { 1, 2 } }
    first[1], later[2] = first, later
    fails(function()
      T(nested(17))
    end, "16")
    fails(function()
      T(nested(100000))
    end, "16")
    fails(function()
      T(first)
    end, "contains itself")
    fails(function()
      T(later)
    end, "ragged")
  end)

  it("refuses shared rows that stand for more than memory holds", function()
    for _, innermost in ipairs { {}, { 1 } } do
      local data = innermost
      for _ = 1, 15 do
        data = { data, data, data, data, data, data, data, data, data, data }
      end
      fails(function()
        T(data)
      end, "tensor:")
    end
  end)

  it("refuses what is no number, and what is no list", function()
    fails(function()
      T { 1, "2" }
    end, "data[2]", "'2'")
    fails(function()
      T { true, 1 }
    end, "data[2]")
    fails(function()
      T { wick.ones(2), wick.ones(2) }
    end, "stack")
    fails(function()
      T { [0] = 1, 2 }
    end, "starts at 1")
    fails(function()
      T { 1, nil, 3 }
    end, "tensor:")
    fails(function()
      T "1"
    end, "tensor:")
    fails(function()
      T()
    end, "tensor:")
  end)

  it("drops nothing from a later row", function()
    fails(function()
      T { { 1, 2 }, { [0] = 0, 3, 4 } }
    end, "starts at 1")
    fails(function()
      T { { 1, 2 }, { 3, 4, dtype = "int8" } }
    end, "'dtype'")
  end)

  it("refuses a number that an integer dtype cannot hold", function()
    fails(function()
      T({ 256 }, { dtype = "uint8" })
    end, "256", "uint8")
    fails(function()
      T({ 0 / 0 }, { dtype = "int32" })
    end, "int32")
    fails(function()
      T({ 2.0 ^ 63 }, { dtype = "int64" })
    end, "int64")
  end)
end)

describe("reading a tensor", function()
  it("gives Lua values of the matching type", function()
    assert.equal("float", math.type(T(1):item()))
    assert.equal("integer", math.type(T({ { 1 } }, { dtype = "uint8" }):item()))
    assert.is_false(T(false):item())
    assert.is_false(T(false):totable())
    fails(function()
      T({ 1, 2 }):item()
    end, "item:", "[2]")
  end)

  it("follows strides and offsets", function()
    local x = wick.range(1, 6, { dtype = "uint8" }):reshape(2, 3).T[{ { 2, 3 } }]
    assert.same({ { 2, 5 }, { 3, 6 } }, x:totable())
    assert.equal("\2\5\3\6", x:tobytes())
    assert.same({ 5, 3 }, { x:get(1, 2), x:get(-1, 1) })
    assert.equal("\2\2\2", x[1][1]:expand(3):tobytes())
  end)

  it("checks the positions given to get", function()
    local x = wick.ones(2, 3)
    fails(function()
      x:get(0, 1)
    end, "counting starts at 1")
    fails(function()
      x:get(1, 4)
    end, "index 4")
    fails(function()
      x:get(1)
    end, "2 indices")
  end)
end)

describe("bytes", function()
  local encodings = {
    float32 = string.pack("ff", 1, 0),
    float64 = string.pack("dd", 1, 0),
    float16 = string.pack("I2I2", 0x3C00, 0),
    bfloat16 = string.pack("I2I2", 0x3F80, 0),
    int64 = string.pack("i8i8", 1, 0),
    int32 = string.pack("i4i4", 1, 0),
    int16 = string.pack("i2i2", 1, 0),
    int8 = "\1\0",
    uint8 = "\1\0",
    bool = "\1\0",
  }

  for dtype, bytes in pairs(encodings) do
    it("go both ways in " .. dtype, function()
      local x = wick.frombytes(bytes, dtype, { 2, 1 })
      assert.same({ dtype, { { 1 }, { 0 } } }, { x.dtype, x:double():totable() })
      assert.equal(bytes, T({ 1, 0 }):to(dtype):tobytes())
    end)
  end

  it("are copied out of the string", function()
    local bytes = ("\1"):rep(3)
    wick.frombytes(bytes, "uint8", { 3 }):zero_()
    assert.same({ 1, 1, 1 }, { bytes:byte(1, -1) })
  end)

  it("may be none", function()
    assert.equal("", wick.frombytes("", "float32", { 0, 3 }):tobytes())
  end)

  it("count as true when they are not zero", function()
    assert.equal(2, wick.frombytes("\0\2\255", "bool", { 3 }):sum():item())
  end)

  it("must fill the shape exactly", function()
    fails(function()
      wick.frombytes("abc", "int16", { 1 })
    end, "frombytes:", "3 bytes")
    fails(function()
      wick.frombytes("abcd", "uint8", { 5 })
    end, "frombytes:", "[5]")
    fails(function()
      wick.frombytes("abcd", "uint8", { 3 })
    end, "frombytes:", "[3]")
  end)
end)
