local wick = require "wick"

local T = wick.tensor

local function text(tensor)
  return tostring(tensor:to "cpu")
end

local function values(tensor)
  return text(tensor):match "^tensor%((.*),%s+shape="
end

describe("a printed tensor", function()
  it("has its values, shape and dtype", function()
    assert.equal("tensor(3., shape=[], dtype=float32)", text(T(3)))
    assert.equal("tensor([ true, false], shape=[2], dtype=bool)", text(T { true, false }))
    assert.equal("tensor([], shape=[0, 3], dtype=int8)", text(wick.zeros(0, 3):to "int8"))
  end)

  it("notes another backend, and a need for gradients", function()
    local x = T(1, { backend = "reference", requires_grad = true })
    assert.matches("backend=reference, requires_grad=true)", tostring(x), 1, true)
  end)

  it("aligns its columns, whatever its strides", function()
    local x = T({ { 1.5, 300 }, { -2, 0.25 } }).T
    assert.equal("[[  1.5000,  -2.0000],\n        [300.0000,   0.2500]]", values(x))
  end)

  it("parts matrices with an empty line", function()
    assert.equal(
      "[[[1, 2]],\n\n        [[3, 4]]]",
      values(wick.range(1, 4):long():reshape(2, 1, 2))
    )
  end)

  it("shows every digit of an integer", function()
    assert.equal("-9223372036854775808", values(T(math.mininteger, { dtype = "int64" })))
  end)

  it("shows very large and very small floats with an exponent", function()
    assert.equal("[1.0000e+10, 1.0000e+00]", values(T { 1e10, 1 }))
    assert.equal("[1.0000e-07, 0.0000e+00]", values(T { 1e-7, 0 }))
  end)

  it("spells out what is not finite", function()
    assert.equal("[ inf, -inf,  nan,  nan,   1.]", values(T { 1 / 0, -1 / 0, 0 / 0, -(0 / 0), 1 }))
  end)

  it("reads 16-bit floats", function()
    assert.equal("0.3333", values(T(1 / 3):half()))
    assert.equal("0.3340", values(T(1 / 3):to "bfloat16"))
  end)

  it("wraps long rows at 80 columns, and loses nothing", function()
    local printed = text(wick.range(1, 1000))
    for line in printed:gmatch "[^\n]+" do
      assert.is_true(#line <= 80, line)
    end
    assert.equal(1000, select(2, printed:gsub("%d%.", "")))
  end)

  it("shows only the edges when it is large", function()
    assert.equal("[   1,    2,    3, ...,  999, 1000, 1001]", values(wick.range(1, 1001):long()))
    local rows = values(wick.range(1, 2000):long():reshape(-1, 2))
    assert.matches("[   5,    6],\n        ...,\n        [1995, 1996]", rows, 1, true)
  end)

  it("stays short at any size and rank", function()
    local sizes = { 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9 }
    for _, shape in ipairs { { 1 << 50 }, sizes, { 1 << 50, 0 } } do
      assert.is_true(#tostring(T(1):expand(shape)) < 2000)
    end
  end)
end)
