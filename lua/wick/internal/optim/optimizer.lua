--- What all optimizers share: their groups and options, and saving those with the state.

local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"
local groups = require "wick.internal.optim.groups"
local settings = require "wick.internal.graph.settings"
local state = require "wick.internal.state"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

---@alias wick.internal.Dict table<string, wick.Tensor>

---@class wick.internal.Algorithm
---@field name string
---@field options wick.internal.Param[] Each becomes a writable field of the groups.
---@field settle? fun(where: string, options: table) Checks or completes what concerns several.
---@field has_one_group? boolean
---@field step fun(optimizer: wick.optim.Optimizer, closure?: function): any
---@field save fun(optimizer: wick.optim.Optimizer, dict: wick.internal.Dict) Adds the state.
---@field expect fun(optimizer: wick.optim.Optimizer, dict: table, shapes: table) Adds its shapes.
---@field read fun(optimizer: wick.optim.Optimizer, dict: wick.internal.Dict, options: table[]): table

---@help wick.optim.Optimizer
--- What `SGD`, `Adam` and the others give. Each option is a field too: one that is read is the
--- first group's, and one that is assigned goes to all.
--- > local optimizer = wick.optim.SGD(nn.Linear(3, 2):parameters(), { lr = 0.1 })
--- > optimizer.lr = optimizer.lr / 2
--- > optimizer.param_groups[1].lr
---@class wick.optim.Optimizer
---@field lr number The learning rate.
---@field param_groups wick.optim.Group[] The parameters, with their options.
---@field defaults table<string, any> The options of a group that names none.
---@field _algorithm wick.internal.Algorithm
---@field _state table The algorithm's own.
---@field [string] any

---@class wick.internal.OptimizerMethods: wick.optim.Optimizer
local Optimizer = {}

local metatable = { __name = "wick.optimizer" }

---@param optimizer wick.optim.Optimizer
---@param key any
---@return wick.internal.Param?
local function option_named(optimizer, key)
  for _, option in ipairs(optimizer._algorithm.options) do
    if option[1] == key then
      return option
    end
  end
end

---@param optimizer wick.optim.Optimizer
---@param key any
---@return any
function metatable.__index(optimizer, key)
  if not Optimizer[key] and option_named(optimizer, key) then
    return optimizer.param_groups[1][key]
  end
  return Optimizer[key]
end

--- For completion at the prompt.
---@param optimizer wick.optim.Optimizer
---@return table methods
---@return table options
function metatable.__names(optimizer)
  return Optimizer, optimizer.defaults
end

---@param optimizer wick.optim.Optimizer
---@param key any
---@param value any
function metatable.__newindex(optimizer, key, value)
  local option = option_named(optimizer, key)
  if not option then
    rawset(optimizer, key, value)
    return
  end
  local is_rate = key == "lr"
  if not (is_rate and wick.is_tensor(value) or option.optional and value == nil) then
    check.value(optimizer._algorithm.name, key, is_rate and fields.rate or option[2], value)
  end
  for _, group in ipairs(optimizer.param_groups) do
    group[key] = value
  end
end

--- The options of each group, on a line of its own if there are several.
---@param optimizer wick.optim.Optimizer
---@return string
function metatable.__tostring(optimizer)
  local algorithm, texts = optimizer._algorithm, {}
  for i, group in ipairs(optimizer.param_groups) do
    local count = #group.params
    local start = ("%d tensor%s, "):format(count, count == 1 and "" or "s")
    texts[i] = start .. fields.text(algorithm.options, group)
  end
  local layout = #texts > 1 and "%s(\n  %s\n)" or "%s(%s)"
  return layout:format(algorithm.name, table.concat(texts, "\n  "))
end

local optimizers = {}

optimizers.kind = check.kind("an optimizer", function(value)
  return getmetatable(value) == metatable
end, "wick.optim.Optimizer")

---@param where string
---@param optimizer any
local function check_self(where, optimizer)
  if getmetatable(optimizer) ~= metatable then
    check.fail(where, "a method is called with a colon, as in optimizer:%s()", where)
  end
end

---@help wick.optim.Optimizer:step
--- Updates each parameter that has a gradient. A `closure` is first called with recording on, to
--- compute the gradients, and what it gives is returned.
--- > local x = wick.tensor({ 1, -2 }, { requires_grad = true })
--- > local optimizer = wick.optim.SGD({ x }, { lr = 0.25 })
--- > x:square():sum():backward()
--- > optimizer:step()
--- > x:detach()
---@param closure? fun(): any
---@return any loss
function Optimizer:step(closure)
  check_self("step", self)
  if closure ~= nil then
    check.value("step", "closure", check.callable, closure)
  end
  if tracing.current then
    groups.depend_on(self)
  end
  return self._algorithm.step(self, closure)
end

local zero_grad_params = { { "set_to_none", check.boolean, default = true } }

---@help wick.optim.Optimizer:zero_grad
--- Drops the gradients, to which `backward` would otherwise add; or with `set_to_none = false`
--- fills them with zeros.
--- > local x = wick.ones(2):requires_grad_()
--- > x:sum():backward()
--- > wick.optim.SGD({ x }):zero_grad { set_to_none = false }
--- > x.grad
---@param ... any
function Optimizer:zero_grad(...)
  check_self("zero_grad", self)
  local drops = ... == nil or check.arguments("zero_grad", zero_grad_params, ...).set_to_none
  if tracing.current then
    groups.depend_on(self)
  end
  for _, group in ipairs(self.param_groups) do
    for _, parameter in ipairs(group.params) do
      parameter.grad = not drops and parameter.grad and parameter.grad:detach():zero_() or nil
    end
  end
end

---@param optimizer wick.optim.Optimizer
---@param count integer
local function check_group_count(optimizer, count)
  if count > 1 and optimizer._algorithm.has_one_group then
    check.fail(optimizer._algorithm.name, "takes one group, as it treats all parameters as one")
  end
end

---@help wick.optim.Optimizer:add_param_group
--- Adds a `group`: a table with `params`, and the options that differ from the constructor's.
--- > local optimizer = wick.optim.SGD(nn.Linear(3, 2):parameters())
--- > optimizer:add_param_group { params = nn.Linear(2, 1):parameters(), lr = 0.5 }
--- > #optimizer.param_groups
---@param group table
function Optimizer:add_param_group(group)
  check_self("add_param_group", self)
  check_group_count(self, #self.param_groups + 1)
  table.insert(self.param_groups, groups.new("add_param_group", self, group))
end

local SCHEDULED = { { "initial_lr", fields.rate, optional = true } }

--- The first group's options go by their bare names, as the optimizer's own fields do.
---@param number integer
---@return string
function optimizers.prefix_of_group(number)
  return number == 1 and "" or ("param_groups.%d."):format(number - 1)
end

---@help wick.optim.Optimizer:state_dict
--- A copy of the options and the state, as a flat table of tensors that `wick.save` takes.
--- > wick.optim.SGD(nn.Linear(3, 2):parameters(), { lr = 0.5 }):state_dict().lr
---@return table<string, wick.Tensor>
function Optimizer:state_dict()
  check_self("state_dict", self)
  local dict, earlier = {}, 0
  for number, group in ipairs(self.param_groups) do
    local prefix = optimizers.prefix_of_group(number)
    fields.save(self._algorithm.options, group, prefix, dict)
    fields.save(SCHEDULED, group, prefix, dict)
    if number > 1 then
      local count = #group.params
      dict[prefix .. "params"] = wick.range(earlier, earlier + count - 1, { dtype = "int64" })
    end
    earlier = earlier + #group.params
  end
  self._algorithm.save(self, dict)
  return dict
end

---@param optimizer wick.optim.Optimizer
---@param dict table
local function check_fit(optimizer, dict)
  local shapes = {}
  for number, group in ipairs(optimizer.param_groups) do
    local prefix = optimizers.prefix_of_group(number)
    fields.expect(optimizer._algorithm.options, group, prefix, dict, shapes)
    fields.expect(SCHEDULED, group, prefix, dict, shapes)
    shapes[prefix .. "params"] = number > 1 and { #group.params } or nil
  end
  optimizer._algorithm.expect(optimizer, dict, shapes)
  state.refuse(state.compare(shapes, dict), state.ALL_KINDS)
end

local RATES = { { "lr", fields.rate }, SCHEDULED[1] }

--- A group's options in a dict that fits. All but the rates must suit the constructor.
---@param algorithm wick.internal.Algorithm
---@param prefix string
---@param dict wick.internal.Dict
---@return table
local function saved_options(algorithm, prefix, dict)
  local others = {}
  for _, option in ipairs(algorithm.options) do
    others[#others + 1] = option[1] ~= "lr" and option or nil
  end
  local options =
    groups.read_options("load_state_dict", algorithm, fields.read(others, prefix, dict))
  return fields.assign(RATES, options, fields.read(RATES, prefix, dict))
end

---@help wick.optim.Optimizer:load_state_dict
--- Takes the options and the state from a `dict` that `state_dict` gave, or changes nothing if it
--- does not fit.
--- > local parameters = nn.Linear(3, 2):parameters()
--- > local optimizer = wick.optim.SGD(parameters)
--- > optimizer:load_state_dict(wick.optim.SGD(parameters, { lr = 0.5 }):state_dict())
--- > optimizer.lr
---@param dict table<string, wick.Tensor>
function Optimizer:load_state_dict(dict)
  local where = "load_state_dict"
  check_self(where, self)
  check.value(where, "the state", check.table, dict)
  check_fit(self, dict)
  local algorithm, options = self._algorithm, {}
  for number = 1, #self.param_groups do
    options[number] = saved_options(algorithm, optimizers.prefix_of_group(number), dict)
  end
  self._state = algorithm.read(self, dict, options)
  for number, group in ipairs(self.param_groups) do
    fields.assign(algorithm.options, group, options[number])
    group.initial_lr = options[number].initial_lr or group.initial_lr
  end
end

local SETTINGS = { _state = true, param_groups = true }

--- The constructor of an optimizer that runs an algorithm.
---@param algorithm wick.internal.Algorithm
---@return fun(parameters: wick.Tensor[]|table[], ...: any): wick.optim.Optimizer
function optimizers.define(algorithm)
  ---@param parameters wick.Tensor[]|table[]
  ---@param ... any
  ---@return wick.optim.Optimizer
  return function(parameters, ...)
    local optimizer = { _algorithm = algorithm, _state = {}, param_groups = {} }
    optimizer.defaults = groups.read_options(algorithm.name, algorithm, ...)
    groups.fill(optimizer, parameters)
    check_group_count(optimizer, #optimizer.param_groups)
    settings.declare(optimizer, SETTINGS)
    return setmetatable(optimizer, metatable)
  end
end

return optimizers
