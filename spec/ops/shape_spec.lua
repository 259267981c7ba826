local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting = inputs.tensor, inputs.counting

local M = counting(2, 3)
local COLUMNS = { { 1, 4 }, { 2, 5 }, { 3, 6 } }
local cube = counting(2, 2, 2)

-- The function, its arguments and the result.
local views = {
  { "reshape", { M, 3, -1 }, { { 1, 2 }, { 3, 4 }, { 5, 6 } } },
  { "reshape", { M.T, { 3, 1, 2 } }, { { { 1, 4 } }, { { 2, 5 } }, { { 3, 6 } } } },
  { "flatten", { M }, { 1, 2, 3, 4, 5, 6 } },
  { "flatten", { cube, 2 }, { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } } },
  { "flatten", { cube, 1, 2 }, { { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 8 } } },
  { "flatten", { T(7) }, { 7 } },
  { "unflatten", { counting(6), 1, { -1, 3 } }, M:totable() },
  { "squeeze", { counting(1, 2, 1) }, { 1, 2 } },
  { "squeeze", { counting(1, 2, 1), -1 }, { { 1, 2 } } },
  { "squeeze", { M, 1 }, M:totable() },
  { "unsqueeze", { counting(2), 1 }, { { 1, 2 } } },
  { "unsqueeze", { counting(2), -1 }, { { 1 }, { 2 } } },
  { "permute", { cube, 3, 1, 2 }, { { { 1, 3 }, { 5, 7 } }, { { 2, 4 }, { 6, 8 } } } },
  { "movedim", { cube, 1, 3 }, { { { 1, 5 }, { 2, 6 } }, { { 3, 7 }, { 4, 8 } } } },
  { "movedim", { cube, { 1, 2 }, { 2, 1 } }, { { { 1, 2 }, { 5, 6 } }, { { 3, 4 }, { 7, 8 } } } },
  { "transpose", { M, 1, -1 }, COLUMNS },
  { "t", { M }, COLUMNS },
  { "expand", { counting(2, 1), 1, -1, 3 }, { { { 1, 1, 1 }, { 2, 2, 2 } } } },
  { "broadcast_to", { counting(2), { 2, 2 } }, { { 1, 2 }, { 1, 2 } } },
  { "narrow", { M, 2, 2, 2 }, { { 2, 3 }, { 5, 6 } } },
  { "narrow", { M, 1, -1, 1 }, { { 4, 5, 6 } } },
  { "narrow", { M, 2, 4, 0 }, { {}, {} } },
  { "select", { M, 2, -1 }, { 3, 6 } },
  { "diagonal", { M }, { 1, 5 } },
  { "diagonal", { M, 1 }, { 2, 6 } },
  { "diagonal", { M, -1 }, { 4 } },
  { "diagonal", { M, 3 }, {} },
  { "diagonal", { cube, 0, 1, 3 }, { { 1, 6 }, { 3, 8 } } },
  { "diagonal", { M, 1, 2, 1 }, { 4 } },
  { "detach", { M }, M:totable() },
}

local odd = wick.tensor { true, false, true }

local copies = {
  { "clone", { M.T }, COLUMNS },
  { "reshape", { M.T, -1 }, { 1, 4, 2, 5, 3, 6 } },
  { "flip", { M, 2 }, { { 3, 2, 1 }, { 6, 5, 4 } } },
  { "flip", { M, { 1, 2 } }, { { 6, 5, 4 }, { 3, 2, 1 } } },
  { "index_select", { M, 2, { 3, 1, -1 } }, { { 3, 1, 3 }, { 6, 4, 6 } } },
  { "index_select", { M, 1, {} }, {} },
  { "gather", { M, 2, { { 3, 3 }, { 1, 2 } } }, { { 3, 3 }, { 4, 5 } } },
  { "gather", { M, 1, { { 2, 1 } } }, { { 4, 2 } } },
  { "scatter", { M, 2, { { 3 }, { 1 } }, 0 }, { { 1, 2, 0 }, { 0, 5, 6 } } },
  { "scatter", { M, 1, { { 2, 1 } }, -M }, { { 1, -2, 3 }, { -1, 5, 6 } } },
  { "scatter", { M, 2, { { 1, 1, 1 } }, -M }, { { -3, 2, 3 }, { 4, 5, 6 } } },
  { "scatter_add", { M, 2, { { 1, 1, 3 }, { 2, 2, 2 } }, M }, { { 4, 2, 6 }, { 4, 20, 6 } } },
  { "masked_select", { M, odd }, { 1, 3, 4, 6 } },
  { "masked_select", { M.T, M.T:gt(2) }, { 4, 5, 3, 6 } },
  { "nonzero", { (M % 2).T }, { { 1, 1 }, { 2, 2 }, { 3, 1 } } },
  { "nonzero", { T { 0, 0 / 0, -0.0, 2 } }, { { 2 }, { 4 } } },
}

local parts = {
  { "split", { counting(5), 2 }, { { 1, 2 }, { 3, 4 }, { 5 } } },
  { "split", { M, { 1, 0, 2 }, 2 }, { { { 1 }, { 4 } }, { {}, {} }, { { 2, 3 }, { 5, 6 } } } },
  { "chunk", { counting(5), 2 }, { { 1, 2, 3 }, { 4, 5 } } },
  { "chunk", { counting(6), 4 }, { { 1, 2 }, { 3, 4 }, { 5, 6 } } },
  { "unbind", { M, -1 }, COLUMNS },
  { "unbind", { M }, M:totable() },
}

-- The function, its arguments, and what the error must show.
local refusals = {
  { "reshape", { M, 4, -1 }, "[2, 3]" },
  { "reshape", { M, -1, -1 }, "-1" },
  { "permute", { M, 1, 1 }, "1" },
  { "transpose", { M, 0, 1 }, "counting starts at 1" },
  { "expand", { M, 2, 4 }, "[2, 3]" },
  { "narrow", { M, 2, 3, 2 }, "size 3" },
  { "select", { M, 1, 3 }, "3" },
  { "split", { M, { 1, 1 }, 2 }, "3" },
  { "cat", { { M, M.T } }, "[3, 2]" },
  { "cat", { { M, M:long() } }, "int64" },
  { "stack", { { M, M:long() } }, "int64" },
  { "stack", { { M, M[1] } }, "[3]" },
  { "gather", { M, 2, { { 0 } } }, "counting starts at 1" },
  { "index_select", { M, 2, { 4 } }, "4" },
  { "index_select", { M, 2, T { 1 } }, "float64" },
  { "scatter", { M, 2, { { 4 } }, 0 }, "4" },
}

local function each(cases, claim, check)
  for i, case in ipairs(cases) do
    it(("%s %s (%d)"):format(case[1], claim, i), function()
      check(function()
        return wick[case[1]](table.unpack(case[2]))
      end, case[3], case[2][1], case[1])
    end)
  end
end

describe("the shape function", function()
  each(views, "gives a view", function(call, expected, input)
    assert.same(expected, call():totable())
    assert.is_true(call():shares_storage(input))
  end)

  each(copies, "gives a new tensor", function(call, expected, input)
    assert.same(expected, call():totable())
    assert.is_false(call():shares_storage(input))
  end)

  each(parts, "gives a list of views", function(call, expected, input)
    local list = call()
    assert.equal(#expected, #list)
    for i, part in ipairs(list) do
      assert.same(expected[i], part:totable())
      assert.is_true(part:shares_storage(input))
    end
  end)

  each(refusals, "refuses what does not fit", function(call, text, _, name)
    support.assert_fails(call, name, text)
  end)

  it("cat joins along a dimension, and stack along a new one", function()
    assert.same(
      { { 1, 2, 3 }, { 4, 5, 6 }, { 1, 2, 3 } },
      wick.cat({ M, counting(1, 3) }):totable()
    )
    assert.same({ { 1, 1, 2, 3 }, { 2, 4, 5, 6 } }, wick.cat({ counting(2, 1), M }, -1):totable())
    assert.same(M:totable(), wick.stack({ M[1], M[2] }):totable())
    assert.same(COLUMNS, wick.stack({ M[1], M[2] }, -1):totable())
  end)

  it("scatter_add sums 16-bit floats in a wider type", function()
    local ones = wick.ones({ 1024 }, { dtype = "bfloat16" })
    assert.equal(1024, T({ 0 }, "bfloat16"):scatter_add(1, ones:long(), ones):item())
  end)

  it("T reverses the dimensions, and mT exchanges the last two", function()
    assert.same({ { { 1, 5 }, { 3, 7 } }, { { 2, 6 }, { 4, 8 } } }, cube.T:totable())
    assert.same({ { { 1, 3 }, { 2, 4 } }, { { 5, 7 }, { 6, 8 } } }, cube.mT:totable())
  end)

  it("works at rank 16, and no higher", function()
    local x = counting(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3)
    assert.same({ 2, 8, 4, 10, 6, 12 }, inputs.values(x.T + x.T))
    assert.same({ 5, 7, 9 }, inputs.values(x:sum(1)))
    support.assert_fails(function()
      return x:unsqueeze(1)
    end, "16")
  end)
end)
