--- Runs einops on any object that has a shape and the methods that a plan calls. The engine makes
--- the plans, and itself runs those for tensors, unless their reduction is a function.

local check = require "wick.internal.check"
local core = require "wick.core"

---@class wick.internal.Step
---@field method string
---@field [integer] any Its arguments.

---@param name string
---@param object any
---@param key string
---@return any
local function member(name, object, key)
  local can_index = type(object) == "table" or type(object) == "userdata" and getmetatable(object)
  if not can_index then
    local wanted = "a tensor, a list of tensors, or an object with a shape"
    check.fail(name, "needs %s, not %s", wanted, check.describe(object))
  end
  return object[key]
end

---@param name string
---@param object any
---@param method string
---@param ... any
---@return any
local function call(name, object, method, ...)
  local fn = member(name, object, method)
  if not check.callable.accepts(fn) then
    check.fail(name, "this pattern needs the object to have a method '%s'", method)
  end
  local result = fn(object, ...)
  if result == nil then
    check.fail(name, "the object's method '%s' returned nothing", method)
  end
  return result
end

---@param before wick.Tensor
---@param after wick.Tensor
---@param dims integer[] In ascending order.
local function check_reduced(before, after, dims)
  local shape = before.shape
  for i = #dims, 1, -1 do
    table.remove(shape, dims[i])
  end
  local wanted, given = table.concat(shape, ", "), table.concat(after.shape, ", ")
  if wanted ~= given then
    check.fail("reduce", "the reduction must give shape [%s], not [%s]", wanted, given)
  end
end

---@param reduction function
---@param object any
---@param axes [integer, string][]
---@return any
local function reduce_by(reduction, object, axes)
  local dims = {}
  for i, axis in ipairs(axes) do
    dims[i] = axis[1]
  end
  local result = reduction(object, { table.unpack(dims) })
  if result == nil then
    check.fail("reduce", "the reduction returned nothing")
  elseif core.wick.is_tensor(object) and core.wick.is_tensor(result) then
    check_reduced(object, result, dims)
  end
  return result
end

---@param name string
---@param object any
---@param step wick.internal.Step
---@param reduction any
---@return any
local function take(name, object, step, reduction)
  if step.method == "reduce_axes" and type(reduction) == "function" then
    return reduce_by(reduction, object, step[1])
  elseif step.method == "permute_and_compose" and not member(name, object, step.method) then
    return call(name, call(name, object, "permute", step[1]), "reshape", step[2])
  end
  return call(name, object, step.method, table.unpack(step))
end

---@param name string The function that the user called.
---@param object any
---@param ... any The remaining arguments of that call.
---@return any
return function(name, object, ...)
  local shape = member(name, object, "shape")
  if shape == nil and type(object) == "table" and core.wick.is_tensor(rawget(object, 1)) then
    object = core.wick.stack(object)
    shape = object.shape
  elseif type(shape) ~= "table" then
    check.fail(name, "the object's shape must be a list of integers, not %s", check.describe(shape))
  end
  local answer = core.private["plan_" .. name](shape, ...)
  if name == "parse_shape" then
    return answer
  end
  for _, step in ipairs(answer) do
    object = take(name, object, step, (select(2, ...)))
  end
  return object
end
