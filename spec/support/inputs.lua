-- Inputs for the specs of ops, and the comparison of the backends on them.

local assert = require "luassert"
local support = require "spec.support"
local wick = require "wick"

local inputs = {}

local inf, nan = math.huge, 0 / 0

inputs.floats = { "float16", "bfloat16", "float32", "float64" }
inputs.integers = { "uint8", "int8", "int16", "int32", "int64" }
inputs.dtypes = {
  "bool",
  "uint8",
  "int8",
  "int16",
  "int32",
  "int64",
  "float16",
  "bfloat16",
  "float32",
  "float64",
}

--- How far two results may differ: a few roundings, or one where float32 does the computing.
inputs.tolerance = { float16 = 2 ^ -10, bfloat16 = 2 ^ -7, float32 = 2e-6, float64 = 1e-14 }

--- Lengths on both sides of every vector width, and of one and two tiles.
inputs.lengths = { 0, 1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 63, 65, 511, 512, 513, 1025 }

--- The keys of a table, in order.
function inputs.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

--- A tensor from Lua data, in float64 unless told.
function inputs.tensor(data, dtype)
  return wick.tensor(data, { dtype = dtype or "float64" })
end

--- The elements, in one list.
function inputs.values(tensor)
  return tensor:detach():flatten():totable()
end

--- 1, 2, 3, ... in a shape, in float64.
function inputs.counting(...)
  local count = 1
  for _, extent in ipairs { ... } do
    count = count * extent
  end
  return wick.range(1, count, { dtype = "float64" }):reshape { ... }
end

--- Floats between the bounds, or integers up to 9 in size, of which none is 0 if `low` is positive.
function inputs.random(shape, dtype, low, high)
  dtype, low = dtype or "float64", low or -2
  if inputs.tolerance[dtype] then
    return wick.uniform(shape, low, high or 2, { dtype = dtype })
  elseif dtype == "bool" then
    return wick.rand(shape):lt(0.5)
  end
  return wick.randint(low > 0 and 1 or dtype == "uint8" and 0 or -9, 9, shape, { dtype = dtype })
end

--- A float tensor with a share of its elements replaced by NaN, infinities and zeros.
function inputs.with_specials(tensor, share)
  local specials = inputs.tensor({ nan, inf, -inf, 0.0, -0.0 }, tensor.dtype)
  local chosen = specials[wick.randint(1, #specials, tensor.shape)]
  return wick.rand(tensor.shape):lt(share):where(chosen, tensor)
end

--- Ways to lay a tensor out in memory. All but `broadcast` keep its values.
inputs.layouts = {
  contiguous = function(x)
    return x
  end,
  transposed = function(x)
    return x.T:contiguous().T
  end,
  strided = function(x)
    return wick.stack({ wick.ones_like(x), x }, -1):select(-1, 2)
  end,
  padded = function(x)
    return x.ndim == 0 and x or wick.cat({ x, x }, -1):narrow(-1, x:size(-1) + 1, x:size(-1))
  end,
  broadcast = function(x)
    return (x.ndim == 0 or #x == 0) and x or x:narrow(1, 1, 1):expand(x.shape)
  end,
}

--- Asserts equal dtypes and shapes, and values that are equal or, for floats, within a tolerance.
function inputs.assert_match(expected, actual, tolerance, what)
  local function describe(x)
    return ("%s [%s]"):format(x.dtype, table.concat(x.shape, ", "))
  end
  what = what or "tensor"
  if describe(expected) ~= describe(actual) then
    error(("%s: is %s, not %s"):format(what, describe(actual), describe(expected)), 2)
  elseif expected:tobytes() == actual:tobytes() then
    return
  elseif expected:is_floating_point() then
    support.assert_close(expected, actual, tolerance or inputs.tolerance[expected.dtype], what)
  else
    support.assert_close(expected, actual, 0, what)
    assert.same(expected:totable(), actual:totable(), what)
  end
end

--- Runs `fn` with so many threads, and gives its results.
function inputs.with_threads(count, fn, ...)
  local before = wick.get_num_threads()
  local _ <close> = setmetatable({}, {
    __close = function()
      wick.set_num_threads(before)
    end,
  })
  wick.set_num_threads(count)
  return fn(...)
end

--- Asserts that `fn` gives the same tensors on `cpu`, or another `backend`, as on `reference`.
--- Other options: `what`, `tolerance`, `layout` (a name), `threads` (a list of counts), and `may_refuse`,
--- which accepts an error if both backends raise the same.
function inputs.assert_backends_agree(fn, tensors, options)
  local layout = options.layout or "contiguous"
  local function run(backend)
    local placed = {}
    for i, tensor in ipairs(tensors) do
      placed[i] = inputs.layouts[layout](tensor:to(backend):clone())
    end
    return { pcall(fn, table.unpack(placed)) }
  end
  local expected = run "reference"
  for _, count in ipairs(options.threads or { 1 }) do
    local actual = inputs.with_threads(count, run, options.backend or "cpu")
    local what = ("%s, %s [%s], %s, %d threads"):format(
      options.what,
      tensors[1].dtype,
      table.concat(tensors[1].shape, ", "),
      layout,
      count
    )
    if expected[1] and actual[1] then
      for i = 2, math.max(#expected, 2) do
        inputs.assert_match(expected[i], actual[i], options.tolerance, what)
      end
    elseif not (options.may_refuse and expected[2] == actual[2]) then
      error(("%s:\nreference: %s\nthe other: %s"):format(what, expected[2], actual[2]), 2)
    end
  end
end

return inputs
