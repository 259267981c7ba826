--- Parameter groups: lists of parameters, each with options of its own.

local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"
local identify = require("wick.core").private.identify
local members = require "wick.internal.members"
local settings = require "wick.internal.graph.settings"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

local groups = {}

---@help wick.optim.Group
--- Some of an optimizer's parameters, with each of its options as a field that can be assigned.
--- > local group = wick.optim.Adam(nn.Linear(3, 2):parameters()).param_groups[1]
--- > #group.params, group.lr, group.betas[1]
---@class wick.optim.Group
---@field params wick.Tensor[] The parameters.
---@field lr number Their learning rate.
---@field initial_lr? number The rate before any schedule changed it.
---@field name? string Yours to give.
---@field [string] any The other options.
local Group = { __name = "wick.param_group" }

---@param where string
---@param name string
---@param list any
local function check_list(where, name, list)
  if members.is_module(list) or type(list) ~= "table" then
    check.fail(where, "needs a list of tensors, such as model:parameters()")
  end
  check.list(where, name, list)
end

---@param where string
---@param parameters any
---@param earlier wick.optim.Group[]
---@return wick.Tensor[] parameters One that was listed twice is there once.
local function read_parameters(where, parameters, earlier)
  check_list(where, "parameters", parameters)
  local unique, group_of = {}, {}
  for number, group in ipairs(earlier) do
    for _, parameter in ipairs(group.params) do
      group_of[identify(parameter)] = number
    end
  end
  for i, parameter in ipairs(parameters) do
    check.value(where, "parameter " .. i, check.tensor, parameter)
    local owner = group_of[identify(parameter)]
    if not parameter.is_leaf or not parameter:is_floating_point() then
      check.fail(where, "parameter %d must be a float tensor that was not computed from others", i)
    elseif not owner then
      group_of[identify(parameter)] = #earlier + 1
      unique[#unique + 1] = parameter
    elseif owner <= #earlier then
      check.fail(where, "parameter %d is already in group %d", i, owner)
    end
  end
  return unique
end

---@param where string
---@param algorithm wick.internal.Algorithm
---@param ... any
---@return table options
function groups.read_options(where, algorithm, ...)
  local options = check.arguments(where, algorithm.options, ...)
  if algorithm.settle then
    algorithm.settle(where, options)
  end
  return fields.assign(algorithm.options, {}, options)
end

--- A group to follow those that an optimizer has.
---@param where string
---@param optimizer wick.optim.Optimizer
---@param given any `params`, and the options that differ from the optimizer's defaults.
---@return wick.optim.Group
function groups.new(where, optimizer, given)
  if type(given) ~= "table" or members.is_module(given) or given.params == nil then
    check.fail(where, "a group is a table such as { params = model:parameters(), lr = 0.1 }")
  end
  local algorithm = optimizer._algorithm
  local named, keys = fields.assign(algorithm.options, {}, optimizer.defaults), { params = true }
  for key, value in pairs(given) do
    if type(key) ~= "string" then
      check.fail(where, "a group's parameters go under 'params', and its options by name")
    end
    named[key] = value
  end
  named.params, named.name, named.initial_lr = nil, nil, nil
  local group = groups.read_options(where, algorithm, named)
  local parameters = wick.is_tensor(given.params) and { given.params } or given.params
  group.params = read_parameters(where, parameters, optimizer.param_groups)
  check.value(where, "initial_lr", check.amount, given.initial_lr or 0)
  group.name, group.initial_lr = given.name, given.initial_lr
  for _, option in ipairs(algorithm.options) do
    keys[option[1]] = true
  end
  settings.declare(group, keys)
  return setmetatable(group, Group)
end

--- Gives a new optimizer its groups.
---@param optimizer wick.optim.Optimizer
---@param given any A list of parameters, or of groups.
function groups.fill(optimizer, given)
  local name, count = optimizer._algorithm.name, 0
  check_list(name, "parameters", given)
  local are_groups = type(given[1]) == "table"
  for i, group in ipairs(are_groups and given or { { params = given } }) do
    local where = are_groups and ("%s: group %d"):format(name, i) or name
    optimizer.param_groups[i] = groups.new(where, optimizer, group)
    count = count + #optimizer.param_groups[i].params
  end
  if count == 0 then
    check.fail(name, "there are no parameters to optimize in the list")
  end
end

--- Has a plan serve only while the groups are as now. Their options are settings, but a list among
--- those may be changed in place.
---@param optimizer wick.optim.Optimizer
function groups.depend_on(optimizer)
  local list = optimizer.param_groups
  for i = 1, #list + 1 do
    tracing.depend_on(list, i)
  end
  for _, group in ipairs(list) do
    tracing.depend_on(group.params, #group.params)
    tracing.depend_on(group.params, #group.params + 1)
    for _, option in ipairs(optimizer._algorithm.options) do
      for i = 1, type(option.default) == "table" and #option.default or 0 do
        tracing.depend_on(group[option[1]], i)
      end
    end
  end
end

return groups
