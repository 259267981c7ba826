--- A deep copy of a module.

local members = require "wick.internal.members"
local settings = require "wick.internal.graph.settings"
local tree = require "wick.internal.tree"
local wick = require "wick"

---@param tensor wick.Tensor
---@return wick.Tensor
local function copy_of_tensor(tensor)
  local values = tensor:detach():clone()
  return members.is_parameter(tensor) and members.new_parameter(values, tensor.requires_grad)
    or values
end

---@param value any
---@param copies table What has been copied so far, so that what was shared is shared again.
---@return any
local function copy_of(value, copies)
  if copies[value] then
    return copies[value]
  elseif wick.is_tensor(value) then
    copies[value] = copy_of_tensor(value)
  elseif members.is_module(value) then
    local copy = setmetatable({ training = value.training }, getmetatable(value))
    copies[value] = copy
    members.add_module(copy)
    settings.declare_like(copy, value)
    for _, key in ipairs(members.keys_of(value)) do
      members.set(copy, key, copy_of(value[key], copies), members.role_of(value, key))
    end
  elseif tree.is_container(value) then
    copies[value] = {}
    for key, item in pairs(value) do
      copies[value][key] = copy_of(item, copies)
    end
  end
  return copies[value] or value
end

--- The copy has its own tensors, and neither gradients nor hooks.
---@param module wick.nn.Module
---@return wick.nn.Module
return function(module)
  return copy_of(module, {})
end
