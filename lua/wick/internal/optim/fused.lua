--- The optimizers that update each parameter by itself, in one pass over it and its buffers.

local hold_interrupts = require("wick.core").private.hold_interrupts
local optimizers = require "wick.internal.optim.optimizer"
local settings = require "wick.internal.graph.settings"
local symbol_of = require("wick.core").private.symbol_of
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

---@alias wick.internal.Rate number|wick.Tensor A tensor, where a plan is to follow it.
---@alias wick.internal.Update
---| fun(options: table, tensors: wick.Tensor[], grad: wick.Tensor, steps: wick.Tensor, lr: wick.internal.Rate)

---@class wick.internal.FusedAlgorithm
---@field name string
---@field options wick.internal.Param[]
---@field settle? fun(where: string, options: table)
---@field buffers fun(options: table): string[] The same list for the same buffers.
---@field update wick.internal.Update

--- What is kept for a parameter that has been stepped. An optimizer's state maps parameters to these.
---@class wick.internal.Slot
---@field state table<string, wick.Tensor> The buffers, and the count "step".
---@field names string[] Of the buffers.
---@field tensors wick.Tensor[] The parameter and its buffers, as `update` takes them.
---@field dtype string
---@field backend string
---@field is_from_trace? boolean Its plan may never have run.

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
---@param parameter wick.Tensor
---@param names string[]
---@return wick.internal.Slot
local function slot_for(optimizer, parameter, names)
  local slots = optimizer._state
  if not settings.outlasts_trace(optimizer) then
    slots[parameter] = current_slot(slots[parameter], parameter, names)
    return slots[parameter]
  end
  local slot = tracing.outside(current_slot, slots[parameter], parameter, names)
  slot.is_from_trace = slot.is_from_trace or slot ~= slots[parameter]
  slots[parameter] = slot
  tracing.depend_on(slots, parameter)
  return slot
end

---@param optimizer wick.optim.Optimizer
---@param closure? fun(): any
---@return any loss
local function step(optimizer, closure)
  local loss = closure and wick.enable_grad(closure)
  local _ <close> = hold_interrupts()
  local algorithm = optimizer._algorithm --[[@as wick.internal.FusedAlgorithm]]
  for _, group in ipairs(optimizer.param_groups) do
    local names = algorithm.buffers(group)
    for _, parameter in ipairs(group.params) do
      -- Closed at once, so that zero_grad frees the memory without waiting for the collector.
      local grad <close> = parameter.grad
      if grad then
        local slot = slot_for(optimizer, parameter, names)
        local lr = tracing.current and settings.follow(group, "lr", slot.backend) or group.lr
        algorithm.update(group, slot.tensors, grad, slot.state.step, lr)
      end
    end
  end
  return loss
end

--- Calls `visit` on each parameter, with the start of its keys and the names of its buffers.
---@param optimizer wick.optim.Optimizer
---@param options table[] For each group.
---@param visit fun(parameter: wick.Tensor, prefix: string, names: string[])
local function visit_parameters(optimizer, options, visit)
  local algorithm = optimizer._algorithm --[[@as wick.internal.FusedAlgorithm]]
  local position = 0
  for number, group in ipairs(optimizer.param_groups) do
    for _, parameter in ipairs(group.params) do
      visit(parameter, ("state.%d."):format(position), algorithm.buffers(options[number]))
      position = position + 1
    end
  end
end

---@param optimizer wick.optim.Optimizer
---@param dict wick.internal.Dict
local function save(optimizer, dict)
  visit_parameters(optimizer, optimizer.param_groups, function(parameter, prefix, names)
    local slot = optimizer._state[parameter]
    local is_unused = not slot or slot.is_from_trace and slot.state.step:item() == 0
    for name, tensor in pairs(not is_unused and slot.names == names and slot.state or {}) do
      dict[prefix .. name] = tensor:clone()
    end
  end)
end

--- Which buffers a dict should have depends on its options; a group's own stand in for any that
--- cannot be read.
---@param optimizer wick.optim.Optimizer
---@param dict table
---@return table[]
local function likely_options(optimizer, dict)
  local options = {}
  for number, group in ipairs(optimizer.param_groups) do
    options[number] = {}
    for _, option in ipairs(optimizer._algorithm.options) do
      local name = option[1]
      local saved = dict[optimizers.prefix_of_group(number) .. name]
      options[number][name] = group[name]
      if wick.is_tensor(saved) and saved.ndim == 0 and not symbol_of(saved) then
        options[number][name] = saved:item()
      end
    end
  end
  return options
end

--- A parameter that was never stepped has no state, and any other has all of it.
---@param optimizer wick.optim.Optimizer
---@param dict table
---@param shapes table<string, integer[]>
local function expect(optimizer, dict, shapes)
  visit_parameters(optimizer, likely_options(optimizer, dict), function(parameter, prefix, names)
    local was_stepped = dict[prefix .. "step"] ~= nil
    for _, name in ipairs(names) do
      was_stepped = was_stepped or dict[prefix .. name] ~= nil
    end
    for _, name in ipairs(was_stepped and { "step", table.unpack(names) } or {}) do
      shapes[prefix .. name] = name == "step" and {} or parameter.shape
    end
  end)
end

---@param optimizer wick.optim.Optimizer
---@param dict wick.internal.Dict
---@param options table[]
---@return table<wick.Tensor, wick.internal.Slot>
local function read(optimizer, dict, options)
  local slots = {}
  visit_parameters(optimizer, options, function(parameter, prefix, names)
    local values = { step = dict[prefix .. "step"] }
    for _, name in ipairs(names) do
      values[name] = dict[prefix .. name]
    end
    slots[parameter] = values.step and new_slot(parameter, names, values)
  end)
  return slots
end

---@param rule wick.internal.FusedAlgorithm
---@return fun(parameters: wick.Tensor[]|table[], ...: any): wick.optim.Optimizer
return function(rule)
  local algorithm = rule --[[@as wick.internal.Algorithm]]
  algorithm.step, algorithm.save, algorithm.expect, algorithm.read = step, save, expect, read
  return optimizers.define(algorithm)
end
