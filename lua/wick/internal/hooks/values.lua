--- Hooks that see a tensor's values. Each gives the tensor back, so gradients go through.

local check = require "wick.internal.check"
local list = require "wick.internal.hooks.list"
local private = require("wick.core").private

local values = {}

--- Under vmap, once for each example, as in the loop that it stands for.
---@param tensor wick.Tensor
---@param fn fun(value: wick.Tensor)
local function each_value(tensor, fn)
  local value = tensor:detach()
  local level, size = private.level_of(value)
  if not level then
    fn(value)
    return
  end
  local batch = private.lower(level, value)
  for i = 1, size do
    each_value(batch[i], fn)
  end
end

---@param where string
---@param tensor any
local function check_self(where, tensor)
  if not check.tensor.accepts(tensor) then
    check.fail(where, "needs a tensor; a method is called with a colon, as in x:%s()", where)
  end
end

---@param tensor wick.Tensor
---@return string
local function layout_of(tensor)
  if tensor:is_contiguous() then
    return "contiguous (row-major)"
  elseif tensor.T:is_contiguous() then
    return "transposed (column-major)"
  end
  for dim, stride in ipairs(tensor:stride()) do
    if stride == 0 and tensor:size(dim) > 1 then
      return "broadcast"
    end
  end
  return "strided"
end

--- Prints the prefix, the values, the shape, the strides and the layout.
---@param tensor wick.Tensor
---@param prefix? any
---@return wick.Tensor
function values.show(tensor, prefix)
  check_self("show", tensor)
  each_value(tensor, function(value)
    if prefix ~= nil then
      print(prefix)
    end
    print(tostring(value))
    print(("strides=[%s], layout=%s"):format(table.concat(value:stride(), ", "), layout_of(value)))
  end)
  return tensor
end

--- Prints the prefix on a line of its own, and the shape.
---@param tensor wick.Tensor
---@param prefix? any
---@return wick.Tensor
function values.show_shape(tensor, prefix)
  check_self("show_shape", tensor)
  if prefix ~= nil then
    print(prefix)
  end
  print(check.shape_text(tensor))
  return tensor
end

--- Prints the label alone, to show that the program got here.
---@param tensor wick.Tensor
---@param label any
---@return wick.Tensor
function values.print(tensor, label)
  check_self("print", tensor)
  if label == nil then
    check.fail("print", "needs a label; for the values, use show() or print(x)")
  end
  print(label)
  return tensor
end

--- Calls a hook with a copy of the values.
---@param tensor wick.Tensor
---@param hook function|table
---@return wick.Tensor
function values.hook(tensor, hook)
  check_self("hook", tensor)
  local fn = list.as_function("hook", hook)
  each_value(tensor, function(value)
    fn(value:clone())
  end)
  return tensor
end

return values
