--- Tangents and gradients that a user gives in the same arrangement as the tensors they are for.

local check = require "wick.internal.check"
local tree = require "wick.internal.tree"
local wick = require "wick"

local mirror = {}

--- One value for a function's results: the only one, or a list of them.
---@param values table With the count in `n`.
---@return any
function mirror.as_one(values)
  if values.n <= 1 then
    return values[1]
  end
  return table.move(values, 1, values.n, 1, {})
end

--- A function's result as a tree of tensors. A number is a constant.
---@param where string
---@param value any
---@return any
function mirror.as_tensors(where, value)
  if type(value) == "number" then
    return wick.tensor(value)
  elseif not wick.is_tensor(value) and not tree.is_container(value) then
    check.fail(where, "the function must return a tensor, not %s", check.describe(value))
  end
  return value
end

--- As `tree.flatten`, for the float tensors alone.
---@param where string
---@param root any
---@return wick.Tensor[] tensors
---@return wick.internal.Path[] paths
function mirror.floats(where, root)
  return tree.select(where, root, wick.is_floating_point)
end

--- What `root` has for each of the tensors, in that tensor's dtype.
---@param where string
---@param noun string What messages call the root.
---@param root any
---@param tensors wick.Tensor[]
---@param paths wick.internal.Path[]
---@return wick.Tensor[]
function mirror.read(where, noun, root, tensors, paths)
  local found = {}
  for i, like in ipairs(tensors) do
    local value, is_at_end = tree.at(root, paths[i])
    if type(value) == "number" and is_at_end and like:numel() == 1 then
      value = wick.full(like.shape, value, { dtype = like.dtype, backend = like.backend })
    end
    local name = tree.path_text(noun, paths[i])
    if not is_at_end or not wick.is_tensor(value) then
      local given = is_at_end and check.describe(value) or "missing"
      check.fail(
        where,
        "%s must be a tensor of shape %s, and is %s",
        name,
        check.shape_text(like),
        given
      )
    elseif not check.same_shape(value, like) then
      local message = "%s must have shape %s, not %s"
      check.fail(where, message, name, check.shape_text(like), check.shape_text(value))
    end
    found[i] = value:to(like.dtype)
  end
  return found
end

return mirror
