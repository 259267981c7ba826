--- Whether two tensors, or two tables of them, have nearly the same values, and if not, why.

local attempt = require "wick.internal.attempt"
local check = require "wick.internal.check"
local tree = require "wick.internal.tree"
local wick = require "wick"

--- PyTorch's: `rtol` and `atol`. Other dtypes are compared exactly.
local tolerances = {
  float16 = { 1e-3, 1e-5 },
  bfloat16 = { 1.6e-2, 1e-5 },
  float32 = { 1.3e-6, 1e-5 },
  float64 = { 1e-7, 1e-7 },
}

local params = {
  { "rtol", check.amount, optional = true },
  { "atol", check.amount, optional = true },
  { "equal_nan", check.boolean, default = false },
  { "check_dtype", check.boolean, default = true },
}

--- Lua data takes the dtype of the tensor that it is compared with, as far as that can hold it.
---@param value any
---@param other any
---@return wick.Tensor
local function as_tensor(value, other)
  if wick.is_tensor(value) then
    return value:detach():to "cpu"
  end
  local exact = wick.tensor(value, { dtype = "float64", backend = "cpu" })
  if not wick.is_tensor(other) then
    return exact
  elseif other:is_floating_point() then
    local rounded = exact:to(other.dtype)
    return rounded:isinf():equal(exact:isinf()) and rounded or exact
  end
  local is_whole = exact:equal(exact:trunc()) and exact:abs():le(2 ^ 63):all()
  local fits, whole = attempt(wick.tensor, value, { dtype = "int64", backend = "cpu" })
  return is_whole and fits and whole or exact
end

---@param actual wick.Tensor
---@param expected wick.Tensor
---@param is_close wick.Tensor
---@return string
local function worst_text(actual, expected, is_close)
  local errors = (actual:double() - expected:double()):abs():nan_to_num(math.huge, math.huge)
  local index = check.index_in(errors:masked_fill(is_close, -1):argmax():item(), actual.shape)
  local text = "%d of %d elements differ; the worst, at [%s], is %s where %s was expected"
  return text:format(
    (~is_close):sum():item(),
    actual:numel(),
    table.concat(index, ", "),
    actual:get(index),
    expected:get(index)
  )
end

---@param given any
---@param wanted any
---@param options table
---@return string? difference
local function compare_values(given, wanted, options)
  local actual, expected = as_tensor(given, wanted), as_tensor(wanted, given)
  if not check.same_shape(actual, expected) then
    return ("the shape is %s where %s was expected"):format(
      check.shape_text(actual),
      check.shape_text(expected)
    )
  elseif
    options.check_dtype
    and wick.is_tensor(given)
    and wick.is_tensor(wanted)
    and actual.dtype ~= expected.dtype
  then
    return ("the dtype is %s where %s was expected; see check_dtype"):format(
      actual.dtype,
      expected.dtype
    )
  end
  local own, other = tolerances[actual.dtype] or { 0, 0 }, tolerances[expected.dtype] or { 0, 0 }
  local rtol, atol =
    options.rtol or math.max(own[1], other[1]), options.atol or math.max(own[2], other[2])
  local is_close = rtol + atol == 0 and not options.equal_nan and actual:eq(expected)
    or actual:double():isclose(expected:double(), rtol, atol, options.equal_nan)
  if is_close:all() then
    return nil
  end
  return ("%s (rtol %g, atol %g)"):format(worst_text(actual, expected, is_close), rtol, atol)
end

---@param a table
---@param b table
---@return any[]
local function keys_of_either(a, b)
  local keys = {}
  for key in pairs(a) do
    keys[#keys + 1] = key
  end
  for key in pairs(b) do
    keys[#keys + 1] = a[key] == nil and key or nil
  end
  table.sort(keys, tree.comes_before)
  return keys
end

local is_data = { number = true, boolean = true, table = true, userdata = true }

---@param actual any
---@param expected any
---@param options table
---@param path wick.internal.Path Is left where the difference is.
---@param matches table<table, table> The pairs of tables found close, since tables may be shared.
---@return string? difference
local function compare(actual, expected, options, path, matches)
  if actual == nil or expected == nil then
    return actual == nil and "the value is missing" or "no value was expected"
  elseif not is_data[type(actual)] or not is_data[type(expected)] then
    local text = "it is %s where %s was expected"
    return actual ~= expected and text:format(check.describe(actual), check.describe(expected))
      or nil
  elseif not tree.is_container(actual) or not tree.is_container(expected) then
    return compare_values(actual, expected, options)
  elseif matches[actual] and matches[actual][expected] then
    return nil
  elseif #path == tree.MAX_DEPTH then
    return "the tables are nested too deep, or contain themselves"
  end
  for _, key in ipairs(keys_of_either(actual, expected)) do
    path[#path + 1] = key
    local difference = compare(actual[key], expected[key], options, path, matches)
    if difference then
      return difference
    end
    path[#path] = nil
  end
  matches[actual] = matches[actual] or {}
  matches[actual][expected] = true
  return nil
end

---@param where string
---@param actual any
---@param expected any
---@param options? table
---@return string? difference
return function(where, actual, expected, options)
  if options ~= nil and not check.is_options(options) then
    check.fail(where, "options go by name, in a table such as { atol = 1e-5 }")
  end
  local path = {}
  local difference = compare(actual, expected, check.arguments(where, params, options), path, {})
  return difference and path[1] and ("%s: %s"):format(tree.path_text("entry", path), difference)
    or difference
end
