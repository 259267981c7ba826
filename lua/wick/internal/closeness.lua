--- Whether two tensors, or two tables of them, have nearly the same values, and if not, why.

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

--- Lua data takes the dtype of a float tensor that it is compared with.
---@param value any
---@param other any
---@return wick.Tensor
local function as_tensor(value, other)
  if wick.is_tensor(value) then
    return value:detach():to "cpu"
  end
  local dtype = wick.is_tensor(other) and other:is_floating_point() and other.dtype or "float64"
  return wick.tensor(value, { dtype = dtype, backend = "cpu" })
end

---@param actual wick.Tensor
---@param expected wick.Tensor
---@param is_close wick.Tensor
---@return string
local function worst_text(actual, expected, is_close)
  local errors = (actual:double() - expected:double()):abs():nan_to_num(math.huge, math.huge)
  local position = errors:masked_fill(is_close, -1):argmax():item()
  local index, offset = {}, position - 1
  for dim = actual.ndim, 1, -1 do
    index[dim], offset = offset % actual:size(dim) + 1, offset // actual:size(dim)
  end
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

---@param where string
---@param actual any
---@param expected any
---@param options? table
---@return string? difference
return function(where, actual, expected, options)
  if options ~= nil and not check.is_options(options) then
    check.fail(where, "options go by name, in a table such as { atol = 1e-5 }")
  end
  options = check.arguments(where, params, options)
  local paths = select(2, tree.flatten(where, { [1] = expected }))
  for _, path in ipairs((select(2, tree.flatten(where, { [1] = actual })))) do
    paths[#paths + 1] = not wick.is_tensor((tree.at({ expected }, path))) and path or nil
  end
  for _, path in ipairs(paths[1] and paths or { { 1 } }) do
    local given, has_given = tree.at({ actual }, path)
    local wanted, has_wanted = tree.at({ expected }, path)
    local difference = (given == nil or not has_given) and "the value is missing"
      or (wanted == nil or not has_wanted) and "no value was expected"
      or compare_values(given, wanted, options)
    if difference then
      return path[2]
          and ("%s: %s"):format(tree.path_text("entry", { table.unpack(path, 2) }), difference)
        or difference
    end
  end
  return nil
end
