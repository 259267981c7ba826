--- What all optimizers share: their parameters, options and state, and saving those.

local check = require "wick.internal.check"
local identify = require("wick.core").private.identify
local members = require "wick.internal.members"
local settings = require "wick.internal.graph.settings"
local state = require "wick.internal.state"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

---@alias wick.internal.Rate number|wick.Tensor A tensor, where a plan is to follow it.
---@alias wick.internal.Update
---| fun(options: table, tensors: wick.Tensor[], grad: wick.Tensor, steps: wick.Tensor, lr: wick.internal.Rate)

---@class wick.internal.Algorithm
---@field name string
---@field options wick.internal.Param[] Each becomes a writable field of the optimizer.
---@field check? fun(options: table) For what concerns several options.
---@field buffers fun(options: table): string[] The tensors that it keeps for each parameter.
---@field update wick.internal.Update

--- What is kept for a parameter that has been stepped.
---@class wick.internal.Slot
---@field state table<string, wick.Tensor> The buffers, and the count "step".
---@field names string[] Of the buffers.
---@field tensors wick.Tensor[] The parameter and its buffers, as `update` takes them.
---@field dtype string
---@field backend string
---@field is_from_trace? boolean Its plan may never have run.

---@class wick.optim.Optimizer
---@field lr number
---@field package _algorithm wick.internal.Algorithm
---@field package _parameters wick.Tensor[]
---@field package _slots table<integer, wick.internal.Slot>
---@field [string] any
local Optimizer = { __name = "wick.optimizer" }
Optimizer.__index = Optimizer

---@param where string
---@param parameters any
---@return wick.Tensor[] parameters One that was listed twice is there once.
local function read_parameters(where, parameters)
  if members.is_module(parameters) or type(parameters) ~= "table" then
    check.fail(where, "needs a list of tensors, such as model:parameters()")
  end
  check.list(where, "parameters", parameters)
  if #parameters == 0 then
    check.fail(where, "there are no parameters to optimize in the list")
  end
  local unique, is_seen = {}, {}
  for i = 1, #parameters do
    local parameter = parameters[i]
    check.value(where, "parameter " .. i, check.tensor, parameter)
    if not parameter.is_leaf or not parameter:is_floating_point() then
      check.fail(where, "parameter %d must be a float tensor that was not computed from others", i)
    end
    if not is_seen[identify(parameter)] then
      is_seen[identify(parameter)] = true
      unique[#unique + 1] = parameter
    end
  end
  return unique
end

---@param algorithm wick.internal.Algorithm
---@param ... any
---@return table options
local function read_options(algorithm, ...)
  local options = check.arguments(algorithm.name, algorithm.options, ...)
  if algorithm.check then
    algorithm.check(options)
  end
  for name, value in pairs(options) do
    options[name] = type(value) == "table" and { table.unpack(value) } or value
  end
  return options
end

--- State that is laid out like its parameter, with the given values and otherwise zeros.
---@param parameter wick.Tensor
---@param names string[]
---@param values table<string, wick.Tensor>
---@return wick.internal.Slot
local function new_slot(parameter, names, values)
  local _ <close> = wick.no_grad()
  local dtype, backend = parameter.dtype, parameter.backend
  local steps = wick.zeros({}, { dtype = "int64", backend = backend }):copy_(values.step or 0)
  local buffers, tensors = { step = steps }, { parameter }
  for i, name in ipairs(names) do
    buffers[name] = parameter:clone():copy_(values[name] or 0)
    tensors[i + 1] = buffers[name]
  end
  return { state = buffers, names = names, tensors = tensors, dtype = dtype, backend = backend }
end

--- The state follows a parameter that `module:to` has moved, and starts afresh if a changed
--- option calls for other buffers.
---@param slot wick.internal.Slot?
---@param parameter wick.Tensor
---@param names string[]
---@return wick.internal.Slot
local function current_slot(slot, parameter, names)
  if not slot or slot.names ~= names then
    return new_slot(parameter, names, {})
  elseif slot.dtype ~= parameter.dtype or slot.backend ~= parameter.backend then
    return new_slot(parameter, names, slot.state)
  end
  return slot
end

--- State that is made during a trace must outlast it, unless the optimizer does not.
---@param optimizer wick.optim.Optimizer
---@param i integer
---@param names string[]
---@return wick.internal.Slot
local function slot_for(optimizer, i, names)
  local slots, parameter = optimizer._slots, optimizer._parameters[i]
  if not settings.outlasts_trace(optimizer) then
    slots[i] = current_slot(slots[i], parameter, names)
    return slots[i]
  end
  local slot = tracing.outside(current_slot, slots[i], parameter, names)
  slot.is_from_trace = slot.is_from_trace or slot ~= slots[i]
  slots[i] = slot
  tracing.depend_on(slots, i)
  return slot
end

--- The options themselves are settings, but a list among them may be changed in place.
---@param optimizer wick.optim.Optimizer
local function depend_on_lists(optimizer)
  for _, option in ipairs(optimizer._algorithm.options) do
    for i = 1, type(option.default) == "table" and #option.default or 0 do
      tracing.depend_on(optimizer[option[1]], i)
    end
  end
end

---@param where string
---@param optimizer any
local function check_self(where, optimizer)
  if getmetatable(optimizer) ~= Optimizer then
    check.fail(where, "a method is called with a colon, as in optimizer:%s()", where)
  end
end

--- Updates each parameter that has a gradient.
---@param closure? fun(): any Called first, with recording on, to compute the gradients.
---@return any loss What the closure gave.
function Optimizer:step(closure)
  check_self("step", self)
  if closure ~= nil then
    check.value("step", "closure", check.callable, closure)
  end
  local loss = closure and wick.enable_grad(closure)
  local algorithm, is_traced = self._algorithm, tracing.current
  local names = algorithm.buffers(self)
  if is_traced then
    depend_on_lists(self)
  end
  for i, parameter in ipairs(self._parameters) do
    -- Closed at once, so that zero_grad frees the memory without waiting for the collector.
    local grad <close> = parameter.grad
    if grad then
      local slot = slot_for(self, i, names)
      local lr = is_traced and settings.follow(self, "lr", slot.backend) or self.lr
      algorithm.update(self, slot.tensors, grad, slot.state.step, lr)
    end
  end
  return loss
end

local zero_grad_params = { { "set_to_none", check.boolean, default = true } }

--- Drops the gradients, or with `set_to_none = false` fills them with zeros.
---@param ... any
function Optimizer:zero_grad(...)
  check_self("zero_grad", self)
  local drops = ... == nil or check.arguments("zero_grad", zero_grad_params, ...).set_to_none
  for _, parameter in ipairs(self._parameters) do
    parameter.grad = not drops and parameter.grad and parameter.grad:detach():zero_() or nil
  end
end

---@param i integer
---@param name string
---@return string
local function state_key(i, name)
  return ("state.%d.%s"):format(i - 1, name)
end

--- A copy of the options and the state, as a flat table of tensors.
---@return table<string, wick.Tensor>
function Optimizer:state_dict()
  check_self("state_dict", self)
  local dict = {}
  for _, option in ipairs(self._algorithm.options) do
    local value = self[option[1]]
    dict[option[1]] =
      wick.tensor(value, { dtype = type(value) == "boolean" and "bool" or "float64" })
  end
  local names = self._algorithm.buffers(self)
  for i, slot in pairs(self._slots) do
    local is_unused = slot.is_from_trace and slot.state.step:item() == 0
    for name, tensor in pairs(slot.names == names and not is_unused and slot.state or {}) do
      dict[state_key(i, name)] = tensor:clone()
    end
  end
  return dict
end

---@param algorithm wick.internal.Algorithm
---@param dict table<string, wick.Tensor>
---@return table options
---@return table<string, integer[]> shapes
local function saved_options(algorithm, dict)
  local values, shapes = {}, {}
  for _, option in ipairs(algorithm.options) do
    shapes[option[1]] = type(option.default) == "table" and { #option.default } or {}
  end
  state.refuse(state.compare(shapes, dict), { "missing", "misshapen" })
  for name in pairs(shapes) do
    values[name] = dict[name]:totable()
  end
  return read_options(algorithm, values), shapes
end

--- Takes the options and the state from a state dict, or changes nothing if it does not fit.
---@param dict table<string, wick.Tensor>
function Optimizer:load_state_dict(dict)
  check_self("load_state_dict", self)
  check.value("load_state_dict", "the state", check.table, dict)
  local options, shapes = saved_options(self._algorithm, dict)
  local names, saved = self._algorithm.buffers(options), {}
  for i, parameter in ipairs(self._parameters) do
    if dict[state_key(i, "step")] then
      saved[i] = {}
      for _, name in ipairs { "step", table.unpack(names) } do
        shapes[state_key(i, name)] = name == "step" and {} or parameter.shape
        saved[i][name] = dict[state_key(i, name)]
      end
    end
  end
  state.refuse(state.compare(shapes, dict), state.ALL_KINDS)

  local slots = {}
  for i, values in pairs(saved) do
    slots[i] = new_slot(self._parameters[i], names, values)
  end
  self._slots = slots
  for name, value in pairs(options) do
    self[name] = value
  end
end

--- The constructor of an optimizer that runs an algorithm.
---@param algorithm wick.internal.Algorithm
---@return fun(parameters: wick.Tensor[], ...: any): wick.optim.Optimizer
return function(algorithm)
  local keys = { _slots = true }
  for _, option in ipairs(algorithm.options) do
    keys[option[1]] = true
  end
  return function(parameters, ...)
    local unique = read_parameters(algorithm.name, parameters)
    local optimizer = read_options(algorithm, ...)
    optimizer._algorithm, optimizer._parameters, optimizer._slots = algorithm, unique, {}
    settings.declare(optimizer, keys)
    return setmetatable(optimizer, Optimizer)
  end
end
