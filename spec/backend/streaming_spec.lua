-- Results so large that `cpu` writes them past the caches, which it may do only at whole cache lines.

local inputs = require "spec.support.inputs"
local wick = require "wick"

local MIB = 1 << 20
local SIZES = { int16 = 2, float32 = 4, float64 = 8, int64 = 8 }

--- Compares without turning millions of elements into a table when they differ.
local function assert_equal(expected, actual, what)
  assert.equal(expected.dtype, actual.dtype, what)
  assert.same(expected.shape, actual.shape, what)
  assert.is_false(expected:ne(actual):any(), what)
end

describe("pointwise results of 12 MiB", function()
  -- The operands repeat one row, so the reference need compute only that. An odd length leaves
  -- most rows off the cache lines.
  local LENGTH = 1009

  -- Of two whole operands and their own rows.
  -- stylua: ignore
  local ops = {
    unary = function(a) return a:abs() end,
    binary = function(a, b) return a * b end,
    ternary = function(a, b, row) return a:clamp(row, b) end,
    ["by a row"] = function(a, _, row) return a - row end,
    ["by a number"] = function(a) return a * 3 end,
    ["of short rows"] = function(a, _, row) return a:unsqueeze(-1) + row:narrow(1, 1, 3) end,
    ["in place"] = function(a, b) return a:clone():add_(b) end,
    ["in place, off the cache lines"] = function(a, b)
      return a:clone():narrow(-1, 2, LENGTH - 1):add_(b:narrow(-1, 1, LENGTH - 1))
    end,
  }

  -- With 64 threads there are too few pieces to share out, and each thread starts where it may.
  for dtype, threads in pairs { float32 = { 1, 64 }, float64 = { 3 }, int64 = { 2 } } do
    it("agree in " .. dtype, function()
      wick.manual_seed(7)
      local rows = 12 * MIB // SIZES[dtype] // (LENGTH - 1) + 1
      for _, count in ipairs(threads) do
        local small = inputs.random({ 3, LENGTH }, dtype)
        local a, b = small[1]:expand(rows, LENGTH):clone(), small[2]:expand(rows, LENGTH):clone()
        for _, name in ipairs(inputs.keys(ops)) do
          local expected = ops[name](table.unpack(small:to("reference"):unbind(1))):to "cpu"
          local actual = inputs.with_threads(count, ops[name], a, b, small[3])
          assert_equal(expected:expand(rows, table.unpack(expected.shape)), actual, name)
        end
      end
    end)
  end
end)

describe("transpositions", function()
  --- A matrix that counts by the steps from `first`. So its transpose can be made without a copy.
  local function counting(dtype, first, rows, columns, row_step, column_step)
    local down = wick.range(0, rows - 1):mul(row_step):unsqueeze(2)
    return (down + first):to(dtype) + wick.range(0, columns - 1):mul(column_step):to(dtype)
  end

  --- The target lies in a wider matrix, whose margins must stay as they are.
  local function check(dtype, rows, columns, left, right)
    local first, width = wick.randint(1, 999, {}), left + rows + right
    local frame = wick.zeros({ columns, width }, { dtype = dtype })
    local target = frame:narrow(2, left + 1, rows)
    target:copy_(counting(dtype, first, rows, columns, columns, 1).T)
    local what = ("%s %dx%d, margins %d and %d"):format(dtype, rows, columns, left, right)
    assert_equal(counting(dtype, first, columns, rows, 1, columns), target, what)
    target:zero_()
    assert.is_false(frame:any(), what)
  end

  before_each(function()
    wick.manual_seed(8)
  end)

  it("are right around a square of vectors and a block", function()
    for _, dtype in ipairs { "int16", "float32", "float64" } do
      for _, rows in ipairs { 7, 8, 9, 15, 16, 17, 63, 65, 256, 257 } do
        for _, columns in ipairs { 8, 17, 31, 64, 257 } do
          check(dtype, rows, columns, 1, 2)
        end
      end
    end
  end)

  it("are right from 4 MiB on, whether or not the target has whole cache lines", function()
    for _, dtype in ipairs { "float32", "float64" } do
      local columns = 4 * MIB // SIZES[dtype] // 1024
      for _, case in ipairs {
        { 1024, columns, 0, 0 },
        { 1040, columns + 7, 16, 16 }, -- a part of a square is left at the end of each band
        { 1024, columns, 1, 15 }, -- the target starts within a line
        { 1024, columns, 0, 1 }, -- its later rows do
        { 1031, columns, 0, 9 }, -- its rows end within one
      } do
        for _, count in ipairs { 1, 3 } do
          inputs.with_threads(count, check, dtype, table.unpack(case))
        end
      end
    end
  end)
end)
