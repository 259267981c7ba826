local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting = inputs.tensor, inputs.counting

local function I(data)
  return T(data, "int64")
end

local B = wick.tensor
local MATRIX, CUBE = { 3, 4 }, { 2, 3, 4 }
local corners = B { { true, false, false }, { false, false, true } }

-- The form, the shape that it indexes, the index, and the row-major positions that it picks.
local views = {
  { "a position", MATRIX, 2, { 5, 6, 7, 8 } },
  { "a position from the end", MATRIX, -1, { 9, 10, 11, 12 } },
  { "a position in each dimension", MATRIX, { 2, -2 }, 7 },
  { "a range", MATRIX, { { 2, 3 } }, { { 5, 6, 7, 8 }, { 9, 10, 11, 12 } } },
  { "a whole dimension", MATRIX, { {}, 2 }, { 2, 6, 10 } },
  { "ranges with steps", MATRIX, { { 1, 3, 2 }, { 1, 4, 2 } }, { { 1, 3 }, { 9, 11 } } },
  { "a range from the end", MATRIX, { 1, { -3, -2 } }, { 2, 3 } },
  { "a range of one", MATRIX, { { 2, 2 }, { 3, 3 } }, { { 7 } } },
  { "an empty range", MATRIX, { {}, { 3, 2 } }, { {}, {}, {} } },
  { "the range { 1, 0 }", MATRIX, { 1, { 1, 0 } }, {} },
  { "a mixture", CUBE, { 2, { 1, 3, 2 }, {} }, { { 13, 14, 15, 16 }, { 21, 22, 23, 24 } } },
}

local selections = {
  { "indices", MATRIX, I { 3, 1 }, { { 9, 10, 11, 12 }, { 1, 2, 3, 4 } } },
  { "a matrix of indices", { 4 }, I { { 4, 1 }, { -2, 2 } }, { { 4, 1 }, { 3, 2 } } },
  { "repeated indices", { 4 }, I { 2, 4, 2, 2 }, { 2, 4, 2, 2 } },
  { "narrow indices", { 4 }, T({ 3, 1 }, "int32"), { 3, 1 } },
  { "no indices", MATRIX, { {}, I {} }, { {}, {}, {} } },
  { "an index of rank 0", MATRIX, I(2), { 5, 6, 7, 8 } },
  { "indices of columns", MATRIX, { { 2, 3 }, I { 4, 1 } }, { { 8, 5 }, { 12, 9 } } },
  { "paired indices", MATRIX, { I { 1, 3, 1 }, I { 4, 2, 4 } }, { 4, 10, 4 } },
  { "indices that broadcast", MATRIX, { I { { 1 }, { 3 } }, I { 4, 1 } }, { { 4, 1 }, { 12, 9 } } },
  { "indices and a position", MATRIX, { I { 3, 1 }, 2 }, { 10, 2 } },
  { "neighbouring indices", CUBE, { {}, I { 1, 3 }, I { 2, 4 } }, { { 2, 12 }, { 14, 24 } } },
  { "parted indices", CUBE, { I { 2, 1 }, {}, I { 1, 4 } }, { { 13, 17, 21 }, { 4, 8, 12 } } },
  { "a position, a range, indices", CUBE, { 2, { 1, 2 }, I { 4, 1 } }, { { 16, 13 }, { 20, 17 } } },
  { "a whole mask", { 2, 3 }, corners, { 1, 6 } },
  { "a transposed mask", { 3, 2 }, corners.T, { 1, 6 } },
  { "a leading mask", CUBE, corners, { { 1, 2, 3, 4 }, { 21, 22, 23, 24 } } },
  { "a trailing mask", { 2, 2, 3 }, { {}, corners }, { { 1, 6 }, { 7, 12 } } },
  { "a mask and indices", MATRIX, { B { true, false, true }, I { 2, 3 } }, { 2, 11 } },
  { "a mask of nothing", { 2 }, B { false, false }, {} },
  { "a mask of rank 0", { 2 }, B(true), { { 1, 2 } } },
}

local function assert_assigns(x, index, positions, value)
  local expected = inputs.values(x)
  local written = wick.is_tensor(value) and inputs.values(value:expand(positions.shape))
  for i, position in ipairs(inputs.values(positions)) do
    expected[position] = written and written[i] or value
  end
  x[index] = value
  assert.same(expected, inputs.values(x))
end

local function describe_form(form, is_view)
  local name, shape, index, picked = table.unpack(form)
  local function fresh(layout)
    return inputs.layouts[layout](counting(table.unpack(shape)))
  end

  describe("indexing by " .. name, function()
    it("reads", function()
      for _, layout in ipairs { "contiguous", "transposed", "strided" } do
        local x = fresh(layout)
        assert.same(picked, x[index]:totable())
        assert.equal(is_view, x[index]:shares_storage(x))
      end
    end)

    it("is differentiable twice", function()
      wick.manual_seed(9)
      gradients.assert_right(function(x)
        return x[index]:sin()
      end, { inputs.random(shape) })
    end)

    it("assigns a number, a tensor and a row that broadcasts", function()
      local positions = I(picked)
      for _, layout in ipairs { "contiguous", "transposed", "strided" } do
        assert_assigns(fresh(layout), index, positions, -1)
        assert_assigns(fresh(layout), index, positions, -counting(table.unpack(positions.shape)))
        if positions.ndim > 1 then
          assert_assigns(fresh(layout), index, positions, -counting(positions:size(-1)):int())
        end
      end
    end)
  end)
end

for _, form in ipairs(views) do
  describe_form(form, true)
end
for _, form in ipairs(selections) do
  describe_form(form, false)
end

describe("indexing", function()
  it("assigns a nested list", function()
    local x = counting(2, 2)
    x[{ {}, 2 }] = { 8, 9 }
    assert.same({ { 1, 8 }, { 3, 9 } }, x:totable())
  end)

  it("reads the source and the indices before it writes", function()
    local x = counting(5)
    x[{ { 2, 5 } }] = x[{ { 1, 4 } }]
    assert.same({ 1, 1, 2, 3, 4 }, x:totable())
    x[I { 5, 4, 3, 2, 1 }] = x
    assert.same({ 4, 3, 2, 1, 1 }, x:totable())
    local order = I { 2, 3, 1 }
    order[order] = I { 1, 2, 3 }
    assert.same({ 3, 1, 2 }, order:totable())
  end)

  for _, case in ipairs {
    { "position 0", 0, "counting starts at 1" },
    { "an index 0", I { 1, 0 }, "counting starts at 1" },
    { "a range from 0", { { 0, 2 } }, "counting starts at 1" },
    { "a position past the end", { 1, 5 }, "5" },
    { "a position before the start", -4, "-4" },
    { "an index past the end", I { 1, 4 }, "4" },
    { "a range past the end", { { 2, 4 } }, "size 3" },
    { "a range that runs backwards", { { 3, 1 } }, "size 3" },
    { "a negative step", { { 3, 1, -1 } }, "flip" },
    { "too many entries", { 1, 1, 1 }, "[3, 4]" },
    { "a fraction", 1.5, "1.5" },
    { "a float tensor", T { 1 }, "float64" },
    { "a mask of another shape", B { true, false }, "[2]" },
    { "a Lua boolean", false, ":eq()" },
  } do
    it(("refuses %s, and changes nothing"):format(case[1]), function()
      local x, index = counting(3, 4), case[2]
      support.assert_fails(function()
        return x[index]
      end, case[3])
      support.assert_fails(function()
        x[index] = 0
      end, case[3])
      assert.same(counting(3, 4):totable(), x:totable())
    end)
  end
end)
