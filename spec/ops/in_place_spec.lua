local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting = inputs.tensor, inputs.counting

describe("the in-place form", function()
  local row, mask = T { 0.5, 1, 2 }, wick.tensor { true, false, true }
  local index = { { 3, 3 }, { 1, 2 } }
  local groups = {
    {
      [[abs neg sign ceil floor round trunc exp exp2 expm1 log log2 log10 log1p sqrt rsqrt square
        reciprocal sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sigmoid relu erf erfc
        lgamma digamma logical_not nan_to_num]],
    },
    {
      [[add sub mul div floor_divide remainder pow atan2 hypot maximum minimum logaddexp xlogy eq ne
        lt le gt ge logical_and logical_or logical_xor]],
      row,
    },
    { "add sub mul div pow", 2 },
    { "add sub", row, { alpha = 3 } },
    { "clamp lerp", row, 1.5 },
    { "masked_fill", mask, 7 },
    { "scatter scatter_add", 2, index, counting(2, 2) },
    {
      "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift",
      T({ 1, 2, 3 }, "int64"),
      dtype = "int16",
    },
    { "bitwise_not", dtype = "uint8" },
  }

  for i, group in ipairs(groups) do
    for name in group[1]:gmatch "%S+" do
      it(("%s_ writes the result into its own elements only (%d)"):format(name, i), function()
        for _, step in ipairs { 1, 2 } do
          local whole = (counting(3, 6) / 4):to(group.dtype or "float64")
          local part = { { 2, 3 }, { 2, 2 + 2 * step, step } }
          local target, expected = whole[part], whole:clone()
          expected[part] = wick[name](target, table.unpack(group, 2))
          assert.equal(target, target[name .. "_"](target, table.unpack(group, 2)))
          inputs.assert_match(expected, whole, 0)
        end
      end)
    end
  end

  it("copy_ broadcasts and converts, and fill_ and zero_ write through a view", function()
    local x = wick.zeros({ 2, 3 }, { dtype = "int32" })
    assert.same({ { 0, 1, 2 }, { 0, 1, 2 } }, x:copy_(row):totable())
    x.T[1]:fill_(7)
    x[2]:zero_()
    assert.same({ { 7, 1, 2 }, { 0, 0, 0 } }, x:totable())
  end)

  it("keeps the target's dtype", function()
    inputs.assert_match(T({ 1.5, 2, 3 }, "float16"), T({ 1, 1, 1 }, "float16"):add_(row), 0)
    inputs.assert_match(T({ 44 }, "uint8"), T({ 200 }, "uint8"):add_(T({ 100 }, "int64")))
  end)

  it("gives the out-of-place result where source and target overlap", function()
    local overlaps = {
      function(x)
        return x, x
      end,
      function(x)
        return x, x.T
      end,
      function(x)
        return x, x[1]
      end,
      function(x)
        return x, x[{ 2, 2 }]
      end,
      function(x)
        return x:flatten()[{ { 2, -1 } }], x:flatten()[{ { 1, -2 } }]
      end,
      function(x)
        return x:flatten()[{ { 1, -2 } }], x:flatten()[{ { 2, -1 } }]
      end,
    }
    for _, overlap in ipairs(overlaps) do
      local target, source = overlap(counting(37, 37))
      local expected = target * source
      inputs.assert_match(expected, target:mul_(source), 0)
      target, source = overlap(counting(37, 37))
      expected = source:expand(target.shape):clone()
      inputs.assert_match(expected, target:copy_(source), 0)
    end
    local x = counting(3)
    assert.same({ 4, 3, 5 }, x:scatter_add_(1, { 2, 3, 1 }, x):totable())
  end)

  -- What is refused, the write to a vector of integers, and what the error must show.
  for _, case in ipairs {
    {
      "a float result in integers",
      function(x)
        x:div_(2)
      end,
      "int64",
    },
    {
      "a result that is larger",
      function(x)
        x:add_(counting(2, 3):long())
      end,
      "[2, 3]",
    },
    {
      "a broadcast target",
      function(x)
        x:expand(2, 3):add_(1)
      end,
      "broadcast",
    },
    {
      "a late zero divisor",
      function(x)
        x:floor_divide_(T({ 2, 2, 0 }, "int64"))
      end,
      "zero",
    },
    {
      "a late bad index",
      function(x)
        x:scatter_(1, { 1, 9 }, 0)
      end,
      "9",
    },
    {
      "a number too large",
      function(x)
        x:fill_(1e30)
      end,
      "int64",
    },
    {
      "a source with a gradient",
      function(x)
        x:copy_(support.leaf(1))
      end,
      "no_grad",
    },
  } do
    it(("refuses %s, and changes nothing"):format(case[1]), function()
      local x = T({ 4, 5, 6 }, "int64")
      support.assert_fails(function()
        case[2](x)
      end, case[3])
      assert.same({ 4, 5, 6 }, x:totable())
    end)
  end
end)
