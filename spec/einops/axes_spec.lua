-- The methods that einops asks of any object, as tensors have them.

local einops = require "spec.support.einops"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local function permutations(rank)
  if rank == 0 then
    return { {} }
  end
  local all = {}
  for _, shorter in ipairs(permutations(rank - 1)) do
    for place = 1, rank do
      all[#all + 1] = { table.unpack(shorter) }
      table.insert(all[#all], place, rank)
    end
  end
  return all
end

--- Every list of positive lengths that sum to the rank.
local function groupings(rank)
  local all = rank == 0 and { {} } or {}
  for first = 1, rank do
    for _, rest in ipairs(groupings(rank - first)) do
      all[#all + 1] = { first, table.unpack(rest) }
    end
  end
  return all
end

--- The shape of the groups of `x`, and its strides if each group steps evenly through memory.
local function merged(x, lengths)
  local extents, own = x.shape, x:stride()
  local shape, strides, is_even, last = {}, {}, true, 0
  for g, length in ipairs(lengths) do
    shape[g], last = 1, last + length
    for d = last, last - length + 1, -1 do
      if extents[d] > 1 then
        strides[g] = strides[g] or own[d]
        is_even = is_even and own[d] == strides[g] * shape[g]
      end
      shape[g] = shape[g] * extents[d]
    end
  end
  return shape, is_even and strides or nil
end

--- The stride of each dimension that is longer than 1.
local function row_major(shape)
  local strides, step = {}, 1
  for d = #shape, 1, -1 do
    strides[d], step = shape[d] > 1 and step or nil, step * shape[d]
  end
  return strides
end

local function assert_composes(x, dims, lengths, layout)
  local permuted = x:permute(dims)
  local shape, strides = merged(permuted, lengths)
  local y = x:permute_and_compose(dims, shape, lengths)
  local function check(holds, aspect)
    if not holds then
      local call = ("[%s], dims %s, lengths %s"):format(
        table.concat(x.shape, ", "),
        table.concat(dims, " "),
        table.concat(lengths, " ")
      )
      error(("wrong %s for %s %s"):format(aspect, layout, call))
    end
  end
  local expected = permuted:reshape(shape)
  check(y:equal(expected) and y:tobytes() == permuted:tobytes(), "values")

  local dense = row_major(shape)
  local is_view = strides and (#shape ~= 2 or strides[1] == dense[1] and strides[2] == dense[2])
  check(y:shares_storage(x) == (is_view or x:numel() == 0), "sharing")
  for d, stride in pairs(x:numel() == 0 and {} or is_view and strides or dense) do
    check(y:stride()[d] == stride, "strides")
  end

  local options = { grad_outputs = inputs.counting(table.unpack(shape)):to "cpu" }
  local gradient = wick.autograd.grad(y, { x }, options)[1]
  check(gradient:equal(wick.autograd.grad(expected, { x }, options)[1]), "gradient")
end

describe("permute_and_compose", function()
  for _, shape in ipairs {
    {},
    { 3 },
    { 0 },
    { 2, 3 },
    { 1, 3 },
    { 2, 3, 4 },
    { 3, 1, 2 },
    { 2, 0, 3 },
    { 2, 3, 4, 5 },
    { 2, 1, 2, 1 },
    { 1, 3, 0, 2 },
  } do
    it(("is permute then reshape in all ways on [%s]"):format(table.concat(shape, ", ")), function()
      local rank = #shape
      local all_lengths = groupings(rank)
      all_lengths[#all_lengths + 1] = { 0, rank }
      all_lengths[#all_lengths + 1] = { rank // 2, 0, rank - rank // 2 }
      local leaf = support.leaf(inputs.counting(table.unpack(shape))):to "cpu"
      for _, layout in ipairs(inputs.keys(inputs.layouts)) do
        local x = inputs.layouts[layout](leaf)
        for _, dims in ipairs(permutations(rank)) do
          for _, lengths in ipairs(all_lengths) do
            assert_composes(x, dims, lengths, layout)
          end
        end
      end
    end)
  end

  it("has the right first and second gradients, as a view and as a copy", function()
    wick.manual_seed(1)
    for _, call in ipairs {
      { { 3, 1, 2 }, { 2, 6 }, { 1, 2 } },
      { { 3, 1, 2 }, { 2, 1, 6 }, { 1, 0, 2 } },
      { { 2, 1, -1 }, { 12 }, { 3 } },
    } do
      gradients.assert_right(function(x)
        return x:permute_and_compose(table.unpack(call))
      end, { inputs.random { 2, 3, 2 } })
    end
  end)

  it("gives rearrange the layouts that are promised", function()
    local function layout(pattern, shape)
      local x = wick.zeros(shape, { backend = "cpu" })
      local y = x:rearrange(pattern)
      return y:shares_storage(x), y:stride()
    end
    assert.same({ true, { 105, 1, 35 } }, { layout("n c h w -> n (h w) c", { 2, 3, 5, 7 }) })
    assert.same({ true, { 20, 1, 60 } }, { layout("a b .. -> b (..) a", { 2, 3, 4, 5 }) })
    assert.is_true((layout("a b .. -> b (..) a", { 2, 3 })))
    assert.is_true((layout("a .. -> (..) a", { 5 })))
    assert.is_true((layout("a b c -> c (b a)", { 2, 0, 4 })))
    assert.same({ false, { 6, 1 } }, { layout("a b c -> c (a b)", { 2, 3, 4 }) })
  end)

  for _, dtype in ipairs { "uint8", "int16", "int32", "int64" } do
    it("copies large tensors of " .. dtype .. " at odd extents, on any threads", function()
      wick.manual_seed(1)
      local pool = wick.randint(0, 255, { 300000 }, { dtype = dtype, backend = "cpu" })
      for _, case in ipairs {
        { { 515, 511 }, { 2, 1 }, { 1, 1 } },
        { { 3, 90001 }, { 2, 1 }, { 2 } },
        { { 130003, 2 }, { 2, 1 }, { 2 } },
        { { 7, 3, 65, 191 }, { 1, 3, 4, 2 }, { 1, 3 } },
        { { 131, 2, 1009 }, { 3, 1, 2 }, { 1, 2 } },
        { { 331, 263, 3 }, { 2, 1, 3 }, { 2, 1 } },
        { { 5, 67, 13, 63 }, { 4, 3, 2, 1 }, { 2, 2 } },
        { { 127, 2, 513, 2 }, { 2, 4, 1, 3 }, { 2, 1, 1 } },
      } do
        local extents, dims, lengths = table.unpack(case)
        local dense = pool:narrow(1, 2, wick.empty(extents):numel()):reshape(extents)
        local expected = dense:to("reference"):permute(dims):contiguous():tobytes()
        local shape = merged(dense:permute(dims), lengths)
        for _, run in ipairs {
          { "contiguous", 1 },
          { "contiguous", 3 },
          { "padded", 2 },
          { "strided", 2 },
        } do
          local x, count = inputs.layouts[run[1]](dense), run[2]
          local y = inputs.with_threads(count, x.permute_and_compose, x, dims, shape, lengths)
          local what = ("%s [%s], %d threads"):format(run[1], table.concat(extents, ", "), count)
          assert.is_true(y:is_contiguous() and not y:shares_storage(x), what)
          assert.is_true(y:tobytes() == expected, what)
        end
      end
    end)
  end
end)

describe("reduce_axes", function()
  it("reduces from the last dimension on, however they are listed", function()
    for _, axes in ipairs { { { 1, "max" }, { 3, "sum" } }, { { -1, "sum" }, { 1, "max" } } } do
      einops.assert_same_function(function(x)
        return x:sum(3):amax(1)
      end, function(x)
        return x:reduce_axes(axes)
      end, { { 2, 3, 2 } }, "reduce_axes")
    end
  end)

  it("keeps the values for an empty list", function()
    assert.same({ 1, 2 }, inputs.counting(2):reduce_axes({}):totable())
  end)
end)

describe("add_axes", function()
  it("repeats along new dimensions, at their positions in the result", function()
    einops.assert_same_function(function(x)
      return x:unsqueeze(2):tile(2, 1, 4, 1)
    end, function(x)
      return x:add_axes(4, { { 3, 4 }, { 1, 2 } })
    end, { { 3, 2 } }, "add_axes")
  end)

  it("gives a view", function()
    local x = inputs.counting(3)
    local y = x:add_axes(2, { { 1, 4 } })
    assert.is_true(y:shares_storage(x))
    assert.same({ 0, 1 }, y:stride())
  end)
end)

for method, refusals in pairs {
  permute_and_compose = {
    { "dimension 1 twice", { 1, 1 }, { 4 }, { 2 } },
    { "permutation of all 2", { 2 }, { 3 }, { 1 } },
    { "counting starts at 1", { 1, 0 }, { 6 }, { 2 } },
    { "out of range", { 3, 1 }, { 6 }, { 2 } },
    { "[1] must be counts that sum to the rank", { 2, 1 }, { 3 }, { 1 } },
    { "[2, 1] must be counts that sum to the rank", { 2, 1 }, { 6, 1 }, { 2, 1 } },
    { "[3, -1] must be counts that sum to the rank", { 2, 1 }, { 6, 1 }, { 3, -1 } },
    { "[3, 2], not [2, 3]", { 2, 1 }, { 2, 3 }, { 1, 1 } },
    { "[6], not [-1]", { 2, 1 }, { -1 }, { 2 } },
    { "[6], not [6, 1]", { 2, 1 }, { 6, 1 }, { 2 } },
  },
  reduce_axes = {
    { "'avg'", { { 1, "avg" } } },
    { "dimension 2 twice", { { 2, "sum" }, { -1, "max" } } },
    { "out of range", { { 3, "sum" } } },
    { "entry 1", { 1, "sum" } },
  },
  add_axes = {
    { "do not make rank 4", 4, { { 1, 2 } } },
    { "dimension 1 twice", 4, { { 1, 2 }, { 1, 2 } } },
    { "out of range", 3, { { 4, 2 } } },
    { "at least 0", 3, { { 1, -1 } } },
    { "at most 16", 17, {} },
  },
} do
  describe(method, function()
    it("refuses arguments that do not fit", function()
      local x = wick.zeros(2, 3)
      for _, refusal in ipairs(refusals) do
        support.assert_fails(function()
          x[method](x, table.unpack(refusal, 2))
        end, method .. ": ", refusal[1])
      end
    end)
  end)
end
