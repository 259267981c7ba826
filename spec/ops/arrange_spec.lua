-- Repeating, shifting, triangles, diagonal matrices, differences, grids and index_add.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting = inputs.tensor, inputs.counting

local inf, nan, HUGE = math.huge, 0 / 0, 1 << 55
local M, V = counting(2, 3), counting(3)

-- The function, its arguments and the result.
local copies = {
  { "tile", { V, 2 }, { 1, 2, 3, 1, 2, 3 } },
  { "tile", { V, 2, 1 }, { { 1, 2, 3 }, { 1, 2, 3 } } },
  { "tile", { M.T, { 2 } }, { { 1, 4, 1, 4 }, { 2, 5, 2, 5 }, { 3, 6, 3, 6 } } },
  { "tile", { M, { 1, 1 } }, M:totable() },
  { "tile", { M, { 1, 0 } }, { {}, {} } },
  { "tile", { T(7), { 2 } }, { 7, 7 } },
  { "repeat_interleave", { M.T, 2 }, { 1, 1, 4, 4, 2, 2, 5, 5, 3, 3, 6, 6 } },
  { "repeat_interleave", { M, { 2 }, -1 }, { { 1, 1, 2, 2, 3, 3 }, { 4, 4, 5, 5, 6, 6 } } },
  { "repeat_interleave", { M, { 0, 2, 1 }, 2 }, { { 2, 2, 3 }, { 5, 5, 6 } } },
  { "repeat_interleave", { V, { 0, 0, 0 } }, {} },
  { "repeat_interleave", { V, 1 }, { 1, 2, 3 } },
  { "repeat_interleave", { T(7), 2 }, { 7, 7 } },
  { "roll", { M, 1 }, { { 6, 1, 2 }, { 3, 4, 5 } } },
  { "roll", { M, -1, 2 }, { { 2, 3, 1 }, { 5, 6, 4 } } },
  { "roll", { M, { 1, 4 }, { 1, -1 } }, { { 6, 4, 5 }, { 3, 1, 2 } } },
  { "roll", { V, { 1, 1 }, { 1, 1 } }, { 2, 3, 1 } },
  { "roll", { V, 0 }, { 1, 2, 3 } },
  { "roll", { V, math.mininteger }, { 3, 1, 2 } },
  { "tril", { M }, { { 1, 0, 0 }, { 4, 5, 0 } } },
  { "tril", { M, -1 }, { { 0, 0, 0 }, { 4, 0, 0 } } },
  { "tril", { M, math.maxinteger }, M:totable() },
  { "tril", { T { { 1, nan }, { 2, 3 } } }, { { 1, 0 }, { 2, 3 } } },
  { "triu", { M, 1 }, { { 0, 2, 3 }, { 0, 0, 6 } } },
  { "triu", { M, math.mininteger }, M:totable() },
  { "triu", { counting(2, 2, 2) }, { { { 1, 2 }, { 0, 4 } }, { { 5, 6 }, { 0, 8 } } } },
  { "diag", { T { inf, 2 } }, { { inf, 0 }, { 0, 2 } } },
  { "diag", { counting(2), -1 }, { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 2, 0 } } },
  { "diag", { T {}, 1 }, { { 0 } } },
  { "diag", { M, 1 }, { 2, 6 } },
  { "diag", { M, math.mininteger }, {} },
  { "diag_embed", { counting(2, 2) }, { { { 1, 0 }, { 0, 2 } }, { { 3, 0 }, { 0, 4 } } } },
  { "diag_embed", { counting(2, 2), 0, 1, 2 }, { { { 1, 3 }, { 0, 0 } }, { { 0, 0 }, { 2, 4 } } } },
  { "diag_embed", { T { 7 }, 1, 2, 1 }, { { 0, 0 }, { 7, 0 } } },
  { "diff", { M * M }, { { 3, 5 }, { 9, 11 } } },
  { "diff", { M * M, 1, 1 }, { { 15, 21, 27 } } },
  { "diff", { M * M, 2 }, { { 2 }, { 2 } } },
  { "diff", { V, 0, { prepend = V } }, { 1, 2, 3 } },
  { "diff", { V, math.maxinteger }, {} },
  { "diff", { V, { prepend = T { 5 }, append = T { 0, 9 } } }, { -4, 1, 1, -3, 9 } },
  { "diff", { wick.tensor { true, true, false, true } }, { false, true, true } },
  { "diff", { T({ 2, 1 }, "uint8") }, { 255 } },
  { "index_add", { V, 1, { 3, 1, 3 }, T { 10, 20, 30 } }, { 21, 2, 43 } },
  {
    "index_add",
    { M, -1, { 2 }, T { { 1 }, { 2 } }, { alpha = -2 } },
    { { 1, 0, 3 }, { 4, 1, 6 } },
  },
  { "index_add", { V, 1, {}, T {} }, { 1, 2, 3 } },
  { "index_add", { T(7), 1, { 1 }, T(2) }, 9 },
}

-- The function, its arguments and the shape of the result, which has no elements.
local empties = {
  { "tile", { wick.zeros(0, HUGE), 3, 2 }, { 0, 2 * HUGE } },
  { "tile", { M, 0, HUGE }, { 0, 3 * HUGE } },
  { "repeat_interleave", { wick.zeros(HUGE, 0), 2, 1 }, { 2 * HUGE, 0 } },
  { "roll", { wick.zeros(0, HUGE), 5, 2 }, { 0, HUGE } },
  { "tril", { wick.zeros(0, HUGE) }, { 0, HUGE } },
  { "diag_embed", { wick.zeros(HUGE, 0) }, { HUGE, 0, 0 } },
  { "diff", { wick.zeros(0, HUGE), HUGE - 1 }, { 0, 1 } },
  { "index_add", { wick.zeros(0, HUGE), 1, {}, wick.zeros(0, HUGE) }, { 0, HUGE } },
}

-- The function, its arguments, and what the error must show.
local refusals = {
  { "tile", { V, -1 }, "-1" },
  { "tile", { V, math.maxinteger }, "too large" },
  { "repeat_interleave", { V, -1 }, "-1" },
  { "repeat_interleave", { V, { 1, -1, 1 } }, "negative" },
  { "repeat_interleave", { V, { 1, 2 } }, "[2]" },
  { "repeat_interleave", { V, 1.5 }, "1.5" },
  { "repeat_interleave", { V, V }, "float64" },
  { "repeat_interleave", { V, { math.maxinteger, math.maxinteger, 3 } }, "too large" },
  { "roll", { M, { 1, 1 } }, "a shift for each" },
  { "roll", { M, 1, 0 }, "counting starts at 1" },
  { "tril", { V }, "[3]" },
  { "diag", { counting(2, 2, 2) }, "diag_embed" },
  { "diag", { V, math.mininteger }, "too large" },
  { "diag_embed", { M, 0, 3, -1 }, "dimension 3" },
  { "diag_embed", { M, 0, 4 }, "out of range" },
  { "diff", { V, -1 }, "-1" },
  { "diff", { T(7) }, "rank 0" },
  { "diff", { M, { prepend = V } }, "[3]" },
  { "meshgrid", { {} }, "at least one" },
  { "meshgrid", { { V, M } }, "[2, 3]" },
  { "meshgrid", { { V }, { indexing = "yx" } }, "'xy'" },
  { "index_add", { V, 1, { 0 }, T { 1 } }, "counting starts at 1" },
  { "index_add", { V, 1, { 4 }, T { 1 } }, "size 3" },
  { "index_add", { M, 1, { 1 }, M }, "[1, 3]" },
  { "index_add", { V, 1, { { 1 } }, T { 1 } }, "[1, 1]" },
  { "index_add", { V:long(), 1, { 1, 2, 3 }, V }, "int64" },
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

--- A nested table with `element(i, j)` in row i and column j.
local function matrix(rows, columns, element)
  local result = {}
  for i = 1, rows do
    result[i] = {}
    for j = 1, columns do
      result[i][j] = element(i, j)
    end
  end
  return result
end

--- Calls `check` with random matrices in every layout: as a tensor, as a table, and their sizes.
local function for_random_matrices(check)
  wick.manual_seed(1)
  for _, layout in ipairs(inputs.keys(inputs.layouts)) do
    for _, shape in ipairs { { 1, 1 }, { 1, 6 }, { 5, 1 }, { 4, 7 }, { 17, 9 } } do
      local x = inputs.layouts[layout](inputs.random(shape, "int32"))
      check(x, x:totable(), shape[1], shape[2])
    end
  end
end

local function draw(low, high)
  return wick.randint(low, high, {}):item()
end

describe("the arranging function", function()
  each(copies, "gives a new tensor", function(call, expected, input)
    assert.same(expected, call():totable())
    assert.equal(input.dtype, call().dtype)
    assert.is_false(call():shares_storage(input))
  end)

  each(empties, "needs no memory for an empty result", function(call, shape)
    assert.same(shape, call().shape)
  end)

  each(refusals, "refuses what does not fit", function(call, text, _, name)
    support.assert_fails(call, name, text)
  end)

  it("tile, repeat_interleave and roll move each element where a loop does", function()
    for_random_matrices(function(x, data, rows, columns)
      local down, across = draw(-20, 20), draw(1, 3)
      local tiled = matrix(rows * 2, columns * across, function(i, j)
        return data[(i - 1) % rows + 1][(j - 1) % columns + 1]
      end)
      local repeated = matrix(rows, columns * across, function(i, j)
        return data[i][(j - 1) // across + 1]
      end)
      local rolled = matrix(rows, columns, function(i, j)
        return data[(i - 1 - down) % rows + 1][(j - 1 - across) % columns + 1]
      end)
      assert.same(tiled, x:tile(2, across):totable())
      assert.same(repeated, x:repeat_interleave(across, 2):totable())
      assert.same(rolled, x:roll({ down, across }, { 1, 2 }):totable())
    end)
  end)

  it("repeat_interleave gives each slice as often as its count says", function()
    for_random_matrices(function(x, data, rows)
      local counts, expected = wick.randint(0, 3, { rows }), {}
      for i, count in ipairs(counts:totable()) do
        for _ = 1, count do
          expected[#expected + 1] = data[i]
        end
      end
      assert.same(expected, x:repeat_interleave(counts, 1):totable())
    end)
  end)

  it("tile refuses a result that is too large before it copies anything", function()
    wick.reset_peak_memory()
    local before = wick.memory().peak
    support.assert_fails(function()
      return M:tile(1 << 45, 1 << 18)
    end, "tile", "too large")
    assert.is_true(wick.memory().peak - before < 1 << 16)
  end)

  it("tril and triu part a matrix at any diagonal", function()
    for_random_matrices(function(x, data, rows, columns)
      local diagonal = draw(-rows, columns)
      local lower = matrix(rows, columns, function(i, j)
        return j - i <= diagonal and data[i][j] or 0
      end)
      assert.same(lower, x:tril(diagonal):totable())
      assert.same(data, (x:tril(diagonal) + x:triu(diagonal + 1)):totable())
    end)
  end)

  it("tril passes no gradient to what it drops, not even an infinite one", function()
    gradients.assert_equal({ { { 0.5, 0 }, { 0.25, 0.5 } } }, function(x)
      return x:tril():sqrt()
    end, { { { 1, 9 }, { 4, 1 } } })
  end)

  it("tril_ and triu_ write through a view", function()
    local x = counting(3, 3)
    local view = x.T
    assert.equal(view, view:tril_())
    assert.same({ { 1, 2, 3 }, { 0, 5, 6 }, { 0, 0, 9 } }, x:totable())
    assert.same({ { 0, 2, 3 }, { 0, 0, 6 }, { 0, 0, 0 } }, x:triu_(1):totable())
  end)

  it("diff promotes what is put before and after", function()
    inputs.assert_match(T { 0.5, 1, 1 }, V:long():diff { prepend = T { 0.5 } })
    inputs.assert_match(T { 1, 1, 4 }, V:diff { append = T({ 7 }, "int64") })
  end)

  it("meshgrid gives a list of views, with the first two dimensions exchanged for 'xy'", function()
    local rows, columns = table.unpack(wick.meshgrid { T { 7, 8 }, V })
    assert.same({ { 7, 7, 7 }, { 8, 8, 8 } }, rows:totable())
    assert.same({ { 1, 2, 3 }, { 1, 2, 3 } }, columns:totable())
    assert.is_true(columns:shares_storage(V))
    local grid = wick.meshgrid(T { 7, 8 }, V, T(9), { indexing = "xy" })
    assert.equal(3, #grid)
    assert.same({ 3, 2, 1 }, grid[3].shape)
    assert.same({ 7, 8, 7, 8, 7, 8 }, inputs.values(grid[1]))
    assert.same({ 1, 1, 2, 2, 3, 3 }, inputs.values(grid[2]))
    assert.same({ 1, 2, 3 }, wick.meshgrid({ V }, { indexing = "xy" })[1]:totable())
  end)

  it("index_add adds each slice where a loop does", function()
    for_random_matrices(function(x, data, rows, columns)
      local index, source = wick.randint(1, columns, { 9 }), inputs.random({ rows, 9 }, "int32")
      for i, row in ipairs(source:totable()) do
        for k, j in ipairs(index:totable()) do
          data[i][j] = data[i][j] + 3 * row[k]
        end
      end
      assert.same(data, x:index_add(2, index, source, { alpha = 3 }):totable())
    end)
  end)

  it("index_add_ reads its source and index before it writes", function()
    local x = T({ 2, 3, 1 }, "int64")
    assert.equal(x, x:index_add_(1, x, x))
    assert.same({ 3, 5, 4 }, x:totable())
  end)

  it("index_add_ changes nothing if an index is out of range", function()
    local x = counting(3)
    support.assert_fails(function()
      x:index_add_(1, { 1, 9 }, T { 1, 1 })
    end, "index_add_", "9")
    assert.same({ 1, 2, 3 }, x:totable())
  end)
end)
