-- Counting and searching: histc, bincount, unique and searchsorted.

local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting, assert_match = inputs.tensor, inputs.counting, inputs.assert_match

local inf, nan, HUGE = math.huge, 0 / 0, 1 << 55

local function long(data)
  return T(data, "int64")
end

--- Asserts that a function refuses its arguments with an error that shows a text.
local function assert_refuses(text, name, ...)
  local arguments = { ... }
  support.assert_fails(function()
    return wick[name](table.unpack(arguments))
  end, name, text)
end

before_each(function()
  wick.manual_seed(1)
end)

describe("histc", function()
  it("counts an edge in the bin above it, and the last edge in the last bin", function()
    assert_match(T { 1, 2, 2 }, T({ 0, 1, 1.5, 2, 3 }):histc(3, 0, 3))
  end)

  it("leaves out what lies outside the range, and NaN", function()
    assert_match(T { 1, 0 }, T({ -0.1, 0.2, 1.1, inf, -inf, nan }):histc(2, 0, 1))
  end)

  it("spans the values with 100 bins unless told", function()
    assert_match(T({ 2, 0, 1 }, "float32"), wick.tensor({ { 4 }, { 10 }, { 5 } }):histc(3))
    assert.same({ 100 }, counting(3):histc().shape)
    assert.same({ 0, 0 }, wick.zeros(0, HUGE):histc(2):totable())
  end)

  it("puts equal values in the middle, however large they are", function()
    for _, value in ipairs { 0, -5, 1e10, 1e20 } do
      for _, dtype in ipairs { "float32", "float64" } do
        assert_match(T({ 0, 2, 0 }, dtype), T({ value, value }, dtype):histc(3), 0, dtype .. value)
      end
    end
  end)

  it("counts as a loop does", function()
    local x, expected = wick.randint(-40, 40, { 20000 }):float() / 4, { 0, 0, 0, 0, 0, 0, 0, 0 }
    for _, value in ipairs(x:totable()) do
      if math.abs(value) <= 8 then
        local bin = math.min((value + 8) // 2 + 1, 8)
        expected[bin] = expected[bin] + 1
      end
    end
    assert.same(expected, x:histc(8, -8, 8):totable())
  end)

  it("refuses bins and ranges that mean nothing", function()
    assert_refuses("bins", "histc", counting(3), 0)
    assert_refuses("too large", "histc", counting(3), math.maxinteger)
    assert_refuses("above max", "histc", counting(3), 2, 1, 0)
    assert_refuses("not finite", "histc", T { 1, inf })
    assert_refuses("not finite", "histc", T { 1, nan })
  end)
end)

describe("bincount", function()
  it("gives the count of label k at position k", function()
    assert_match(long { 1, 0, 2 }, wick.bincount { 3, 1, 3 })
    assert_match(long { 0, 1, 0, 0 }, long({ 2 }):bincount { minlength = 4 })
    assert_match(long { 0, 1 }, long({ 2 }):bincount { minlength = 1 })
    assert_match(long {}, wick.bincount {})
  end)

  it("counts past the range of the labels' dtype", function()
    assert_match(long { 300 }, wick.ones({ 300 }, { dtype = "uint8" }):bincount())
  end)

  it("adds weights up in float64, unless they are float32", function()
    for _, dtype in ipairs { "float32", "float64", "float16", "int32" } do
      local expected = T({ 2, 0, 5 }, dtype == "float32" and dtype or "float64")
      assert_match(expected, wick.bincount({ 3, 1, 3 }, T({ 1, 2, 4 }, dtype)))
    end
  end)

  it("refuses what are not labels", function()
    assert_refuses("counting starts at 1", "bincount", { 1, 0 })
    assert_refuses("-1", "bincount", { 1, -1 })
    assert_refuses("float64", "bincount", counting(2))
    assert_refuses("[1, 2]", "bincount", { { 1, 2 } })
    assert_refuses("[3]", "bincount", { 1, 2 }, counting(3))
    assert_refuses("minlength", "bincount", { 1 }, { minlength = -1 })
    assert_refuses("too large", "bincount", { math.maxinteger })
  end)
end)

describe("unique", function()
  local all = { return_inverse = true, return_counts = true }

  it("gives the values in order, then where each went and the counts if asked", function()
    local x = T { { 5, -1 }, { 5, 2 } }
    local values, inverse, counts = x:unique(all)
    assert_match(T { -1, 2, 5 }, values)
    assert_match(long { { 3, 1 }, { 3, 2 } }, inverse)
    assert_match(long { 1, 1, 2 }, counts)
    assert_match(counts, select(2, x:unique { return_counts = true }))
    assert.equal(1, select("#", x:unique()))
  end)

  it("holds the zeros to be one value, and no two NaNs", function()
    local values, counts = T({ nan, 0.0, inf, nan, -0.0 }):unique { return_counts = true }
    assert_match(T { 0, inf, nan, nan }, values)
    assert.same({ 2, 1, 1, 1 }, counts:totable())
  end)

  it("takes a single value, or none", function()
    local values, inverse, counts = T(7):unique(all)
    assert.same({ { 7 }, 1, { 1 } }, { values:totable(), inverse:totable(), counts:totable() })
    values, inverse, counts = wick.zeros(0, HUGE):unique(all)
    assert.same({ { 0 }, { 0, HUGE }, { 0 } }, { values.shape, inverse.shape, counts.shape })
  end)

  it("orders slices as a dictionary does, and counts them as a loop does", function()
    for _, dtype in ipairs { "uint8", "int64", "float16" } do
      local x, tally = wick.randint(0, 2, { 3, 60 }):to(dtype), {}
      for _, column in ipairs(x.T:totable()) do
        local word = table.concat(column, " ")
        tally[word] = (tally[word] or 0) + 1
      end
      local values, inverse, counts = x:unique(true, true, true, 2)
      local words = inputs.keys(tally)
      assert.same({ 3, #words }, values.shape)
      for i, column in ipairs(values.T:totable()) do
        assert.equal(words[i], table.concat(column, " "))
        assert.equal(tally[words[i]], counts:get(i))
      end
      assert_match(x, values:index_select(2, inverse))
    end
  end)
end)

describe("searchsorted", function()
  local sorted = T { 1, 3, 3, 5 }

  it("gives the position before equal values, or after them if told", function()
    local values = T { { 0, 3 }, { 5, 6 } }
    assert_match(long { { 1, 2 }, { 4, 5 } }, sorted:searchsorted(values))
    assert_match(long { { 1, 4 }, { 5, 5 } }, sorted:searchsorted(values, { right = true }))
    assert_match(long(4), sorted:searchsorted(3, { side = "right" }))
    assert_match(T(2, "int32"), sorted:searchsorted(3, { out_int32 = true }))
    assert_match(long(1), T({}):searchsorted(3))
  end)

  it("puts NaN last, as sort does", function()
    assert.same({ 1, 5, 5 }, sorted:searchsorted(T { -inf, inf, nan }):totable())
    assert.same({ 2, 2 }, T({ 1, nan, nan }):searchsorted(T { 2, inf }):totable())
  end)

  it("compares a number with integers by its true value", function()
    local bytes = sorted:to "uint8"
    assert.equal(1, bytes:searchsorted(-2):item())
    assert.equal(5, bytes:searchsorted(258):item())
    assert.equal(4, bytes:searchsorted(3.5):item())
    assert.equal(2, long({ 1 << 53, (1 << 53) + 1 }):searchsorted((1 << 53) + 1):item())
  end)

  it("counts the smaller elements of each row, through a sorter too", function()
    for _, length in ipairs { 1, 2, 7, 16, 33 } do
      local x, values = inputs.random({ 3, length }, "int16"), inputs.random({ 3, 8 }, "int64")
      local left, right = values:totable(), values:totable()
      for i, row in ipairs(x:totable()) do
        for j, value in ipairs(values[i]:totable()) do
          left[i][j], right[i][j] = 1, 1
          for _, element in ipairs(row) do
            left[i][j] = left[i][j] + (element < value and 1 or 0)
            right[i][j] = right[i][j] + (element <= value and 1 or 0)
          end
        end
      end
      local rows, order = x:sort(2)
      assert.same(left, rows:searchsorted(values):totable())
      assert.same(right, x:searchsorted(values, { right = true, sorter = order }):totable())
    end
  end)

  it("gives the same on any number of threads", function()
    local tensors = { (inputs.random({ 7, 100 }):sort(2)), inputs.random { 7, 10001 } }
    inputs.assert_backends_agree(
      wick.searchsorted,
      tensors,
      { what = "search", threads = { 1, 3 } }
    )
  end)

  it("refuses shapes and options that do not fit", function()
    assert_refuses("rank 0", "searchsorted", T(1), 1)
    assert_refuses("[3, 2]", "searchsorted", counting(2, 3), counting(3, 2))
    assert_refuses("right is true", "searchsorted", sorted, 1, { side = "left", right = true })
    assert_refuses("'right'", "searchsorted", sorted, 1, { side = "up" })
    assert_refuses("[2]", "searchsorted", sorted, 1, { sorter = { 1, 2 } })
    assert_refuses("counting starts at 1", "searchsorted", sorted, 1, { sorter = { 0, 1, 2, 3 } })
  end)
end)

describe("nonzero", function()
  it("finds a lone element anywhere in long lines", function()
    for column = 1, 27 do
      local x = wick.zeros(3, 27)
      x[{ 2, column }] = 1
      assert.same({ { 2, column } }, x:nonzero():totable())
    end
  end)
end)
