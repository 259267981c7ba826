-- Sliding windows, the only views whose elements can share memory without a stride of 0.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting = inputs.tensor, inputs.counting

--- Calls `check` with the size and step of windows that fit a line of `length`.
local function for_windows(length, check)
  for size = 0, length do
    for step = 1, 5 do
      check(size, step, ("size %d, step %d"):format(size, step))
    end
  end
end

--- Asserts that a view of distinct values takes a write exactly if it shows none of them twice.
local function assert_writable_unless_overlapping(view, what)
  local seen, overlaps = {}, false
  for _, value in ipairs(inputs.values(view)) do
    overlaps = overlaps or seen[value] == true
    seen[value] = true
  end
  local expected = overlaps and view:clone() or view + 1
  assert.equal(not overlaps, (pcall(view.add_, view, 1)), what)
  assert.same(expected:totable(), view:totable(), what)
end

describe("unfold", function()
  it("gives a view with the windows in a new last dimension", function()
    local x = counting(3, 2)
    assert.same({ { { 1, 3 }, { 2, 4 } }, { { 3, 5 }, { 4, 6 } } }, x:unfold(1, 2, 1):totable())
    assert.is_true(x:unfold(1, 2, 1):shares_storage(x))
    assert.same({ { 1, 2 }, { 4, 5 } }, counting(7):unfold(-1, 2, 3):totable())
    assert.same({ { 1, 2 } }, counting(5):unfold(1, 2, math.maxinteger):totable())
    assert.same({ 7 }, T(7):unfold(1, 1, 1):totable())
    assert.same({ 4, 0 }, counting(3):unfold(1, 0, 1).shape)
  end)

  it("gives the windows and the gradient that a loop does", function()
    for_windows(9, function(size, step, what)
      local windows, sums = {}, wick.zeros(9):totable()
      for first = 1, 10 - size, step do
        local window = {}
        for at = first, first + size - 1 do
          window[#window + 1] = at
          sums[at] = sums[at] + 2 * at
        end
        windows[#windows + 1] = window
      end
      assert.same(windows, counting(9):unfold(1, size, step):totable(), what)
      gradients.assert_equal({ sums }, function(x)
        return x:unfold(1, size, step):square()
      end, { counting(9):totable() })
    end)
  end)

  it("has a gradient for a long empty tensor", function()
    local gradient = gradients.of(function(x)
      return x:unfold(2, 4, 1)
    end, { wick.zeros(0, 1 << 50) })[1]
    assert.same({ 0, 1 << 50 }, gradient.shape)
  end)

  it("refuses windows that do not fit", function()
    for text, window in pairs { ["size 4"] = { 4, 1 }, ["-1"] = { -1, 1 }, step = { 1, 0 } } do
      support.assert_fails(function()
        return counting(3):unfold(1, window[1], window[2])
      end, "unfold", text)
    end
  end)
end)

describe("a write to windows", function()
  it("is refused in every form where they overlap, and changes nothing", function()
    local x = counting(4)
    local windows = x:unfold(1, 2, 1)
    for name, arguments in pairs {
      add_ = { 1 },
      fill_ = { 0 },
      copy_ = { counting(3, 2) },
      tril_ = {},
      uniform_ = {},
      scatter_ = { 1, { { 1 } }, 9 },
      index_add_ = { 1, { 1 }, counting(1, 2) },
    } do
      support.assert_fails(function()
        windows[name](windows, table.unpack(arguments))
      end, name, "overlapping", "clone()")
    end
    support.assert_fails(function()
      windows[windows:gt(2)] = 0
    end, "overlapping")
    assert.same({ 1, 2, 3, 4 }, x:totable())
  end)

  it("is allowed exactly where they do not overlap", function()
    for_windows(9, function(size, step, what)
      assert_writable_unless_overlapping(counting(9):unfold(1, size, step), what)
      assert_writable_unless_overlapping(counting(9, 2):unfold(1, size, step), what)
      assert_writable_unless_overlapping(counting(9):unfold(1, size, step)[1], what)
    end)
  end)

  it("is refused where dilated windows overlap", function()
    local view = counting(9):unfold(1, 5, 2)[{ {}, { 1, 5, 2 } }]
    assert.same({ { 1, 3, 5 }, { 3, 5, 7 }, { 5, 7, 9 } }, view:totable())
    assert_writable_unless_overlapping(view)
  end)

  it("reads overlapping windows of its own target before it writes", function()
    local x = counting(6)
    x:reshape(3, 2):add_(x:narrow(1, 1, 4):unfold(1, 2, 1))
    assert.same({ 2, 4, 5, 7, 8, 10 }, x:totable())
  end)
end)
